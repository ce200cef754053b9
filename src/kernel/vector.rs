//! The few vector operations that the kernel needs, and their portable form.

use std::ops::{BitAnd, BitOr, BitXor};

use super::circuit::{Circuit, Row};
use super::{Changes, Tile};
use crate::base::Parity;

/// Rows of 32 cells, a row to a lane: all that a circuit needs.
pub(super) trait Lanes: Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> {
    fn splat(row: u32) -> Self;
    /// `self & !other`
    fn and_not(self, other: Self) -> Self;
    fn shl<const N: i32>(self) -> Self;
    fn shr<const N: i32>(self) -> Self;
    /// Moves each lane to the next, and the last to the first.
    fn rotate_down(self) -> Self;
    fn rotate_up(self) -> Self;

    /// Whether [`gate`](Self::gate) is one instruction.
    const HAS_GATES: bool = false;

    /// Any function of three bits: bit 4 a + 2 b + c of the table.
    fn gate<const TABLE: i32>(_a: Self, _b: Self, _c: Self) -> Self {
        unreachable!("circuits ask whether there are gates")
    }

    /// The sum of three bits: ones, twos.
    #[inline(always)]
    fn add(a: Self, b: Self, c: Self) -> (Self, Self) {
        if !Self::HAS_GATES {
            return (a ^ b ^ c, a & b | (a ^ b) & c);
        }
        // The majority comes from the sum, in place of the operand that the first instruction has overwritten.
        let ones = Self::gate::<0x96>(a, b, c);
        (ones, Self::gate::<0xd4>(b, c, ones))
    }

    /// For each cell, the one to its west. The first column's comes from the tile there.
    #[inline(always)]
    fn to_the_west(self, west: Self) -> Self {
        self.shl::<1>() | west.shr::<31>()
    }

    #[inline(always)]
    fn to_the_east(self, east: Self) -> Self {
        self.shr::<1>() | east.shl::<31>()
    }

    /// Compiles a long piece of work once, and not into every loop. The closure must be `#[inline(always)]`.
    #[inline(never)]
    fn out_of_line<T>(work: impl FnOnce() -> T) -> T {
        work()
    }
}

/// An array of vectors `V`, from an expression for each. A closure would not be compiled with the chosen instructions.
macro_rules! each {
    (|$i:ident| $body:expr) => {{
        let (mut all, mut $i) = ([V::splat(0); _], 0);
        while $i < all.len() {
            all[$i] = $body;
            $i += 1;
        }
        all
    }};
}
pub(super) use each;

/// Vectors of which `N` hold a tile.
pub(super) trait Tiling<const N: usize>: Lanes {
    fn load_tile(tile: &Tile) -> [Self; N];
    fn store_tile(cells: [Self; N]) -> Tile;
    /// The next state of the middle one of nine tiles.
    fn next_among(circuit: impl Circuit, around: [&Tile; 9], parity: Parity) -> [Self; N];
    /// Where in the tile cells are set.
    fn changes(changed: [Self; N]) -> Changes;
}

/// The bottom row of the tiles above in the last lane, and the top row of those below in the first.
#[inline(always)]
pub(super) fn rim<V: Vector>([nw, n, ne, .., sw, s, se]: [&Tile; 9]) -> [V; 3] {
    each!(|x| V::load([nw, n, ne][x].plane(3)).with_first(V::load([sw, s, se][x].plane(0))))
}

impl<V: Vector> Tiling<4> for V {
    #[inline(always)]
    fn load_tile(tile: &Tile) -> [V; 4] {
        each!(|i| V::load(tile.plane(i)))
    }

    #[inline(always)]
    fn store_tile([a, b, c, d]: [V; 4]) -> Tile {
        Tile::from_planes([a.rows(), b.rows(), c.rows(), d.rows()])
    }

    #[inline(always)]
    fn next_among(circuit: impl Circuit, around: [&Tile; 9], parity: Parity) -> [V; 4] {
        let (w, m, e) = (V::load_tile(around[3]), V::load_tile(around[4]), V::load_tile(around[5]));
        let (a, b) = (Row::between(w[0], m[0], e[0]), Row::between(w[1], m[1], e[1]));
        let (c, d) = (Row::between(w[2], m[2], e[2]), Row::between(w[3], m[3], e[3]));
        let [west, middle, east] = rim::<V>(around);
        let rim = Row::between(west, middle, east);
        let above = d.zip(
            rim,
            #[inline(always)]
            |last, rim| last.with_last(rim).rotate_down(),
        );
        let below = a.zip(
            rim,
            #[inline(always)]
            |first, rim| first.with_first(rim).rotate_up(),
        );
        circuit.next(&[above, a, b, c, d, below], parity)
    }

    #[inline(always)]
    fn changes([a, b, c, d]: [V; 4]) -> Changes {
        let bands = a | b | (c | d);
        let (west, east) = (bands & V::splat(Changes::WEST), bands & V::splat(Changes::EAST));
        Changes([west.occupied_lanes().into(), bands.occupied_lanes().into(), east.occupied_lanes().into()])
    }
}

/// Eight lanes for each of one or two windows that are stepped side by side.
pub(super) trait Windows: Lanes {
    const COUNT: usize;
    fn gather(rows: [&[u32; 8]; 2]) -> Self;
    fn window(self, index: usize) -> [u32; 8];
    /// For each window, a bit for each lane in which a cell is set.
    fn occupied(self) -> [u8; 2];
}

impl<V: Vector> Windows for V {
    const COUNT: usize = 1;

    #[inline(always)]
    fn gather(rows: [&[u32; 8]; 2]) -> V {
        V::load(rows[0])
    }

    #[inline(always)]
    fn window(self, _: usize) -> [u32; 8] {
        self.rows()
    }

    #[inline(always)]
    fn occupied(self) -> [u8; 2] {
        [self.occupied_lanes(), 0]
    }
}

/// Eight lanes.
pub(super) trait Vector: Lanes {
    fn load(rows: &[u32; 8]) -> Self;
    fn rows(self) -> [u32; 8];
    /// Takes lane 0 from `other`.
    fn with_first(self, other: Self) -> Self;
    /// Takes lane 7 from `other`.
    fn with_last(self, other: Self) -> Self;

    /// A bit for each lane in which a cell is set.
    #[inline(always)]
    fn occupied_lanes(self) -> u8 {
        (0..8).fold(0, |lanes, lane| lanes | u8::from(self.rows()[lane] != 0) << lane)
    }

    /// The top bit of each byte, in the order of memory.
    #[inline(always)]
    fn byte_signs(self) -> u32 {
        let gather = |bytes: [u8; 8]| {
            ((u64::from_le_bytes(bytes) & 0x8080_8080_8080_8080).wrapping_mul(0x2_0408_1020_4081) >> 56) as u8
        };
        u32::from_le_bytes(bytemuck::cast::<_, [[u8; 8]; 4]>(self.rows()).map(gather))
    }

    /// Makes lane i of vector j lane j of vector i.
    #[inline(always)]
    fn transpose(vectors: [Self; 8]) -> [Self; 8] {
        let rows = vectors.map(Self::rows);
        std::array::from_fn(|lane| Self::load(&rows.map(|rows| rows[lane])))
    }
}

/// Implements `&`, `|` and `^` for a vector, each from a closure-like expression.
macro_rules! logic {
    ($Vector:ty, |$a:ident, $b:ident| and: $and:expr, or: $or:expr, xor: $xor:expr) => {
        logic!($Vector, BitAnd bitand, $a, $b, $and);
        logic!($Vector, BitOr bitor, $a, $b, $or);
        logic!($Vector, BitXor bitxor, $a, $b, $xor);
    };
    ($Vector:ty, $Operator:ident $operate:ident, $a:ident, $b:ident, $body:expr) => {
        impl std::ops::$Operator for $Vector {
            type Output = Self;

            #[inline(always)]
            fn $operate(self, $b: Self) -> Self {
                let $a = self;
                $body
            }
        }
    };
}
pub(super) use logic;

#[derive(Clone, Copy)]
pub(super) struct Portable([u32; 8]);

impl Portable {
    #[inline(always)]
    fn lanes(lane: impl Fn(usize) -> u32) -> Portable {
        Portable([lane(0), lane(1), lane(2), lane(3), lane(4), lane(5), lane(6), lane(7)])
    }
}

logic!(Portable, |a, b|
    and: Portable::lanes(|i| a.0[i] & b.0[i]),
    or: Portable::lanes(|i| a.0[i] | b.0[i]),
    xor: Portable::lanes(|i| a.0[i] ^ b.0[i])
);

impl Lanes for Portable {
    #[inline(always)]
    fn splat(row: u32) -> Self {
        Portable([row; 8])
    }

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        Portable::lanes(|i| self.0[i] & !other.0[i])
    }

    #[inline(always)]
    fn shl<const N: i32>(self) -> Self {
        Portable::lanes(|i| self.0[i] << N)
    }

    #[inline(always)]
    fn shr<const N: i32>(self) -> Self {
        Portable::lanes(|i| self.0[i] >> N)
    }

    #[inline(always)]
    fn rotate_down(self) -> Self {
        Portable::lanes(|i| self.0[(i + 7) % 8])
    }

    #[inline(always)]
    fn rotate_up(self) -> Self {
        Portable::lanes(|i| self.0[(i + 1) % 8])
    }
}

impl Vector for Portable {
    #[inline(always)]
    fn load(rows: &[u32; 8]) -> Self {
        Portable(*rows)
    }

    #[inline(always)]
    fn rows(self) -> [u32; 8] {
        self.0
    }

    #[inline(always)]
    fn with_first(mut self, other: Self) -> Self {
        self.0[0] = other.0[0];
        self
    }

    #[inline(always)]
    fn with_last(mut self, other: Self) -> Self {
        self.0[7] = other.0[7];
        self
    }
}
