//! Rules as logic gates. Each gate works on 256 cells at once.

use super::vector::Vector;

/// What a circuit knows of eight rows before it looks up and down: the cells to the west, the cells
/// themselves and the cells to the east, or a digest of those. The compiler drops what is not read.
pub(super) type Row<V> = [V; 4];

pub(super) trait Circuit: Copy {
    /// The sum of three cells (ones, twos), then the sum of the outer two.
    #[inline(always)]
    fn row<V: Vector>(west: V, centre: V, east: V) -> Row<V> {
        let (ones, twos) = (west ^ east, west & east);
        [ones ^ centre, twos | ones & centre, ones, twos]
    }

    /// The next state of a tile's four vectors. Vector i lies between `rows[i]` and `rows[i + 2]`.
    fn next<V: Vector>(self, rows: &[Row<V>; 6], cells: &[V; 4], odd: bool) -> [V; 4];
}

/// Applies a circuit to each vector. A closure would not be compiled with the chosen instructions.
macro_rules! each_vector {
    ($circuit:expr, $rows:ident, $cells:ident) => {
        [
            $circuit.verdict($rows[0], $rows[1], $rows[2], $cells[0]),
            $circuit.verdict($rows[3], $rows[2], $rows[1], $cells[1]),
            $circuit.verdict($rows[2], $rows[3], $rows[4], $cells[2]),
            $circuit.verdict($rows[5], $rows[4], $rows[3], $cells[3]),
        ]
    };
}

/// The sum of three bits: ones, twos. The part that adds `a` and `b` is shared by two vectors.
#[inline(always)]
fn add<V: Vector>(a: V, b: V, c: V) -> (V, V) {
    (a ^ b ^ c, a & b | (a ^ b) & c)
}

/// B3/S23 in 14 gates after the row sums.
#[derive(Clone, Copy)]
pub(super) struct Life;

impl Life {
    /// A cell lives if its eight neighbours add up to exactly one two, and to an odd number or it is alive.
    #[inline(always)]
    fn verdict<V: Vector>(self, above: Row<V>, beside: Row<V>, below: Row<V>, cells: V) -> V {
        let (ones, carry) = add(beside[2], below[0], above[0]);
        let (a, b, c, d) = (beside[3], below[1], above[1], carry);
        (a ^ b ^ (c ^ d)).and_not(a & b | c & d) & (ones | cells)
    }
}

impl Circuit for Life {
    #[inline(always)]
    fn next<V: Vector>(self, rows: &[Row<V>; 6], cells: &[V; 4], _: bool) -> [V; 4] {
        each_vector!(self, rows, cells)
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
    fn four<V: Vector>(&self, first: usize, cells: V, ones: V) -> V {
        let terms = &self.0[first..first + 4];
        V::splat(terms[0]) ^ cells & V::splat(terms[1]) ^ ones & (V::splat(terms[2]) ^ cells & V::splat(terms[3]))
    }

    #[inline(always)]
    fn verdict<V: Vector>(&self, far: Row<V>, own: Row<V>, near: Row<V>, cells: V) -> V {
        let (ones, carry) = add(own[0], near[0], far[0]);
        let (pairs, quads) = add(own[1], near[1], far[1]);
        let (twos, fours, eights) = (pairs ^ carry, quads ^ pairs & carry, quads & (pairs & carry));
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
    fn next<V: Vector>(self, rows: &[Row<V>; 6], cells: &[V; 4], odd: bool) -> [V; 4] {
        each_vector!(self.0[usize::from(odd)], rows, cells)
    }
}

/// A B/S rule known to the compiler, which removes the absent terms.
#[derive(Clone, Copy)]
pub(super) struct Fixed<const BIRTH: u16, const SURVIVAL: u16>;

impl<const BIRTH: u16, const SURVIVAL: u16> Circuit for Fixed<BIRTH, SURVIVAL> {
    #[inline(always)]
    fn next<V: Vector>(self, rows: &[Row<V>; 6], cells: &[V; 4], _: bool) -> [V; 4] {
        each_vector!(const { Terms::new(BIRTH, SURVIVAL) }, rows, cells)
    }
}
