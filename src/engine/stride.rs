//! How long HashLife's next step is.

use std::time::Duration;

use num_bigint::BigUint;
use num_traits::Zero;

/// A step that takes less than this is not worth its fixed costs.
const TRIVIAL: Duration = Duration::from_micros(300);

const PATIENCE: f64 = 1.5;

/// The size of HashLife's steps, which as a rule doubles.
///
/// Each step ends on a multiple of the stride, counted from the first. Anything with a period of 2^n is
/// then met in the same phases again, and its results are found in the store.
pub struct Stride {
    log2: u32,
    /// What the last step added to `log2`. It grows while steps are trivial.
    leap: u32,
    done: BigUint,
    /// The time that the user wants a step to take.
    step_time: Option<Duration>,
    /// The multiple of that after which a step is given up. It grows if shorter steps do not help.
    patience: f64,
}

impl Stride {
    pub fn new(log2: u32, step_time: Option<Duration>) -> Stride {
        Stride { log2, leap: 1, done: BigUint::ZERO, step_time, patience: PATIENCE }
    }

    pub fn next(&self, remaining: &BigUint) -> BigUint {
        let stride = BigUint::from(1u8) << self.log2;
        // A short run is not worth splitting, unless it has been tried whole.
        let is_untried = self.done.is_zero() && self.patience == PATIENCE && self.step_time.is_none();
        if *remaining <= &stride << if is_untried { 2 } else { 0 } {
            return remaining.clone();
        }
        &stride - (&self.done & (&stride - 1u8))
    }

    /// The time after which the step should be given up for a shorter one. `spent` is the run's so far.
    pub fn time_limit(&self, spent: Duration) -> Duration {
        // A step that takes far longer than all before it has run into something new.
        let surprise = (spent * 16).max(Duration::from_millis(if self.leap > 1 { 20 } else { 2000 }));
        let wanted = self
            .step_time
            .and_then(|time| Duration::try_from_secs_f64(time.max(self.trivial()).as_secs_f64() * self.patience).ok());
        wanted.map_or(surprise, |wanted| wanted.min(surprise))
    }

    /// A step's fixed costs grow with the depth of the tree.
    fn trivial(&self) -> Duration {
        TRIVIAL * (1 + self.log2 / 32)
    }

    pub fn completed(&mut self, generations: &BigUint, took: Duration) {
        self.done += generations;
        let was_whole = generations.bits() + 1 >= self.log2.into();
        let is_trivial = took < self.trivial();
        if was_whole && (is_trivial || self.step_time.is_none_or(|time| took < time / 2)) {
            self.leap = if is_trivial { (self.leap + 1).min(2 + self.log2 / 8) } else { 1 };
            self.log2 += self.leap;
            self.patience = PATIENCE;
        }
    }

    /// Shortens the stride after a step of `generations` was given up. False if it was the shortest.
    pub fn shorten(&mut self, generations: &BigUint) -> bool {
        let log2 = (generations - 1u8).bits() as u32;
        self.log2 = log2.saturating_sub(self.leap.max(2));
        (self.leap, self.patience) = (1, self.patience * 1.25);
        log2 > 0
    }
}
