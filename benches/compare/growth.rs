//! How much more time and heap a shader of ten times the size takes.

use std::hint::black_box;

use smalt::{Module, Options, Project, Request, Sources, Target};

use crate::measure;
use crate::rival::Outcome;
use crate::shapes::{SHAPES, Shape};

const UNITS: [usize; 2] = [500, 5000];

type Work = fn(&str) -> Outcome<()>;

const WORKS: [(&str, Work); 6] = [
    ("SPIR-V", |source| translate(source, Target::Spirv)),
    ("HLSL", |source| translate(source, Target::Hlsl)),
    ("MSL", |source| translate(source, Target::Msl)),
    ("GLSL", |source| translate(source, Target::Glsl)),
    ("reflection", reflect),
    ("as an import", link),
];

fn translate(source: &str, target: Target) -> Outcome<()> {
    // GLSL holds one entry point.
    let request = Request::new();
    let request = if target == Target::Glsl { request.entry_point("main") } else { request };
    black_box(smalt::translate(source, target, request)?);
    Ok(())
}

fn reflect(source: &str) -> Outcome<()> {
    black_box(Module::new(source)?.try_reflect()?);
    Ok(())
}

/// Links a shader that imports all of `source` from another file.
fn link(source: &str) -> Outcome<()> {
    let library = source.replace("@compute @workgroup_size(1) fn main", "fn run");
    let root = "import package::library::run; @compute @workgroup_size(1) fn main() { run(); }";
    open(Sources::from_iter([("main.wesl", root.to_owned()), ("library.wesl", library)]))
}

/// Links a shader in which each line of `source` is a file.
fn link_lines(source: &str) -> Outcome<()> {
    let name = |index| if index == 0 { "main.wesl".to_owned() } else { format!("m{index}.wesl") };
    open(source.lines().enumerate().map(|(index, text)| (name(index), text)).collect())
}

fn open(sources: Sources) -> Outcome<()> {
    black_box(Project::new(sources).open("main.wesl", &Options::default())?);
    Ok(())
}

/// A root that imports a function from each of the other lines.
fn many_files(units: usize) -> String {
    let imports: String = (1..=units).map(|i| format!("import package::m{i}::f{i}; ")).collect();
    let calls: String = (1..=units).map(|i| format!("f{i}(); ")).collect();
    let files: String = (1..=units).map(|i| format!("fn f{i}() {{}}\n")).collect();
    format!("{imports} @compute @workgroup_size(1) fn main() {{ {calls} }}\n{files}")
}

struct Growth {
    time: f64,
    heap: f64,
}

impl Growth {
    fn of(work: Work, name: &str, shape: Shape) -> Growth {
        let sources = UNITS.map(shape);
        let [small, large] = sources.each_ref().map(|source| {
            let outcome = work(source);
            assert_eq!(outcome.is_err(), name.contains("errors"), "{name}: {outcome:?}");
            move || _ = work(source)
        });
        let [before, after] = measure::seconds([&small, &large]);
        let heap = measure::heap(&large).peak / measure::heap(&small).peak;
        Growth { time: after / before, heap }
    }
}

/// Whether a compilation pays for fresh pages depends on its size, so time is also measured with an
/// allocator that keeps them. That cannot be undone, so no table of times may come after this.
pub fn print() {
    let measure_all = || {
        let of_shape =
            |&(name, shape)| (name, WORKS.map(|(_, work)| Growth::of(work, name, shape)).into());
        let mut rows: Vec<(&str, Vec<Growth>)> = SHAPES.iter().map(of_shape).collect();
        rows.push(("many files, linked", vec![Growth::of(link_lines, "many files", many_files)]));
        rows
    };
    let as_it_is = measure_all();
    measure::keep_freed_memory();
    let with_pages_kept = measure_all();

    let [small, large] = UNITS;
    println!(
        "\nFrom {small} to {large} units: times the time, the same with pages kept, and the heap"
    );
    println!("{:26}{}", "", WORKS.map(|(name, _)| format!("{name:>17}")).concat());
    for ((name, plain), (_, kept)) in as_it_is.into_iter().zip(with_pages_kept) {
        print!("{name:26}");
        for (Growth { time, heap }, kept) in plain.into_iter().zip(kept) {
            print!("  {time:5.1}{:5.1}{heap:5.1}", kept.time);
        }
        println!();
    }
}
