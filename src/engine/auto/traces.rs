//! The policy against recorded runs, on a simulated clock.

use super::policy::{Advice, Observation, Policy};
use super::survey::Facts;

/// The milliseconds that each engine, forced and on one thread, took to reach generation 16, 32, 64 and so on.
struct Trace {
    name: &'static str,
    tiles: &'static [f64],
    hashlife: &'static [f64],
    /// The percentage of new tiles then.
    novelty: &'static [u8],
}

#[rustfmt::skip]
#[allow(clippy::approx_constant)]
const TRACES: &[Trace] = &[
    Trace {
        name: "a methuselah",
        tiles: &[0.01, 0.01, 0.02, 0.04, 0.09, 0.17, 0.39, 1.13, 1.81, 3.31, 7.50, 13.59, 19.76, 31.92, 56.40, 105.82, 202.91],
        hashlife: &[0.08, 0.08, 0.09, 0.15, 0.27, 0.62, 1.33, 2.75, 7.14, 10.08, 17.28, 31.79, 31.89, 31.92, 31.99, 32.01, 32.04, 32.11, 32.15],
        novelty: &[79, 79, 79, 79, 79, 79, 72, 80, 72, 79, 54, 45, 0, 0, 0, 0, 0],
    },
    Trace {
        name: "a chaotic puffer",
        tiles: &[0.01, 0.01, 0.03, 0.05, 0.11, 0.22, 0.75, 2.59, 7.17, 16.68, 32.14, 92.84],
        hashlife: &[0.09, 0.10, 0.13, 0.18, 0.30, 1.59, 4.17, 9.33, 26.26, 63.50, 167.96],
        novelty: &[66, 66, 66, 66, 66, 66, 71, 73, 74, 68, 67, 61],
    },
    Trace {
        name: "a small gun of long period",
        tiles: &[0.02, 0.03, 0.06, 0.12, 0.25, 0.47, 0.87, 4.55, 6.28, 9.98, 14.44, 23.51, 46.89, 96.37, 195.04],
        hashlife: &[0.17, 0.22, 0.31, 0.48, 0.82, 1.98, 3.04, 4.98, 7.95, 11.03, 11.37, 11.61, 11.75, 12.03, 12.20, 12.31, 12.52, 12.70, 12.86],
        novelty: &[76, 76, 76, 76, 76, 78, 51, 47, 28, 8, 7, 7, 8, 8, 8],
    },
    Trace {
        name: "a large gun",
        tiles: &[0.42, 0.67, 0.81, 1.13, 1.76, 3.93, 6.68, 12.39, 24.07, 49.93, 120.80],
        hashlife: &[1.69, 2.17, 3.10, 4.44, 7.00, 14.46, 23.23, 33.29, 36.15, 37.31, 37.90, 38.35, 38.62, 38.76, 39.03, 39.23, 39.36, 39.62, 39.81],
        novelty: &[100, 100, 100, 100, 37, 30, 32, 6, 2, 2, 1],
    },
    Trace {
        name: "a breeder",
        tiles: &[0.06, 0.12, 0.25, 0.44, 0.77, 1.61, 3.52, 8.15, 20.09, 60.73],
        hashlife: &[0.36, 0.50, 0.80, 4.89, 5.89, 10.41, 21.15, 26.02, 35.95, 39.07, 41.01, 42.36, 43.86, 45.38, 46.77, 48.32, 49.92, 51.41, 53.03],
        novelty: &[100, 100, 100, 88, 72, 53, 31, 26, 7, 2],
    },
    Trace {
        name: "a collection of ships",
        tiles: &[0.17, 0.35, 0.57, 1.19, 1.88, 2.77, 4.59, 8.52, 16.96, 37.77, 76.99, 148.62],
        hashlife: &[0.35, 0.69, 1.38, 2.09, 2.93, 5.39, 5.62, 6.27, 7.56, 7.58, 7.60, 7.62, 7.62, 7.64, 7.66, 7.66, 7.67, 7.68, 7.71],
        novelty: &[100, 100, 100, 94, 91, 25, 3, 2, 2, 2, 2, 2],
    },
    Trace {
        name: "a signal loop that HashLife is slow to learn",
        tiles: &[0.01, 0.02, 0.04, 0.09, 0.17, 0.35, 0.60, 1.83, 3.35, 9.93, 18.19, 36.51, 72.02, 143.12],
        hashlife: &[0.40, 0.46, 0.55, 0.73, 0.86, 1.12, 1.61, 4.07, 10.16, 34.66, 53.20, 98.49, 133.22, 171.51],
        novelty: &[34, 34, 34, 34, 34, 34, 36, 53, 47, 63, 53, 42, 37, 35],
    },
    Trace {
        name: "a crystal that decays",
        tiles: &[0.04, 0.07, 0.14, 0.28, 0.57, 1.04, 3.56, 5.79, 10.14, 15.12, 30.77, 54.35, 91.48, 157.45],
        hashlife: &[0.21, 0.29, 0.46, 0.93, 1.86, 2.82, 4.39, 6.41, 8.51, 13.86, 19.75, 31.89, 69.56, 97.98, 114.28, 124.70, 133.40, 141.73, 149.38],
        novelty: &[87, 87, 87, 87, 92, 94, 78, 25, 16, 16, 15, 15, 14, 12],
    },
];

fn doubling(generation: f64) -> usize {
    (generation / 16.0).log2().ceil().max(0.0) as usize
}

/// The seconds to reach a generation. Past its end, a trace goes on as it ended.
fn time_to(trace: &[f64], generation: f64) -> f64 {
    let doubling = doubling(generation).min(trace.len() - 1);
    let (end, before) = (f64::from(16 << doubling), doubling.checked_sub(1).map_or(0.0, |index| trace[index]));
    let start = if doubling == 0 { 0.0 } else { end / 2.0 };
    (before + (trace[doubling] - before) * (generation - start) / (end - start)) / 1e3
}

/// Two engines, as the policy meets them.
trait World {
    fn facts(&self, generation: f64) -> Facts;
    fn on_tiles(&self, generation: f64, generations: f64) -> f64;
    fn novelty(&self, _generation: f64) -> Option<f64> {
        None
    }
    /// `experience` is the generations that HashLife has run before.
    fn on_hashlife(&self, experience: f64, generations: f64) -> f64;
}

impl World for Trace {
    fn facts(&self, generation: f64) -> Facts {
        let busy = self.on_tiles(generation + 16.0, 16.0) / 16.0 / 16e-9;
        Facts {
            cells: 30.0 * busy,
            tiles: busy,
            busy,
            nodes: 1.5 * busy,
            repetition: 1.0,
            handicap: 1.0,
            is_dense: false,
            can_sample: true,
            fits_tiles: true,
        }
    }

    fn on_tiles(&self, generation: f64, generations: f64) -> f64 {
        time_to(self.tiles, generation + generations) - time_to(self.tiles, generation)
    }

    fn novelty(&self, generation: f64) -> Option<f64> {
        Some(f64::from(self.novelty[doubling(generation).min(self.novelty.len() - 1)]) / 100.0)
    }

    fn on_hashlife(&self, experience: f64, generations: f64) -> f64 {
        time_to(self.hashlife, experience + generations) - time_to(self.hashlife, experience)
    }
}

/// A pattern on which each engine keeps its price.
struct Steady(Facts, [f64; 2]);

impl World for Steady {
    fn facts(&self, _: f64) -> Facts {
        self.0
    }

    fn on_tiles(&self, _: f64, generations: f64) -> f64 {
        self.1[0] * generations
    }

    fn on_hashlife(&self, _: f64, generations: f64) -> f64 {
        self.1[1] * generations
    }
}

/// The true seconds for `calls` of so many generations, where the policy sees each time through `clock`.
fn run(world: &impl World, calls: u32, each: f64, mut clock: impl FnMut(f64) -> f64) -> f64 {
    let (mut policy, mut total, mut generation, mut experience) = (Policy::default(), 0.0, 0.0, 0.0);
    let (mut is_hashing, mut stride) = (None, 16.0f64);
    for goal in (1..=calls).map(|call| f64::from(call) * each) {
        policy.observe(Observation::Asked(each));
        while generation < goal {
            let (facts, advice) = (world.facts(generation), policy.advice());
            let mut timed = |seconds: f64| {
                total += seconds;
                clock(seconds)
            };
            let hashes = matches!(advice, Advice::HashLife(_));
            let observation = match advice {
                Advice::Count => Observation::Counted(facts.cells),
                Advice::Survey => Observation::Surveyed(facts, timed(facts.nodes * 300e-9)),
                Advice::TimeTiles => {
                    let price = world.on_tiles(generation, 1.0);
                    let seconds = facts.tiles * 400e-9 + 4.0 * price + 6e-4;
                    let seen = timed(seconds);
                    Observation::TimedTiles(Some(price * seen / seconds), seen)
                }
                _ if is_hashing != Some(hashes) => {
                    (is_hashing, stride) = (Some(hashes), 16.0);
                    Observation::Moved(timed(if hashes { facts.nodes * 200e-9 } else { facts.tiles * 400e-9 }))
                }
                Advice::Tiles => {
                    let generations = (generation / 4.0).max(4.0).ceil().min(goal - generation);
                    generation += generations;
                    world.novelty(generation).into_iter().for_each(|share| policy.observe(Observation::Sampled(share)));
                    Observation::Stepped(generations, timed(world.on_tiles(generation - generations, generations)))
                }
                Advice::HashLife(allowance) => {
                    let generations = stride.min(goal - generation);
                    let seconds = world.on_hashlife(experience, generations);
                    let limit = allowance.seconds / 2.0 + allowance.seconds_for(generations);
                    if seconds > limit {
                        experience += generations * limit / seconds;
                        policy.observe(Observation::Stepped(0.0, timed(limit)));
                        continue;
                    }
                    stride *= if 2.0 * seconds <= allowance.seconds_for(2.0 * generations) { 2.0 } else { 1.0 };
                    (generation, experience) = (generation + generations, experience + generations);
                    Observation::Stepped(generations, timed(seconds))
                }
            };
            policy.observe(observation);
        }
    }
    total
}

/// For each trace and length of run that takes long enough to matter, the time over that of the better engine.
fn regrets(mut clock: impl FnMut(f64) -> f64) -> Vec<(f64, &'static str, i32)> {
    let runs = TRACES.iter().flat_map(|trace| (8..=20).map(move |log2| (trace, log2)));
    let regret = |(trace, log2): (&Trace, i32)| {
        let generations = f64::powi(2.0, log2);
        let best = trace.on_tiles(0.0, generations).min(trace.on_hashlife(0.0, generations));
        (best > 0.01).then(|| (run(trace, 1, generations, &mut clock) / best, trace.name, log2))
    };
    runs.filter_map(regret).collect()
}

/// Checks the geometric mean, and that at most `exceptions` of the regrets are over `worst`.
fn assert_within(regrets: &[(f64, &str, i32)], mean: f64, worst: f64, exceptions: usize) {
    let found = (regrets.iter().map(|(regret, ..)| regret.ln()).sum::<f64>() / regrets.len() as f64).exp();
    assert!(regrets.len() > 40 && found < mean, "a mean of {found}");
    let too_slow = Vec::from_iter(regrets.iter().filter(|(regret, ..)| *regret > worst));
    assert!(too_slow.len() <= exceptions, "{too_slow:?}");
}

#[test]
fn recorded_runs_lose_little() {
    assert_within(&regrets(|seconds| seconds), 1.25, 3.0, 0);
}

#[test]
fn chaos_gets_hardly_any_trials() {
    for (trace, generations) in [(&TRACES[0], 16384.0), (&TRACES[1], 32768.0)] {
        let regret = run(trace, 1, generations, |seconds| seconds) / trace.on_tiles(0.0, generations);
        assert!(regret < 1.15, "{regret} on {}", trace.name);
    }
}

#[test]
fn a_noisy_clock_costs_little_more() {
    for mut seed in 0..40u64 {
        // Any step may seem up to twice as long, and one in thirty ten times.
        let clock = |seconds: f64| {
            seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            seconds * if (seed >> 32).is_multiple_of(30) { 10.0 } else { 1.0 + (seed >> 54) as f64 / 1024.0 }
        };
        assert_within(&regrets(clock), 1.4, 3.0, 3);
    }
}

/// As surveyed in a galaxy of metapixels, and in a fresh soup.
const MACHINE: Facts = Facts {
    cells: 7e6,
    tiles: 255e3,
    busy: 224e3,
    nodes: 1917.0,
    repetition: 307.0,
    handicap: 1.0,
    is_dense: false,
    can_sample: false,
    fits_tiles: true,
};
const SOUP: Facts =
    Facts { cells: 524e3, tiles: 1056.0, busy: 1026.0, nodes: 1430.0, repetition: 1.0, is_dense: true, ..MACHINE };

#[test]
fn one_stall_is_never_final() {
    let (world, frames) = (Steady(MACHINE, [12e-3, 0.5e-3]), 2000);
    for stalled in 0..60 {
        let mut readings = 0..;
        let clock = |seconds| seconds + if readings.next() == Some(stalled) { 1.0 } else { 0.0 };
        let total = run(&world, frames, 1.0, clock);
        assert!(total < 1.5 * world.on_hashlife(0.0, frames.into()), "{total} s after a stall at {stalled}");
    }
}

#[test]
fn a_hopeless_hashlife_gets_an_ever_smaller_share() {
    for (facts, most) in [(SOUP, 1.1), (Facts { is_dense: false, ..SOUP }, 1.15)] {
        let world = Steady(facts, [60e-6, 400e-6]);
        for (calls, each) in [(1, 1e7), (100_000, 100.0)] {
            let regret = run(&world, calls, each, |seconds| seconds) / world.on_tiles(0.0, 1e7);
            assert!(regret < most, "{regret} in {calls} calls");
        }
    }
}

#[test]
fn a_wrong_guess_at_the_price_of_tiles_is_corrected() {
    // On a fast machine, HashLife beats the guess and still loses to tiles.
    let world = Steady(Facts { is_dense: false, ..SOUP }, [4e-6, 16e-6]);
    assert!(run(&world, 1, 1e6, |seconds| seconds) < 1.2 * world.on_tiles(0.0, 1e6));
}

/// Streams of ships are only seen in a survey, and until then each step may take twice as long as the last.
#[test]
fn each_doubling_of_hashlife_is_surveyed() {
    let mut policy = Policy::default();
    policy.observe(Observation::Asked(1e12));
    for seconds in (0..8).map(|doubling| f64::from(1 << doubling)) {
        assert_eq!(policy.advice(), Advice::Survey, "before a step of {seconds} s");
        policy.observe(Observation::Surveyed(MACHINE, 1e-3));
        assert!(matches!(policy.advice(), Advice::HashLife(_)));
        policy.observe(Observation::Stepped(1e6 * seconds, seconds));
    }
}
