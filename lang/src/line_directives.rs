//! The `#line` directives that other preprocessors leave in their output.

use crate::span::is_line_break;

/// `#line 12 "lights.wgsl"`, or `# 12 "lights.wgsl"` as C's preprocessor writes it.
pub(crate) struct LineDirective {
    /// The offset of the line after it.
    pub next_line: usize,
    pub number: u32,
    pub path: Option<String>,
}

/// `text` with blanks in the place of each directive, so that no offset moves, and the directives.
pub(crate) fn blank_out(text: &str) -> (String, Vec<LineDirective>) {
    let (mut blanked, mut directives) = (String::with_capacity(text.len()), Vec::new());
    for line in text.split_inclusive(is_line_break) {
        let content = line.trim_end_matches(is_line_break);
        let Some((number, path)) = parse(content) else {
            blanked.push_str(line);
            continue;
        };
        blanked.extend(std::iter::repeat_n(' ', content.len()));
        let ends_in_crlf = text[blanked.len()..].starts_with("\r\n");
        blanked.push_str(&line[content.len()..]);
        let next_line = blanked.len() + usize::from(ends_in_crlf);
        directives.push(LineDirective { next_line, number, path });
    }
    (blanked, directives)
}

fn parse(line: &str) -> Option<(u32, Option<String>)> {
    let rest = line.trim().strip_prefix('#')?.trim_start();
    let rest = rest.strip_prefix("line").unwrap_or(rest).trim_start();
    let (number, rest) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
    let number = number.parse().ok()?;
    if rest.is_empty() {
        return Some((number, None));
    }
    let (path, flags) = rest.trim_start().strip_prefix('"')?.rsplit_once('"')?;
    let are_flags = flags.split_whitespace().all(|flag| flag.parse::<u8>().is_ok());
    let path = path.replace("\\\"", "\"").replace("\\\\", "\\");
    (are_flags && !path.contains('\0')).then_some((number, Some(path)))
}
