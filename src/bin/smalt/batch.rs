//! `smalt batch`

use std::io::{self, ErrorKind};

use crate::console::{Failure, Status};

pub fn run() -> Result<Status, Failure> {
    match smalt::batch::serve(io::stdin().lock(), io::stdout().lock()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Failure(format!("cannot read a job or write its reply: {error}")))
        }
        _ => Ok(Status::Done),
    }
}
