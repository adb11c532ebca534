//! The minifier. [`Tighten`] shortens the module, and the printer leaves out what it can. The rest
//! is done on the printed tokens, so it holds for whatever the printer learns to say.

mod aliases;
mod literals;
mod rename;
mod scopes;
mod tighten;

use std::borrow::Cow;

use crate::names::Word;
use rustc_hash::FxHashSet;
use smalt_lang::token_spans;
use smalt_resolver::sem::Module;
pub(super) use tighten::Tighten;

type Token<'a> = Cow<'a, str>;

/// The names that must not change.
struct Fixed<'a> {
    /// Of entry points, overrides and resources, by which the host knows them.
    declarations: FxHashSet<&'a str>,
    /// Of the members of WGSL's own structs.
    members: FxHashSet<&'a str>,
    /// Tells the words that no new name may hide.
    classify: fn(&str) -> Word,
}

/// Shortens `printed`, which is the printer's text for `module`.
pub(super) fn minify(printed: &str, module: &Module) -> String {
    let fixed = fixed_names(module);
    let tokens = token_spans(printed).map(|span| literals::shorten(&printed[span.range()]));
    let mut tokens = aliases::introduce(without_needless(tokens), &fixed);
    rename::shorten_names(&mut tokens, &fixed);
    join(&tokens)
}

fn fixed_names(module: &Module) -> Fixed<'_> {
    let entry_points = module.entry_points().map(|(_, function)| function.name);
    let overrides = module.overrides.values().filter_map(|declared| declared.name);
    let resources = module.globals.values().filter(|global| global.binding.is_some());
    let declarations = entry_points.chain(overrides).chain(resources.map(|global| global.name));
    let own_structs = module.types.structs().filter(|(_, own)| own.predeclared.is_some());
    let members = own_structs.flat_map(|(_, own)| own.members.iter().map(|member| member.name));
    Fixed {
        declarations: declarations.map(|name| &module.names[name]).collect(),
        members: members.map(|name| &module.names[name]).collect(),
        classify: super::words::classifier(module),
    }
}

/// Drops each struct's last comma, `@must_use`, and a `return;` that ends a function.
fn without_needless<'a>(tokens: impl Iterator<Item = Token<'a>>) -> Vec<Token<'a>> {
    let (mut kept, mut depth) = (Vec::<Token<'a>>::new(), 0);
    for token in tokens {
        let ends_with =
            |end: &[&str]| kept.len() >= end.len() && kept[kept.len() - end.len()..] == *end;
        let dropped = match &*token {
            "must_use" if ends_with(&["@"]) => {
                kept.pop();
                continue;
            }
            "}" if ends_with(&[","]) => 1,
            "}" if depth == 1 && ends_with(&["return", ";"]) => 2,
            _ => 0,
        };
        depth += i32::from(token == "{") - i32::from(token == "}");
        kept.truncate(kept.len() - dropped);
        kept.push(token);
    }
    kept
}

/// The tokens with a blank only where two would otherwise run together.
fn join(tokens: &[Token<'_>]) -> String {
    let (mut text, mut previous) = (String::new(), 0);
    for token in tokens {
        let end = text.len();
        text.push_str(token);
        let first = token_spans(&text[previous..]).next();
        let runs_on = first.is_some_and(|first| previous + first.end as usize != end);
        // The printer puts `>` before `=` only where it ends a template list.
        let ends_template = token == "=" && text[..end].ends_with('>');
        if end > 0 && runs_on && !ends_template {
            text.insert(end, ' ');
        }
        previous = text.len() - token.len();
    }
    text
}
