//! The module after each transform.

use serde::Serialize;
use smalt_transforms::Observer;

use crate::{Diagnostic, Span, sem};

/// The most text in all the steps of one reply.
const LONGEST_LISTING: usize = 64 << 20;

#[derive(Serialize)]
pub(super) struct Step {
    name: &'static str,
    /// It has none if it changed nothing.
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<String>,
}

pub(super) struct Steps {
    list: Vec<Step>,
    bytes: usize,
}

impl Steps {
    pub fn new(checked: &sem::Module) -> Steps {
        let mut steps = Steps { list: Vec::new(), bytes: 0 };
        steps.add("checking", checked);
        steps
    }

    fn add(&mut self, name: &'static str, module: &sem::Module) {
        if self.bytes > LONGEST_LISTING {
            return;
        }
        let printed = smalt_writers::wgsl::print(module);
        let text = printed.unwrap_or_else(|error| format!("// {error}\n"));
        let previous = self.list.iter().rev().find_map(|step| step.text.as_ref());
        let text = (previous != Some(&text)).then_some(text);
        self.bytes += text.as_ref().map_or(0, String::len);
        self.list.push(Step { name, text });
    }

    pub fn finish(self) -> Result<Vec<Step>, Diagnostic> {
        if self.bytes > LONGEST_LISTING {
            let message = format!("the steps are over the limit of {} MiB", LONGEST_LISTING >> 20);
            return Err(Diagnostic::error(Span::NONE, message));
        }
        Ok(self.list)
    }
}

impl Observer for Steps {
    fn step(&mut self, step: smalt_transforms::Step<'_>) {
        self.add(step.name, step.module);
    }
}
