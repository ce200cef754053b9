//! AVX2: a vector is one register.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::vector::{Lanes, Vector, logic};
use super::{Circuit, Job, Machine};

pub(super) fn is_available() -> bool {
    is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("lzcnt")
        && is_x86_feature_detected!("popcnt")
}

#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
pub(super) fn run<J: Job>(job: J, circuit: impl Circuit) -> J::Output {
    job.run(Machine::<_, Avx>::new(circuit))
}

#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
#[inline(never)]
fn call<T>(work: impl FnOnce() -> T) -> T {
    work()
}

#[derive(Clone, Copy)]
pub(super) struct Avx(pub __m256i);

macro_rules! avx {
    ($code:expr) => {
        // SAFETY: `Avx` is used only under `run`, here and in `avx512`, and so only on a CPU with AVX2.
        // The code works on values alone, and any 32 bytes are a valid vector or array of integers.
        unsafe { $code }
    };
}

logic!(Avx, |a, b|
    and: Avx(avx!(_mm256_and_si256(a.0, b.0))),
    or: Avx(avx!(_mm256_or_si256(a.0, b.0))),
    xor: Avx(avx!(_mm256_xor_si256(a.0, b.0)))
);

impl Avx {
    /// Bit i is the top bit of lane i.
    #[inline(always)]
    fn signs(self) -> i32 {
        avx!(_mm256_movemask_ps(_mm256_castsi256_ps(self.0)))
    }

    /// Bit i says whether lane i is zero.
    #[inline(always)]
    fn zeros(self) -> i32 {
        Avx(avx!(_mm256_cmpeq_epi32(self.0, _mm256_setzero_si256()))).signs()
    }

    #[inline(always)]
    fn permute(self, lanes: [u32; 8]) -> Avx {
        Avx(avx!(_mm256_permutevar8x32_epi32(self.0, Avx::load(&lanes).0)))
    }
}

impl Lanes for Avx {
    #[inline(always)]
    fn splat(row: u32) -> Self {
        Avx(avx!(_mm256_set1_epi32(row as i32)))
    }

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        Avx(avx!(_mm256_andnot_si256(other.0, self.0)))
    }

    #[inline(always)]
    fn shl<const N: i32>(self) -> Self {
        Avx(avx!(_mm256_slli_epi32::<N>(self.0)))
    }

    #[inline(always)]
    fn shr<const N: i32>(self) -> Self {
        Avx(avx!(_mm256_srli_epi32::<N>(self.0)))
    }

    #[inline(always)]
    fn rotate_down(self) -> Self {
        self.permute([7, 0, 1, 2, 3, 4, 5, 6])
    }

    #[inline(always)]
    fn rotate_up(self) -> Self {
        self.permute([1, 2, 3, 4, 5, 6, 7, 0])
    }

    #[inline(always)]
    fn out_of_line<T>(work: impl FnOnce() -> T) -> T {
        avx!(call(work))
    }
}

impl Vector for Avx {
    #[inline(always)]
    fn load(rows: &[u32; 8]) -> Self {
        Avx(avx!(transmute::<[u32; 8], __m256i>(*rows)))
    }

    #[inline(always)]
    fn rows(self) -> [u32; 8] {
        avx!(transmute::<__m256i, [u32; 8]>(self.0))
    }

    #[inline(always)]
    fn with_first(self, other: Self) -> Self {
        Avx(avx!(_mm256_blend_epi32::<0x01>(self.0, other.0)))
    }

    #[inline(always)]
    fn with_last(self, other: Self) -> Self {
        Avx(avx!(_mm256_blend_epi32::<0x80>(self.0, other.0)))
    }

    #[inline(always)]
    fn occupied_lanes(self) -> u8 {
        !self.zeros() as u8
    }

    #[inline(always)]
    fn byte_signs(self) -> u32 {
        avx!(_mm256_movemask_epi8(self.0)) as u32
    }

    #[inline(always)]
    fn transpose(mut vectors: [Self; 8]) -> [Self; 8] {
        // Each round interleaves the vectors that are so far apart.
        macro_rules! round {
            ($apart:expr, $low:expr, $high:expr) => {
                for first in (0..8).filter(|first| first & $apart == 0) {
                    let (a, b) = (vectors[first].0, vectors[first + $apart].0);
                    (vectors[first].0, vectors[first + $apart].0) = avx!(($low(a, b), $high(a, b)));
                }
            };
        }
        round!(2, _mm256_unpacklo_epi32, _mm256_unpackhi_epi32);
        round!(1, _mm256_unpacklo_epi32, _mm256_unpackhi_epi32);
        round!(4, _mm256_permute2x128_si256::<0x20>, _mm256_permute2x128_si256::<0x31>);
        vectors
    }
}
