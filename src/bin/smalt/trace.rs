//! `--timings` and `--print-steps`

use std::fmt::Write;
use std::time::{Duration, Instant};

use smalt::Module;
use smalt::transforms::{Observer, Step};

/// Follows a translation, for `--timings` and `--print-steps`.
pub struct Trace {
    prints: bool,
    last_printed: String,
    pub listing: String,
    lap_start: Instant,
    laps: Vec<(&'static str, Duration)>,
}

impl Trace {
    pub fn new(prints: bool) -> Trace {
        let (last_printed, listing, laps) = Default::default();
        Trace { prints, last_printed, listing, lap_start: Instant::now(), laps }
    }

    pub fn start(&mut self, module: &Module) {
        self.lap("parse and check");
        self.print("checking", module.sem());
    }

    pub fn lap(&mut self, name: &'static str) {
        self.laps.push((name, self.lap_start.elapsed()));
    }

    fn print(&mut self, step: &str, module: &smalt::sem::Module) {
        if self.prints {
            let text = smalt::print_wgsl(module).unwrap_or_else(|error| format!("// {error}\n"));
            if text == self.last_printed {
                _ = writeln!(self.listing, "// {step} changed nothing");
            } else {
                _ = writeln!(self.listing, "// ---- after {step} ----\n{text}");
                self.last_printed = text;
            }
        }
        self.lap_start = Instant::now();
    }

    pub fn timings(&self, file: &str) -> String {
        let total = self.laps.iter().map(|&(_, time)| time).sum();
        let mut table = format!("{file}\n");
        for (name, time) in self.laps.iter().chain([&("total", total)]) {
            _ = writeln!(table, "{:>10.1} µs  {name}", time.as_secs_f64() * 1e6);
        }
        table
    }
}

impl Observer for Trace {
    fn step(&mut self, step: Step<'_>) {
        self.laps.push((step.name, step.elapsed));
        self.print(step.name, step.module);
    }
}
