//! Proves that two layers of a node will not touch, because they are ships passing on separate lanes.
//!
//! A node has a *heading* if, in four generations, everything that can be known about it (all but a
//! margin of four cells) moves by that heading's displacement. Within the light cone it then goes on
//! moving so, by induction, and each of its later cells is a cell of generation 0 to 3 moved along
//! the heading. The *lanes* across the heading that those cells and their neighbours cover therefore
//! bound all that the node ever does.

use super::plan::kind;
use super::recursion::{CORNERS, OVERLAPS, ninths};
use super::twig;
use super::worker::{Work, Worker};
use crate::kernel::{Job, Stepper, Tile};
use crate::store::{Key, LITERAL, UNKNOWN};
use crate::tree::ones;

/// What four generations do to a glider or a light ship: SE, S, SW, W, and then their opposites.
/// A heading's number modulo 4 is its axis.
const DISPLACEMENTS: [(i32, i32); 8] = [(1, 1), (0, 2), (-1, 1), (-2, 0), (-1, -1), (0, -2), (1, -1), (2, 0)];

/// The position across each axis, as multiples of x and y.
const ACROSS: [(i32, i32); 4] = [(1, -1), (1, 0), (1, 1), (0, 1)];

/// Lanes are four positions wide, and are numbered modulo what three literals can hold. Lanes that
/// share a number only make a proof fail.
const LANE_COUNT: i32 = 93;
const LOG2_LANE_WIDTH: u32 = 2;

/// A twig's first five generations. Generation n is right but for a margin of n cells.
struct History(Tile);

impl Job for History {
    type Output = [Tile; 5];

    #[inline(always)]
    fn run(self, stepper: impl Stepper) -> [Tile; 5] {
        let mut history = [self.0; 5];
        for n in 0..4 {
            let (now, none) = (history[n], &Tile::EMPTY);
            stepper.step([none, none, none, none, &now, none, none, none, none], &mut history[n + 1], None, n % 2 == 1);
        }
        history
    }
}

fn without_margin(row: u32, margin: usize) -> u32 {
    row & u32::MAX << margin & u32::MAX >> margin
}

impl Worker<'_> {
    /// Whether two layers have opposite headings on lanes of their own.
    pub fn pass_each_other(&mut self, level: u32, a: u32, b: u32) -> Work<bool> {
        let of_b = self.headings(level, b)?;
        let opposed = if of_b == 0 { 0 } else { self.headings(level, a)? & of_b.rotate_left(4) };
        for axis in ones(((opposed | opposed >> 4) & 0xf).into()) {
            if a == 0 || b == 0 || self.lanes(level, a, axis)? & self.lanes(level, b, axis)? == 0 {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The value of `key`, which `compute` gives the first time.
    fn remembered(&mut self, key: Key, compute: impl FnOnce(&mut Self) -> Work<u32>) -> Work<u32> {
        // The entry stays on the stack, so that a collection keeps it while its parent needs it.
        let id = self.intern(key);
        self.own.stack.push(id);
        if self.store.value(id) == UNKNOWN {
            self.check()?;
            let top = self.own.stack.len();
            let value = compute(self)?;
            self.store.set_value(id, value);
            self.own.stack.truncate(top);
            self.check()?;
        }
        Ok(self.store.value(id))
    }

    fn history(&self, twig: u32) -> [Tile; 5] {
        let leaves = self.store.key(twig).map(|leaf| self.store.leaf(leaf).unpack());
        self.crew.context.kernel.run(History(Tile::from_leaves(leaves.each_ref())))
    }

    /// A bit for each heading of the node.
    pub fn headings(&mut self, level: u32, node: u32) -> Work<u8> {
        if node == 0 {
            return Ok(u8::MAX);
        }
        let headings = self.remembered([node, 0, 0, kind::HEADINGS], |worker| {
            let mut headings = u8::MAX;
            if level == twig::LEVEL {
                let [before, .., after] = worker.history(node);
                for (heading, (dx, dy)) in DISPLACEMENTS.into_iter().enumerate() {
                    let moved = |y: usize| before.row((y as i32 - dy) as usize).rotate_left(dx as u32);
                    if (4..28).any(|y| without_margin(after.row(y) ^ moved(y), 4) != 0) {
                        headings &= !(1 << heading);
                    }
                }
            } else {
                let ninths = ninths(worker.store, worker.store.key(node));
                for ninth in CORNERS.into_iter().chain(OVERLAPS) {
                    if headings != 0 {
                        let square = worker.intern(ninths[ninth]);
                        headings &= worker.headings(level - 1, square)?;
                    }
                }
            }
            Ok(LITERAL | u32::from(headings))
        })?;
        Ok(headings as u8)
    }

    /// A bit for each lane that the node touches, counted from its top-left cell.
    fn lanes(&mut self, level: u32, node: u32, axis: u32) -> Work<u128> {
        if node == 0 {
            return Ok(0);
        }
        let (per_x, per_y) = ACROSS[axis as usize];
        let bits = self.remembered([node, LITERAL | axis, 0, kind::LANES], |worker| {
            let mut lanes = 0u128;
            if level == twig::LEVEL {
                // Two cells meet if they have a common neighbour.
                let reach = per_x.abs() + per_y.abs();
                for (margin, tile) in worker.history(node)[..4].iter().enumerate() {
                    for y in margin..32 - margin {
                        for x in ones(without_margin(tile.row(y), margin).into()) {
                            let across = x as i32 * per_x + y as i32 * per_y;
                            for end in [across - reach, across + reach] {
                                lanes |= 1 << (end >> LOG2_LANE_WIDTH).rem_euclid(LANE_COUNT);
                            }
                        }
                    }
                }
            } else {
                let lanes_apart = (0..level - 2 - LOG2_LANE_WIDTH).fold(1, |power, _| 2 * power % LANE_COUNT);
                for (ninth, key) in (0..).zip(ninths(worker.store, worker.store.key(node))) {
                    let square = worker.intern(key);
                    let part = worker.lanes(level - 1, square, axis)?;
                    let shift = ((ninth % 3 * per_x + ninth / 3 * per_y) * lanes_apart).rem_euclid(LANE_COUNT);
                    lanes |= (part << shift | part >> (LANE_COUNT - shift)) & ((1 << LANE_COUNT) - 1);
                }
            }
            let [a, b, c] = [0, 31, 62].map(|shift| LITERAL | (lanes >> shift) as u32);
            Ok(worker.intern([a, b, c, kind::BITS]))
        })?;
        Ok(self.store.key(bits)[..3].iter().rev().fold(0, |lanes, word| lanes << 31 | u128::from(word & !LITERAL)))
    }
}
