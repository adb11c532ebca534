//! Replacing operations with calls of functions that are written in WGSL.
//!
//! A polyfill's text declares one function, and is generic through these type names:
//!
//! | Name | Type |
//! |---|---|
//! | `T`, `B`, `L` | Those of the first operand, of the second and of the last |
//! | `R` | The result's |
//! | `F`, `I`, `U` | The first operand's shape in `f32`, `i32` and `u32` |
//! | `W` | Its shape in the unsigned integer of its own width |
//!
//! The constant `BITS` is that width, where the operand is not of standard WGSL.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Editor, Item, import};
use crate::sem::{
    BinaryOp, Builtin, ExprId, ExprKind, Function, FunctionId, Module, Scalar, Stmt, TypeId,
    UnaryOp, Uses,
};
use crate::{Diagnostic, Result};

/// What a polyfill can stand in for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Operation {
    Builtin(Builtin),
    Unary(UnaryOp),
    Binary(BinaryOp),
}

/// Where a pass has polyfills to put.
pub(crate) struct Polyfills<'a> {
    /// Whether a function may have such an operation.
    pub may_need: &'a dyn Fn(&Function) -> bool,
    /// What every such operation holds. With none, every expression is looked at.
    pub uses: Option<Uses>,
    /// The WGSL for an operation whose first operand has some type.
    pub text: &'a dyn Fn(Operation, TypeId) -> Option<&'static str>,
    /// What the texts may name, beside the types.
    pub known: &'a [(&'a str, Item)],
}

type Imported = FxHashMap<(Operation, SmallVec<[TypeId; 4]>), FunctionId>;

impl Polyfills<'_> {
    /// Replaces the operations, in the polyfills too if `is_recursive`.
    pub(crate) fn apply(&self, module: &mut Module, is_recursive: bool) -> Result {
        let mut imported = Imported::default();
        let mut visited = 0;
        loop {
            let pending = module.functions.all_ids().skip(visited);
            visited = module.functions.bound();
            for id in pending {
                if module.functions.get(id).is_some_and(self.may_need) {
                    Editor::edit(module, id, |editor| self.replace_all(editor, &mut imported))?;
                }
            }
            if !is_recursive || visited == module.functions.bound() {
                return Ok(());
            }
        }
    }

    fn replace_all(&self, editor: &mut Editor, imported: &mut Imported) -> Result {
        let is_replaced = |editor: &Editor, stmt| match stmt {
            Stmt::Update { current, op, .. } => {
                (self.text)(Operation::Binary(op), editor.ty(current)).is_some()
            }
            _ => false,
        };
        if editor.function.uses().contains(Uses::UPDATE)
            && editor.function.stmts.all().any(|(_, &stmt)| is_replaced(editor, stmt))
        {
            editor.find_stmts(is_replaced).into_iter().for_each(|id| editor.expand_update(id));
        }
        let is_wanted = |editor: &Editor, id| self.polyfill_of(editor, id).is_some();
        let found = match self.uses {
            Some(uses) => editor.find_using(uses, is_wanted),
            None => editor.find(is_wanted),
        };
        for id in found {
            let Some((operation, text)) = self.polyfill_of(editor, id) else { continue };
            let args = editor.operands(id);
            let key = (operation, args.iter().map(|&arg| editor.ty(arg)).collect());
            let function = match imported.get(&key) {
                Some(&function) => function,
                None => {
                    let result = editor.ty(id);
                    let function = self.import(editor.module, text, &key.1, result)?;
                    *imported.entry(key).or_insert(function)
                }
            };
            editor.replace_with_call(id, function, &args[..]);
        }
        Ok(())
    }

    #[inline]
    fn polyfill_of(&self, editor: &Editor, id: ExprId) -> Option<(Operation, &'static str)> {
        let (operation, first) = match editor[id].kind {
            ExprKind::Builtin { builtin, args } => {
                (Operation::Builtin(builtin), *editor.function.exprs[args].first()?)
            }
            ExprKind::Unary { op, operand } => (Operation::Unary(op), operand),
            ExprKind::Binary { op, left, .. } => (Operation::Binary(op), left),
            _ => return None,
        };
        Some((operation, (self.text)(operation, editor.ty(first))?))
    }

    fn import(
        &self,
        module: &mut Module,
        text: &str,
        operands: &[TypeId],
        result: TypeId,
    ) -> Result<FunctionId> {
        let first = operands[0];
        let mut types =
            vec![("T", first), ("B", *operands.get(1).unwrap_or(&first)), ("R", result)];
        types.push(("L", operands[operands.len() - 1]));
        let scalar = first.scalar().filter(|_| first.width().is_some());
        if let Some(scalar) = scalar {
            let shapes = [
                ("F", Scalar::F32),
                ("I", Scalar::I32),
                ("U", Scalar::U32),
                ("W", scalar.unsigned()),
            ];
            types.extend(shapes.map(|(name, scalar)| (name, first.with_scalar(scalar))));
        }
        let types = types.into_iter().map(|(name, ty)| (name, Item::Type(ty)));
        let native = scalar.filter(|scalar| scalar.is_native());
        let bits =
            native.map(|scalar| ("BITS", Item::Const(module.constants.scalar(scalar.bits()))));
        let known: Vec<_> = types.chain(bits).chain(self.known.iter().copied()).collect();
        match import(module, text, &known)?.last() {
            Some(&Item::Function(function)) => Ok(function),
            _ => Err(Diagnostic::internal("a polyfill's text must end with a function")),
        }
    }
}

/// A test for the functions that may call one of `builtins`.
pub(crate) fn calls_any(builtins: &[Builtin]) -> impl Fn(&Function) -> bool {
    |function| builtins.iter().any(|&builtin| function.may_call(builtin))
}
