//! Steps blocks of 32 x 32 cells: a tile among its neighbours, four leaves on their own, or a window on strips.

use std::marker::PhantomData;

use super::circuit::{Circuit, Row};
use super::vector::{Lanes, Tiling, Vector, Windows, each};
use super::{Changes, Leap, Strips, Tile, twigs};
use crate::base::Parity;
use crate::tree::Leaf;

/// The binary digits of the states, minus one, of a tile's dying cells: as they are, and to overwrite.
pub(crate) struct Ages<'a> {
    pub now: &'a [Tile],
    pub next: &'a mut [Tile],
    /// The age after which a cell is dead.
    pub last: u32,
}

/// What a [`Job`](super::Job) can do. `parity` is that of the generation that is stepped from.
pub(crate) trait Stepper: Copy {
    /// Overwrites `next` with the next state of the middle one of nine tiles in reading order. Given a
    /// mask, it leaves the cells outside it as they were.
    fn step(self, around: [&Tile; 9], next: &mut Tile, mask: Option<&Tile>, parity: Parity) -> Changes;

    /// Like `step` under Generations, where the tiles are the cells in state 1. Outside the mask, ages end.
    fn step_ages(self, around: [&Tile; 9], next: &mut Tile, mask: &Tile, ages: Ages) -> Changes;

    /// The centre of each four leaves after at most 8 generations.
    fn evolve(self, twigs: &[[Leaf; 4]], centres: &mut [Leaf], generations: u32, parity: Parity);

    /// Fills in the generations that follow the first, which is even, of a tile that knows nothing of its neighbours.
    fn follow(self, history: &mut [Tile]);

    /// Bit i says whether `flags[i]`, which is 0 or 255, is set.
    fn bits(self, flags: [u8; 32]) -> u32;

    /// Steps windows into their leaps, from an even generation. The last window is a spare, to make up a pair.
    /// All but the last of a leap's generations are written only if they are to be kept.
    fn leap(self, strips: &Strips, windows: &[u32], leaps: &mut [Leap], keep: bool);
}

/// `V` is the widest vector, of which `N` hold a tile, and `E` is one of eight lanes.
#[derive(Clone, Copy)]
pub(super) struct Machine<C, E, V = E, const N: usize = 4> {
    circuit: C,
    vectors: PhantomData<(E, V)>,
}

impl<C: Circuit, E, V: Tiling<N>, const N: usize> Machine<C, E, V, N> {
    #[inline(always)]
    pub fn new(circuit: C) -> Self {
        Machine { circuit, vectors: PhantomData }
    }

    #[inline(always)]
    fn overwrite(next: &mut Tile, mut new: [V; N], mask: Option<&Tile>) -> Changes {
        let old = V::load_tile(next);
        let mut changed: [V; N] = each!(|i| new[i] ^ old[i]);
        if let Some(mask) = mask {
            let mask = V::load_tile(mask);
            changed = each!(|i| changed[i] & mask[i]);
            new = each!(|i| old[i] ^ changed[i]);
        }
        *next = V::store_tile(new);
        V::changes(changed)
    }
}

impl<C: Circuit, E: Vector, V: Tiling<N> + Windows, const N: usize> Stepper for Machine<C, E, V, N> {
    #[inline(always)]
    fn step(self, around: [&Tile; 9], next: &mut Tile, mask: Option<&Tile>, parity: Parity) -> Changes {
        Self::overwrite(next, V::next_among(self.circuit, around, parity), mask)
    }

    #[inline(always)]
    fn step_ages(self, around: [&Tile; 9], next: &mut Tile, mask: &Tile, ages: Ages) -> Changes {
        let (verdict, alive) = (V::next_among(self.circuit, around, Parity::Even), V::load_tile(around[4]));
        let [mut dying, mut not_last, mut changed] = [[V::splat(0); N]; 3];
        for (digit, age) in ages.now.iter().enumerate() {
            let (age, last) = (V::load_tile(age), V::splat((ages.last >> digit & 1).wrapping_neg()));
            (dying, not_last) = (each!(|i| dying[i] | age[i]), each!(|i| not_last[i] | age[i] ^ last));
        }
        // One is added to the age of each cell that is dying or does not survive.
        let mut carry: [V; N] = each!(|i| dying[i] | alive[i].and_not(verdict[i]));
        let inside = V::load_tile(mask);
        for (age, next) in ages.now.iter().zip(ages.next) {
            let (age, old) = (V::load_tile(age), V::load_tile(next));
            let new: [V; N] = each!(|i| (age[i] ^ carry[i]) & not_last[i] & inside[i]);
            (changed, carry) = (each!(|i| changed[i] | new[i] ^ old[i]), each!(|i| carry[i] & age[i]));
            *next = V::store_tile(new);
        }
        // The neighbours cannot see a change of age.
        let changes = Self::overwrite(next, each!(|i| verdict[i].and_not(dying[i])), Some(mask));
        changes.and_within(V::changes(changed))
    }

    #[inline(always)]
    fn evolve(self, twigs: &[[Leaf; 4]], centres: &mut [Leaf], generations: u32, parity: Parity) {
        let mut rows = [V::splat(0); _];
        for (twigs, centres) in twigs.chunks(8 * V::COUNT).zip(centres.chunks_mut(8 * V::COUNT)) {
            twigs::deal::<E, V>(twigs, &mut rows);
            for done in 0..generations {
                twigs::step(self.circuit, &mut rows, (generations - 1 - done) as usize, parity.after(done.into()));
            }
            twigs::centres::<E, V>(&rows, centres);
        }
    }

    #[inline(always)]
    fn follow(self, history: &mut [Tile]) {
        let mut cells = each!(|i| V::gather([history[0].plane(i); 2]));
        for (done, tile) in (0..).zip(&mut history[1..]) {
            cells = next_alone(self.circuit, cells, Parity::Even.after(done));
            *tile = window(cells, 0);
        }
    }

    #[inline(always)]
    fn bits(self, flags: [u8; 32]) -> u32 {
        E::load(&bytemuck::cast(flags)).byte_signs()
    }

    #[inline(always)]
    fn leap(self, strips: &Strips, windows: &[u32], leaps: &mut [Leap], keep: bool) {
        let (strips, whole) = (strips.reader(), (windows.len() - 1).next_multiple_of(V::COUNT));
        for (windows, leaps) in windows[..whole].chunks_exact(V::COUNT).zip(leaps[..whole].chunks_exact_mut(V::COUNT)) {
            let (one, other) = (strips.around(windows[0]), strips.around(windows[V::COUNT - 1]));
            let mut cells: [V; 4] = each!(|i| {
                let (west, east) = (V::gather([one[0][i], other[0][i]]), V::gather([one[2][i], other[2][i]]));
                west.shr::<24>() | V::gather([one[1][i], other[1][i]]) | east.shl::<24>()
            });
            let mut before = cells;
            for half in 0..2 {
                let odd = next_alone(self.circuit, cells, Parity::Even);
                (before, cells) = (cells, next_alone(self.circuit, odd, Parity::Odd));
                for (index, leap) in leaps.iter_mut().enumerate().filter(|_| keep) {
                    leap.generations[2 * half] = window(odd, index);
                    leap.generations[2 * half + 1] = window(cells, index);
                }
            }
            let ([a, b, c, d], inner) = (each!(|i| cells[i] ^ before[i]), V::splat(Strips::CELLS));
            let (changed, cells) = ((a | b | c | d) & inner, each!(|i| cells[i] & inner));
            let (west, east) = ((changed & V::splat(0xff)).occupied(), (changed & V::splat(0xff << 24)).occupied());
            for (index, leap) in leaps.iter_mut().enumerate() {
                leap.generations[3] = window(cells, index);
                leap.changed = changed.window(index);
                leap.changes[..3].copy_from_slice(&[west[index], changed.occupied()[index], east[index]]);
            }
        }
    }
}

#[inline(always)]
fn window<V: Windows>([a, b, c, d]: [V; 4], index: usize) -> Tile {
    Tile::from_planes([a.window(index), b.window(index), c.window(index), d.window(index)])
}

/// Steps a block that knows nothing of its neighbours. Its edges go wrong by one cell a generation.
#[inline(always)]
fn next_alone<V: Lanes>(circuit: impl Circuit, [a, b, c, d]: [V; 4], parity: Parity) -> [V; 4] {
    let [a, b, c, d] = [Row::alone(a), Row::alone(b), Row::alone(c), Row::alone(d)];
    let above = d.zip(
        d,
        #[inline(always)]
        |last, _| last.rotate_down(),
    );
    let below = a.zip(
        a,
        #[inline(always)]
        |first, _| first.rotate_up(),
    );
    circuit.next(&[above, a, b, c, d, below], parity)
}
