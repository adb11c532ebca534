//! Which words may be names.

use crate::token::Token;

/// Whether `word` is one of WGSL's keywords.
pub fn is_keyword(word: &str) -> bool {
    !matches!(Token::of_word(word), Token::Name | Token::WordAttribute | Token::Underscore)
}

/// Whether the specification keeps `word` for later use.
#[rustfmt::skip]
pub fn is_reserved(word: &str) -> bool {
    matches!(
        word,
        "NULL" | "Self" | "abstract" | "active" | "alignas" | "alignof" | "as" | "asm"
        | "asm_fragment" | "async" | "attribute" | "auto" | "await" | "become" | "cast"
        | "catch" | "class" | "co_await" | "co_return" | "co_yield" | "coherent"
        | "column_major" | "common" | "compile" | "compile_fragment" | "concept"
        | "const_cast" | "consteval" | "constexpr" | "constinit" | "crate" | "debugger"
        | "decltype" | "delete" | "demote" | "demote_to_helper" | "do" | "dynamic_cast"
        | "enum" | "explicit" | "export" | "extends" | "extern" | "external" | "fallthrough"
        | "filter" | "final" | "finally" | "friend" | "from" | "fxgroup" | "get" | "goto"
        | "groupshared" | "highp" | "impl" | "implements" | "import" | "inline" | "instanceof"
        | "interface" | "layout" | "lowp" | "macro" | "macro_rules" | "match" | "mediump"
        | "meta" | "mod" | "module" | "move" | "mut" | "mutable" | "namespace" | "new" | "nil"
        | "noexcept" | "noinline" | "nointerpolation" | "non_coherent" | "noncoherent"
        | "noperspective" | "null" | "nullptr" | "of" | "operator" | "package" | "packoffset"
        | "partition" | "pass" | "patch" | "pixelfragment" | "precise" | "precision"
        | "premerge" | "priv" | "protected" | "pub" | "public" | "readonly" | "ref"
        | "regardless" | "register" | "reinterpret_cast" | "require" | "resource" | "restrict"
        | "self" | "set" | "shared" | "sizeof" | "smooth" | "snorm" | "static" | "static_assert"
        | "static_cast" | "std" | "subroutine" | "super" | "target" | "template" | "this"
        | "thread_local" | "throw" | "trait" | "try" | "type" | "typedef" | "typeid"
        | "typename" | "typeof" | "union" | "unless" | "unorm" | "unsafe" | "unsized" | "use"
        | "using" | "varying" | "virtual" | "volatile" | "wgsl" | "where" | "with" | "writeonly"
        | "yield"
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
