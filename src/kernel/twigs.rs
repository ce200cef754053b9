//! Steps many squares of 32 x 32 cells at once, each on its own, for HashLife.
//!
//! A lane is a square, and a vector is the same row of all. So no lanes are shuffled between generations, no gate waits
//! long for another, and rows that can no longer reach the centre are left out.

use super::circuit::{Circuit, Row};
use super::vector::{Vector, Windows, each};
use crate::base::Parity;
use crate::tree::Leaf;

/// Which of the two rows in a word of a leaf is in the low half, and which in the high one.
const HALVES: [usize; 2] = if cfg!(target_endian = "little") { [0, 1] } else { [1, 0] };

/// Puts a square in each lane. If there are too few, the last is repeated.
#[inline(always)]
pub(super) fn deal<E: Vector, V: Windows>(twigs: &[[Leaf; 4]], rows: &mut [V; 32]) {
    let low = V::splat(0xffff);
    for (band, rows) in rows.as_chunks_mut::<16>().0.iter_mut().enumerate() {
        let (west, east) = (words::<E, V>(twigs, 2 * band), words::<E, V>(twigs, 2 * band + 1));
        for word in 0..8 {
            rows[2 * word + HALVES[0]] = west[word] & low | east[word].shl::<16>();
            rows[2 * word + HALVES[1]] = west[word].shr::<16>() | east[word].and_not(low);
        }
    }
}

/// Each word of one quarter of all the squares.
#[inline(always)]
fn words<E: Vector, V: Windows>(twigs: &[[Leaf; 4]], quarter: usize) -> [V; 8] {
    let mut eights = [[E::splat(0); 8]; 2];
    for (eight, leaves) in eights[..V::COUNT].iter_mut().enumerate() {
        for (lane, leaf) in leaves.iter_mut().enumerate() {
            *leaf = E::load(&bytemuck::cast(twigs[(8 * eight + lane).min(twigs.len() - 1)][quarter]));
        }
        *leaves = E::transpose(*leaves);
    }
    each!(|word| V::gather([&eights[0][word].rows(), &eights[1][word].rows()]))
}

/// Steps the middle sixteen rows, and `margin` more on either side, which is less than 8.
#[inline(always)]
pub(super) fn step<V: Windows>(circuit: impl Circuit, rows: &mut [V; 32], margin: usize, parity: Parity) {
    let first = 8 - margin;
    let (mut above, mut last) = (Row::alone(rows[first - 1]), Row::alone(rows[first]));
    // In fours, AVX2 would run out of registers.
    for y in (0..8 + margin).map(|pair| first + 2 * pair) {
        let (next, below) = (Row::alone(rows[y + 1]), Row::alone(rows[y + 2]));
        [rows[y], rows[y + 1]] = circuit.next(&[above, last, next, below], parity);
        (above, last) = (next, below);
    }
}

/// Takes the middle 16 x 16 cells out of the first lanes.
#[inline(always)]
pub(super) fn centres<E: Vector, V: Windows>(rows: &[V; 32], centres: &mut [Leaf]) {
    let low = V::splat(0xffff);
    let words: [V; 8] = each!(|word| {
        rows[8 + 2 * word + HALVES[0]].shr::<8>() & low | rows[8 + 2 * word + HALVES[1]].shl::<8>().and_not(low)
    });
    for (eight, centres) in centres.chunks_mut(8).enumerate() {
        let mut leaves = [E::splat(0); 8];
        for word in 0..8 {
            leaves[word] = E::load(&words[word].window(eight));
        }
        for (centre, leaf) in centres.iter_mut().zip(E::transpose(leaves)) {
            *centre = bytemuck::cast(leaf.rows());
        }
    }
}
