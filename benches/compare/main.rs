//! Smalt beside naga, in one process. `docs/performance.md` explains the tables.

mod builds;
mod chart;
mod growth;
mod measure;
mod rival;
mod shapes;

use std::hint::black_box;
use std::path::PathBuf;

use clap::{Parser, ValueEnum};
use measure::geometric_mean;
use rival::Outcome;
use smalt::{Module, Options, Request};

#[derive(Parser)]
struct Arguments {
    /// Shaders, or folders of them
    #[arg(default_value = "benches/shaders")]
    paths: Vec<PathBuf>,
    /// The tables to print; by default all but `build`, which takes minutes
    #[arg(long, value_delimiter = ',')]
    only: Vec<Table>,
    /// Draw the ratios for SPIR-V and HLSL in this SVG file
    #[arg(long)]
    chart: Option<PathBuf>,
    /// Measure nothing, and run Smalt's side this many times, for a profiler
    #[arg(long)]
    repeat: Option<usize>,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Table {
    Spirv,
    Hlsl,
    Msl,
    Glsl,
    Check,
    Pipeline,
    Size,
    Scaling,
    Build,
}

struct Shader {
    name: String,
    source: String,
}

/// One piece of work, done from nothing each time.
type Job<'a> = Box<dyn Fn() -> Outcome<()> + 'a>;

fn main() -> Outcome<()> {
    let arguments = Arguments::parse();
    let shaders = read_shaders(&arguments.paths)?;
    let is_wanted = |table: &&Table| {
        arguments.only.contains(table) || (arguments.only.is_empty() && **table != Table::Build)
    };
    let mut charted = Vec::new();
    for &table in Table::value_variants().iter().filter(is_wanted) {
        match (table, arguments.repeat) {
            (Table::Size, _) => print_sizes(&shaders),
            (Table::Scaling, _) => growth::print(),
            (Table::Build, _) => builds::print()?,
            (_, Some(times)) => {
                for shader in &shaders {
                    let [ours, _] = jobs(table, &shader.source)?;
                    (0..times).try_for_each(|_| ours())?;
                }
            }
            (Table::Spirv | Table::Hlsl, None) => charted.push(print_speeds(table, &shaders)),
            (_, None) => _ = print_speeds(table, &shaders),
        }
    }
    if let Some(path) = arguments.chart {
        let [spirv, hlsl] = &charted[..] else { return Err("the chart needs both targets".into()) };
        let row = |(name, first): &(String, f64)| {
            Some((name.clone(), [*first, hlsl.iter().find(|row| row.0 == *name)?.1]))
        };
        std::fs::write(path, chart::svg(&spirv.iter().filter_map(row).collect::<Vec<_>>()))?;
    }
    Ok(())
}

fn read_shaders(paths: &[PathBuf]) -> Outcome<Vec<Shader>> {
    let mut shaders = Vec::new();
    for entry in paths.iter().flat_map(|path| walkdir::WalkDir::new(path).sort_by_file_name()) {
        let path = entry?.into_path();
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("wgsl")) {
            let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            let source = encoding_rs::UTF_8.decode(&std::fs::read(&path)?).0.into_owned();
            shaders.push(Shader { name, source });
        }
    }
    Ok(shaders)
}

fn job<'a, T>(work: impl Fn() -> Outcome<T> + 'a) -> Job<'a> {
    Box::new(move || work().map(|output| drop(black_box(output))))
}

/// Smalt's job and naga's.
fn jobs(table: Table, source: &str) -> Outcome<[Job<'_>; 2]> {
    Ok(match table {
        Table::Hlsl => [
            job(move || Ok(smalt::to_hlsl(source, Request::new())?)),
            job(move || rival::check(source)?.to_hlsl()),
        ],
        Table::Msl => [
            job(move || Ok(smalt::to_msl(source, Request::new())?)),
            job(move || rival::check(source)?.to_msl()),
        ],
        Table::Glsl => {
            let module = Module::new(source)?;
            let names =
                module.reflect().entry_points.into_iter().map(|entry_point| entry_point.name);
            let names: Vec<_> = names.collect();
            let mut options = Options::default();
            options.glsl.version = smalt::glsl::Version::V450;
            [
                job(move || to_glsl(source, &names, &options)),
                job(move || rival::check(source)?.to_glsl()),
            ]
        }
        Table::Check => [job(move || Ok(Module::new(source)?)), job(move || rival::check(source))],
        Table::Pipeline => {
            const VALUES: [(&str, f64); 1] = [("bench_scale", 3.0)];
            let (source, name) = with_override(source)?;
            let (ours, theirs, same_name) =
                (Module::new(source.as_str())?, rival::check(&source)?, name.clone());
            [
                job(
                    move || Ok(ours.to_spirv(Request::new().entry_point(&name).overrides(VALUES))?),
                ),
                job(move || theirs.entry_point_to_spirv(&same_name, &VALUES)),
            ]
        }
        _ => [
            job(move || Ok(smalt::to_spirv(source, Request::new())?)),
            job(move || rival::check(source)?.to_spirv(true)),
        ],
    })
}

/// GLSL holds one entry point, so each is a translation of its own.
fn to_glsl(source: &str, entry_points: &[String], options: &Options) -> Outcome<Vec<String>> {
    let request = || Request::new().options(options);
    if entry_points.len() == 1 {
        return Ok(vec![smalt::to_glsl(source, request())?.code]);
    }
    let module = Module::new(source)?;
    entry_points.iter().map(|name| Ok(module.to_glsl(request().entry_point(name))?.code)).collect()
}

/// The source with an override that its last entry point uses, and that entry point's name.
fn with_override(source: &str) -> Outcome<(String, String)> {
    let module = Module::new(source)?;
    let (_, function) = module.sem().entry_points().last().ok_or("it has no entry point")?;
    let after_name = function.span.end as usize;
    let (head, body) =
        source.split_at(after_name + source[after_name..].find('{').unwrap_or(0) + 1);
    let source =
        format!("{head} let bench_scaled = bench_scale * 2;{body}\noverride bench_scale: f32;");
    Ok((source, module.sem().names[function.name].to_owned()))
}

/// Gives each shader's ratio, and then their mean.
fn print_speeds(table: Table, shaders: &[Shader]) -> Vec<(String, f64)> {
    let title = match table {
        Table::Hlsl => "Source to HLSL",
        Table::Msl => "Source to MSL",
        Table::Glsl => "Source to GLSL",
        Table::Check => "Checking alone",
        Table::Pipeline => "One entry point with an override",
        _ => "Source to SPIR-V",
    };
    println!(
        "\n{title:40} {:>7} {:>22} {:>22} {:>22}",
        "KB", "MB/s, naga's, ratio", "allocations", "peak heap, KB"
    );
    let (mut ratios, mut columns) = (Vec::new(), [const { Vec::new() }; 3]);
    for Shader { name, source } in shaders {
        let tried = jobs(table, source)
            .and_then(|jobs| jobs.iter().try_for_each(|job| job()).map(|()| jobs));
        let [ours, theirs] = match tried {
            Ok(jobs) => jobs.map(|job| move || _ = job()),
            Err(error) => {
                println!("{name:40} left out: {}", error.to_string().lines().next().unwrap_or(""));
                continue;
            }
        };
        let speeds =
            measure::seconds([&ours, &theirs]).map(|time| source.len() as f64 / time / 1e6);
        let heaps = [measure::heap(&ours), measure::heap(&theirs)];
        let (counts, peaks) = (
            heaps.each_ref().map(|heap| heap.allocations),
            heaps.each_ref().map(|heap| heap.peak / 1e3),
        );
        print!("{name:40} {:7.1}", source.len() as f64 / 1e3);
        for (([ours, theirs], digits), column) in
            [(speeds, 1), (counts, 0), (peaks, 0)].into_iter().zip(&mut columns)
        {
            print!(" {ours:8.digits$} {theirs:7.digits$} {:5.2}", ours / theirs);
            column.push(ours / theirs);
        }
        println!();
        ratios.push((name.clone(), speeds[0] / speeds[1]));
    }
    let worst = columns[0].iter().copied().fold(f64::INFINITY, f64::min);
    let [speed, count, peak] = columns.map(|column| geometric_mean(&column));
    println!("{:48} {speed:22.2} {count:22.2} {peak:22.2}", "geometric mean");
    println!("{:48} {worst:22.2}", "worst");
    ratios.push(("geometric mean".to_owned(), speed));
    ratios
}

fn print_sizes(shaders: &[Shader]) {
    println!("\n{:40} {:>8} {:>8} {:>6}", "SPIR-V without names", "bytes", "naga's", "ratio");
    let mut options = Options::default();
    options.strip_names = true;
    let mut ratios = Vec::new();
    for Shader { name, source } in shaders {
        let ours = smalt::to_spirv(source.as_str(), Request::new().options(&options));
        let (Ok(ours), Ok(theirs)) =
            (ours, rival::check(source).and_then(|checked| checked.to_spirv(false)))
        else {
            println!("{name:40} left out: a compiler refuses it");
            continue;
        };
        let (ours, theirs) = (4.0 * ours.code.len() as f64, 4.0 * theirs.len() as f64);
        println!("{name:40} {ours:8} {theirs:8} {:6.2}", ours / theirs);
        ratios.push(ours / theirs);
    }
    println!("{:58} {:6.2}", "geometric mean", geometric_mean(&ratios));
}
