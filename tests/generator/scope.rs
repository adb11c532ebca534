//! The generator's state: what is in scope, and making references into it.

use fastrand::Rng;

use super::copies::Overwriter;
use super::machine::{Expr, Reference, Stmt};
use super::types::{Address, Scalar, Type, U32, Value};

/// Few, so that they shadow each other; and awkward for HLSL.
const LOCAL_NAMES: &[&str] = &["a", "b", "c", "x", "x_1", "float", "lerp", "cbuffer", "état"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Space {
    Function,
    Private,
    Workgroup,
    Uniform,
    Input,
    Output,
}

impl Space {
    pub fn is_writable(self) -> bool {
        !matches!(self, Space::Uniform | Space::Input)
    }

    /// The template list of a `var`, or of a `ptr` when `store` is a type after a comma.
    pub fn template(self, store: &str) -> String {
        match self {
            Space::Function => format!("<function{store}>"),
            Space::Private => format!("<private{store}>"),
            Space::Workgroup => format!("<workgroup{store}>"),
            Space::Uniform => format!("<uniform{store}>"),
            Space::Input => format!("<storage{store}>"),
            Space::Output => format!("<storage{store}, read_write>"),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A `let`, a parameter, or a loop's counter, which nothing else may write.
    Value,
    Variable(Space),
    Pointer(Space),
}

/// What the rules may do with a binding. It can be less than WGSL allows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    None,
    Read,
    Write,
    ReadWrite,
}

impl Access {
    pub fn can_read(self) -> bool {
        matches!(self, Access::Read | Access::ReadWrite)
    }

    pub fn can_write(self) -> bool {
        matches!(self, Access::Write | Access::ReadWrite)
    }

    pub fn includes(self, other: Access) -> bool {
        self.can_read() >= other.can_read() && self.can_write() >= other.can_write()
    }
}

#[derive(Clone)]
pub struct Binding {
    pub name: String,
    pub kind: Kind,
    pub ty: Type,
    pub slot: usize,
    pub access: Access,
    /// The slot of the variable or parameter that alias analysis takes it for.
    pub root: usize,
    /// Whether a function that uses a pointer into it may be given one. No function but `main`
    /// names such a module-scope variable, so the pointer aliases no name.
    pub may_be_passed: bool,
}

impl Binding {
    pub fn space(&self) -> Option<Space> {
        match self.kind {
            Kind::Value => None,
            Kind::Variable(space) | Kind::Pointer(space) => Some(space),
        }
    }
}

#[derive(Clone)]
pub struct Function {
    pub name: String,
    pub params: Vec<Binding>,
    pub result: Type,
    pub body: Stmt,
}

pub struct Generator {
    pub rng: Rng,
    /// The types that declarations choose from.
    pub types: Vec<Type>,
    /// The scalars of wgpu's that the program may use.
    pub native_scalars: Vec<Scalar>,
    pub functions: Vec<Function>,
    pub overwriters: Vec<Overwriter>,
    /// The first value of each slot.
    pub slots: Vec<Value>,
    pub bindings: Vec<Binding>,
    /// Where the innermost scope starts in `bindings`.
    pub scope_start: usize,
    /// Drivers inline every call, so there are few.
    pub calls_left: usize,
}

impl Generator {
    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.rng.usize(..items.len())].clone()
    }

    pub fn integers(&self) -> Vec<Scalar> {
        let native = self.native_scalars.iter().copied().filter(|scalar| !scalar.is_float());
        [Scalar::I32, Scalar::U32].into_iter().chain(native).collect()
    }

    pub fn one_in(&mut self, count: u32) -> bool {
        self.rng.u32(..count) == 0
    }

    pub fn any_type(&mut self) -> Type {
        let index = self.rng.usize(..self.types.len());
        self.types[index].clone()
    }

    pub fn scoped<T>(&mut self, generate: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.scope_start, self.bindings.len());
        let result = generate(self);
        self.bindings.truncate(self.scope_start);
        self.scope_start = outer;
        result
    }

    pub fn declare(&mut self, kind: Kind, ty: Type) -> Binding {
        let name = self.pick(LOCAL_NAMES);
        let is_taken = self.bindings[self.scope_start..].iter().any(|other| other.name == name);
        let name = if is_taken { format!("v{}", self.slots.len()) } else { name.to_owned() };
        self.declare_as(name, kind, ty)
    }

    /// Declares a name that no later declaration shadows.
    pub fn declare_fresh(&mut self, kind: Kind, ty: Type, access: Access) -> Binding {
        self.declare_as(format!("v{}", self.slots.len()), kind, ty);
        self.amend_last(|binding| binding.access = access)
    }

    pub fn declare_as(&mut self, name: String, kind: Kind, ty: Type) -> Binding {
        let slot = self.slots.len();
        self.slots.push(ty.zero());
        let access = match kind {
            Kind::Variable(space) | Kind::Pointer(space) if space.is_writable() => {
                Access::ReadWrite
            }
            _ => Access::Read,
        };
        let binding = Binding { name, kind, ty, slot, access, root: slot, may_be_passed: true };
        self.bindings.push(binding.clone());
        binding
    }

    /// Changes the latest declaration, and gives it.
    pub fn amend_last(&mut self, change: impl FnOnce(&mut Binding)) -> Binding {
        let binding = self.bindings.last_mut().unwrap();
        change(binding);
        binding.clone()
    }

    /// One of the bindings that are not shadowed and that `fits` accepts.
    pub fn find(&mut self, fits: impl Fn(&Binding) -> bool) -> Option<Binding> {
        let all = &self.bindings;
        let is_visible =
            |&index: &usize| all[index + 1..].iter().all(|later| later.name != all[index].name);
        let found: Vec<_> =
            (0..all.len()).filter(is_visible).filter(|&index| fits(&all[index])).collect();
        self.rng.choice(found).map(|index| self.bindings[index].clone())
    }

    /// A reference to a part of type `wanted` within a variable or what a pointer points to.
    pub fn reference(&mut self, root: &Binding, wanted: &Type, depth: u32) -> Reference {
        let (slot, name) = (root.slot, &root.name);
        let whole = match root.kind {
            Kind::Pointer(_) => {
                let is_sugared = root.ty != *wanted && self.rng.bool();
                let text = if is_sugared { name.clone() } else { format!("(*{name})") };
                Reference::new(text, move |machine| match &machine.slots[slot] {
                    Value::Pointer(address) => address.clone(),
                    other => panic!("{other:?} is not a pointer"),
                })
            }
            _ => Reference::new(name.clone(), move |_| Address { slot, path: Vec::new() }),
        };
        self.place_in(whole, &root.ty, wanted, depth)
    }

    /// A reference to a part of type `wanted` within `whole`, which refers to an `outer`.
    pub fn place_in(
        &mut self,
        whole: Reference,
        outer: &Type,
        wanted: &Type,
        depth: u32,
    ) -> Reference {
        let mut reference = whole;
        for (suffix, index) in self.steps(outer, wanted, depth) {
            reference = Reference::new(format!("{}{suffix}", reference.text), move |machine| {
                let mut address = reference.run(machine);
                address.path.push(index.run(machine).word() as usize);
                address
            });
        }
        reference
    }

    /// Members and indices that lead from `outer` down to `wanted`, each with its position.
    pub fn steps(&mut self, outer: &Type, wanted: &Type, depth: u32) -> Vec<(String, Expr)> {
        let (mut ty, mut steps) = (outer.clone(), Vec::new());
        while ty != *wanted {
            let parts = ty.parts();
            let fitting: Vec<_> =
                (0..parts.len()).filter(|&index| parts[index].contains(wanted)).collect();
            let position = self.pick(&fitting);
            let fixed =
                Expr::of(format!("{position}"), Vec::new(), move |_| Value::Word(position as u64));
            steps.push(match ty {
                Type::Struct(_) => (format!(".m{position}"), fixed),
                Type::Vector(..) if self.rng.bool() => {
                    (format!(".{}", &"xyzw"[position..=position]), fixed)
                }
                _ if depth == 0 || self.rng.bool() => (format!("[{position}]"), fixed),
                _ => {
                    let (index, count) = (self.expr(&U32, depth - 1), parts.len() as u64);
                    let mut casts = vec![String::new(), "i32".to_owned()];
                    casts.extend(
                        self.integers()[2..].iter().map(|&ty| Type::Scalar(ty).to_string()),
                    );
                    let cast = self.pick(&casts);
                    let text = format!("[{cast}({} % {count})]", index.text);
                    (
                        text,
                        Expr::of(String::new(), vec![index], move |args| {
                            Value::Word(args[0].word() % count)
                        }),
                    )
                }
            });
            ty = parts[position].clone();
        }
        steps
    }
}
