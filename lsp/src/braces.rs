//! Balancing braces, since the parser gives up on a function that lacks one.

use smalt_lang::Span;

use crate::cursor::tokens;

/// A text whose braces have been balanced, with every token at the offset that it had.
pub struct Mended {
    pub text: String,
    /// The declarations that were changed.
    pub damaged: Vec<Span>,
}

/// Blanks out each stray `}`, and writes the missing ones over blanks or at the end.
pub fn mend(text: &str) -> Mended {
    let mut mended = Mended { text: text.to_owned(), damaged: Vec::new() };
    // Outside functions and structs, WESL has braces of its own.
    let (mut depth, mut outer_depth, mut is_in_declaration) = (0, 0, false);
    let (mut start, mut last_statement_end) = (0, 0);
    for token in tokens(text) {
        match token.text {
            "fn" | "struct" => {
                if depth > 0 {
                    let rest = text[last_statement_end..].bytes();
                    let room = rest.take(depth).take_while(u8::is_ascii_whitespace).count();
                    let blanks = last_statement_end..last_statement_end + room;
                    mended.text.replace_range(blanks, &"}".repeat(room));
                    mended.damaged.push(Span::new(start, token.span.start));
                }
                (depth, is_in_declaration, start) = (0, true, token.span.start);
            }
            "{" if is_in_declaration => depth += 1,
            "{" => outer_depth += 1,
            "}" if depth > 0 => {
                depth -= 1;
                is_in_declaration = depth > 0;
            }
            "}" if outer_depth > 0 => outer_depth -= 1,
            "}" => {
                mended.text.replace_range(token.span.range(), " ");
                mended.damaged.push(Span::new(start, token.span.end));
            }
            _ => {}
        }
        if token.is_boundary() {
            last_statement_end = token.span.end as usize;
        }
    }
    if depth > 0 {
        mended.text += &format!("\n{}", "}".repeat(depth));
        mended.damaged.push(Span::new(start, u32::MAX));
    }
    mended
}
