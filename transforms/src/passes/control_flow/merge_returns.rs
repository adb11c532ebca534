use crate::kit::Editor;
use crate::sem::{
    BlockId, BuiltinTraits, ExprId, Function, LocalId, Module, Selector, Stmt, StmtId, TypeId,
};
use crate::{Contract, Result, Transform};

/// Gives each function one `return`, at its end. WGSL's control flow is uniform again after a
/// call, but some Vulkan drivers do not bring together invocations that left by different returns.
///
/// ```wgsl
/// fn f(x: f32) -> f32 { if x < 0 { return 0; } return x; }
/// // becomes
/// fn f(x: f32) -> f32 {
///     var result: f32;
///     switch 0 { default { if x < 0 { result = 0; break; } result = x; } }
///     return result;
/// }
/// ```
///
/// It changes nothing in a module without derivatives, barriers or subgroup operations.
#[derive(Clone, Copy, Debug, Default)]
pub struct MergeReturns;

impl Transform for MergeReturns {
    type Output = ();

    fn name(&self) -> &'static str {
        "merge_returns"
    }

    fn contract(&self) -> Contract {
        Contract::adds_code()
    }

    fn apply(&self, module: &mut Module) -> Result {
        let collective = BuiltinTraits::DERIVATIVE
            | BuiltinTraits::BARRIER
            | BuiltinTraits::SUBGROUP
            | BuiltinTraits::SUBGROUP_MATRIX;
        if !module.functions.values().any(|function| function.may_call_any(collective)) {
            return Ok(());
        }
        let returns_early = |_: &Module, function: &Function| {
            let last = function.stmts.last(function.body);
            let mut returns =
                function.stmts.all().filter(|(_, stmt)| matches!(stmt, Stmt::Return(_)));
            function.entry_point.is_none() && returns.any(|(id, _)| Some(id) != last)
        };
        Editor::edit_each(module, returns_early, |editor| {
            merge_returns(editor);
            Ok(())
        })
    }
}

/// Moves the body into a `switch` with one case, which `break` can leave.
pub(crate) fn merge_returns(editor: &mut Editor) {
    let Function { body: inner, result: ty, .. } = editor.function;
    let outer = editor.function.stmts.add_block();
    editor.function.body = outer;
    editor.move_to_end(outer);
    let result = (ty != TypeId::VOID).then(|| editor.declare_zeroed_var("result", ty));
    let cases = editor.function.stmts.add_cases([(&[Selector::Default][..], inner)]);
    let selector = editor.expr(0);
    editor.emit(Stmt::Switch { selector, cases });
    if let Some(result) = result {
        let value = editor.value(result);
        editor.emit(Stmt::Return(Some(value)));
    }
    Merger { editor, result, has_returned: None }.block(inner, false);
}

struct Merger<'e, 'm> {
    editor: &'e mut Editor<'m>,
    result: Option<LocalId>,
    /// Carries a `return` out through the loops and `switch`es around it.
    has_returned: Option<LocalId>,
}

impl Merger<'_, '_> {
    /// Replaces the returns in a block, and says whether there was one. `is_nested` says whether a
    /// `break` here would leave less than the whole body.
    fn block(&mut self, block: BlockId, is_nested: bool) -> bool {
        let mut returns = false;
        let mut next = self.editor.function.stmts.first(block);
        while let Some(id) = next {
            next = self.editor.function.stmts.next(id);
            let stmt = self.editor[id];
            let captures_break = matches!(stmt, Stmt::Loop(_) | Stmt::Switch { .. });
            let mut blocks = Vec::new();
            self.editor.function.stmts.for_each_block(id, |inner| blocks.push(inner));
            let returns_inside = blocks
                .into_iter()
                .fold(false, |any, inner| self.block(inner, is_nested || captures_break) | any);
            if returns_inside && captures_break {
                self.go_on_leaving(id);
            }
            if let Stmt::Return(value) = stmt {
                self.leave(id, value, is_nested);
            }
            returns |= returns_inside || matches!(stmt, Stmt::Return(_));
        }
        returns
    }

    fn leave(&mut self, id: StmtId, value: Option<ExprId>, is_nested: bool) {
        let flag = is_nested.then(|| self.flag());
        self.editor.move_before(id);
        if let Some((result, value)) = self.result.zip(value) {
            self.editor.assign(result, value);
        }
        if let Some(flag) = flag {
            self.editor.assign(flag, true);
        }
        self.editor.function.stmts.replace(id, Stmt::Break);
    }

    fn go_on_leaving(&mut self, after: StmtId) {
        let flag = self.flag();
        self.editor.move_after(after);
        self.editor.if_then(flag, |editor| editor.emit(Stmt::Break));
    }

    fn flag(&mut self) -> LocalId {
        *self.has_returned.get_or_insert_with(|| {
            self.editor.move_to_start(self.editor.function.body);
            self.editor.declare_var("has_returned", false)
        })
    }
}
