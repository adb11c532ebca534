//! Shaders of several files, and `#line`, through the library.

use std::cell::RefCell;
use std::io;

use smalt::reflection::{Shape, Value};
use smalt::{Loader, Module, Options, Project, Request, Source, Sources, Style};

const MAIN: &str = "import package::light::power;
@fragment fn main() -> @location(0) f32 { return power(); }";

const LIGHT: &str = "// é
var<private> level: f32;
fn power() -> f32 {
    @if(DIM) return level * constants::FACTOR;
    @else return missing;
}";

fn files() -> Sources {
    Sources::from_iter([("main.wesl", MAIN), ("light.wesl", LIGHT), ("other.wesl", "const a = 1;")])
}

fn variant(is_dim: bool) -> Options {
    let mut options = Options::default();
    options.conditions.insert("DIM".into(), is_dim);
    options.constants.insert("FACTOR".into(), 0.25.into());
    options.debug_info = true;
    options
}

#[test]
fn each_file_is_read_once_for_all_variants() {
    struct Counting(RefCell<Vec<String>>);
    impl Loader for Counting {
        fn read(&self, path: &str) -> io::Result<Option<String>> {
            self.0.borrow_mut().push(path.to_owned());
            files().read(path)
        }
    }
    let mut project = Project::new(Counting(RefCell::default()));
    for is_dim in [true, false, true] {
        assert_eq!(
            project.module(Source::new("main.wesl", MAIN), &variant(is_dim)).is_ok(),
            is_dim
        );
    }
    assert_eq!(project.loader().0.borrow().iter().filter(|path| *path == "light.wesl").count(), 1);
}

#[test]
fn a_message_counts_from_the_start_of_its_own_file() {
    let error = Project::new(files()).open("main.wesl", &variant(false)).unwrap_err();
    assert_eq!(error.render(Style::Short), "light.wesl:5:18: error: unknown name `missing`");
    let message = &error.messages()[0];
    let (place, offset) = (message.place.unwrap(), LIGHT.find("missing").unwrap() as u32);
    assert_eq!(message.file.as_deref(), Some("light.wesl"));
    assert_eq!((place.offset, place.utf16_offset), (offset, offset - 1));
}

#[test]
fn debug_information_names_each_file_whatever_else_the_project_has_read() {
    let options = variant(true);
    let mut project = Project::new(files());
    project.open("other.wesl", &options).unwrap();
    let module = project.open("main.wesl", &options).unwrap();
    let hlsl = module.to_hlsl(Request::new().options(&options)).unwrap().code.text;
    assert!(hlsl.contains("#line 4 \"light.wesl\"\n    return level * FACTOR"), "{hlsl}");

    let spirv = |module: Module| module.to_spirv(Request::new().options(&options)).unwrap();
    let (used, fresh) =
        (spirv(module), spirv(Project::new(files()).open("main.wesl", &options).unwrap()));
    assert_eq!(used.code, fresh.code);
    let text = used.disassemble().unwrap();
    let declaration = text.lines().find(|line| line.contains("OpString \"light.wesl\"")).unwrap();
    let id = declaration.split_whitespace().next().unwrap();
    assert!(text.contains(&format!("OpLine {id} 4 14")), "{text}");
}

#[test]
fn standard_wgsl_has_none_of_wesl() {
    for source in ["@if(true) const a = 1;", "import package::a;", "const a = b::c;"] {
        let error = Module::new(source).unwrap_err().to_string();
        assert!(error.contains("`.wesl`"), "{error}");
    }
    Module::new(Source::new("a.wesl", "@if(true) const a = 1;")).unwrap();
}

#[test]
fn line_directives_move_messages_only_when_asked_for() {
    let source = "const a = x;\r\n#line 40 \"lib/a b.wgsl\"\r\n\r\nconst b = y;\n # 7\nconst c = z;\n\
                  # 1 \"<built-in>\" 1 3\nconst d = w;";
    assert!(Module::new(source).unwrap_err().to_string().contains("line_directives"));
    let mut options = Options::default();
    options.line_directives = true;
    let error = Module::with_options(source, &options).unwrap_err().render(Style::Short);
    let places: Vec<_> = error.lines().map(|line| line.split(": ").next().unwrap()).collect();
    assert_eq!(
        places,
        ["shader.wgsl:1:11", "lib/a b.wgsl:41:11", "lib/a b.wgsl:7:11", "<built-in>:1:11"]
    );
    assert!(Module::with_options("@if(true) const a = 1;", &options).is_err());
}

#[test]
fn reflection_has_constants_shapes_vertex_structs_and_idle_resources() {
    let reflection = Module::new(
        "const sizes = array(vec2(1, 2), vec2(0)); const huge = array<u32, 9999>();
         struct In { @location(1) a: f32, @builtin(vertex_index) index: u32 }
         @group(3) @binding(0) var<storage> idle: array<mat2x3f>;
         @vertex fn main(@location(0) b: u32, input: In) -> @builtin(position) vec4f { return vec4f(); }",
    )
    .unwrap()
    .reflect();
    let pair = |first, second| Value::Parts(vec![Value::Int(first), Value::Int(second)]);
    let values: Vec<_> = reflection.constants.iter().map(|each| each.value.clone()).collect();
    assert_eq!(values, [Some(Value::Parts(vec![pair(1, 2), pair(0, 0)])), None]);
    let Some(Shape::Array { element, count: None, stride: 32 }) =
        &reflection.unused_resources[0].shape
    else {
        panic!("{reflection:?}")
    };
    assert!(matches!(**element, Shape::Matrix { columns: 2, rows: 3, stride: 16, .. }));
    let inputs = reflection.entry_points[0].vertex_inputs.iter();
    let inputs: Vec<_> =
        inputs.map(|input| (input.name.as_deref(), input.attributes[0].location)).collect();
    assert_eq!(inputs, [(Some("In"), 1), (None, 0)]);
}
