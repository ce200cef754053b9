//! The progress bar of a run, shown only when standard error is a terminal.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use indicatif::{HumanBytes, ProgressBar, ProgressFinish, ProgressStyle};
use num_traits::ToPrimitive;
use sparselife::{BigUint, Universe};

const REDRAW: Duration = Duration::from_millis(100);
const FULL: u64 = 1000;

/// The bar is cleared when this is dropped.
pub struct Progress {
    bar: Option<ProgressBar>,
    first: BigUint,
    last: BigUint,
    started: Instant,
    updated: Instant,
}

impl Progress {
    /// For a run from the universe's generation to `last`.
    pub fn start(universe: &Universe, last: &BigUint) -> Progress {
        let bar = io::stderr().is_terminal().then(|| {
            let style = ProgressStyle::with_template("{elapsed_precise} {bar:16} {wide_msg}").expect("valid template");
            let bar = ProgressBar::new(FULL).with_style(style).with_finish(ProgressFinish::AndClear);
            // The clock keeps running through a single long step.
            bar.enable_steady_tick(REDRAW);
            bar
        });
        let (first, now) = (universe.generation().clone(), Instant::now());
        let progress = Progress { bar, first, last: last.clone(), started: now, updated: now };
        progress.show(universe);
        progress
    }

    pub fn update(&mut self, universe: &Universe) {
        if self.bar.is_some() && self.updated.elapsed() >= REDRAW {
            self.updated = Instant::now();
            self.show(universe);
        }
    }

    /// Takes the bar off the screen while something is printed.
    pub fn hidden<T>(&self, print: impl FnOnce() -> T) -> T {
        match &self.bar {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }

    fn show(&self, universe: &Universe) {
        let Some(bar) = &self.bar else { return };
        let done = universe.generation() - &self.first;
        let rate = &done * 1_000_000u32 / self.started.elapsed().as_micros().max(1);
        bar.set_position((done * FULL / (&self.last - &self.first).max(1u8.into())).to_u64().unwrap_or(FULL));
        let (generation, memory) = (brief(universe.generation()), HumanBytes(universe.memory() as u64));
        bar.set_message(format!("generation {generation}, {}/s, {memory}, {}", brief(&rate), universe.engine()));
    }
}

/// A number in at most nine characters.
fn brief(number: &BigUint) -> String {
    let digits = number.to_string();
    if digits.len() <= 9 { digits } else { format!("{}.{}e{}", &digits[..1], &digits[1..3], digits.len() - 1) }
}
