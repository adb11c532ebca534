//! Pieces of WGSL paired with what they mean, and the memory that they run on.

use std::rc::Rc;

use super::types::{Address, Value};

/// WGSL has no recursion, so each declaration has one slot for the whole run.
pub struct Machine {
    pub slots: Vec<Value>,
}

impl Machine {
    pub fn at(&mut self, address: &Address) -> &mut Value {
        address.path.iter().fold(&mut self.slots[address.slot], |value, &index| match value {
            Value::Parts(parts) => &mut parts[index],
            _ => panic!("{address:?} goes into a scalar"),
        })
    }
}

/// Some WGSL, and what running it does and gives.
#[derive(Clone)]
pub struct Code<T> {
    pub text: String,
    /// Whether it is a const-expression, which must not divide by zero or the like.
    pub is_const: bool,
    /// The reference that it loads, if it is a load. An index after it applies to that reference.
    pub loaded: Option<Rc<Reference>>,
    meaning: Rc<dyn Fn(&mut Machine) -> T>,
}

impl<T> Code<T> {
    pub fn new(text: String, meaning: impl Fn(&mut Machine) -> T + 'static) -> Self {
        Code { text, is_const: false, loaded: None, meaning: Rc::new(meaning) }
    }

    pub fn run(&self, machine: &mut Machine) -> T {
        (self.meaning)(machine)
    }
}

pub type Expr = Code<Value>;
pub type Reference = Code<Address>;
pub type Stmt = Code<Flow>;

/// How a statement ends.
#[derive(Clone, PartialEq, Eq)]
pub enum Flow {
    Next,
    Break,
    Continue,
    Return(Value),
}

impl Expr {
    /// An expression that evaluates `operands` from left to right, and then `function` of them.
    pub fn of(
        text: String,
        operands: Vec<Expr>,
        function: impl Fn(&[Value]) -> Value + 'static,
    ) -> Expr {
        let is_const = operands.iter().all(|operand| operand.is_const);
        let meaning = move |machine: &mut Machine| {
            function(&operands.iter().map(|operand| operand.run(machine)).collect::<Vec<_>>())
        };
        Expr { is_const, ..Expr::new(text, meaning) }
    }

    /// `name(operands...)`
    pub fn call(
        name: &str,
        operands: Vec<Expr>,
        function: impl Fn(&[Value]) -> Value + 'static,
    ) -> Expr {
        Expr::of(format!("{name}({})", listed(&operands)), operands, function)
    }

    pub fn is_true(&self, machine: &mut Machine) -> bool {
        self.run(machine).word() != 0
    }
}

impl Reference {
    pub fn load(self) -> Expr {
        let loaded = Some(Rc::new(self.clone()));
        let load = Expr::new(self.text.clone(), move |machine| {
            let address = self.run(machine);
            machine.at(&address).clone()
        });
        Expr { loaded, ..load }
    }

    pub fn pointer(self) -> Expr {
        Expr::new(format!("&{}", self.text), move |machine| Value::Pointer(self.run(machine)))
    }
}

impl Stmt {
    pub fn in_braces(self) -> Stmt {
        Stmt { text: format!("{{\n{}}}\n", self.text), ..self }
    }

    /// A statement that always goes on to the next.
    pub fn simple(text: String, effect: impl Fn(&mut Machine) + 'static) -> Stmt {
        Stmt::new(text + "\n", move |machine| {
            effect(machine);
            Flow::Next
        })
    }

    pub fn sequence(statements: Vec<Stmt>) -> Stmt {
        let text = statements.iter().map(|statement| statement.text.as_str()).collect();
        Stmt::new(text, move |machine| {
            let mut flows = statements.iter().map(|statement| statement.run(machine));
            flows.find(|flow| *flow != Flow::Next).unwrap_or(Flow::Next)
        })
    }
}

pub fn listed(operands: &[Expr]) -> String {
    operands.iter().map(|operand| operand.text.as_str()).collect::<Vec<_>>().join(", ")
}
