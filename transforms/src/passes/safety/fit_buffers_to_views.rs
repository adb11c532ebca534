use rustc_hash::FxHashMap;
use smalt_lang::sort;

use crate::kit::{Editor, Root, calls_any};
use crate::sem::{Builtin, Count, Expr, ExprKind, Function, GlobalId, Module, Type, TypeId, Uses};
use crate::{Contract, Guarantees, Result, SpecializePointerParameters, Transform};

/// Makes each sized `buffer` as large as its largest view. A view that does not fit is moved to the
/// start of its buffer, and through a parameter it can be larger than the whole buffer.
///
/// ```wgsl
/// var<workgroup> scratch: buffer<16>;
/// fn fill(p: ptr<workgroup, buffer>) { *bufferView<mat4x4f>(p, 0) = mat4x4f(); }
/// // becomes, where `fill` is called with `&scratch`
/// var<workgroup> scratch: buffer<64>;
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct FitBuffersToViews;

const VIEWS: [Builtin; 2] = [Builtin::BufferView, Builtin::BufferArrayView];

impl Transform for FitBuffersToViews {
    type Output = ();

    fn name(&self) -> &'static str {
        "fit_buffers_to_views"
    }

    fn contract(&self) -> Contract {
        Contract::adds_code()
            .needs(Guarantees::CHECKED_VIEWS)
            .and_precedes(Guarantees::WORD_OFFSETS)
    }

    fn apply(&self, module: &mut Module) -> Result {
        if !module.globals.values().any(|global| fixed_size(module, global.ty).is_some()) {
            return Ok(());
        }
        SpecializePointerParameters::default().apply(module)?;
        let mut grown = FxHashMap::default();
        for function in module.functions.values().filter(|function| calls_any(&VIEWS)(function)) {
            find_large_views(module, function, &mut grown);
        }
        if grown.is_empty() {
            return Ok(());
        }
        let mut grown: Vec<_> = grown.into_iter().collect();
        sort::ascending(&mut grown);
        for &(id, size) in &grown {
            module.globals[id].ty = module.types.intern(Type::Buffer(Count::Fixed(size)));
        }
        Editor::edit_each(
            module,
            |_, function| function.uses().contains(Uses::GLOBAL),
            |editor| {
                // Only a variable and a pointer to it can have a buffer's type.
                let is_buffer =
                    |editor: &Editor, id| fixed_size(editor.module, editor.ty(id)).is_some();
                for id in editor.find_using(Uses::GLOBAL, is_buffer) {
                    if let Some(Root::Global(buffer)) = Root::of(&editor.function.exprs, id) {
                        let ty = editor.ty(id).with_store(editor.module.globals[buffer].ty);
                        editor.function.exprs.replace(id, Expr { kind: editor[id].kind, ty });
                    }
                }
                Ok(())
            },
        )
    }
}

/// Notes, for each buffer that is smaller than a view of it, the size of its largest view.
fn find_large_views(module: &Module, function: &Function, grown: &mut FxHashMap<GlobalId, u32>) {
    let exprs = &function.exprs;
    function.walk_exprs_using(Uses::BUILTIN, |_, expr| {
        if let ExprKind::Builtin { builtin, args } = expr.kind
            && VIEWS.contains(&builtin)
            && let Some(Root::Global(buffer)) = Root::of(exprs, exprs[args][0])
            && let Some(size) = fixed_size(module, module.globals[buffer].ty)
            && module.types.least_size_of(expr.ty.store()) > size
        {
            let largest = grown.entry(buffer).or_default();
            *largest = module.types.least_size_of(expr.ty.store()).max(*largest);
        }
    });
}

fn fixed_size(module: &Module, ty: TypeId) -> Option<u32> {
    match module.types.get(ty.store()) {
        Type::Buffer(size) => size.fixed(),
        _ => None,
    }
}
