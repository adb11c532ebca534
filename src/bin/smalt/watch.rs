//! `--watch`: running again whenever a file that the last run depended on changes.
//!
//! It compares the files' times, which works alike on every file system, and however an editor
//! saves.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, SystemTime};

use crate::args::SearchArgs;
use crate::console::{self, Failure, Log, Status};
use crate::files;

const INTERVAL: Duration = Duration::from_millis(200);

/// A file's time comes from a clock that may be this far behind.
const CLOCK_TICK: Duration = Duration::from_millis(20);

/// The time and size of each file, or `None` where there is no file.
type Snapshot = BTreeMap<PathBuf, Option<(SystemTime, u64)>>;

/// Runs `work` once, or with `--watch` until the process is stopped.
pub fn run(
    search: &SearchArgs,
    inputs: &[PathBuf],
    options_file: Option<&Path>,
    work: impl Fn() -> Result<Vec<Log>, Failure>,
) -> Result<Status, Failure> {
    let status = |logs: &[Log]| logs.iter().map(|log| log.status).max().unwrap_or_default();
    if !search.watch {
        return Ok(status(&work()?));
    }
    if inputs.iter().map(PathBuf::as_path).chain(options_file).any(files::is_standard_stream) {
        return Err(Failure("--watch cannot read standard input again".into()));
    }
    let mut imports = Vec::new();
    let mut has_run = false;
    loop {
        let start = SystemTime::now() - CLOCK_TICK;
        let before = snapshot(search, inputs, options_file, &imports);
        let outcome = match work() {
            Ok(logs) => {
                imports = logs.iter().flat_map(|log| log.paths_tried.iter().cloned()).collect();
                if status(&logs) == Status::Done { "done" } else { "failed" }
            }
            // After the first run, the cause may be a file that is only half saved.
            Err(failure) if has_run => {
                console::eprint(&failure.render());
                "failed"
            }
            Err(failure) => return Err(failure),
        };
        has_run = true;
        let after = snapshot(search, inputs, options_file, &imports);
        console::eprint(&format!("{outcome}; watching for changes\n"));

        // A file may have been saved after this run read it.
        let is_recent = |&(time, _): &_| (start..=SystemTime::now()).contains(&time);
        let may_be_stale = after.iter().any(|(path, now)| match before.get(path) {
            Some(then) => then != now,
            None => now.as_ref().is_some_and(is_recent),
        });
        thread::sleep(INTERVAL);
        while !may_be_stale && snapshot(search, inputs, options_file, &imports) == after {
            thread::sleep(INTERVAL);
        }
    }
}

fn snapshot(
    search: &SearchArgs,
    inputs: &[PathBuf],
    options_file: Option<&Path>,
    imports: &[PathBuf],
) -> Snapshot {
    let found = files::find(inputs, &search.excluded).unwrap_or_default();
    let others = options_file.map(Path::to_owned).into_iter().chain(imports.iter().cloned());
    let stamp = |path: PathBuf| {
        let metadata = path.metadata().ok();
        (path, metadata.and_then(|metadata| Some((metadata.modified().ok()?, metadata.len()))))
    };
    found.into_iter().map(|input| input.path).chain(others).map(stamp).collect()
}
