//! StreamLife, after Adam P. Goucher's idea: HashLife on two layers.
//!
//! Two streams of ships that pass each other close by defeat HashLife, because each offset between
//! them is a new node. Here ships heading NW, N, NE or E move to a second layer as they come clear of
//! everything else. Wherever the layers provably do not touch, each is advanced on its own by plain
//! HashLife; elsewhere the recursion goes down both together. The pattern is their union.

use std::array;

use super::plan::kind;
use super::twig;
use super::worker::{Work, Worker};
use crate::kernel::PackedLeaf;
use crate::store;

/// The headings of the second layer.
const SECOND: u8 = 0xf0;

impl Worker<'_> {
    /// The stack from `from` on holds some nodes' first layers, and then their second ones. Pushes
    /// their results in the same order, and returns the first one's place.
    pub fn push_layered_results(&mut self, level: u32, pace: u32, from: usize) -> Work<usize> {
        let count = (self.own.stack.len() - from) / 2;
        let pairs = self.own.reserve(count);
        for n in 0..count {
            let (a, b) = (self.own.stack[from + n], self.own.stack[from + count + n]);
            self.own.request(if a | b == 0 { [0; 4] } else { [a, b, pace, kind::PAIR] }, pairs + n);
        }
        self.intern_queue();
        self.solve(level, pairs, |worker, from| {
            for at in from..worker.own.stack.len() {
                let (pair, top) = (worker.own.stack[at], worker.own.stack.len());
                let [a, b, ..] = worker.store.key(pair);
                let [a, b] = worker.advance_layers(level, pace, a, b)?;
                let layers = worker.intern(if a | b == 0 { [0; 4] } else { [a, b, 0, kind::LAYERS] });
                worker.store.set_value(pair, layers);
                worker.own.stack.truncate(top);
                worker.check()?;
            }
            Ok(())
        })?;
        let results = self.own.reserve(2 * count);
        for n in 0..count {
            let [a, b, ..] = self.store.key(self.store.value(self.own.stack[pairs + n]));
            (self.own.stack[results + n], self.own.stack[results + count + n]) = (a, b);
        }
        Ok(results)
    }

    fn advance_layers(&mut self, level: u32, pace: u32, a: u32, b: u32) -> Work<[u32; 2]> {
        // Headings are measured from an even generation.
        if !self.crew.plan.odd && self.pass_each_other(level, a, b)? {
            if a == 0 || b == 0 {
                return self.advance_and_file(level, pace, a | b);
            }
            let from = self.own.stack.len();
            self.own.stack.extend([a, b]);
            let results = self.push_results(level, pace, from)?;
            return Ok([self.own.stack[results], self.own.stack[results + 1]]);
        }
        if level == twig::LEVEL {
            let (a, b) = (self.store.key(a), self.store.key(b));
            let leaves = array::from_fn(|q| self.unite_leaves(a[q], b[q]));
            let twig = self.intern(leaves);
            return self.advance_and_file(level, pace, twig);
        }

        let nine = if self.has_first_half(level, pace) {
            let first = self.own.reserve(18);
            self.queue_ninths(a, first);
            self.queue_ninths(b, first + 9);
            self.intern_queue();
            self.push_layered_results(level - 1, 0, first)?
        } else {
            self.push_centres(level, 0, 2, |_, n| [a, b][n])
        };
        let four = self.queue_fourths(nine, 2);
        self.intern_queue();
        let four = self.push_layered_results(level - 1, self.pace_below(level, pace), four)?;
        let results = self.push_joined(four, 2);
        Ok([self.own.stack[results], self.own.stack[results + 1]])
    }

    /// Advances one node, and puts its result in the layer for its heading.
    fn advance_and_file(&mut self, level: u32, pace: u32, node: u32) -> Work<[u32; 2]> {
        let is_second = self.headings(level, node)? & SECOND != 0;
        self.own.stack.push(node);
        let results = self.push_results(level, pace, self.own.stack.len() - 1)?;
        let result = self.own.stack[results];
        Ok(if is_second { [0, result] } else { [result, 0] })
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
