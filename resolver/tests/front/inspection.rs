//! Sets of files, and what an editor learns from them.

use smalt_lang::{Files, Style};
use smalt_resolver::{Inspection, ResolveOptions, inspect, resolve_files};

fn inspected(source: &str) -> Inspection {
    let mut files = Files::default();
    let id = files.add("shader.wgsl", source);
    inspect(&files, &[id], &ResolveOptions::default())
}

#[test]
fn a_parsed_file_serves_every_variant() {
    let mut files = Files::default();
    let main = files.add("main.wgsl", "var<workgroup> tile: array<f32, size>; // no line break");
    let broken = files.add("broken.wgsl", "const size 4;");
    let small = files.add("small.wgsl", "enable f16; const size = 4;");
    let large = files.add("large.wgsl", "const size = 64;");
    let resolve = |chosen: &[_]| resolve_files(&files, chosen, &ResolveOptions::default());

    for (settings, bytes) in [(small, 16), (large, 256)] {
        let module = resolve(&[main, settings]).unwrap().module;
        assert_eq!(module.types.size_of(module.globals.values().next().unwrap().ty), bytes);
    }
    let short = |chosen: &[_]| -> Vec<_> {
        resolve(chosen).unwrap_err().iter().map(|error| files.render(error, Style::Short)).collect()
    };
    assert_eq!(short(&[main]), ["main.wgsl:1:33: error: unknown name `size`"]);
    assert_eq!(short(&[main, broken]), ["broken.wgsl:1:12: error: expected `:` or `=`, found `4`"]);

    let clash = files.render(&resolve(&[small, large]).unwrap_err()[0], Style::Plain);
    assert!(clash.contains("large.wgsl:1:7") && clash.contains("small.wgsl:1:19"), "{clash}");
}

#[test]
fn each_file_reports_its_own_reserved_words() {
    let mut files = Files::default();
    for path in ["a.wgsl", "b.wgsl"] {
        let id = files.add(path, "const class = 1;");
        assert_eq!(files[id].damage.errors[0].message, "`class` is a reserved word");
    }
}

#[test]
fn names_have_definitions_and_types_despite_errors() {
    let source = "struct Sun { power: f32 } const k = 1u;
        fn f(sun: Sun) { let bad = 1 +; let k = sun.power; _ = missing + sin(k); }";
    let inspection = inspected(source);
    assert_eq!(inspection.diagnostics.len(), 2);
    let describe = |name| {
        let mention = inspection.mention_at(source.rfind(name).unwrap() as u32).unwrap();
        assert_eq!(&source[mention.span.range()], name);
        let ty = mention.ty.map(|ty| inspection.module.type_name(ty).to_string());
        (mention.definition.map(|span| span.start as usize), ty)
    };
    assert_eq!(describe("Sun"), (source.find("Sun"), Some("Sun".to_owned())));
    assert_eq!(describe("power"), (source.find("power"), Some("f32".to_owned())));
    assert_eq!(describe("k"), (source.find("k = sun"), Some("f32".to_owned())));
    assert_eq!(describe("sin"), (None, None));
}

#[test]
fn a_half_typed_member_access_keeps_its_type() {
    for (line, typed) in [
        ("sun.", "sun."),
        ("sun.\n let next = 1;", "sun."),
        ("let x = 1 + suns[0].;", "suns[0]."),
        ("_ = max(1, (sun).);", "(sun)."),
        ("if sun. { }", "sun."),
    ] {
        let source =
            format!("struct Sun {{ power: f32 }} fn f(sun: Sun, suns: array<Sun, 2>) {{ {line} }}");
        let inspection = inspected(&source);
        let [(span, ty)] = inspection.unfinished_members[..] else { panic!("{line}") };
        assert_eq!(&source[span.range()], typed);
        assert_eq!(inspection.module.type_name(ty).to_string(), "Sun");
        assert_eq!(inspection.diagnostics.len(), 1, "{line}");
    }
}
