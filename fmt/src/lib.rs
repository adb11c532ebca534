//! Smalt's formatter for WGSL and WESL. It has one style, which is close to rustfmt's.
//!
//! The parser says whether the text is sound and where its template lists are. The layout is then
//! made from the tokens, since the syntax tree leaves out parentheses, conditions and comments.

mod gaps;
mod layout;
mod lists;
mod tokens;

use smalt_lang::{Diagnostic, Files, Syntax};

use tokens::Token;

const WIDTH: usize = 100;
const INDENT: isize = 4;
const BYTE_ORDER_MARK: char = '\u{feff}';

/// Formats a shader. It keeps a byte-order mark, and ends every line as the first one ends.
///
/// ```
/// let formatted = smalt_fmt::format("fn one()->f32{return 1;}").unwrap();
/// assert_eq!(formatted, "fn one() -> f32 {\n    return 1;\n}\n");
/// ```
///
/// # Errors
///
/// The syntax errors. Their spans count from after a byte-order mark.
pub fn format(source: &str) -> Result<String, Vec<Diagnostic>> {
    if let Some(rest) = source.strip_prefix(BYTE_ORDER_MARK)
        && !rest.starts_with(BYTE_ORDER_MARK)
    {
        return Ok(format!("{BYTE_ORDER_MARK}{}", format(rest)?));
    }
    let before = read(source)?;
    let formatted = layout::render(&before).replace("\r\n", "\n");

    // The result replaces a user's file, so a fault in the layout must not get out.
    if !read(&formatted).is_ok_and(|after| tokens::are_same(&before, &after)) {
        return Err(vec![Diagnostic::internal("formatting would change this shader's tokens")]);
    }
    Ok(formatted.replace('\n', line_ending(source)))
}

fn read(source: &str) -> Result<Vec<Token<'_>>, Vec<Diagnostic>> {
    let (mut files, mut syntax) = (Files::default(), Syntax::default());
    syntax.wesl = true;
    let file = files.add_with("", source, syntax);
    match &files[file].damage.errors[..] {
        [] => tokens::read(source, files.ast()).map_err(|error| vec![error]),
        errors => Err(errors.to_vec()),
    }
}

fn line_ending(source: &str) -> &'static str {
    match source.find(['\r', '\n']).map(|offset| &source.as_bytes()[offset..]) {
        Some([b'\r', b'\n', ..]) => "\r\n",
        Some([b'\r', ..]) => "\r",
        _ => "\n",
    }
}
