//! The module and its declarations.

use std::fmt;

use la_arena::Idx;

use super::{
    Access, AddressSpace, Constants, Count, Expr, ExprId, ExprKind, Exprs, Extensions, Function,
    FunctionId, Member, Names, Predeclared, SamplerState, Scalar, Span, Struct, Symbol, Table,
    Texture, Type, TypeId, Types, Uses, View, index_of,
};
use crate::{Dialect, ImplicitLod};

/// Identifies a [`Global`] within its module.
pub type GlobalId = Idx<Global>;

/// Identifies an [`Override`] within its module.
pub type OverrideId = Idx<Override>;

/// A checked WGSL module. Aliases, `const` declarations and assertions have been resolved away.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Module {
    /// The text of every name.
    pub names: Names,
    /// Every type, used or not.
    pub types: Types,
    /// Every constant, used or not.
    pub constants: Constants,
    /// The overrides.
    pub overrides: Table<Override>,
    /// The module-scope variables.
    pub globals: Table<Global>,
    /// The functions and entry points.
    pub functions: Table<Function>,
    /// The initializers of overrides and variables.
    pub exprs: Exprs,
    /// The extensions that directives name, that the host has enabled, or that the dialect has.
    pub extensions: Extensions,
    /// What sampling with an implicit level means outside a fragment shader. A transform that
    /// makes those levels explicit must set it back to [`ImplicitLod::Error`].
    pub implicit_lod: ImplicitLod,
    /// The dialect that it was checked in.
    pub dialect: Dialect,
    /// Whether it may use a [`NativeFeature`](super::NativeFeature). Only `false` is a promise,
    /// which lets standard shaders skip every pass for those. A transform that adds one sets it.
    pub may_be_native: bool,
    /// The formats of `debugPrintf`, whose first argument is a constant index into this list.
    pub formats: Vec<String>,
    /// The functions that are passed aliases of `function` or `private` memory, in order, each
    /// with the place of one such argument.
    pub(crate) aliased_calls: Vec<(FunctionId, Span)>,
    /// Whether vertex shaders may write to buffers and textures.
    pub allows_vertex_writes: bool,
    /// Whether the host lacks `uniform_buffer_standard_layout`.
    pub(crate) has_strict_uniform_layout: bool,
    predeclared: Vec<(Predeclared, TypeId)>,
}

/// Where the host binds a resource.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub struct BindingPoint {
    /// `@group`
    pub group: u32,
    /// `@binding`
    pub binding: u32,
}

impl fmt::Display for BindingPoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "@group({}) @binding({})", self.group, self.binding)
    }
}

/// A module-scope variable.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Global {
    /// Its name.
    pub name: Symbol,
    /// Its address space.
    pub space: AddressSpace,
    /// Its access mode.
    pub access: Access,
    /// Its store type; for a binding array, that of each of its resources.
    pub ty: TypeId,
    /// Set for a binding array, to a [`Type::BindingArray`] of `ty`. The one thing that an
    /// expression can do with such a variable is to index it.
    pub array: Option<TypeId>,
    /// `@coherent`
    pub is_coherent: bool,
    /// `@volatile`
    pub is_volatile: bool,
    /// Where a resource is bound. A literal sampler has no binding until a transform gives it one.
    pub binding: Option<BindingPoint>,
    /// The first value of a `private` variable, in [`Module::exprs`]: a constant, or an
    /// override-expression. Without one it is zero.
    pub initializer: Option<ExprId>,
    /// Set for a literal sampler.
    pub sampler_state: Option<SamplerState>,
    /// Where its name is declared.
    pub span: Span,
}

impl Global {
    /// A variable with the address space's default access mode, and nothing else.
    pub fn new(name: Symbol, space: AddressSpace, ty: TypeId) -> Global {
        Global {
            name,
            space,
            access: space.default_access(),
            ty,
            array: None,
            is_coherent: false,
            is_volatile: false,
            binding: None,
            initializer: None,
            sampler_state: None,
            span: Span::NONE,
        }
    }

    /// The type of an expression that names it: a reference.
    #[inline]
    pub fn expr_type(&self) -> TypeId {
        let store = self.declared_type();
        TypeId::reference(View { space: self.space, access: self.access, store })
    }

    /// The type that its declaration spells.
    #[inline]
    pub fn declared_type(&self) -> TypeId {
        self.array.unwrap_or(self.ty)
    }
}

/// A value that is fixed when a pipeline is created. It comes after the overrides that it uses.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Override {
    /// Its name. One without a name stands for an override-expression in a [`Count`], and a
    /// pipeline cannot set it.
    pub name: Option<Symbol>,
    /// `@id`
    pub id: Option<u16>,
    /// Its type, a scalar.
    pub ty: TypeId,
    /// Its default, in [`Module::exprs`].
    pub initializer: Option<ExprId>,
    /// Where its name, or its expression, is.
    pub span: Span,
}

/// What some entry points use, directly or not.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Reachable {
    /// The functions, each after those that it calls.
    pub functions: Vec<FunctionId>,
    /// The variables, in order of id.
    pub globals: Vec<GlobalId>,
    /// The overrides, in order of id.
    pub overrides: Vec<OverrideId>,
}

impl Module {
    /// The entry points.
    pub fn entry_points(&self) -> impl Iterator<Item = (FunctionId, &Function)> {
        self.functions.iter().filter(|(_, function)| function.entry_point.is_some())
    }

    /// The entry point called `name`.
    pub fn entry_point(&self, name: &str) -> Option<FunctionId> {
        let name = self.names.get(name)?;
        self.entry_points().find(|(_, function)| function.name == name).map(|(id, _)| id)
    }

    /// The type of the texture among the arguments of a call.
    pub fn texture_of_call(&self, exprs: &Exprs, args: &[ExprId]) -> Option<Texture> {
        args.iter().find_map(|&arg| self.types.as_texture(exprs.ty(arg)))
    }

    /// The struct that a builtin function returns or takes.
    pub fn predeclared_struct(&mut self, which: Predeclared) -> TypeId {
        if let Some(&(_, ty)) = self.predeclared.iter().find(|(known, _)| *known == which) {
            return ty;
        }
        let (name, members): (String, &[(&str, TypeId)]) = match which {
            Predeclared::Frexp(ty) => {
                let is_abstract = ty.scalar() == Some(Scalar::AbstractFloat);
                let exp =
                    ty.with_scalar(if is_abstract { Scalar::AbstractInt } else { Scalar::I32 });
                (result_name("frexp", ty), &[("fract", ty), ("exp", exp)])
            }
            Predeclared::Modf(ty) => (result_name("modf", ty), &[("fract", ty), ("whole", ty)]),
            Predeclared::CompareExchange(scalar) => (
                format!("__atomic_compare_exchange_result_{scalar}"),
                &[("old_value", TypeId::of(scalar)), ("exchanged", TypeId::BOOL)],
            ),
            Predeclared::RayDesc => ("RayDesc".to_owned(), RAY_DESC),
            Predeclared::RayIntersection => ("RayIntersection".to_owned(), RAY_INTERSECTION),
        };
        let members =
            members.iter().map(|&(name, ty)| Member::new(self.names.intern(name), ty)).collect();
        let mut definition = Struct::new(self.names.intern(&name), members);
        definition.predeclared = Some(which);
        let ty = self.types.add_struct(definition);
        self.predeclared.push((which, ty));
        ty
    }

    /// What the functions in `roots` statically access, themselves included.
    pub fn reachable(&self, roots: impl IntoIterator<Item = FunctionId>) -> Reachable {
        let mut globals = vec![false; self.globals.bound()];
        let mut overrides = vec![false; self.overrides.bound()];
        let mark = |expr: &Expr| match expr.kind {
            ExprKind::Global(id) => globals[index_of(id)] = true,
            ExprKind::Override(id) => overrides[index_of(id)] = true,
            _ => {}
        };
        let functions = self.search_calls(roots, Uses::GLOBAL | Uses::OVERRIDE, mark);
        for &id in &functions {
            self.mark_signature(&self.functions[id], &mut overrides);
        }

        let is_used = globals;
        let mut globals = Vec::with_capacity(is_used.len());
        globals.extend(self.globals.all_ids().filter(|&id| is_used[index_of(id)]));
        for &id in &globals {
            self.mark_type(self.globals[id].ty, &mut overrides);
            self.mark_initializer(self.globals[id].initializer, &mut overrides);
        }
        for (id, declaration) in self.overrides.iter().rev() {
            if overrides[index_of(id)] {
                self.mark_initializer(declaration.initializer, &mut overrides);
            }
        }
        let overrides = self.overrides.all_ids().filter(|&id| overrides[index_of(id)]).collect();
        Reachable { functions, globals, overrides }
    }

    /// Every function, each after those that it calls.
    pub fn callees_first(&self) -> Vec<FunctionId> {
        self.functions_reached(self.functions.iter().map(|(id, _)| id))
    }

    /// The functions that `roots` reach, themselves included, each after those that it calls.
    pub fn functions_reached(
        &self,
        roots: impl IntoIterator<Item = FunctionId>,
    ) -> Vec<FunctionId> {
        self.search_calls(roots, Uses::empty(), |_| {})
    }

    /// The functions that `roots` reach, each after those that it calls. `visit` sees every
    /// expression in them that may hold any of `wanted`.
    fn search_calls(
        &self,
        roots: impl IntoIterator<Item = FunctionId>,
        wanted: Uses,
        mut visit: impl FnMut(&Expr),
    ) -> Vec<FunctionId> {
        let mut entered = vec![false; self.functions.bound()];
        let mut functions = Vec::with_capacity(entered.len());

        // A call chain can be as long as the source, so the search keeps its own stack.
        let mut stack = Vec::with_capacity(entered.len() + 16);
        stack.extend(roots.into_iter().map(|root| (root, false)));
        stack.reverse();
        while let Some((id, callees_done)) = stack.pop() {
            if callees_done {
                functions.push(id);
            } else if !std::mem::replace(&mut entered[index_of(id)], true) {
                stack.push((id, true));
                let function = &self.functions[id];
                let mut note = |_, expr: &Expr| match expr.kind {
                    ExprKind::Call { function, .. } => stack.push((function, false)),
                    _ => visit(expr),
                };
                // Variables are in most trees, so a walk would pass over little.
                if function.uses().intersects(wanted) && function.is_as_resolved() {
                    function.exprs.iter().for_each(|(id, expr)| note(id, expr));
                } else {
                    function.walk_exprs_using(Uses::CALL | wanted, note);
                }
            }
        }
        functions
    }

    /// A copy with only the declarations in `kept`, under the same ids.
    pub fn extract(&self, kept: &Reachable) -> Module {
        Module {
            names: self.names.clone(),
            types: self.types.clone(),
            constants: self.constants.clone(),
            overrides: self.overrides.subset(&kept.overrides),
            globals: self.globals.subset(&kept.globals),
            functions: self.functions.subset(&kept.functions),
            exprs: self.exprs.clone(),
            extensions: self.extensions,
            implicit_lod: self.implicit_lod,
            dialect: self.dialect,
            may_be_native: self.may_be_native,
            formats: self.formats.clone(),
            aliased_calls: self.aliased_calls.clone(),
            allows_vertex_writes: self.allows_vertex_writes,
            has_strict_uniform_layout: self.has_strict_uniform_layout,
            predeclared: self.predeclared.clone(),
        }
    }

    fn mark_signature(&self, function: &Function, overrides: &mut [bool]) {
        if overrides.is_empty() {
            return;
        }
        // A pointer `let` can name an overridden size as well as a parameter can.
        for local in function.locals.values().filter(|local| local.ty.is_pointer()) {
            self.mark_type(local.ty.store(), overrides);
        }
        if let Some(entry_point) = function.entry_point {
            let counts = entry_point.workgroup_size.into_iter().chain(entry_point.subgroup_size);
            counts.for_each(|count| mark_count(count, overrides));
        }
    }

    fn mark_type(&self, ty: TypeId, overrides: &mut [bool]) {
        if let Type::Array { count, .. } | Type::Buffer(count) = self.types.get(ty) {
            mark_count(count, overrides);
        }
    }

    fn mark_initializer(&self, initializer: Option<ExprId>, overrides: &mut [bool]) {
        let Some(root) = initializer else { return };
        self.exprs.walk(root, &mut |_, expr| {
            if let ExprKind::Override(id) = expr.kind {
                overrides[index_of(id)] = true;
            }
        });
    }
}

const RAY_DESC: &[(&str, TypeId)] = &[
    ("flags", TypeId::U32),
    ("cull_mask", TypeId::U32),
    ("tmin", TypeId::F32),
    ("tmax", TypeId::F32),
    ("origin", TypeId::vector(3, Scalar::F32)),
    ("dir", TypeId::vector(3, Scalar::F32)),
];

const RAY_INTERSECTION: &[(&str, TypeId)] = &[
    ("kind", TypeId::U32),
    ("t", TypeId::F32),
    ("instance_custom_data", TypeId::U32),
    ("instance_index", TypeId::U32),
    ("sbt_record_offset", TypeId::U32),
    ("geometry_index", TypeId::U32),
    ("primitive_index", TypeId::U32),
    ("barycentrics", TypeId::vector(2, Scalar::F32)),
    ("front_face", TypeId::BOOL),
    ("object_to_world", TypeId::matrix(4, 3, Scalar::F32)),
    ("world_to_object", TypeId::matrix(4, 3, Scalar::F32)),
];

fn mark_count(count: Count, overrides: &mut [bool]) {
    if let Count::Override(id) = count {
        overrides[index_of(id)] = true;
    }
}

fn result_name(function: &str, argument: TypeId) -> String {
    let concrete = argument.scalar().filter(|scalar| !scalar.is_abstract());
    let scalar = concrete.map_or("abstract", Scalar::name);
    match argument.width() {
        Some(size @ 2..) => format!("__{function}_result_vec{size}_{scalar}"),
        _ => format!("__{function}_result_{scalar}"),
    }
}
