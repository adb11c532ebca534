//! Counts the shaders that naga accepts once Smalt has printed them, with and without
//! `wgsl.for_wgpu`, and lists the commonest reasons for the rest.
//!
//! It reads one JSON object with a `source` from each line of standard input. With a folder as its
//! argument, it writes the shortest example of each reason there.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::PathBuf;
use std::{env, fs, io, iter, panic};

use naga::valid::{Capabilities, ValidationFlags, Validator};
use smalt::{Module, Options, Request};

fn main() -> Result<(), Box<dyn Error>> {
    let folder = env::args_os().nth(1).map(PathBuf::from);
    let (plain, mut lowered) = (Options::default(), Options::default());
    lowered.wgsl.for_wgpu = true;
    let (mut total, mut as_printed) = (0, 0);
    let mut refused = BTreeMap::<String, Vec<String>>::new();
    for line in io::stdin().lines() {
        let case: serde_json::Value = serde_json::from_str(&line?)?;
        let source = case["source"].as_str().ok_or("a line has no `source`")?;
        let module = Module::new(source)?;
        let print = |options| module.to_wgsl(Request::new().options(options));
        total += 1;
        as_printed += usize::from(ask_naga(&print(&plain)?.code).is_ok());
        let outcome = match print(&lowered) {
            Ok(output) => ask_naga(&output.code).map_err(|reason| (reason, output.code)),
            Err(error) => Err((format!("Smalt: {}", error.diagnostics()[0]), source.to_owned())),
        };
        if let Err((reason, text)) = outcome {
            let kind = reason.replace(|letter: char| letter.is_ascii_digit(), "");
            refused.entry(kind).or_default().push(text);
        }
    }

    let mut kinds: Vec<_> = refused.into_iter().collect();
    kinds.sort_by_key(|(_, texts)| std::cmp::Reverse(texts.len()));
    for (number, (kind, texts)) in kinds.iter().enumerate() {
        println!("{number:>3}: {:>4} × {kind}", texts.len());
        if let Some((folder, text)) =
            folder.as_ref().zip(texts.iter().min_by_key(|text| text.len()))
        {
            fs::write(folder.join(format!("{number}.wgsl")), text)?;
        }
    }
    let accepted = total - kinds.iter().map(|(_, texts)| texts.len()).sum::<usize>();
    println!("of {total}, naga accepts {as_printed} as printed, and {accepted} with `for_wgpu`");
    Ok(())
}

/// The innermost cause of naga's error, if it gives one.
fn ask_naga(text: &str) -> Result<(), String> {
    let verdict = panic::catch_unwind(|| {
        let module =
            naga::front::wgsl::parse_str(text).map_err(|error| error.message().to_owned())?;
        let mut validator = Validator::new(ValidationFlags::all(), Capabilities::all());
        validator.validate(&module).map(drop).map_err(|error| {
            let causes = iter::successors(Some(&error as &dyn Error), |&error| error.source());
            causes.last().map(ToString::to_string).unwrap_or_default()
        })
    });
    verdict.unwrap_or_else(|_| Err("naga panicked".to_owned()))
}
