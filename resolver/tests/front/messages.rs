//! A snapshot of each kind of message. Each file in `messages/` holds shaders, with blank lines
//! between them.

use std::fmt::Write;

use smalt_lang::{LineIndex, Style};
use smalt_resolver::ResolveOptions;
use smalt_resolver::sem::Extension;

use crate::support::{diagnostics, without};

fn render(shaders: &str, options: &ResolveOptions) -> String {
    let mut text = String::new();
    for source in shaders.replace('\r', "").split("\n\n") {
        let messages = diagnostics(source, options);
        assert!(!messages.is_empty(), "no message for\n{source}");
        for message in messages {
            writeln!(
                text,
                "{}",
                message.render("shader.wgsl", &LineIndex::new(source), Style::Plain)
            )
            .unwrap();
        }
        text.push('\n');
    }
    text
}

macro_rules! topics {
    ($($topic:ident),*) => {$(
        #[test]
        fn $topic() {
            let shaders = include_str!(concat!("messages/", stringify!($topic), ".txt"));
            insta::assert_snapshot!(render(shaders, &ResolveOptions::default()));
        }
    )*};
}

topics!(syntax, names, declarations, expressions, statements, interface, analyses, habits);

#[test]
fn layout() {
    let strict = without(Extension::UniformBufferStandardLayout);
    insta::assert_snapshot!(render(include_str!("messages/layout.txt"), &strict));
}
