//! `--depfile`: what each output depends on, in Make's syntax, which Ninja and CMake read too.

use std::path::Path;

/// One rule, with its line break.
pub fn rule<'a>(
    outputs: impl Iterator<Item = &'a Path>,
    inputs: impl Iterator<Item = &'a Path>,
) -> String {
    let outputs: Vec<_> = outputs.map(escaped).collect();
    let mut words = vec![outputs.join(" ") + ":"];
    for input in inputs.map(escaped) {
        if !words.contains(&input) {
            words.push(input);
        }
    }
    words.join(" ") + "\n"
}

fn escaped(path: &Path) -> String {
    path.to_string_lossy().replace(' ', "\\ ").replace('#', "\\#").replace('$', "$$")
}
