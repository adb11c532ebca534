//! Generating a whole compute shader, with its inputs and the output that it must give.

use std::fmt::Write;
use std::rc::Rc;

use fastrand::Rng;

use super::machine::{Machine, Stmt};
use super::options::harmless_options;
use super::scope::{Access, Binding, Generator, Kind, Space};
use super::statements::{Context, evaluation};
use super::types::{BOOL, Member, Scalar, Struct, Type, U32, Value};

/// The slot of `trace`, the variable that `note` mixes its arguments into.
pub const TRACE_SLOT: usize = 0;

/// What is in padding, and must stay there.
const PADDING: u32 = 0xdead_beef;

const PRELUDE: &str = "var<private> zero: u32;
var<private> trace: u32;
fn note(value: u32) -> u32 { let before = trace; trace = (trace * 31 + value) ^ 1; return before; }
";

pub struct Program {
    pub source: String,
    /// The options to translate it with.
    pub options: serde_json::Value,
    /// The buffers of group 0, in order of binding: a uniform one, a read-only one, and three
    /// that the shader writes.
    pub before: Vec<Vec<u32>>,
    pub after: Vec<Vec<u32>>,
}

pub fn generate(seed: u64) -> Program {
    generate_with(seed, Vec::new())
}

/// A program in wgpu's dialect, with some of its scalars.
#[allow(dead_code, reason = "not every user of the generator has a target for these")]
pub fn generate_native(seed: u64) -> Program {
    use Scalar::{F64, I16, I64, U16, U64};
    let choices: [&[Scalar]; 7] =
        [&[I64], &[U64], &[I16], &[U16], &[F64, I64], &[I64, U64], &[I16, U16, U64]];
    let mut program = generate_with(seed, choices[seed as usize % choices.len()].to_vec());
    program.source.insert_str(0, "enable wgpu_f64, wgpu_int16;\n");
    program.options["dialect"] = "wgpu".into();
    program
}

fn generate_with(seed: u64, native_scalars: Vec<Scalar>) -> Program {
    let mut generator = Generator {
        native_scalars,
        rng: Rng::with_seed(seed),
        types: vec![U32, Type::Scalar(Scalar::I32)],
        functions: Vec::new(),
        overwriters: Vec::new(),
        slots: vec![Value::Word(0)],
        bindings: Vec::new(),
        scope_start: 0,
        calls_left: 0,
    };
    let mut source = PRELUDE.to_owned();
    generator.invent_types(&mut source);
    let shareable = generator.types.clone();
    generator.types.extend([BOOL, Type::Vector(3, Scalar::Bool)]);

    // Helpers may name the first variable in each writable space, and get pointers to the second.
    let mut globals = Vec::new();
    for space in [Space::Uniform, Space::Input, Space::Output, Space::Private, Space::Workgroup] {
        globals.push(generator.global(space, &shareable, !space.is_writable(), &mut source));
    }
    // Only copies read these, so the checksum leaves them out.
    for _ in 0..2 {
        generator.global(Space::Private, &shareable, false, &mut source);
        let global = generator.amend_last(|global| global.access = Access::Write);
        let target = Some(global).filter(|global| global.ty.is_aggregate() && generator.rng.bool());
        generator.overwriter(target, &mut source);
    }
    for _ in 0..generator.rng.usize(1..=3) {
        generator.function(&mut source);
    }
    for space in [Space::Output, Space::Private, Space::Workgroup] {
        globals.push(generator.global(space, &shareable, true, &mut source));
    }
    let (buffers, others): (Vec<_>, Vec<_>) = globals.into_iter().partition(is_buffer);
    let main = generator.main(&buffers, &others, &mut source);

    let mut machine = Machine { slots: generator.slots };
    let memory = |machine: &Machine, checksum| {
        let words = |buffer: &Binding| {
            let mut bytes = PADDING.to_le_bytes().repeat(buffer.ty.size().next_multiple_of(16) / 4);
            buffer.ty.store(&machine.slots[buffer.slot], &mut bytes);
            bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
        };
        buffers.iter().map(words).chain([vec![checksum]]).collect()
    };
    let before = memory(&machine, 0);
    main.run(&mut machine);
    let after = memory(&machine, machine.slots[TRACE_SLOT].word() as u32);
    Program { source, options: harmless_options(&mut generator.rng), before, after }
}

fn is_buffer(global: &Binding) -> bool {
    matches!(global.space(), Some(Space::Uniform | Space::Input | Space::Output))
}

impl Generator {
    fn invent_types(&mut self, source: &mut String) {
        self.types.extend(self.native_scalars.iter().copied().map(Type::Scalar));
        for scalar in self.integers() {
            self.types.push(Type::Vector(self.rng.usize(2..=4), scalar));
        }
        if self.rng.bool() {
            let (columns, rows) = (self.rng.usize(2..=4), self.rng.usize(2..=4));
            let is_wide = self.native_scalars.contains(&Scalar::F64);
            let scalar = if is_wide { Scalar::F64 } else { Scalar::F32 };
            let floats = [Type::Scalar(scalar), Type::Vector(rows, scalar)];
            self.types.extend(floats.into_iter().chain([Type::Matrix { columns, rows, scalar }]));
        }
        for index in 0..3 {
            let small: Vec<_> =
                self.types.iter().filter(|ty| ty.scalar_count() <= 9).cloned().collect();
            let ty = if self.rng.bool() {
                Type::Array(Rc::new(self.pick(&small)), self.rng.usize(1..=3))
            } else {
                self.structure(format!("S{index}"), &small, source)
            };
            self.types.push(ty);
        }
    }

    fn structure(&mut self, name: String, choices: &[Type], source: &mut String) -> Type {
        let mut members = Vec::new();
        write!(source, "struct {name} {{").unwrap();
        for index in 0..self.rng.usize(1..=3) {
            let ty = self.pick(choices);
            let (mut align, mut size) = (ty.align(), ty.size());
            if self.one_in(6) {
                align *= 2;
                write!(source, " @align({align})").unwrap();
            }
            if self.one_in(6) {
                size += 4 * self.rng.usize(1..5);
                write!(source, " @size({size})").unwrap();
            }
            write!(source, " m{index}: {ty},").unwrap();
            members.push(Member { ty, align, size });
        }
        source.push_str(" }\n");
        Type::Struct(Rc::new(Struct { name, members }))
    }

    fn global(
        &mut self,
        space: Space,
        shareable: &[Type],
        may_be_passed: bool,
        source: &mut String,
    ) -> Binding {
        let name = format!("g{}", self.slots.len());
        let is_shared = !matches!(space, Space::Private | Space::Workgroup);
        let choices = if is_shared { shareable.to_vec() } else { self.types.clone() };
        let ty = if self.one_in(3) {
            self.pick(&choices)
        } else {
            self.structure(name.to_uppercase(), &choices, source)
        };
        if is_shared {
            let binding = self.bindings.iter().filter(|binding| is_buffer(binding)).count();
            write!(source, "@group(0) @binding({binding}) ").unwrap();
        }
        write!(source, "var{} {name}: {ty}", space.template("")).unwrap();

        self.declare_as(name, Kind::Variable(space), ty.clone());
        let global = self.amend_last(|global| global.may_be_passed = may_be_passed);
        if is_shared || (space == Space::Private && self.rng.bool()) {
            self.slots[global.slot] = ty.random(&mut self.rng);
            if !is_shared {
                write!(source, " = {}", ty.spell(&self.slots[global.slot])).unwrap();
            }
        }
        source.push_str(";\n");
        global
    }

    fn main(&mut self, buffers: &[Binding], others: &[Binding], source: &mut String) -> Stmt {
        self.calls_left = 3;
        let body = self.scoped(|this| {
            // A variable of every function's pointee type, so that each can be called.
            let mut statements = Vec::new();
            for param in this.functions.clone().iter().flat_map(|function| &function.params) {
                if param.kind == Kind::Pointer(Space::Function) {
                    let Binding { name, ty, .. } =
                        this.declare(Kind::Variable(Space::Function), param.ty.clone());
                    statements.push(Stmt::simple(format!("var {name}: {ty};"), |_| {}));
                }
            }
            let context = Context { depth: 3, may_break: false, may_continue: false, result: None };
            statements.push(this.statements(8, &context));
            this.calls_left = 1;
            let last = this.functions.last().cloned().unwrap();
            statements.extend(this.call(&last, 1).map(evaluation));
            let locals = &this.bindings[this.scope_start..];
            let locals = locals.iter().filter(|local| !matches!(local.kind, Kind::Pointer(_)));
            statements.extend(others.iter().chain(locals).map(checksum));
            Stmt::sequence(statements)
        });
        let uses: String =
            buffers.iter().map(|buffer| format!("_ = &{};\n", buffer.name)).collect();
        let binding = buffers.len();
        writeln!(source, "@group(0) @binding({binding}) var<storage, read_write> checksum: u32;")
            .unwrap();
        writeln!(
            source,
            "@compute @workgroup_size(1) fn main() {{\n{}{uses}checksum = trace;\n}}",
            body.text
        )
        .unwrap();
        body
    }
}

/// Mixes every scalar of a variable into the trace.
pub fn checksum(binding: &Binding) -> Stmt {
    fn leaves(text: String, ty: &Type) -> Vec<(String, Scalar)> {
        let step = |index| {
            if matches!(ty, Type::Struct(_)) {
                format!("{text}.m{index}")
            } else {
                format!("{text}[{index}]")
            }
        };
        match ty {
            &Type::Scalar(scalar) => vec![(text, scalar)],
            _ => ty
                .parts()
                .iter()
                .enumerate()
                .flat_map(|(index, part)| leaves(step(index), part))
                .collect(),
        }
    }
    let line = |(leaf, scalar): (String, Scalar)| {
        let word = match scalar.bits() {
            _ if scalar == Scalar::Bool => format!("u32({leaf})"),
            16 => format!("u32(u16({leaf}))"),
            32 => format!("bitcast<u32>({leaf})"),
            _ => format!("u32(bitcast<u64>({leaf}) >> 32) + u32(bitcast<u64>({leaf}))"),
        };
        format!("trace = trace * 33 + {word};")
    };
    let text: Vec<_> = leaves(binding.name.clone(), &binding.ty).into_iter().map(line).collect();
    let slot = binding.slot;
    Stmt::simple(text.join("\n"), move |machine| {
        let mix = |trace, word: u64| Scalar::U32.wrap(word.wrapping_add(trace * 33 + (word >> 32)));
        let trace =
            machine.slots[slot].words().into_iter().fold(machine.slots[TRACE_SLOT].word(), mix);
        machine.slots[TRACE_SLOT] = Value::Word(trace);
    })
}
