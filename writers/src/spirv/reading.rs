//! Reading SPIR-V back.

use rspirv::binary::{Consumer, Disassemble, ParseAction, parse_words};
use rspirv::dr::{Instruction, Loader, Module, ModuleHeader};
use rspirv::grammar::INSTRUCTION_TABLE;
use rspirv::spirv::Op;
use smalt_transforms::{Diagnostic, Result};

/// SPIR-V as text, in the syntax of `spirv-dis`.
pub fn disassemble(words: &[u32]) -> Result<String> {
    Ok(parse(words)?.disassemble() + "\n")
}

/// SPIR-V as `rspirv` holds it.
#[doc(hidden)]
pub fn parse(words: &[u32]) -> Result<Module> {
    let mut reader = Reader { loader: Loader::new(), has_met_function: false };
    parse_words(words, &mut reader)
        .map_err(|error| Diagnostic::internal(format!("the SPIR-V is malformed: {error}")))?;
    let mut module = reader.loader.module();
    for declaration in &mut module.types_global_values {
        if declaration.class.opcode == Op::Undef && !declaration.operands.is_empty() {
            declaration.class = INSTRUCTION_TABLE.get(Op::ExtInst);
        }
    }
    Ok(module)
}

/// `rspirv` 0.13 refuses the `OpExtInst`s that debug information puts among the declarations. It
/// allows `OpUndef` there, so they pass as that.
struct Reader {
    loader: Loader,
    has_met_function: bool,
}

impl Consumer for Reader {
    fn initialize(&mut self) -> ParseAction {
        self.loader.initialize()
    }

    fn finalize(&mut self) -> ParseAction {
        self.loader.finalize()
    }

    fn consume_header(&mut self, header: ModuleHeader) -> ParseAction {
        self.loader.consume_header(header)
    }

    fn consume_instruction(&mut self, mut instruction: Instruction) -> ParseAction {
        self.has_met_function |= instruction.class.opcode == Op::Function;
        if instruction.class.opcode == Op::ExtInst && !self.has_met_function {
            instruction.class = INSTRUCTION_TABLE.get(Op::Undef);
        }
        self.loader.consume_instruction(instruction)
    }
}
