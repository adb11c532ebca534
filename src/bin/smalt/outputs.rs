//! Writing what a run has made, once all of its inputs and outputs are known.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::console::{self, Failure, Log, Status, printable};
use crate::destination::{Destination, protect_inputs};
use crate::{depfile, files};

/// The contents of one output.
pub struct Artifact {
    /// As the command line spells it.
    pub path: PathBuf,
    pub bytes: Vec<u8>,
}

/// All that has come of one input.
pub struct Built {
    pub input: PathBuf,
    pub artifacts: Vec<Artifact>,
    pub log: Log,
}

impl Built {
    /// The files that it was made from.
    fn sources<'a>(&'a self, options_file: Option<&'a Path>) -> impl Iterator<Item = &'a Path> {
        let imports =
            self.log.paths_tried.iter().map(PathBuf::as_path).filter(|path| path.exists());
        [self.input.as_path()].into_iter().chain(imports).chain(options_file)
    }
}

/// Writes the outputs of each input that has no error, and the depfile, and prints the logs.
pub fn finish(
    mut built: Vec<Built>,
    options_file: Option<&Path>,
    depfile: Option<&Path>,
) -> Result<Vec<Log>, Failure> {
    for failed in built.iter_mut().filter(|each| each.log.status != Status::Done) {
        failed.artifacts.clear();
    }
    let written = write_all(&mut built, options_file, depfile);
    built.iter().for_each(|each| console::eprint(&each.log.text));
    written.map(|()| built.into_iter().map(|each| each.log).collect())
}

fn write_all(
    built: &mut [Built],
    options_file: Option<&Path>,
    depfile: Option<&Path>,
) -> Result<(), Failure> {
    let destinations = destinations(built, depfile)?;
    protect_inputs(built.iter().flat_map(|each| each.sources(options_file)), destinations.iter())?;

    let mut destinations = destinations.iter();
    for Built { artifacts, log, .. } in built.iter_mut() {
        for (artifact, destination) in artifacts.iter().zip(&mut destinations) {
            if let Err(failure) = destination.write(&artifact.path, &artifact.bytes) {
                log.failure(&failure);
            }
        }
    }
    let is_done = built.iter().all(|each| each.log.status == Status::Done);
    match depfile.zip(destinations.next()).filter(|_| is_done) {
        Some((path, destination)) => destination.write(path, rules(built, options_file).as_bytes()),
        None => Ok(()),
    }
}

/// Where each artifact goes, and after those the depfile. No two may go to one place.
fn destinations(built: &[Built], depfile: Option<&Path>) -> Result<Vec<Destination>, Failure> {
    let artifacts = built.iter().flat_map(|each| {
        each.artifacts.iter().map(|artifact| (artifact.path.as_path(), printable(&each.input)))
    });
    let (mut owners, mut destinations) = (HashMap::new(), Vec::new());
    for (path, owner) in artifacts.chain(depfile.map(|path| (path, "the depfile".to_owned()))) {
        if depfile.is_some_and(|depfile| depfile != path) && files::is_standard_stream(path) {
            return Err(Failure("--depfile needs an output that is a file; give -o FILE".into()));
        }
        let destination = Destination::of(path)?;
        if let Some(first) = owners.insert(destination.clone(), owner.clone()) {
            return Err(Failure(format!(
                "{first} and {owner} would both go to {}",
                printable(path)
            )));
        }
        destinations.push(destination);
    }
    Ok(destinations)
}

fn rules(built: &[Built], options_file: Option<&Path>) -> String {
    let rule = |each: &Built| {
        let outputs = each.artifacts.iter().map(|artifact| artifact.path.as_path());
        let sources = each.sources(options_file).filter(|path| !files::is_standard_stream(path));
        depfile::rule(outputs, sources)
    };
    built.iter().filter(|each| !each.artifacts.is_empty()).map(rule).collect()
}
