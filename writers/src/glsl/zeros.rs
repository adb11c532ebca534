//! Zero values. GLSL has no short way to write one for a struct or an array.

use smalt_transforms::sem::{ExprId, Exprs, Literal, Symbol, Type, TypeId};

use super::dialect::Printer;

/// A variable of more bytes than this is zeroed in place, with a loop for each array. Drivers take
/// very long to compile a copy of a large array.
const LARGEST_COPIED: u32 = 256;

/// No variable is zeroed by more statements than this.
const MOST_STATEMENTS: usize = 64;

/// A part of a variable, and the headers of the loops whose counters it names.
struct Place {
    loops: String,
    path: String,
}

impl Printer<'_> {
    /// Writes the zero of a composite type as a constant expression.
    pub(super) fn constant_zero(&mut self, ty: TypeId) {
        if let Some(scalar) = ty.scalar() {
            self.ty(ty);
            self.out.push("(");
            self.literal(Literal::small(scalar, 0));
            return self.out.push(")");
        }
        let known = self.dialect.zero_constants.get(&ty).copied();
        let name = known.unwrap_or_else(|| self.declare_zero_constant(ty));
        self.name(name);
    }

    /// Whether a variable starts at zero, and is too large to copy that from a constant.
    #[inline]
    pub(super) fn is_large_zero(&self, ty: TypeId, exprs: &Exprs, value: Option<ExprId>) -> bool {
        let is_zero =
            |value| exprs.constant(value).is_some_and(|id| self.module.constants.is_zero(id));
        self.module.types.size_of(ty) > LARGEST_COPIED && value.is_none_or(is_zero)
    }

    /// Writes the statements that zero a variable, without the last semicolon.
    pub(super) fn zero_in_place(&mut self, variable: Option<Symbol>, ty: TypeId) {
        let place = Place { loops: String::new(), path: self.text_of(variable).to_owned() };
        self.zero_place(&place, ty, MOST_STATEMENTS);
    }

    fn zero_place(&mut self, Place { loops, path }: &Place, ty: TypeId, most_statements: usize) {
        let types = &self.module.types;
        let is_large = types.size_of(ty) > LARGEST_COPIED;
        match types.get(ty) {
            Type::Array { element, count } if is_large => {
                let count = count.fixed().expect("a value has a fixed size");
                let items = if self.as_wrapped_array(ty).is_some() { ".items" } else { "" };
                let scope = self.namer.enter();
                let counter = self.new_local_name("i");
                let i = &self.namer[counter];
                let loops = format!("{loops}for (int {i} = 0; {i} < {count}; {i}++) ");
                let place = Place { loops, path: format!("{path}{items}[{i}]") };
                self.zero_place(&place, element, most_statements);
                self.namer.leave(scope);
            }
            Type::Struct(id) if is_large && types[id].members.len() <= most_statements => {
                let members = &types[id].members;
                for (member, index) in members.iter().zip(0..) {
                    if index > 0 {
                        self.out.push(";");
                    }
                    let name = self.member_name(ty, index);
                    let path = format!("{path}.{}", &self.namer[name]);
                    let place = Place { loops: loops.clone(), path };
                    self.zero_place(&place, member.ty, most_statements / members.len());
                }
            }
            _ => {
                self.out.line();
                write!(self.out, "{loops}{path} = ");
                self.zero(ty);
            }
        }
    }

    fn declare_zero_constant(&mut self, ty: TypeId) -> Symbol {
        let module = self.module;
        let definition = module.types.as_struct(ty);
        let noun = definition.map_or("array", |definition| &module.names[definition.name]);
        let name = self.new_global_name(&["zero_", noun].concat());
        self.dialect.zero_constants.insert(ty, name);
        self.declare(|printer| {
            printer.out.push("const ");
            printer.declarator(ty, name);
            printer.out.push(" = ");
            let end = printer.open_constructor(ty);
            for index in 0..module.types.part_count(ty).expect("a value has a fixed size") {
                printer.out.separate(index as usize);
                printer.zero(module.types.part(ty, index).expect("the index is in range"));
            }
            printer.out.push(end);
            printer.out.push(";");
        });
        name
    }
}
