//! Measuring time and heap.
#![allow(unsafe_code, reason = "counting allocations needs a global allocator")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicIsize, AtomicUsize};
use std::time::{Duration, Instant};

/// Counts only when asked, so that timed runs do not pay for it.
struct Counting;

static IS_COUNTING: AtomicBool = AtomicBool::new(false);
static ALLOCATIONS: AtomicUsize = AtomicUsize::new(0);
static BYTES: AtomicIsize = AtomicIsize::new(0);
static PEAK: AtomicIsize = AtomicIsize::new(0);

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn count(allocations: usize, growth: isize) {
    if IS_COUNTING.load(Relaxed) {
        ALLOCATIONS.fetch_add(allocations, Relaxed);
        PEAK.fetch_max(BYTES.fetch_add(growth, Relaxed) + growth, Relaxed);
    }
}

// SAFETY: every call goes on to the system's allocator with the same arguments.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(1, layout.size() as isize);
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(1, layout.size() as isize);
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(1, size as isize - layout.size() as isize);
        unsafe { System.realloc(pointer, layout, size) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        count(0, -(layout.size() as isize));
        unsafe { System.dealloc(pointer, layout) }
    }
}

pub struct Heap {
    /// Allocations and reallocations.
    pub allocations: f64,
    /// The most bytes that were live at once.
    pub peak: f64,
}

pub fn heap(job: &dyn Fn()) -> Heap {
    ALLOCATIONS.store(0, Relaxed);
    BYTES.store(0, Relaxed);
    PEAK.store(0, Relaxed);
    IS_COUNTING.store(true, Relaxed);
    job();
    IS_COUNTING.store(false, Relaxed);
    Heap { allocations: ALLOCATIONS.load(Relaxed) as f64, peak: PEAK.load(Relaxed) as f64 }
}

/// Stops glibc from giving freed memory back to the system. It keeps up to twice the largest block
/// that has been freed, if that is under 32 MiB.
pub fn keep_freed_memory() {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(31 << 20)));
}

/// The seconds that each job takes at best. The jobs take turns, so that noise hits them alike.
pub fn seconds<const N: usize>(jobs: [&dyn Fn(); N]) -> [f64; N] {
    const TURNS: usize = 15;
    const TURN: Duration = Duration::from_millis(20);
    let mut best = [Duration::MAX; N];
    for _ in 0..TURNS {
        for (job, best) in jobs.iter().zip(&mut best) {
            let turn = Instant::now();
            while turn.elapsed() < TURN {
                let start = Instant::now();
                job();
                *best = start.elapsed().min(*best);
            }
        }
    }
    best.map(|time| time.as_secs_f64())
}

pub fn geometric_mean(values: &[f64]) -> f64 {
    (values.iter().map(|value| value.ln()).sum::<f64>() / values.len() as f64).exp()
}
