//! Rules that differ from Life in a few neighbourhoods, as most non-totalistic rules in use do.

use super::circuit::{Circuit, Life, Row, total};
use super::vector::{Lanes, each};
use crate::base::Parity;
use crate::rule::Table;

/// With more exceptions than this, a decision diagram is the cheaper circuit.
const MOST_EXCEPTIONS: usize = 16;

/// The neighbourhoods in which the rule does the opposite of Life, grouped by their sum of nine cells.
///
/// Once the sum is known, a neighbourhood is told by its live cells, or by its dead ones if those are
/// fewer. That is at most four, which are kept as places in reading order and repeated to make four.
pub(super) struct NearLife(Vec<Group>);

struct Group {
    sum: u32,
    /// Each binary digit of the sum, in all bits of a word.
    digits: [u32; 4],
    exceptions: Vec<[Place; 4]>,
}

/// As an index, it needs no check of bounds.
#[derive(Clone, Copy)]
enum Place {
    Nw,
    N,
    Ne,
    W,
    Centre,
    E,
    Sw,
    S,
    Se,
}

const PLACES: [Place; 9] =
    [Place::Nw, Place::N, Place::Ne, Place::W, Place::Centre, Place::E, Place::Sw, Place::S, Place::Se];

impl NearLife {
    pub fn new(table: &Table, life: &Table) -> Option<NearLife> {
        let exceptions = Vec::from_iter((0..=Table::FULL).filter(|&n| table.next(n) != life.next(n)));
        if exceptions.len() > MOST_EXCEPTIONS || exceptions.contains(&0) || exceptions.contains(&Table::FULL) {
            return None;
        }
        let group = |sum: u32| {
            let telling_cells = |&neighbourhood: &usize| {
                let cells = Vec::from_iter((0..9).filter(|place| (neighbourhood >> (8 - place) & 1 == 1) == (sum < 5)));
                std::array::from_fn(|i| PLACES[cells[i % cells.len()]])
            };
            let exceptions = Vec::from_iter(exceptions.iter().filter(|n| n.count_ones() == sum).map(telling_cells));
            Group { sum, digits: [0, 1, 2, 3].map(|place| (sum >> place & 1).wrapping_neg()), exceptions }
        };
        Some(NearLife((1..9).map(group).filter(|group| !group.exceptions.is_empty()).collect()))
    }
}

impl Circuit for &NearLife {
    #[inline(always)]
    fn next<V: Lanes, const N: usize>(self, rows: &[Row<V>], parity: Parity) -> [V; N] {
        let mut next: [V; N] = Life.next(rows, parity);
        let (mut totals, mut places) = ([[V::splat(0); 4]; N], [next; 9]);
        for i in 0..N {
            totals[i] = total(rows, i);
            for (place, cells) in places.iter_mut().enumerate() {
                cells[i] = rows[i + place / 3].cells[place % 3];
            }
        }
        for Group { sum, digits, exceptions } in &self.0 {
            let mut matches = [V::splat(0); N];
            if *sum < 5 {
                for &[a, b, c, d] in exceptions {
                    let (a, b, c, d) = (places[a as usize], places[b as usize], places[c as usize], places[d as usize]);
                    matches = each!(|i| matches[i] | a[i] & b[i] & c[i] & d[i]);
                }
            } else {
                for &[a, b, c, d] in exceptions {
                    let (a, b, c, d) = (places[a as usize], places[b as usize], places[c as usize], places[d as usize]);
                    matches = each!(|i| matches[i] | V::splat(u32::MAX).and_not(a[i] | b[i] | c[i] | d[i]));
                }
            }
            for (place, &digit) in digits.iter().enumerate() {
                matches = each!(|i| matches[i].and_not(totals[i][place] ^ V::splat(digit)));
            }
            next = each!(|i| next[i] ^ matches[i]);
        }
        next
    }
}
