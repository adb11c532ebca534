//! Seeded property tests.

use fastrand::Rng;

use crate::generator::{generate, seeds};
use crate::translate;

const SHADERS: &[&str] = &[
    include_str!("../../benches/shaders/lighting.wgsl"),
    include_str!("../../benches/shaders/blur.wgsl"),
    include_str!("../../benches/shaders/prefix_sum.wgsl"),
];

/// Words, and single characters of anything else.
fn tokens(source: &str) -> Vec<&str> {
    let is_word = |character: char| character.is_alphanumeric() || character == '_';
    let (mut tokens, mut rest) = (Vec::new(), source);
    while let Some(first) = rest.chars().next() {
        let length =
            rest.find(|character| !is_word(character)).unwrap_or(rest.len()).max(first.len_utf8());
        tokens.push(&rest[..length]);
        rest = &rest[length..];
    }
    tokens
}

pub fn mutate(source: &str, rng: &mut Rng) -> String {
    let mut tokens = tokens(source);
    for _ in 0..rng.usize(1..4) {
        let (at, other) = (rng.usize(..tokens.len()), rng.usize(..tokens.len()));
        match rng.u8(..8) {
            0 => _ = tokens.remove(at),
            1 => tokens.insert(at, tokens[other]),
            2 => tokens.swap(at, other),
            3 => {
                tokens[at] = rng.choice(["/*", "\u{2028}", "<", "0x1p200", "-", "&", "\0"]).unwrap()
            }
            // A word for a word often still parses, and so reaches the later stages.
            _ => {
                let next_word =
                    |from: usize| (from..tokens.len()).find(|&position| tokens[position].len() > 1);
                if let (Some(at), Some(other)) = (next_word(at), next_word(other)) {
                    tokens[at] = tokens[other];
                }
            }
        }
    }
    tokens.concat()
}

#[test]
fn mutated_shaders_get_an_answer() {
    let (mut accepted, mut rejected) = (0, 0);
    for seed in seeds(1500) {
        let mut rng = Rng::with_seed(seed);
        let original = SHADERS
            .get(seed as usize % 4)
            .map_or_else(|| generate(seed).source, |&shader| shader.to_owned());
        match translate(&mutate(&original, &mut rng)) {
            Ok(_) => accepted += 1,
            Err(_) => rejected += 1,
        }
    }
    assert!(accepted > 0 && rejected > 0, "{accepted} accepted, {rejected} rejected");
}

#[test]
fn a_shader_cut_short_gets_a_message_with_a_place() {
    let source = SHADERS[1].trim_end();
    let main = source.find("@compute").unwrap();
    for end in main + 1..source.len() {
        let error = translate(&source[..end]).expect_err("the last function is unfinished");
        assert!(error.diagnostics()[0].span.is_some(), "{error}");
    }
}

#[test]
fn printed_wgsl_is_the_same_program() {
    let generated = seeds(50).map(|seed| generate(seed).source);
    for source in generated.chain(SHADERS.iter().map(|&shader| shader.to_owned())) {
        let print = |source: &str| smalt::to_wgsl(source, smalt::Request::new()).unwrap().code;
        let printed = print(&source);
        assert_eq!(print(&printed), printed);

        // The SPIR-V depends on every operation and on nothing else but the names.
        let mut options = smalt::Options::default();
        options.strip_names = true;
        let spirv = |source: &str| {
            smalt::to_spirv(source, smalt::Request::new().options(&options)).unwrap().code
        };
        assert!(spirv(&source) == spirv(&printed), "{source}\nwas printed as\n{printed}");
    }
}

#[test]
fn the_same_input_gives_the_same_bytes() {
    for seed in seeds(25) {
        let source = generate(seed).source;
        let first = translate(&source).unwrap();
        let on_another_thread = std::thread::spawn(move || translate(&source).unwrap());
        assert!(first == on_another_thread.join().unwrap(), "seed {seed}");
    }
}
