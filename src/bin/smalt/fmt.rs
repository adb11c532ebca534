//! `smalt fmt`

use std::fs::File;
use std::io::Read;
use std::path::Path;

use smalt::{Report, Source};

use crate::args::{FmtArgs, MessageFormat};
use crate::console::{self, Failure, Log, Status};
use crate::destination::Destination;
use crate::files;

pub fn run(args: &FmtArgs) -> Result<Status, Failure> {
    let inputs = files::find(&args.inputs, &args.excluded)?;
    let logs = files::in_parallel(&inputs, |input| {
        let mut log = Log::new(&input.path, MessageFormat::Human, false);
        if let Err(failure) = format(&input.path, args.check, &mut log) {
            log.failure(&failure);
        }
        log
    });
    logs.iter().for_each(|log| console::eprint(&log.text));
    Ok(logs.iter().map(|log| log.status).max().unwrap_or_default())
}

fn format(path: &Path, only_checks: bool, log: &mut Log) -> Result<(), Failure> {
    let text = files::read_text(path)?;
    let formatted = match smalt_fmt::format(&text) {
        Ok(formatted) => formatted,
        Err(errors) => {
            log.report(Report::new(Source::new(&files::name(path), &text), errors));
            return Ok(());
        }
    };
    if only_checks {
        if formatted != text {
            log.text = format!("{} is not formatted\n", log.printable_name());
            log.status = Status::WrongShader;
        }
    } else if !path.is_file() || files::is_standard_stream(path) {
        console::print(formatted.as_bytes())?;
    } else if formatted != text {
        Destination::of(path)?.write(path, &encode_like(path, &formatted)?)?;
    }
    Ok(())
}

/// `text` in the encoding of the file at `path`, with a byte-order mark if that has one.
fn encode_like(path: &Path, text: &str) -> Result<Vec<u8>, Failure> {
    let mut start = Vec::new();
    File::open(path)
        .and_then(|file| file.take(3).read_to_end(&mut start))
        .map_err(|error| Failure::file("read", path, &error))?;
    let marked = format!("\u{feff}{text}");
    Ok(match start[..] {
        [0xef, 0xbb, 0xbf] => marked.into(),
        [0xff, 0xfe, ..] => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        [0xfe, 0xff, ..] => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => text.into(),
    })
}
