//! StreamLife, after Adam P. Goucher's idea: HashLife on two layers.
//!
//! Two streams of ships that pass each other close by defeat HashLife, because each offset between
//! them is a new node. Here ships heading NW, N, NE or E move to a second layer as they come clear of
//! everything else. Wherever the layers provably do not touch, each is advanced on its own by plain
//! HashLife; elsewhere the recursion goes down both together. The pattern is their union.

use std::array;

use super::plan::kind;
use super::twig;
use super::worker::{BATCH, Work, Worker};
use crate::kernel::{PackedLeaf, prefetch};
use crate::store;

/// The headings of the second layer.
const SECOND: u8 = 0xf0;

impl Worker<'_> {
    /// The stack from `from` on holds some nodes' first layers, and then their second ones. Pushes
    /// their results in the same order, and returns the first one's place.
    pub fn push_layered_results(&mut self, level: u32, pace: u32, from: usize) -> Work<usize> {
        let count = (self.own.stack.len() - from) / 2;
        let layers =
            |worker: &Self, first: usize, n: usize| [worker.own.stack[first + n], worker.own.stack[first + count + n]];

        self.own.stack[from..].iter().for_each(|&node| prefetch(self.store.note(node)));

        // Each node's layers are copied either to `apart`, or to `together`.
        let (together, apart) = (self.own.reserve(2 * count), self.own.reserve(2 * count));
        for n in 0..count {
            let [mut a, mut b] = layers(self, from, n);
            // Headings are measured from an even generation.
            let are_apart = a | b == 0 || !self.crew.plan.odd && self.pass_each_other(level, a, b)?;
            if !are_apart && level == twig::LEVEL {
                self.check()?;
                (a, b) = (self.unite_twigs(a, b), 0);
            }
            let first = if are_apart || level == twig::LEVEL { apart } else { together };
            (self.own.stack[first + n], self.own.stack[first + count + n]) = (a, b);
        }
        let plain = self.own.stack.len();
        self.own.stack.extend_from_within(apart..apart + 2 * count);
        let apart_results = self.push_results(level, pace, plain)?;

        let pairs = self.own.reserve(count);
        for n in 0..count {
            let [a, b] = layers(self, together, n);
            self.own.request(if a | b == 0 { [0; 4] } else { [a, b, pace, kind::PAIR] }, pairs + n);
        }
        self.intern_queue();
        self.solve(BATCH / 2, pairs, |worker, from| worker.compute_pairs(level, pace, from))?;

        let results = self.own.reserve(2 * count);
        for n in 0..count {
            let [first, second] = match (layers(self, apart, n), layers(self, apart_results, n)) {
                ([0, 0], _) => {
                    let [first, second, ..] = self.store.key(self.store.value(self.own.stack[pairs + n]));
                    [first, second]
                }
                // A lone layer is filed by its heading.
                ([node, 0] | [0, node], [a, b]) if self.headings(level, node)? & SECOND != 0 => [0, a | b],
                ([_, 0] | [0, _], [a, b]) => [a | b, 0],
                (_, both) => both,
            };
            (self.own.stack[results + n], self.own.stack[results + count + n]) = (first, second);
        }
        Ok(results)
    }

    /// Gives a value to each pair on the stack from `from` on.
    fn compute_pairs(&mut self, level: u32, pace: u32, from: usize) -> Work {
        let count = self.own.stack.len() - from;
        let node = |worker: &Self, n: usize| {
            worker.store.key(worker.own.stack[from + n - count * usize::from(n >= count)])[usize::from(n >= count)]
        };
        let nine = if self.has_first_half(level, pace) {
            let first = self.push_ninths(2 * count, node);
            self.push_layered_results(level - 1, 0, first)?
        } else {
            self.push_centres(level, 0, 2 * count, node)
        };
        let four = self.queue_fourths(nine, 2 * count);
        self.intern_queue();
        let four = self.push_layered_results(level - 1, self.pace_below(level, pace), four)?;
        let layers = self.push_joined(four, 2 * count);

        let results = self.own.reserve(count);
        for n in 0..count {
            let (a, b) = (self.own.stack[layers + n], self.own.stack[layers + count + n]);
            self.own.request(if a | b == 0 { [0; 4] } else { [a, b, 0, kind::LAYERS] }, results + n);
        }
        self.intern_queue();
        self.set_values(from, results, count);
        Ok(())
    }

    fn unite_twigs(&mut self, a: u32, b: u32) -> u32 {
        if a == 0 || b == 0 {
            return a | b;
        }
        let (a, b) = (self.store.key(a), self.store.key(b));
        let leaves = array::from_fn(|q| self.unite_leaves(a[q], b[q]));
        self.intern(leaves)
    }

    fn unite_leaves(&mut self, a: u32, b: u32) -> u32 {
        if a == 0 || b == 0 {
            return a | b;
        }
        let (a, b) = (self.store.leaf(a), self.store.leaf(b));
        let union = PackedLeaf(array::from_fn(|word| a.0[word] | b.0[word]));
        self.store.intern_leaf(&mut self.own.allocator, &union, store::hash_leaf(&union))
    }
}
