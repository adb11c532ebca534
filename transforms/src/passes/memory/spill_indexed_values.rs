use rustc_hash::{FxHashMap, FxHashSet};

use crate::kit::Editor;
use crate::sem::{
    AddressSpace, ConstId, ExprId, ExprKind, Exprs, Function, Global, GlobalId, LocalId, LocalKind,
    Module, Span, Stmt, StmtId, Symbol, Uses,
};
use crate::{Contract, Result, Transform};

/// Copies an array or matrix value into a variable when it has a dynamic index, for a target that
/// can index only memory. A `let` or parameter is copied once, where it is declared, and a
/// constant into one `private` variable.
///
/// ```wgsl
/// fn pick(m: mat2x2f, i: u32) -> vec2f { return m[i]; }
/// // becomes
/// fn pick(m: mat2x2f, i: u32) -> vec2f { var m_1 = m; return m_1[i]; }
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct SpillIndexedValues;

impl Transform for SpillIndexedValues {
    type Output = ();

    fn name(&self) -> &'static str {
        "spill_indexed_values"
    }

    fn contract(&self) -> Contract {
        Contract::adds_code()
    }

    fn apply(&self, module: &mut Module) -> Result {
        let may_index = |_: &Module, function: &Function| {
            function.uses().contains(Uses::DYNAMIC_INDEX)
                && function.exprs.iter().any(|(id, _)| indexes_a_value(&function.exprs, id))
        };
        let mut tables = FxHashMap::default();
        Editor::edit_each(module, may_index, |editor| {
            name_indexed_values(editor);
            let lets = editor.find_stmts(|_, stmt| matches!(stmt, Stmt::Let { .. }));
            let declarations = lets.into_iter().filter_map(|stmt| match editor[stmt] {
                Stmt::Let { local, .. } => Some((local, stmt)),
                _ => None,
            });
            let mut spiller = Spiller {
                tables: &mut tables,
                declarations: declarations.collect(),
                copies: FxHashMap::default(),
            };
            for id in value_indexings(editor) {
                let reference = spiller.reference(editor, id);
                let value = editor.value(reference);
                editor.replace(id, value);
            }
            Ok(())
        })
    }
}

fn value_indexings(editor: &Editor) -> Vec<ExprId> {
    editor.find_using(Uses::DYNAMIC_INDEX, |editor, id| indexes_a_value(&editor.function.exprs, id))
}

#[inline]
fn indexes_a_value(exprs: &Exprs, id: ExprId) -> bool {
    let ExprKind::Index { base, index } = exprs[id].kind else { return false };
    let ty = exprs.ty(base);
    !ty.is_reference() && !ty.is_vector() && exprs.constant(index).is_none()
}

/// Makes each indexed value a part of a constant, a `let` or a parameter.
fn name_indexed_values(editor: &mut Editor) {
    let mut unnamed = FxHashSet::default();
    for mut id in value_indexings(editor) {
        while let ExprKind::Index { base, .. } | ExprKind::Member { base, .. } = editor[id].kind {
            id = base;
        }
        if !matches!(editor[id].kind, ExprKind::Const { .. } | ExprKind::Local(_)) {
            unnamed.insert(id);
        }
    }
    if !unnamed.is_empty() {
        editor.hoist(|_, id| unnamed.contains(&id));
    }
}

struct Spiller<'a> {
    tables: &'a mut FxHashMap<ConstId, GlobalId>,
    declarations: FxHashMap<LocalId, StmtId>,
    copies: FxHashMap<LocalId, LocalId>,
}

impl Spiller<'_> {
    /// A reference to a copy of a value.
    fn reference(&mut self, editor: &mut Editor, id: ExprId) -> ExprId {
        match editor[id].kind {
            ExprKind::Member { base, index } => {
                let base = self.reference(editor, base);
                editor.member(base, index)
            }
            ExprKind::Index { base, index } => {
                let base = self.reference(editor, base);
                editor.element(base, index)
            }
            ExprKind::Const { value, name } => {
                let table = self.tables.entry(value);
                let table = *table.or_insert_with(|| add_table(editor.module, value, name));
                editor.expr(table)
            }
            ExprKind::Local(local) => {
                let copy = self.copy_of(editor, local);
                editor.expr(copy)
            }
            // An inner index has already been turned into a load from a copy.
            _ => editor.function.exprs.unwrap_load(id),
        }
    }

    fn copy_of(&mut self, editor: &mut Editor, local: LocalId) -> LocalId {
        *self.copies.entry(local).or_insert_with(|| {
            match self.declarations.get(&local) {
                Some(&declaration) => editor.move_after(declaration),
                None => editor.move_to_start(editor.function.body),
            }
            let mut copy = editor.function.locals[local];
            copy.kind = LocalKind::Var;
            let copy = editor.function.locals.alloc(copy);
            let initializer = Some(editor.expr(local));
            editor.emit(Stmt::Var { local: copy, initializer });
            copy
        })
    }
}

fn add_table(module: &mut Module, value: ConstId, name: Option<Symbol>) -> GlobalId {
    let (name, ty) =
        (name.unwrap_or_else(|| module.names.intern("table")), module.constants.ty(value));
    let mut table = Global::new(name, AddressSpace::Private, ty);
    table.initializer = Some(module.exprs.add(ExprKind::constant(value), ty, Span::NONE));
    module.globals.add(table)
}
