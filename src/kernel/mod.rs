//! The rule on bit vectors, written once for every instruction set.
//!
//! An engine wraps a loop in a [`Job`]. [`Kernel::run`] compiles that loop for each [`Vector`] and each
//! [`Circuit`], and picks the right copy at run time.
#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod block;
mod changes;
mod circuit;
mod diagram;
mod links;
mod memory;
mod near_life;
#[cfg(target_arch = "aarch64")]
mod neon;
mod simd;
mod sprite;
mod strips;
mod tile;
mod twigs;
mod vector;

use block::Machine;
pub(crate) use block::{Ages, Stepper};
pub(crate) use changes::Changes;
use circuit::{Circuit, Counting, Fixed, Life, Terms};
use diagram::Diagram;
pub(crate) use links::{LinkedTiles, Links, Vicinity};
pub(crate) use memory::{load_pairs, prefetch};
use near_life::NearLife;
pub use simd::Simd;
pub(crate) use sprite::{Flight, Sprite};
pub(crate) use strips::{Leap, Strips};
pub(crate) use tile::Tile;
use vector::{Portable, Vector};

use crate::rule::Table;
use crate::{Error, Result};

/// A loop that steps many tiles. `run` must be `#[inline(always)]`, so that it is compiled with the
/// chosen instructions.
pub(crate) trait Job {
    type Output;
    fn run(self, stepper: impl Stepper) -> Self::Output;
}

const LIFE: (u16, u16) = (0b1000, 0b1100);
const HIGHLIFE: (u16, u16) = (0b100_1000, 0b1100);
const DAY_AND_NIGHT: (u16, u16) = (0b1_1100_1000, 0b1_1101_1000);

/// A circuit that can run any rule of its kind, with the rule for even and for odd generations.
enum General {
    Counting([Terms; 2]),
    Diagram([Diagram; 2]),
}

/// A rule, ready to run on this CPU.
pub(crate) struct Kernel {
    /// Always one that the CPU has.
    simd: Simd,
    general: General,
    /// The birth and survival counts, if they are all there is to the rule.
    counts: Option<(u16, u16)>,
    near_life: Option<NearLife>,
    alternates: bool,
}

impl Kernel {
    pub fn new(table: &Table, simd: Simd) -> Result<Kernel> {
        if !simd.is_available() {
            return Err(Error::Unsupported(format!("this CPU has no {simd} instructions")));
        }
        let phases = table.phases();
        let alternates = phases[0] != phases[1];
        let counts = phases.map(|phase| phase.as_totalistic());
        let general = match counts {
            [Some(even), Some(odd)] => General::Counting([even, odd].map(|(b, s)| Terms::new(b, s))),
            _ => General::Diagram(phases.each_ref().map(Diagram::new)),
        };
        let is_plain_diagram = counts[0].is_none() && !alternates;
        let near_life =
            is_plain_diagram.then(|| NearLife::new(&phases[0], &Table::totalistic(LIFE.0, LIFE.1))).flatten();
        Ok(Kernel { simd, general, near_life, counts: counts[0].filter(|_| !alternates), alternates })
    }

    /// Whether odd generations step differently from even ones.
    pub fn alternates(&self) -> bool {
        self.alternates
    }

    /// Runs a job with the fastest circuit. The popular rules have theirs simplified by the compiler.
    #[inline]
    pub fn run<J: Job>(&self, job: J) -> J::Output {
        match self.counts {
            Some(LIFE) => self.run_with(job, Life),
            Some(HIGHLIFE) => self.run_with(job, Fixed::<{ HIGHLIFE.0 }, { HIGHLIFE.1 }>),
            Some(DAY_AND_NIGHT) => self.run_with(job, Fixed::<{ DAY_AND_NIGHT.0 }, { DAY_AND_NIGHT.1 }>),
            _ => match &self.near_life {
                Some(near_life) => self.run_with(job, near_life),
                None => self.run_general(job),
            },
        }
    }

    /// Runs a job that steps nothing, but gains from the instructions that come with the vectors.
    pub fn run_any<J: Job>(&self, job: J) -> J::Output {
        self.run_with(job, Life)
    }

    /// Runs a job without the circuits of single rules, each of which is more code to compile.
    #[inline]
    pub fn run_general<J: Job>(&self, job: J) -> J::Output {
        match &self.general {
            General::Counting(phases) => self.run_with(job, Counting(phases)),
            General::Diagram(phases) => self.run_with(job, phases),
        }
    }

    /// The first five generations of a tile, from an even one. Its edges go wrong by one cell a generation.
    pub fn history(&self, tile: Tile) -> [Tile; 5] {
        let mut history = [tile; 5];
        let job = History(&mut history);
        if self.counts == Some(LIFE) {
            self.run_with(job, Life)
        } else {
            self.run_general(job)
        }
        history
    }

    #[inline]
    fn run_with<J: Job>(&self, job: J, circuit: impl Circuit) -> J::Output {
        match self.simd {
            // SAFETY: `new` checked that the CPU has these instructions.
            #[cfg(target_arch = "x86_64")]
            Simd::Avx2 => unsafe { avx2::run(job, circuit) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Simd::Avx512 => unsafe { avx512::run(job, circuit) },
            #[cfg(target_arch = "aarch64")]
            Simd::Neon => run_on::<neon::Neon, J>(job, circuit),
            _ => run_on::<Portable, J>(job, circuit),
        }
    }
}

struct History<'a>(&'a mut [Tile; 5]);

impl Job for History<'_> {
    type Output = ();

    #[inline(always)]
    fn run(self, stepper: impl Stepper) {
        stepper.follow(self.0);
    }
}

#[inline(never)]
fn run_on<V: Vector, J: Job>(job: J, circuit: impl Circuit) -> J::Output {
    job.run(Machine::<_, V>::new(circuit))
}
