//! Rules as logic gates. Each gate works on a whole vector of cells at once.

use super::vector::{Lanes, each};
use crate::base::Parity;

/// What a circuit knows of a vector's rows before it looks up and down. The compiler drops what is not read.
#[derive(Clone, Copy)]
pub(super) struct Row<V> {
    /// The cells to the west, the cells themselves, and the cells to the east.
    pub cells: [V; 3],
    /// The binary digits of their sum.
    pub ones: V,
    pub twos: V,
}

impl<V: Lanes> Row<V> {
    #[inline(always)]
    pub fn new([west, centre, east]: [V; 3]) -> Row<V> {
        let (ones, twos) = V::add(centre, west, east);
        Row { cells: [west, centre, east], ones, twos }
    }

    /// The rows of `cells`, between those of the tiles on either side.
    #[inline(always)]
    pub fn between(west: V, cells: V, east: V) -> Row<V> {
        Row::new([cells.to_the_west(west), cells, cells.to_the_east(east)])
    }

    /// The rows of `cells`, with nothing on either side.
    #[inline(always)]
    pub fn alone(cells: V) -> Row<V> {
        Row::new([cells.shl::<1>(), cells, cells.shr::<1>()])
    }

    /// Moves rows about, by doing the same to each part of two. The closure must be `#[inline(always)]`.
    #[inline(always)]
    pub fn zip<U: Copy>(self, other: Row<U>, mix: impl Fn(V, U) -> V) -> Row<V> {
        let ([a, b, c], [x, y, z]) = (self.cells, other.cells);
        let (ones, twos) = (mix(self.ones, other.ones), mix(self.twos, other.twos));
        Row { cells: [mix(a, x), mix(b, y), mix(c, z)], ones, twos }
    }
}

pub(super) trait Circuit: Copy {
    /// The next state of `N` vectors, which is 2 or 4. Vector i is `rows[i + 1]`, between `rows[i]` and `rows[i + 2]`.
    fn next<V: Lanes, const N: usize>(self, rows: &[Row<V>], parity: Parity) -> [V; N];
}

/// The cells of the rows, for a circuit that looks them up by number. Vector i has the nine from 3 i on.
#[inline(always)]
pub(super) fn places<V: Lanes>(rows: &[Row<V>]) -> [[V; 3]; 6] {
    let mut places = [[V::splat(0); 3]; 6];
    for i in 0..rows.len() {
        places[i] = rows[i].cells;
    }
    places
}

/// The sum of the six cells in vector `i` and the one that it is paired with, which the verdicts on both need: ones,
/// twos, fours. With it comes the row on the other side.
#[inline(always)]
fn pair_and_third<V: Lanes>(rows: &[Row<V>], i: usize) -> ([V; 3], Row<V>) {
    let (a, b) = (rows[i | 1], rows[(i | 1) + 1]);
    let (twos, fours) = V::add(a.ones & b.ones, a.twos, b.twos);
    ([a.ones ^ b.ones, twos, fours], rows[i + i % 2 * 2])
}

/// The sum of all nine cells of vector `i`: ones, twos, fours, eights.
#[inline(always)]
pub(super) fn total<V: Lanes>(rows: &[Row<V>], i: usize) -> [V; 4] {
    let (pair, third) = pair_and_third(rows, i);
    let (twos, carry) = V::add(pair[0] & third.ones, pair[1], third.twos);
    [pair[0] ^ third.ones, twos, pair[2] ^ carry, pair[2] & carry]
}

/// B3/S23.
#[derive(Clone, Copy)]
pub(super) struct Life;

impl Life {
    /// With two inputs a gate, a vector takes 17.5: 5 for the row, half of 7 for the pair of rows, and 9 here.
    ///
    /// The nine cells must add up to 3 or 4, which is when their sum plus one has exactly two twos.
    /// A dead cell also needs the sum to be odd.
    #[inline(always)]
    fn by_twos<V: Lanes>(([ones, twos, fours], third): ([V; 3], Row<V>), cells: V) -> V {
        let carry = ones | third.ones;
        let is_three_or_four = ((carry | third.twos) ^ fours).and_not(carry ^ third.twos ^ twos);
        is_three_or_four & (ones ^ third.ones | cells)
    }

    /// With three inputs a gate, a vector takes 8: 2 for the row and 6 here. After the adder, the eight neighbours
    /// are two ones and three twos; the last four gates for those come from an exhaustive search.
    #[inline(always)]
    fn by_threes<V: Lanes>(above: Row<V>, [west, cells, east]: [V; 3], below: Row<V>) -> V {
        let (ones, twos) = V::add(west, east, above.ones);
        let first = V::gate::<0x3e>(ones, below.ones, cells);
        let second = V::gate::<0xa4>(first, cells, twos);
        V::gate::<0xe0>(V::gate::<0x16>(above.twos, below.twos, second), first, second)
    }
}

impl Circuit for Life {
    #[inline(always)]
    fn next<V: Lanes, const N: usize>(self, rows: &[Row<V>], _: Parity) -> [V; N] {
        if V::HAS_GATES {
            each!(|i| Life::by_threes(rows[i], rows[i + 1].cells, rows[i + 2]))
        } else {
            each!(|i| Life::by_twos(pair_and_third(rows, i), rows[i + 1].cells[1]))
        }
    }
}

/// A rule that only counts, as a polynomial over the field of two elements.
///
/// The variables are the cell itself (bit 0 of a term's index) and the binary digits of the sum of
/// all nine cells (bits 1 to 4). A term is all ones where the polynomial has that product.
#[derive(Clone, Copy)]
pub(super) struct Terms([u32; 20]);

impl Terms {
    pub const fn new(birth: u16, survival: u16) -> Terms {
        let mut terms = [0; 20];
        let mut index = 0;
        while index < 20 {
            let counts = if index & 1 == 0 { birth } else { survival << 1 };
            terms[index] = if counts >> (index / 2) & 1 == 1 { u32::MAX } else { 0 };
            // Take away what the products of fewer variables already give.
            let mut part = 0;
            while part < index {
                if part & index == part {
                    terms[index] ^= terms[part];
                }
                part += 1;
            }
            index += 1;
        }
        Terms(terms)
    }

    #[inline(always)]
    fn four<V: Lanes>(&self, first: usize, cells: V, ones: V) -> V {
        let terms = &self.0[first..first + 4];
        V::splat(terms[0]) ^ cells & V::splat(terms[1]) ^ ones & (V::splat(terms[2]) ^ cells & V::splat(terms[3]))
    }

    #[inline(always)]
    fn verdict<V: Lanes>(&self, rows: &[Row<V>], i: usize) -> V {
        let ([ones, twos, fours, eights], cells) = (total(rows, i), rows[i + 1].cells[1]);
        let below_four = self.four(0, cells, ones) ^ twos & self.four(4, cells, ones);
        let from_four = self.four(8, cells, ones) ^ twos & self.four(12, cells, ones);
        below_four ^ fours & from_four ^ eights & self.four(16, cells, ones)
    }
}

/// Any B/S rule, with its terms for even and odd generations.
#[derive(Clone, Copy)]
pub(super) struct Counting<'a>(pub &'a [Terms; 2]);

impl Circuit for Counting<'_> {
    #[inline(always)]
    fn next<V: Lanes, const N: usize>(self, rows: &[Row<V>], parity: Parity) -> [V; N] {
        each!(|i| self.0[parity.index()].verdict(rows, i))
    }
}

/// A B/S rule known to the compiler, which removes the absent terms.
#[derive(Clone, Copy)]
pub(super) struct Fixed<const BIRTH: u16, const SURVIVAL: u16>;

impl<const BIRTH: u16, const SURVIVAL: u16> Circuit for Fixed<BIRTH, SURVIVAL> {
    #[inline(always)]
    fn next<V: Lanes, const N: usize>(self, rows: &[Row<V>], _: Parity) -> [V; N] {
        each!(|i| const { Terms::new(BIRTH, SURVIVAL) }.verdict(rows, i))
    }
}
