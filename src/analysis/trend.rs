//! Finds the law that a series of populations follows.
//!
//! Populations are kept modulo 2^64. A law holds modulo 2^64 if it holds at all.

use num_bigint::{BigInt, BigUint};

/// From the index `since` on, every `period`th population lies on a polynomial of this `degree`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Trend {
    pub degree: usize,
    pub period: usize,
    pub since: usize,
}

impl Trend {
    /// The trend of the shortest period that has foretold each of the last `window` populations.
    pub fn find(populations: &[u64], degree: usize, window: usize) -> Option<Trend> {
        let (first, end) = (populations.len().checked_sub(window)?, populations.len());
        let foretold = |at: usize, period: usize| difference(populations, at, period, degree + 1) == 0;
        // What refutes one period mostly refutes the next, so the search for a flaw goes on from there.
        let mut flaw = first;
        let period = (1..=window.min(first / (degree + 1))).find(|&period| {
            let found = (flaw..end).chain(first..flaw).find(|&at| !foretold(at, period));
            flaw = found.unwrap_or(flaw);
            found.is_none()
        })?;
        let reach = period * (degree + 1);
        let since = (reach..first).rfind(|&at| !foretold(at, period)).map_or(0, |at| at + 1 - reach);
        Some(Trend { degree, period, since })
    }

    /// Whether the population rises without end.
    pub fn rises(&self, populations: &[u64]) -> bool {
        let mut last_period = populations.len() - self.period..populations.len();
        last_period.all(|at| difference(populations, at, self.period, self.degree) as i64 > 0)
    }

    /// The population that the trend foretells for an index past the end.
    pub fn foretell(&self, populations: &[u64], index: &BigUint) -> u64 {
        let periods = (index - (populations.len() - self.period)) / self.period;
        let known = low_bits(&(index - &periods * self.period)) as usize;
        // Newton's formula for backward differences.
        let (mut sum, mut weight) = (BigInt::ZERO, BigInt::from(1));
        for order in 0..=self.degree {
            sum += &weight * difference(populations, known, self.period, order);
            weight = weight * BigInt::from(&periods + order) / (order + 1);
        }
        low_bits(sum.magnitude())
    }
}

/// The backward difference of some order, between populations a period apart.
fn difference(populations: &[u64], at: usize, period: usize, order: usize) -> u64 {
    match order.checked_sub(1) {
        None => populations[at],
        Some(lower) => {
            difference(populations, at, period, lower).wrapping_sub(difference(populations, at - period, period, lower))
        }
    }
}

pub(super) fn low_bits(number: &BigUint) -> u64 {
    number.iter_u64_digits().next().unwrap_or(0)
}
