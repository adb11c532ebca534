//! Which words may be names.

use crate::token::Token;

/// Whether `word` is one of WGSL's keywords.
pub fn is_keyword(word: &str) -> bool {
    !matches!(Token::of_word(word), Token::Name | Token::WordAttribute | Token::Underscore)
}

/// Whether the specification keeps `word` for later use.
#[rustfmt::skip]
pub fn is_reserved(word: &str) -> bool {
    // A match on bytes becomes a tree of jumps, where one on strings tries each word in turn.
    matches!(
        word.as_bytes(),
        b"NULL" | b"Self" | b"abstract" | b"active" | b"alignas" | b"alignof" | b"as" | b"asm"
        | b"asm_fragment" | b"async" | b"attribute" | b"auto" | b"await" | b"become" | b"cast"
        | b"catch" | b"class" | b"co_await" | b"co_return" | b"co_yield" | b"coherent"
        | b"column_major" | b"common" | b"compile" | b"compile_fragment" | b"concept"
        | b"const_cast" | b"consteval" | b"constexpr" | b"constinit" | b"crate" | b"debugger"
        | b"decltype" | b"delete" | b"demote" | b"demote_to_helper" | b"do" | b"dynamic_cast"
        | b"enum" | b"explicit" | b"export" | b"extends" | b"extern" | b"external"
        | b"fallthrough" | b"filter" | b"final" | b"finally" | b"friend" | b"from" | b"fxgroup"
        | b"get" | b"goto" | b"groupshared" | b"highp" | b"impl" | b"implements" | b"import"
        | b"inline" | b"instanceof" | b"interface" | b"layout" | b"lowp" | b"macro"
        | b"macro_rules" | b"match" | b"mediump" | b"meta" | b"mod" | b"module" | b"move" | b"mut"
        | b"mutable" | b"namespace" | b"new" | b"nil" | b"noexcept" | b"noinline"
        | b"nointerpolation" | b"non_coherent" | b"noncoherent" | b"noperspective" | b"null"
        | b"nullptr" | b"of" | b"operator" | b"package" | b"packoffset" | b"partition" | b"pass"
        | b"patch" | b"pixelfragment" | b"precise" | b"precision" | b"premerge" | b"priv"
        | b"protected" | b"pub" | b"public" | b"readonly" | b"ref" | b"regardless" | b"register"
        | b"reinterpret_cast" | b"require" | b"resource" | b"restrict" | b"self" | b"set"
        | b"shared" | b"sizeof" | b"smooth" | b"snorm" | b"static" | b"static_assert"
        | b"static_cast" | b"std" | b"subroutine" | b"super" | b"target" | b"template" | b"this"
        | b"thread_local" | b"throw" | b"trait" | b"try" | b"type" | b"typedef" | b"typeid"
        | b"typename" | b"typeof" | b"union" | b"unless" | b"unorm" | b"unsafe" | b"unsized"
        | b"use" | b"using" | b"varying" | b"virtual" | b"volatile" | b"wgsl" | b"where" | b"with"
        | b"writeonly" | b"yield"
    )
}

/// Whether a declaration could be called `word`, which the lexer has read as one word.
pub fn is_name(word: &str) -> bool {
    !is_keyword(word) && name_error(word).is_none()
}

/// Why a name token cannot be a name, if it cannot.
pub(crate) fn name_error(name: &str) -> Option<String> {
    if !name.is_ascii() {
        let is_stray = |&(offset, character): &(usize, char)| match offset {
            0 => character != '_' && !unicode_ident::is_xid_start(character),
            _ => !unicode_ident::is_xid_continue(character),
        };
        if let Some((_, character)) = name.char_indices().find(is_stray) {
            return Some(stray_character(character));
        }
    }
    if name.starts_with("__") {
        return Some(format!("`{name}` cannot be a name, because it starts with two underscores"));
    }
    is_reserved(name).then(|| format!("`{name}` is a reserved word"))
}

pub(crate) fn stray_character(character: char) -> String {
    let code = u32::from(character);
    match character {
        '\u{feff}' => "WGSL text cannot hold a byte-order mark (U+FEFF)".to_owned(),
        '`' => "unexpected backtick".to_owned(),
        '!'..='~' => format!("unexpected character `{character}`"),
        _ if character.is_control() => format!("unexpected character U+{code:04X}"),
        _ => format!("unexpected character `{character}` (U+{code:04X})"),
    }
}
