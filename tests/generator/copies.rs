//! Generating copies of structs and arrays whose source is written while the copy lives.
//!
//! An optimiser is most apt to drop a copy when nothing else reads the source. So most sources here
//! have [`Access::Write`], which keeps every other rule from reading them.

use super::machine::{Expr, Flow, Stmt};
use super::program::checksum;
use super::scope::{Access, Binding, Function, Generator, Kind, Space};
use super::statements::{Context, assign, bind, evaluation};
use super::types::{Type, U32, Value};

const LOCAL: Kind = Kind::Variable(Space::Function);

/// A function that takes a copy, writes the copy's source, and only then reads the copy.
#[derive(Clone)]
pub struct Overwriter {
    function: Function,
    /// The `private` variable that it names, or its pointer parameter.
    source: Binding,
}

impl Generator {
    /// A type that is a struct or an array.
    pub fn any_aggregate(&mut self) -> Type {
        let aggregates: Vec<_> =
            self.types.iter().filter(|ty| ty.is_aggregate()).cloned().collect();
        self.pick(&aggregates)
    }

    /// `outer`, or a struct or array within it.
    fn aggregate_in(&mut self, outer: &Type) -> Type {
        let inner: Vec<_> = outer.parts().into_iter().filter(Type::is_aggregate).collect();
        match self.rng.choice(inner) {
            Some(part) if self.rng.bool() => self.aggregate_in(&part),
            _ => outer.clone(),
        }
    }

    /// Declares an [`Overwriter`] of `global`, or of what a parameter points to.
    pub fn overwriter(&mut self, global: Option<Binding>, module: &mut String) {
        self.calls_left = 0;
        let overwriter = self.scoped(|this| {
            let source = global.unwrap_or_else(|| {
                let ty = this.any_aggregate();
                this.declare_fresh(Kind::Pointer(Space::Function), ty, Access::Write)
            });
            let ty = this.aggregate_in(&source.ty);
            let copy = this.declare_fresh(Kind::Value, ty.clone(), Access::Read);
            let mut params = this.bindings[this.scope_start..].to_vec();
            this.rng.shuffle(&mut params);
            let body = vec![this.overwrite(&source), checksum(&copy), this.return_statement(&ty)];
            let function = this.define(params, ty, Stmt::sequence(body), module);
            Overwriter { function, source }
        });
        self.overwriters.push(overwriter);
    }

    /// A block that copies from a variable, writes the variable and reads the copy, perhaps in a
    /// loop.
    pub fn live_copy(&mut self, context: &Context) -> Stmt {
        let context =
            Context { depth: context.depth, may_break: false, may_continue: false, result: None };
        self.scoped(|this| {
            let mut statements = Vec::new();
            let overwriter = this.rng.choice(this.overwriters.clone()).filter(|_| this.one_in(3));
            let source = match &overwriter {
                Some(Overwriter { source, .. })
                    if source.kind != Kind::Variable(Space::Private) =>
                {
                    this.local_source(source.ty.clone(), &mut statements)
                }
                Some(Overwriter { source, .. }) => source.clone(),
                None => this.any_source(&mut statements),
            };
            let turn = this.scoped(|this| match &overwriter {
                Some(overwriter) => this.pass_copy(&overwriter.function, &source),
                None => this.hold_copy(&source, &context),
            });
            statements.push(if this.rng.bool() { this.repeated(turn) } else { turn });
            Stmt::sequence(statements).in_braces()
        })
    }

    fn any_source(&mut self, statements: &mut Vec<Stmt>) -> Binding {
        let existing = self.find(|binding| binding.access.can_write() && binding.ty.is_aggregate());
        existing.filter(|_| self.rng.bool()).unwrap_or_else(|| {
            let ty = self.any_aggregate();
            self.local_source(ty, statements)
        })
    }

    fn local_source(&mut self, ty: Type, statements: &mut Vec<Stmt>) -> Binding {
        let value = self.expr(&ty, 1);
        let source = self.declare_fresh(LOCAL, ty, Access::Write);
        statements.push(bind("var", &source, value));
        source
    }

    fn pass_copy(&mut self, function: &Function, source: &Binding) -> Stmt {
        let args = function.params.iter().map(|param| {
            let reference = self.reference(source, &param.ty, 1);
            if param.kind == Kind::Value { reference.load() } else { reference.pointer() }
        });
        evaluation(function.call(args.collect()))
    }

    fn hold_copy(&mut self, source: &Binding, context: &Context) -> Stmt {
        let mut ty = self.aggregate_in(&source.ty);
        let mut value = self.reference(source, &ty, 1).load();
        if self.one_in(3) {
            (ty, value) = self.constructor_around(&ty, value);
        }
        // The copy is never written, which an optimiser may count on too.
        let (keyword, kind) = self.pick(&[("let", Kind::Value), ("var", LOCAL)]);
        let copy = self.declare_fresh(kind, ty, Access::Read);
        let mut statements = vec![bind(keyword, &copy, value), self.overwrite(source)];
        if self.one_in(3) {
            statements.push(self.block(context).in_braces());
        }
        statements.push(checksum(&copy));
        Stmt::sequence(statements)
    }

    /// A struct or array that has `operand`, of type `ty`, as one of its parts.
    fn constructor_around(&mut self, ty: &Type, operand: Expr) -> (Type, Expr) {
        let mut outers = self.types.clone();
        outers.retain(|outer| outer.parts().contains(ty));
        outers.push(Type::Array(ty.clone().into(), self.rng.usize(1..=2)));
        let outer = self.pick(&outers);
        let types = outer.parts();
        let mut operands: Vec<_> = types.iter().map(|part| self.expr(part, 1)).collect();
        let fitting: Vec<_> = (0..types.len()).filter(|&index| types[index] == *ty).collect();
        operands[self.pick(&fitting)] = operand;
        let value = Expr::call(&outer.to_string(), operands, |parts| Value::Parts(parts.to_vec()));
        (outer, value)
    }

    /// Assignments to a variable, or to parts of it.
    fn overwrite(&mut self, source: &Binding) -> Stmt {
        let mut statements = Vec::new();
        for _ in 0..self.rng.usize(1..=3) {
            let mut ty = source.ty.clone();
            while let Some(part) = self.rng.choice(ty.parts()).filter(|_| !self.one_in(5)) {
                ty = part;
            }
            statements.push(assign(self.reference(source, &ty, 1), self.expr(&ty, 2)));
        }
        Stmt::sequence(statements)
    }

    /// A loop of two or three turns, whose count may be unknown until it runs.
    fn repeated(&mut self, body: Stmt) -> Stmt {
        let number = self.expr(&U32, 1);
        let name = self.declare_fresh(Kind::Value, U32, Access::None).name;
        let head = format!("for (var {name} = {} & 1; {name} < 3; {name}++)", number.text);
        Stmt::new(format!("{head} {{\n{}}}\n", body.text), move |machine| {
            for _ in number.run(machine).word() & 1..3 {
                body.run(machine);
            }
            Flow::Next
        })
    }
}
