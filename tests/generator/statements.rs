//! Generating statements.

use super::expressions::componentwise;
use super::machine::{Expr, Flow, Machine, Reference, Stmt};
use super::scope::{Binding, Generator, Kind, Space};
use super::types::{BOOL, Scalar, Type, U32, Value};

const EXPRESSION_DEPTH: u32 = 3;

/// Which jumps are allowed at a place, and how much may still nest there.
#[derive(Clone)]
pub struct Context {
    pub depth: u32,
    pub may_break: bool,
    pub may_continue: bool,
    pub result: Option<Type>,
}

impl Generator {
    /// Statements in the current scope.
    pub fn statements(&mut self, most: usize, context: &Context) -> Stmt {
        let count = self.rng.usize(most / 2..=most);
        Stmt::sequence((0..count).map(|_| self.statement(context)).collect())
    }

    /// Statements in a scope of their own, without the braces.
    pub fn block(&mut self, context: &Context) -> Stmt {
        let context = Context { depth: context.depth - 1, ..context.clone() };
        self.scoped(|this| {
            let statements = this.statements(3, &context);
            let jump = this.one_in(3).then(|| this.jump(&context)).flatten();
            Stmt::sequence([statements].into_iter().chain(jump).collect())
        })
    }

    fn statement(&mut self, context: &Context) -> Stmt {
        let generated = match self.rng.u8(..if context.depth == 0 { 11 } else { 18 }) {
            0..=1 => Some(self.declaration()),
            2 => self.pointer_declaration(),
            3..=5 => self.assignment(),
            6..=7 => self.update(),
            8 => self.swizzle_assignment(),
            9 => self
                .rng
                .choice(self.functions.clone())
                .and_then(|function| self.call(&function, 2))
                .map(evaluation),
            10 => None,
            11..=12 => Some(self.if_statement(context)),
            13 => Some(self.switch(context)),
            14..=15 => Some(self.live_copy(context)),
            _ => Some(self.scoped(|this| this.loop_statement(context))),
        };
        generated.unwrap_or_else(|| evaluation(self.trace(EXPRESSION_DEPTH)))
    }

    fn jump(&mut self, context: &Context) -> Option<Stmt> {
        match self.rng.u8(..5) {
            0..=1 if context.may_break => Some(Stmt::new("break;\n".into(), |_| Flow::Break)),
            2..=3 if context.may_continue => {
                Some(Stmt::new("continue;\n".into(), |_| Flow::Continue))
            }
            4 => context.result.as_ref().map(|ty| self.return_statement(ty)),
            _ => None,
        }
    }

    pub fn return_statement(&mut self, ty: &Type) -> Stmt {
        let value = self.expr(ty, EXPRESSION_DEPTH);
        Stmt::new(format!("return {};\n", value.text), move |machine| {
            Flow::Return(value.run(machine))
        })
    }

    fn declaration(&mut self) -> Stmt {
        let ty = self.any_type();
        if self.one_in(4) {
            let (zero, Binding { name, slot, .. }) =
                (ty.zero(), self.declare(Kind::Variable(Space::Function), ty.clone()));
            return Stmt::simple(format!("var {name}: {ty};"), move |machine| {
                machine.slots[slot] = zero.clone()
            });
        }
        let value = self.expr(&ty, EXPRESSION_DEPTH);
        let (keyword, kind) =
            self.pick(&[("let", Kind::Value), ("var", Kind::Variable(Space::Function))]);
        bind(keyword, &self.declare(kind, ty), value)
    }

    fn pointer_declaration(&mut self) -> Option<Stmt> {
        let ty = self.any_type();
        let root = self.find(|binding| binding.space().is_some() && binding.ty.contains(&ty))?;
        let pointer = self.address(&root, &ty, 2)?;
        self.declare(Kind::Pointer(root.space()?), ty);
        let binding = self.amend_last(|pointer| {
            pointer.access = root.access;
            pointer.root = root.root;
            pointer.may_be_passed = root.may_be_passed;
        });
        Some(bind("let", &binding, pointer))
    }

    fn writable(&mut self, ty: &Type) -> Option<Reference> {
        let root = self.find(|binding| binding.access.can_write() && binding.ty.contains(ty))?;
        Some(self.reference(&root, ty, 2))
    }

    fn assignment(&mut self) -> Option<Stmt> {
        let ty = self.any_type();
        Some(assign(self.writable(&ty)?, self.expr(&ty, EXPRESSION_DEPTH)))
    }

    fn update(&mut self) -> Option<Stmt> {
        let ty = Some(self.any_type()).filter(Type::is_integer).unwrap_or(U32);
        let target = self.writable(&ty)?;
        let (symbol, operation, value) = self.operator(&ty, EXPRESSION_DEPTH - 1);
        let combine = componentwise(operation, &ty);
        Some(Stmt::simple(format!("{} {symbol}= {};", target.text, value.text), move |machine| {
            let address = target.run(machine);
            let operands = [machine.at(&address).clone(), value.run(machine)];
            *machine.at(&address) = combine(&operands);
        }))
    }

    fn swizzle_assignment(&mut self) -> Option<Stmt> {
        let ty @ Type::Vector(size, scalar) = self.any_type() else { return None };
        let target = self.writable(&ty)?;
        let mut picks: Vec<_> = (0..size).collect();
        self.rng.shuffle(&mut picks);
        picks.truncate(self.rng.usize(2..=size));
        let letters: String = picks.iter().map(|&pick| &"xyzw"[pick..=pick]).collect();
        let value = self.expr(&Type::Vector(picks.len(), scalar), 2);
        let adds = ty.is_integer() && self.rng.bool();
        let text =
            format!("{}.{letters} {}= {};", target.text, if adds { "+" } else { "" }, value.text);
        Some(Stmt::simple(text, move |machine| {
            let address = target.run(machine);
            let (old, new) = (machine.at(&address).words(), value.run(machine).words());
            let Value::Parts(components) = machine.at(&address) else { panic!("not a vector") };
            for (&pick, word) in picks.iter().zip(new) {
                components[pick] = Value::Word(if adds {
                    scalar.wrap(old[pick].wrapping_add(word))
                } else {
                    word
                });
            }
        }))
    }

    fn if_statement(&mut self, context: &Context) -> Stmt {
        let (condition, accept) = (self.expr(&BOOL, EXPRESSION_DEPTH), self.block(context));
        let (otherwise, reject) = match self.rng.u8(..5) {
            0..=1 => ("\n".to_owned(), Stmt::sequence(Vec::new())),
            2 => {
                let chained = self.if_statement(context);
                (format!(" else {}", chained.text), chained)
            }
            _ => {
                let block = self.block(context);
                (format!(" else {{\n{}}}\n", block.text), block)
            }
        };
        let text = format!("if {} {{\n{}}}{otherwise}", condition.text, accept.text);
        Stmt::new(text, move |machine| {
            if condition.is_true(machine) { accept.run(machine) } else { reject.run(machine) }
        })
    }

    fn switch(&mut self, context: &Context) -> Stmt {
        const DEFAULT: u64 = 4;
        let ty = Type::Scalar(self.pick(&[Scalar::I32, Scalar::U32]));
        let selector = self.expr(&ty, EXPRESSION_DEPTH);
        let mut values: Vec<u64> =
            (0..DEFAULT).filter(|_| self.rng.bool()).chain([DEFAULT]).collect();
        self.rng.shuffle(&mut values);

        let context = Context { may_break: true, ..context.clone() };
        let mut text = format!("switch {} & 3 {{\n", selector.text);
        let mut cases = Vec::new();
        for values in values.chunks(self.rng.usize(1..=2)) {
            let spell =
                |&value| if value == DEFAULT { "default".to_owned() } else { format!("{value}") };
            let (selectors, body) =
                (values.iter().map(spell).collect::<Vec<_>>(), self.block(&context));
            text += &format!("case {} {{\n{}}}\n", selectors.join(", "), body.text);
            cases.push((values.to_vec(), body));
        }
        Stmt::new(text + "}\n", move |machine| {
            let case = |value| cases.iter().find(|(values, _)| values.contains(&value));
            let (_, body) = case(selector.run(machine).word() & 3).or(case(DEFAULT)).unwrap();
            Some(body.run(machine)).filter(|flow| *flow != Flow::Break).unwrap_or(Flow::Next)
        })
    }

    /// A `for`, `while` or `loop` that a counter ends within a few iterations.
    fn loop_statement(&mut self, context: &Context) -> Stmt {
        let name = format!("n{}", self.slots.len());
        let slot = self.declare_as(name.clone(), Kind::Value, U32).slot;
        let step = Stmt::simple(format!("{name}++;"), move |machine| {
            machine.slots[slot] = Value::Word(machine.slots[slot].word() + 1);
        });
        let condition = self.loop_condition(&name, slot);

        let (start, test) = (format!("var {name} = 0u;"), &condition.text);
        let inner = Context { may_break: true, may_continue: true, ..context.clone() };
        let (text, body, continuing) = match self.rng.u8(..4) {
            0 => {
                let body = Stmt::sequence(vec![step, self.block(&inner)]);
                let text = format!("{start}\nwhile {test} {{\n{}}}\n", body.text);
                (text, body, Stmt::sequence(Vec::new()))
            }
            1 => {
                let body = self.block(&inner);
                (format!("for ({start} {test}; {name}++) {{\n{}}}\n", body.text), body, step)
            }
            _ => {
                let (body, continuing) = self.scoped(|this| this.with_continuing(step, &inner));
                let turn = format!("{}continuing {{\n{}}}\n", body.text, continuing.text);
                let text = format!("{start}\nloop {{\nif !({test}) {{ break; }}\n{turn}}}\n");
                (text, body, continuing)
            }
        };
        let whole = Stmt::new(text, move |machine| {
            machine.slots[slot] = Value::Word(0);
            repeat(machine, &condition, &body, &continuing)
        });
        whole.in_braces()
    }

    fn loop_condition(&mut self, counter: &str, slot: usize) -> Expr {
        let limit = u64::from(self.rng.u32(1..=3));
        let extra = self.one_in(3).then(|| self.expr(&BOOL, 2));
        let rest = extra.as_ref().map_or(String::new(), |extra| format!(" && {}", extra.text));
        Expr::new(format!("({counter} < {limit}){rest}"), move |machine| {
            let goes_on = machine.slots[slot].word() < limit
                && extra.as_ref().is_none_or(|extra| extra.is_true(machine));
            Value::Word(goes_on.into())
        })
    }

    /// The body of a `loop`, and a `continuing` block that can use the body's first declaration.
    fn with_continuing(&mut self, step: Stmt, context: &Context) -> (Stmt, Stmt) {
        let (shared, rest) = (self.declaration(), self.block(context).in_braces());
        let enclosed = Context {
            depth: context.depth - 1,
            may_break: false,
            may_continue: false,
            result: None,
        };
        let continuing = self.scoped(|this| {
            let mut statements = vec![step, this.statements(2, &enclosed)];
            if this.rng.bool() {
                let condition = this.expr(&BOOL, 2);
                statements.push(Stmt::new(
                    format!("break if {};\n", condition.text),
                    move |machine| {
                        if condition.is_true(machine) { Flow::Break } else { Flow::Next }
                    },
                ));
            }
            Stmt::sequence(statements)
        });
        (Stmt::sequence(vec![shared, rest]), continuing)
    }
}

fn repeat(machine: &mut Machine, condition: &Expr, body: &Stmt, continuing: &Stmt) -> Flow {
    while condition.is_true(machine) {
        match body.run(machine) {
            Flow::Break => break,
            Flow::Next | Flow::Continue if continuing.run(machine) == Flow::Break => break,
            Flow::Next | Flow::Continue => {}
            returned => return returned,
        }
    }
    Flow::Next
}

pub fn bind(keyword: &str, binding: &Binding, value: Expr) -> Stmt {
    let slot = binding.slot;
    Stmt::simple(format!("{keyword} {} = {};", binding.name, value.text), move |machine| {
        machine.slots[slot] = value.run(machine);
    })
}

pub fn assign(target: Reference, value: Expr) -> Stmt {
    Stmt::simple(format!("{} = {};", target.text, value.text), move |machine| {
        let (address, value) = (target.run(machine), value.run(machine));
        *machine.at(&address) = value;
    })
}

pub fn evaluation(value: Expr) -> Stmt {
    Stmt::simple(format!("_ = {};", value.text), move |machine| _ = value.run(machine))
}
