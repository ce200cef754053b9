//! The rule on bit vectors, written once for every instruction set.
//!
//! An engine wraps a loop in a [`Job`]. [`Kernel::run`] compiles that loop for each [`Vector`] and each
//! [`Circuit`], and picks the right copy at run time.
#![allow(unsafe_code)]

mod block;
mod circuit;
mod diagram;
#[cfg(target_arch = "aarch64")]
mod neon;
mod simd;
mod tile;
mod vector;
#[cfg(target_arch = "x86_64")]
mod x86;

use block::Machine;
pub(crate) use block::{Changes, Stepper};
use circuit::{Circuit, Counting, Fixed, Life, Terms};
use diagram::Diagram;
pub use simd::Simd;
pub(crate) use tile::{PackedLeaf, Tile};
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
const SEEDS: (u16, u16) = (0b100, 0);

/// The cheapest circuit for a rule. The popular rules have theirs simplified by the compiler.
#[derive(Clone)]
enum AnyCircuit {
    Life,
    HighLife,
    DayAndNight,
    Seeds,
    Counting([Terms; 2]),
    Diagram([Diagram; 2]),
}

/// A rule, ready to run on this CPU.
#[derive(Clone)]
pub(crate) struct Kernel {
    /// Always one that the CPU has.
    simd: Simd,
    circuit: AnyCircuit,
    alternates: bool,
}

impl Kernel {
    pub fn new(table: &Table, simd: Simd) -> Result<Kernel> {
        if !simd.is_available() {
            return Err(Error::Unsupported(format!("this CPU has no {simd} instructions")));
        }
        let phases = table.phases();
        let alternates = phases[0] != phases[1];
        let circuit = match phases.map(|phase| phase.as_totalistic()) {
            [Some(LIFE), Some(LIFE)] => AnyCircuit::Life,
            [Some(HIGHLIFE), Some(HIGHLIFE)] => AnyCircuit::HighLife,
            [Some(DAY_AND_NIGHT), Some(DAY_AND_NIGHT)] => AnyCircuit::DayAndNight,
            [Some(SEEDS), Some(SEEDS)] => AnyCircuit::Seeds,
            [Some(even), Some(odd)] => AnyCircuit::Counting([even, odd].map(|(b, s)| Terms::new(b, s))),
            _ => AnyCircuit::Diagram(phases.each_ref().map(Diagram::new)),
        };
        Ok(Kernel { simd, circuit, alternates })
    }

    /// Whether odd generations step differently from even ones.
    pub fn alternates(&self) -> bool {
        self.alternates
    }

    #[inline]
    pub fn run<J: Job>(&self, job: J) -> J::Output {
        match &self.circuit {
            AnyCircuit::Life => self.run_with(job, Life),
            AnyCircuit::HighLife => self.run_with(job, Fixed::<{ HIGHLIFE.0 }, { HIGHLIFE.1 }>),
            AnyCircuit::DayAndNight => self.run_with(job, Fixed::<{ DAY_AND_NIGHT.0 }, { DAY_AND_NIGHT.1 }>),
            AnyCircuit::Seeds => self.run_with(job, Fixed::<{ SEEDS.0 }, { SEEDS.1 }>),
            AnyCircuit::Counting(phases) => self.run_with(job, Counting(phases)),
            AnyCircuit::Diagram(phases) => self.run_with(job, phases),
        }
    }

    #[inline]
    fn run_with<J: Job>(&self, job: J, circuit: impl Circuit) -> J::Output {
        match self.simd {
            // SAFETY: `new` checked that the CPU has these instructions.
            #[cfg(target_arch = "x86_64")]
            Simd::Avx2 => unsafe { x86::run_avx2(job, circuit) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Simd::Avx512 => unsafe { x86::run_avx512(job, circuit) },
            #[cfg(target_arch = "aarch64")]
            Simd::Neon => run_on::<neon::Neon, J>(job, circuit),
            _ => run_on::<Portable, J>(job, circuit),
        }
    }
}

#[inline(never)]
fn run_on<V: Vector, J: Job>(job: J, circuit: impl Circuit) -> J::Output {
    job.run(Machine::<V, _>::new(circuit))
}

/// Asks for the memory at `address` to be brought into the cache.
#[inline(always)]
pub(crate) fn prefetch<T>(address: *const T) {
    // SAFETY: a prefetch reads nothing and never faults, and every x86-64 CPU has the instruction.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    // SAFETY: as above, for every 64-bit Arm CPU.
    #[cfg(target_arch = "aarch64")]
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    let _ = address;
}
