//! The protocol of `smalt batch`: a job in JSON, and its reply. Whatever is wrong with a job costs
//! that job alone.
//!
//! ```
//! let reply = smalt::batch::answer(r#"{"source": "const one = 1;", "target": "check"}"#);
//! assert_eq!(reply, r#"{"ok":true,"diagnostics":[]}"#);
//! ```

mod job;
mod options;
mod reply;
mod run;
mod steps;

use std::io::{self, BufRead, Read, Write};
use std::panic::{self, AssertUnwindSafe};

use serde::Deserialize;
use serde_json::value::RawValue;
use smalt_lang::limits::SOURCE_BYTES;

use crate::{Loader, Report};
use job::Job;
#[doc(hidden)]
pub use options::{LARGEST_TREE, options_from_json, options_from_tree};
use reply::Reply;
use run::run_job;

/// Room for the largest source text with most of it escaped.
const LONGEST_JOB: usize = 4 * SOURCE_BYTES;

/// The reply to one job.
pub fn answer(job: &str) -> String {
    reply_to(job, |job| run_job(job, None)).to_json()
}

/// As [`answer`], for the npm package. `source` replaces the job's own, which saves escaping it.
/// With a `loader` the source is WESL, and imports from there.
#[doc(hidden)]
pub fn answer_with(job: &str, source: Option<String>, loader: Option<&dyn Loader>) -> String {
    let reply = reply_to(job, |job| {
        if let Some(source) = source {
            job.source = source;
        }
        run_job(job, loader)
    });
    reply.to_json()
}

/// Answers each line of `jobs` with a line of `replies`, flushed at once, until the jobs end.
pub fn serve(mut jobs: impl BufRead, mut replies: impl Write) -> io::Result<()> {
    let mut line = Vec::new();
    loop {
        line.clear();
        if jobs.by_ref().take(LONGEST_JOB as u64).read_until(b'\n', &mut line)? == 0 {
            return Ok(());
        }
        let reply = if line.len() == LONGEST_JOB && !line.ends_with(b"\n") {
            jobs.skip_until(b'\n')?;
            Reply::bad_job(format!("the job is over the limit of {} MiB", LONGEST_JOB >> 20))
        } else if line.trim_ascii().is_empty() {
            continue;
        } else {
            match str::from_utf8(&line) {
                Ok(line) => reply_to(line, |job| run_job(job, None)),
                Err(_) => Reply::bad_job("the job is not UTF-8 text"),
            }
        };
        replies.write_all((reply.to_json() + "\n").as_bytes())?;
        replies.flush()?;
    }
}

fn reply_to(line: &str, run: impl FnOnce(&mut Job) -> Result<Reply, String>) -> Reply {
    let line = line.strip_prefix('\u{feff}').unwrap_or(line);
    let mut job: Job = match read_job(line) {
        Ok(job) => job,
        Err(message) => return Reply { id: id_of(line), ..Reply::bad_job(message) },
    };
    let reply = match panic::catch_unwind(AssertUnwindSafe(|| run(&mut job))) {
        Ok(result) => result.unwrap_or_else(Reply::bad_job),
        Err(payload) => Reply::failure(&Report::of_panic(&*payload)),
    };
    Reply { id: job.id, ..reply }
}

fn read_job(line: &str) -> Result<Job<'_>, String> {
    let mut reader = serde_json::Deserializer::from_str(line);
    let job = serde_path_to_error::deserialize(&mut reader).map_err(|error| {
        match error.inner().is_data() && error.path().iter().len() > 0 {
            true => format!("bad job, at `{}`: {}", error.path(), error.inner()),
            false => format!("bad job: {}", error.inner()),
        }
    })?;
    reader.end().map_err(|error| format!("bad job: {error}"))?;
    Ok(job)
}

/// The `id` of a job that is otherwise wrong.
fn id_of(line: &str) -> Option<Box<RawValue>> {
    #[derive(Deserialize)]
    struct Identified {
        id: Box<RawValue>,
    }
    let identified: Option<Identified> = serde_json::from_str(line).ok();
    identified.filter(|_| line.trim_start().starts_with('{')).map(|job| job.id)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_internal_error_with_the_jobs_id() {
        let job = r#"{"id": 7, "source": "", "target": "check"}"#;
        assert_eq!(
            reply_to(job, |_| panic!("a bug")).to_json(),
            r#"{"id":7,"ok":false,"diagnostics":[{"severity":"internal","message":"Smalt panicked: a bug","notes":[]}]}"#
        );
    }
}
