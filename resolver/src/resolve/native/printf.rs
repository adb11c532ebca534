//! `debugPrintf`

use smalt_lang::ast;

use crate::resolve::operand::Operands;
use crate::resolve::{Fallible, Resolver};
use crate::sem::*;
use crate::wording::{counted, one_of};

/// A place in the format where a value goes.
struct Specifier {
    span: Span,
    takes: &'static [Scalar],
}

impl Resolver<'_> {
    /// A call whose first argument is the string at `quoted`.
    #[cold]
    pub(in crate::resolve) fn debug_printf(
        &mut self,
        quoted: Span,
        values: &[ast::ExprId],
        span: Span,
    ) -> Fallible<ExprId> {
        self.require_native(Extension::WgpuDebugPrintf, span, "`debugPrintf`");
        let format = Span::new(quoted.start + 1, quoted.end - 1);
        let text = &self.input.text[format.range()];
        let mut args = Operands::new();
        self.values(values, &mut args)?;
        let specifiers = specifiers(text, format.start).map_err(|span| {
            let help = "write `%%` for a percent sign; the others end in one of `d i u o x X e E f F g G ld lu lx`";
            self.error_with_help(span, "this is not a specifier", help)
        })?;
        if specifiers.len() != args.len() {
            let wanted = counted(specifiers.len(), "value");
            return Err(self.error(span, format!("this format takes {wanted}, not {}", args.len())));
        }
        for (arg, Specifier { span, takes }) in args.iter_mut().zip(specifiers) {
            *arg = self.concretize(*arg)?;
            if !takes.iter().any(|&scalar| arg.ty == TypeId::of(scalar)) {
                let (specifier, found) = (self.quote(span), self.show(arg.ty));
                let message = format!("`{specifier}` takes {}, not `{found}`", one_of(takes));
                return Err(self.error(arg.span, message));
            }
        }
        let index = Literal::U32(self.module.formats.len() as u32);
        self.module.formats.push(text.to_owned());
        args.insert(0, self.literal(index, quoted));
        let call = self.overloaded_call(Builtin::DebugPrintf, None, &mut args, span)?;
        Ok(self.node(call))
    }
}

/// The specifiers of a format that starts at the offset `start`, or the place of a faulty one.
fn specifiers(format: &str, start: u32) -> Result<Vec<Specifier>, Span> {
    fn after_digits(text: &str) -> &str {
        text.trim_start_matches(|digit: char| digit.is_ascii_digit())
    }
    let offset_of = |rest: &str| start + (format.len() - rest.len()) as u32;
    let (mut found, mut rest) = (Vec::new(), format);
    while let Some((_, after)) = rest.split_once('%') {
        if let Some(after) = after.strip_prefix('%') {
            rest = after;
            continue;
        }
        let first = offset_of(after) - 1;
        let letters = after_digits(after);
        let letters = letters.strip_prefix('.').map_or(letters, after_digits);
        let (length, takes): (_, &[Scalar]) = match letters.as_bytes() {
            [b'd' | b'i', ..] => (1, &[Scalar::I32]),
            [b'u' | b'o' | b'x' | b'X', ..] => (1, &[Scalar::U32]),
            [b'e' | b'E' | b'f' | b'F' | b'g' | b'G', ..] => {
                (1, &[Scalar::F32, Scalar::F16, Scalar::F64])
            }
            [b'l', b'd', ..] => (2, &[Scalar::I64]),
            [b'l', b'u' | b'x', ..] => (2, &[Scalar::U64]),
            _ => return Err(Span::new(first, offset_of(letters))),
        };
        rest = &letters[length..];
        found.push(Specifier { span: Span::new(first, offset_of(rest)), takes });
    }
    Ok(found)
}
