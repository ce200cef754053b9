//! AVX-512: gates have three inputs, and a register holds half a tile, or a plane of each of two windows.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::avx2::{self, Avx};
use super::circuit::Row;
use super::vector::{Lanes, Tiling, Vector, Windows, logic, rim};
use super::{Changes, Circuit, Job, Machine, Tile};
use crate::base::Parity;

pub(super) fn is_available() -> bool {
    avx2::is_available()
        && is_x86_feature_detected!("avx512f")
        && is_x86_feature_detected!("avx512vl")
        && is_x86_feature_detected!("avx512bw")
        && is_x86_feature_detected!("avx512dq")
}

#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt,avx512f,avx512vl,avx512bw,avx512dq")]
pub(super) fn run<J: Job>(job: J, circuit: impl Circuit) -> J::Output {
    job.run(Machine::<_, Avx, Wide, 2>::new(circuit))
}

#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt,avx512f,avx512vl,avx512bw,avx512dq")]
#[inline(never)]
fn call<T>(work: impl FnOnce() -> T) -> T {
    work()
}

#[derive(Clone, Copy)]
struct Wide(__m512i);

macro_rules! wide {
    ($code:expr) => {
        // SAFETY: `Wide` is used only under `run`, which runs only on a CPU with AVX-512. The code works on
        // values alone, and any bytes are valid as vectors or as arrays of integers.
        unsafe { $code }
    };
}

logic!(Wide, |a, b|
    and: Wide(wide!(_mm512_and_si512(a.0, b.0))),
    or: Wide(wide!(_mm512_or_si512(a.0, b.0))),
    xor: Wide(wide!(_mm512_xor_si512(a.0, b.0)))
);

impl Lanes for Wide {
    #[inline(always)]
    fn splat(row: u32) -> Self {
        Wide(wide!(_mm512_set1_epi32(row as i32)))
    }

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        Wide(wide!(_mm512_andnot_si512(other.0, self.0)))
    }

    #[inline(always)]
    fn shl<const N: i32>(self) -> Self {
        Wide(wide!(_mm512_sllv_epi32(self.0, _mm512_set1_epi32(N))))
    }

    #[inline(always)]
    fn shr<const N: i32>(self) -> Self {
        Wide(wide!(_mm512_srlv_epi32(self.0, _mm512_set1_epi32(N))))
    }

    #[inline(always)]
    fn rotate_down(self) -> Self {
        Wide(wide!(_mm512_alignr_epi32::<15>(self.0, self.0)))
    }

    #[inline(always)]
    fn rotate_up(self) -> Self {
        Wide(wide!(_mm512_alignr_epi32::<1>(self.0, self.0)))
    }

    const HAS_GATES: bool = true;

    #[inline(always)]
    fn gate<const TABLE: i32>(a: Self, b: Self, c: Self) -> Self {
        Wide(wide!(_mm512_ternarylogic_epi32::<TABLE>(a.0, b.0, c.0)))
    }

    #[inline(always)]
    fn to_the_west(self, west: Self) -> Self {
        Wide(wide!(_mm512_rol_epi32::<1>(Wide::gate::<0xe4>(west, self, Wide::splat(1 << 31)).0)))
    }

    #[inline(always)]
    fn to_the_east(self, east: Self) -> Self {
        Wide(wide!(_mm512_ror_epi32::<1>(Wide::gate::<0xe4>(east, self, Wide::splat(1)).0)))
    }

    #[inline(always)]
    fn out_of_line<T>(work: impl FnOnce() -> T) -> T {
        wide!(call(work))
    }
}

impl Windows for Wide {
    const COUNT: usize = 2;

    #[inline(always)]
    fn gather([first, second]: [&[u32; 8]; 2]) -> Self {
        Wide(wide!(_mm512_inserti64x4::<1>(_mm512_castsi256_si512(Avx::load(first).0), Avx::load(second).0)))
    }

    #[inline(always)]
    fn window(self, index: usize) -> [u32; 8] {
        Avx(wide!(if index == 0 { _mm512_castsi512_si256(self.0) } else { _mm512_extracti64x4_epi64::<1>(self.0) }))
            .rows()
    }

    #[inline(always)]
    fn occupied(self) -> [u8; 2] {
        wide!(_mm512_test_epi32_mask(self.0, self.0)).to_le_bytes()
    }
}

impl Wide {
    /// The last eight lanes are anything.
    #[inline(always)]
    fn widen(lanes: Avx) -> Wide {
        Wide(wide!(_mm512_castsi256_si512(lanes.0)))
    }

    /// Picks lanes of `self`, and from 16 on those of `rim`.
    #[inline(always)]
    fn with_rim(self, rim: Wide, lanes: [u32; 16]) -> Wide {
        Wide(wide!(_mm512_permutex2var_epi32(self.0, transmute::<[u32; 16], __m512i>(lanes), rim.0)))
    }

    /// A bit for each lane that has a cell in these columns.
    #[inline(always)]
    fn lanes_with(self, columns: Wide) -> u16 {
        wide!(_mm512_test_epi32_mask(self.0, columns.0))
    }
}

/// The even rows, and the odd ones.
impl Tiling<2> for Wide {
    #[inline(always)]
    fn load_tile(tile: &Tile) -> [Wide; 2] {
        wide!(transmute::<Tile, [Wide; 2]>(*tile))
    }

    #[inline(always)]
    fn store_tile(cells: [Wide; 2]) -> Tile {
        wide!(transmute::<[Wide; 2], Tile>(cells))
    }

    #[inline(always)]
    fn next_among(circuit: impl Circuit, around: [&Tile; 9], parity: Parity) -> [Wide; 2] {
        const ABOVE: [u32; 16] = [23, 8, 9, 10, 11, 12, 13, 14, 0, 1, 2, 3, 4, 5, 6, 7];
        const BELOW: [u32; 16] = [8, 9, 10, 11, 12, 13, 14, 15, 1, 2, 3, 4, 5, 6, 7, 16];
        let (w, m, e) = (Wide::load_tile(around[3]), Wide::load_tile(around[4]), Wide::load_tile(around[5]));
        let (even, odd) = (Row::between(w[0], m[0], e[0]), Row::between(w[1], m[1], e[1]));
        let [west, middle, east] = rim::<Avx>(around);
        let rim = Row::between(Wide::widen(west), Wide::widen(middle), Wide::widen(east));
        let above = odd.zip(
            rim,
            #[inline(always)]
            |odd, rim| odd.with_rim(rim, ABOVE),
        );
        let below = even.zip(
            rim,
            #[inline(always)]
            |even, rim| even.with_rim(rim, BELOW),
        );
        circuit.next(&[above, even, odd, below], parity)
    }

    #[inline(always)]
    fn changes([even, odd]: [Wide; 2]) -> Changes {
        let both = even | odd;
        let (west, east) = (Wide::splat(Changes::WEST), Wide::splat(Changes::EAST));
        Changes([both.lanes_with(west), both.lanes_with(both), both.lanes_with(east)])
    }
}
