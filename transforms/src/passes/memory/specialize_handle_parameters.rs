use rustc_hash::FxHashMap;

use crate::kit::{Arguments, Editor, Specializer};
use crate::sem::{
    AddressSpace, ExprId, ExprKind, Function, GlobalId, Module, Scalar, Span, Traits, TypeId, Uses,
};
use crate::{Contract, Guarantees, InlinePointerLets, Result, Transform};

/// Clones a function for each texture and sampler that it is passed, and names them inside. GLSL
/// needs that, and Arm's drivers misread a texture that is a parameter (crbug.com/387000529).
///
/// ```wgsl
/// fn first(t: texture_2d<f32>) -> vec4f { return textureLoad(t, vec2u(), 0); }
/// let texel = first(albedo);
/// // becomes
/// fn first() -> vec4f { return textureLoad(albedo, vec2u(), 0); }
/// let texel = first();
/// ```
///
/// For an element of a binding array, the index is passed.
///
/// A function that a transform has added is also cloned for a uniform with matrices, which
/// Qualcomm's drivers miscompile as a parameter (crbug.com/tint/2045).
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct SpecializeHandleParameters {
    /// Leaves the shader's own functions as they are.
    pub only_helpers: bool,
}

/// The variable that is passed at each of some positions.
type Passed = Vec<(usize, GlobalId)>;

impl Transform for SpecializeHandleParameters {
    type Output = ();

    fn name(&self) -> &'static str {
        "specialize_handle_parameters"
    }

    fn contract(&self) -> Contract {
        Contract::adds_code().and_precedes(Guarantees::WORD_OFFSETS)
    }

    fn apply(&self, module: &mut Module) -> Result {
        if !self.only_helpers {
            InlinePointerLets.apply(module)?;
        }
        let takes_handle = |function: &Function| {
            let mut types = function.params.iter().map(|param| function.locals[param.local].ty);
            self.may_clone(function) && types.any(|ty| module.types.has(ty, Traits::HANDLE))
        };
        if !module.functions.values().any(takes_handle) {
            return Ok(());
        }
        Specializer::visit_callers_first(module, |clones, module, id| {
            Editor::edit(module, id, |editor| {
                editor
                    .calls()
                    .into_iter()
                    .try_for_each(|call| self.specialize(editor, clones, call))
            })
        })
    }
}

impl SpecializeHandleParameters {
    fn may_clone(&self, function: &Function) -> bool {
        !self.only_helpers || is_helper(function)
    }

    fn specialize(
        &self,
        editor: &mut Editor,
        clones: &mut Specializer<Passed>,
        call: ExprId,
    ) -> Result {
        let ExprKind::Call { function, .. } = editor[call].kind else { return Ok(()) };
        let callee = &editor.module.functions[function];
        if !self.may_clone(callee) {
            return Ok(());
        }
        let (mut passed, mut rest) = (Passed::new(), Arguments::new());
        let is_for_helper = is_helper(callee);
        for (position, arg) in editor.operands(call).into_iter().enumerate() {
            match fixed_variable(editor, arg, is_for_helper) {
                Some((variable, index)) => {
                    passed.push((position, variable));
                    rest.extend(index.map(|index| editor.convert(index, Scalar::U32)));
                }
                None => rest.push(arg),
            }
        }
        if !passed.is_empty() {
            let clone = clones.get(editor.module, function, &passed, |module, clone| {
                Editor::edit(module, clone, |editor| name_variables(editor, &passed));
                Ok(())
            })?;
            editor.replace_with_call(call, clone, &rest[..]);
        }
        Ok(())
    }
}

/// Whether a function has no place in the source.
fn is_helper(function: &Function) -> bool {
    function.span == Span::NONE
}

/// The variable that an argument loads, if the callee should name it, and the index into a binding
/// array.
fn fixed_variable(
    editor: &Editor,
    arg: ExprId,
    is_for_helper: bool,
) -> Option<(GlobalId, Option<ExprId>)> {
    let ExprKind::Load(reference) = editor[arg].kind else { return None };
    let (reference, index) = match editor[reference].kind {
        ExprKind::Index { base, index }
            if editor.ty(base).space() == Some(AddressSpace::Handle) =>
        {
            (base, Some(index))
        }
        _ => (reference, None),
    };
    let ExprKind::Global(id) = editor[reference].kind else { return None };
    let global = &editor.module.globals[id];
    let is_wanted = match global.space {
        AddressSpace::Uniform => {
            is_for_helper && editor.module.types.has(global.ty, Traits::HAS_MATRIX)
        }
        space => space == AddressSpace::Handle,
    };
    is_wanted.then_some((id, index))
}

fn name_variables(editor: &mut Editor, passed: &Passed) {
    let params = &mut editor.function.params;
    let variables: FxHashMap<_, _> =
        passed.iter().map(|&(position, variable)| (params[position].local, variable)).collect();
    let is_array = |variable: &GlobalId| editor.module.globals[*variable].array.is_some();
    params.retain(|param| variables.get(&param.local).is_none_or(is_array));
    for (&local, _) in variables.iter().filter(|(_, variable)| is_array(variable)) {
        editor.function.locals[local].ty = TypeId::U32;
    }
    for id in editor.function.exprs.ids() {
        if let ExprKind::Local(local) = editor[id].kind
            && let Some(&variable) = variables.get(&local)
        {
            let reference = match editor.module.globals[variable].array {
                Some(_) => editor.element(variable, local),
                None => editor.expr(variable),
            };
            let value = editor.value(reference);
            editor.replace(id, value);
        }
    }
    // Only the members that are used are read.
    for id in editor.find_using(Uses::UNIFORM, |_, _| true) {
        if let ExprKind::Member { base, index } = editor[id].kind
            && let ExprKind::Load(reference) = editor[base].kind
            && editor.ty(reference).space() == Some(AddressSpace::Uniform)
        {
            let member = editor.member(reference, index);
            let value = editor.value(member);
            editor.replace(id, value);
        }
    }
}
