use crate::kit::{Editor, outputs};
use crate::sem::{BinaryOp, BuiltinValue, Io, Module, Stage, Stmt, TypeId};
use crate::{Contract, Guarantees, Result, Transform};

/// Applies a pipeline's sample mask in the fragment shader, for an API whose pipelines have none.
///
/// ```wgsl
/// @fragment fn main() -> @builtin(sample_mask) u32 { return covered; }
/// // becomes
/// @fragment fn main() -> @builtin(sample_mask) u32 { return covered & 5; }
/// ```
///
/// A shader without that output gains it, unless the mask has every bit set.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct MaskSamples {
    /// A bit for each sample that may be written.
    pub mask: u32,
}

impl MaskSamples {
    /// Keeps the samples in `mask`.
    pub fn new(mask: u32) -> Self {
        MaskSamples { mask }
    }

    fn apply_to(&self, editor: &mut Editor) {
        let io = Io::builtin(BuiltinValue::SampleMask);
        if outputs(editor.module, &editor.function).any(|(.., own)| own.builtin == io.builtin) {
            editor.map_output(BuiltinValue::SampleMask, |editor, covered| {
                editor.binary(covered, BinaryOp::And, self.mask)
            });
        } else if editor.function.result != TypeId::VOID {
            editor.add_output("sample_mask", (TypeId::U32, io), |editor, _| editor.expr(self.mask));
        } else {
            (editor.function.result, editor.function.result_io) = (TypeId::U32, io);
            editor.move_to_end(editor.function.body);
            editor.emit(Stmt::Return(None));
            for stmt in editor.find_stmts(|_, stmt| stmt == Stmt::Return(None)) {
                let mask = editor.expr(self.mask);
                editor.function.stmts.replace(stmt, Stmt::Return(Some(mask)));
            }
        }
    }
}

impl Transform for MaskSamples {
    type Output = ();

    fn name(&self) -> &'static str {
        "mask_samples"
    }

    fn contract(&self) -> Contract {
        Contract::adds_code().and_precedes(Guarantees::ARRANGED_IO)
    }

    fn apply(&self, module: &mut Module) -> Result {
        Editor::edit_each(
            module,
            |_, function| function.stage() == Some(Stage::Fragment) && self.mask != u32::MAX,
            |editor| {
                self.apply_to(editor);
                Ok(())
            },
        )
    }
}
