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

use std::io::{self, BufRead, Read, Write};
use std::panic;

use serde::Deserialize;
use serde_json::value::RawValue;
use smalt_lang::limits::SOURCE_BYTES;

use crate::Report;
use job::Job;
#[doc(hidden)]
pub use options::{LARGEST_TREE, options_from_json, typed_options};
use reply::Reply;
use run::run_job;

/// Room for the largest source text with most of it escaped.
const LONGEST_JOB: usize = 4 * SOURCE_BYTES;

/// The reply to one job.
pub fn answer(job: &str) -> String {
    reply_to(job, run_job).to_json()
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
                Ok(line) => reply_to(line, run_job),
                Err(_) => Reply::bad_job("the job is not UTF-8 text"),
            }
        };
        replies.write_all((reply.to_json() + "\n").as_bytes())?;
        replies.flush()?;
    }
}

fn reply_to(line: &str, run: fn(&Job) -> Result<Reply, String>) -> Reply {
    let line = line.strip_prefix('\u{feff}').unwrap_or(line);
    let job: Job = match serde_json::from_str(line) {
        Ok(job) => job,
        Err(error) => return malformed(line, &error),
    };
    let reply = match panic::catch_unwind(|| run(&job)) {
        Ok(result) => result.unwrap_or_else(Reply::bad_job),
        Err(payload) => Reply::failure(&Report::of_panic(&*payload)),
    };
    Reply { id: job.id, ..reply }
}

/// Reads a bad job again, more slowly, for its `id` and for the key that is wrong.
fn malformed(line: &str, error: &serde_json::Error) -> Reply {
    #[derive(Deserialize)]
    struct Identified {
        id: Box<RawValue>,
    }
    let identified: Option<Identified> = serde_json::from_str(line).ok();
    let id = identified.filter(|_| line.trim_start().starts_with('{')).map(|job| job.id);
    let mut reader = serde_json::Deserializer::from_str(line);
    let message = match serde_path_to_error::deserialize::<_, Job>(&mut reader) {
        Err(placed) if error.is_data() && placed.path().iter().len() > 0 => {
            format!("bad job, at `{}`: {error}", placed.path())
        }
        _ => format!("bad job: {error}"),
    };
    Reply { id, ..Reply::bad_job(message) }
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
