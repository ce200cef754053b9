//! Whether and how to share generations among threads, which meet after each. On a busy host it may not pay.

/// The slower way is tried again when the faster has run for so many times as long as its last try.
const PATIENCE: f64 = 24.0;

pub struct Sharing {
    /// The seconds for a visit in the last step alone, and in the last that was shared.
    prices: [f64; 2],
    /// The seconds until the slower way is tried.
    credit: f64,
    /// Each thread's share of the tiles.
    shares: Vec<f64>,
}

impl Default for Sharing {
    fn default() -> Sharing {
        Sharing { prices: [f64::INFINITY, 0.0], credit: 20e-3, shares: Vec::new() }
    }
}

impl Sharing {
    /// Whether the next step only tries the slower way.
    pub fn tries(&self) -> bool {
        self.credit <= 0.0
    }

    pub fn shares(&self) -> bool {
        // A step may be slow by chance, and so sharing has the benefit of the doubt.
        (self.prices[1] <= 1.2 * self.prices[0]) != self.tries()
    }

    /// Each thread's share of the tiles, given the times that they took for the last. Cores differ in speed: by design,
    /// or with what else runs on them.
    pub fn balance(&mut self, threads: usize, times: Vec<f64>) -> &[f64] {
        if self.shares.len() != threads {
            self.shares = vec![1.0; threads];
        } else if times.len() == threads && times.iter().all(|&time| time > 0.0) {
            let mean = times.iter().sum::<f64>() / threads as f64;
            for (share, time) in self.shares.iter_mut().zip(times) {
                // A thread may be slow by chance, and tiles that change hands miss the cache.
                *share = (*share * (mean / time).clamp(0.8, 1.25).sqrt()).max(0.25 / threads as f64);
            }
        }
        let total: f64 = self.shares.iter().sum();
        self.shares.iter_mut().for_each(|share| *share /= total);
        &self.shares
    }

    /// Notes a step that was taken as advised.
    pub fn record(&mut self, visits: usize, seconds: f64) {
        self.prices[usize::from(self.shares())] = seconds / visits as f64;
        self.credit = if self.tries() { PATIENCE * seconds } else { self.credit - seconds };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shares_come_to_follow_the_speeds_of_the_threads() {
        let (mut sharing, speeds, mut shares) = (Sharing::default(), [1.0, 3.0, 4.0], Vec::new());
        for _ in 0..40 {
            shares =
                sharing.balance(3, shares.iter().zip(speeds).map(|(share, speed)| share / speed).collect()).to_vec();
        }
        assert!(shares.iter().zip(speeds).all(|(share, speed)| (8.0 * share - speed).abs() < 0.01), "{shares:?}");
    }

    #[test]
    fn it_follows_the_faster_way_as_the_host_changes() {
        let mut sharing = Sharing::default();
        for prices in [[10e-9f64, 6e-9], [10e-9, 30e-9], [10e-9, 6e-9]] {
            let (mut visits, mut seconds) = (0, 0.0);
            for _ in 0..200 {
                let step = if sharing.tries() && !sharing.shares() { 1 << 17 } else { 1 << 20 };
                let took = step as f64 * prices[usize::from(sharing.shares())];
                sharing.record(step, took);
                (visits, seconds) = (visits + step, seconds + took);
            }
            assert!(seconds < 1.15 * visits as f64 * prices[0].min(prices[1]), "{prices:?}");
        }
    }
}
