//! Zero values. GLSL has no short way to write one for a struct or an array.

use smalt_transforms::sem::{ExprId, Exprs, Literal, Symbol, Type, TypeId};

use super::dialect::Printer;

/// A variable of more bytes than this is zeroed by a function, which has a loop for each array.
const LARGEST_CONSTANT: u32 = 256;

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

    /// Whether a variable starts at zero, and is too large to spell that out.
    #[inline]
    pub(super) fn is_large_zero(&self, ty: TypeId, exprs: &Exprs, value: Option<ExprId>) -> bool {
        let is_zero =
            |value| exprs.constant(value).is_some_and(|id| self.module.constants.is_zero(id));
        self.module.types.size_of(ty) > LARGEST_CONSTANT && value.is_none_or(is_zero)
    }

    /// Writes the zero of any type, in text that does not grow with its arrays.
    pub(super) fn computed_zero(&mut self, ty: TypeId) {
        if self.module.types.size_of(ty) <= LARGEST_CONSTANT {
            return self.zero(ty);
        }
        let known = self.dialect.zero_functions.get(&ty).copied();
        let name = known.unwrap_or_else(|| self.declare_zero_function(ty));
        self.name(name);
        self.out.push("()");
    }

    fn declare_zero_constant(&mut self, ty: TypeId) -> Symbol {
        let name = self.zero_name("zero_", ty);
        self.dialect.zero_constants.insert(ty, name);
        self.declare(|printer| {
            printer.out.push("const ");
            printer.declarator(ty, name);
            printer.out.push(" = ");
            printer.construct_from(ty, Self::zero);
            printer.out.push(";");
        });
        name
    }

    fn declare_zero_function(&mut self, ty: TypeId) -> Symbol {
        let name = self.zero_name("zeroed_", ty);
        self.dialect.zero_functions.insert(ty, name);
        self.declare(|printer| {
            printer.ty(ty);
            printer.out.push(" ");
            printer.name(name);
            printer.out.push("() ");
            printer.out.open();
            printer.out.line();
            match printer.module.types.get(ty) {
                Type::Array { element, .. } => printer.return_zeroed_array(ty, element),
                _ => {
                    printer.out.push("return ");
                    printer.construct_from(ty, Self::computed_zero);
                }
            }
            printer.out.push(";");
            printer.out.close();
        });
        name
    }

    fn return_zeroed_array(&mut self, ty: TypeId, element: TypeId) {
        let scope = self.namer.enter();
        let [array, index] = ["array", "i"].map(|hint| self.new_local_name(hint));
        let count = self.module.types.part_count(ty).expect("a value has a fixed size");
        let items = if self.as_wrapped_array(ty).is_some() { ".items" } else { "" };
        self.declarator(ty, array);
        self.out.push(";");
        self.out.line();
        let (name, i) = (&self.namer[array], &self.namer[index]);
        write!(self.out, "for (int {i} = 0; {i} < {count}; {i}++) {name}{items}[{i}] = ");
        self.computed_zero(element);
        self.out.push(";");
        self.out.line();
        self.out.push("return ");
        self.name(array);
        self.namer.leave(scope);
    }

    /// Writes a constructor with what `part` writes for the type of each part.
    fn construct_from(&mut self, ty: TypeId, part: fn(&mut Self, TypeId)) {
        let types = &self.module.types;
        let end = self.open_constructor(ty);
        for index in 0..types.part_count(ty).expect("a value has a fixed size") {
            self.out.separate(index as usize);
            part(self, types.part(ty, index).expect("the index is in range"));
        }
        self.out.push(end);
    }

    fn zero_name(&mut self, prefix: &str, ty: TypeId) -> Symbol {
        let definition = self.module.types.as_struct(ty);
        let noun = definition.map_or("array", |definition| &self.module.names[definition.name]);
        self.new_global_name(&[prefix, noun].concat())
    }
}
