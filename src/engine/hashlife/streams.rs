//! StreamLife, after Adam P. Goucher's idea: HashLife on two layers.
//!
//! Two streams of ships that pass each other close by defeat HashLife, because each offset between
//! them is a new node. Here ships heading NW, N, NE or E move to a second layer as they come clear of
//! everything else. Wherever the layers provably do not touch, each is advanced on its own by plain
//! HashLife; elsewhere the recursion goes down both together. The pattern is their union.

use std::array;

use super::plan::Pace;
use super::store::{Id, Key, Record, hash_leaf};
use super::twig;
use super::worker::{BATCH, Wanted, Work, Worker};
use crate::base::Parity;
use crate::kernel::prefetch;

/// The headings of the second layer.
const SECOND: u8 = 0xf0;

impl Worker<'_> {
    /// The stack from `from` on holds some nodes' first layers, and then their second ones. Pushes
    /// their results in the same order, and returns the first one's place.
    pub fn push_layered_results(&mut self, level: u32, pace: Pace, from: usize) -> Work<usize> {
        let count = (self.own.stack.len() - from) / 2;
        let layers =
            |worker: &Self, first: usize, n: usize| [worker.own.stack[first + n], worker.own.stack[first + count + n]];

        self.own.stack[from..].iter().for_each(|&node| prefetch(self.store.note(node)));

        // Each node's layers are copied either to `apart`, or to `together`.
        let (together, apart) = (self.own.reserve(2 * count), self.own.reserve(2 * count));
        for n in 0..count {
            let [mut a, mut b] = layers(self, from, n);
            // Headings are measured from an even generation.
            let are_apart =
                a.or(b).is_empty() || self.attempt.plan.parity == Parity::Even && self.pass_each_other(level, a, b)?;
            if !are_apart && level == twig::LEVEL {
                self.check()?;
                (a, b) = (self.unite_twigs(a, b), Id::EMPTY);
            }
            let first = if are_apart || level == twig::LEVEL { apart } else { together };
            (self.own.stack[first + n], self.own.stack[first + count + n]) = (a, b);
        }
        let plain = self.own.stack.len();
        self.own.stack.extend_from_within(apart..apart + 2 * count);
        let apart_results = self.push_results(level, pace, plain)?;

        let pairs = self.own.reserve(count);
        self.look_up_layers(Record::Pair, pace.0, together, pairs, count);
        self.solve(BATCH / 2, pairs, |worker, from| worker.compute_pairs(level, pace, from))?;

        let results = self.own.reserve(2 * count);
        for n in 0..count {
            let [first, second] = match (layers(self, apart, n), layers(self, apart_results, n)) {
                ([Id::EMPTY, Id::EMPTY], _) => {
                    let [first, second, ..] = self.store.parts(self.store.result(self.own.stack[pairs + n]));
                    [first, second]
                }
                // A lone layer is filed by its heading.
                ([node, Id::EMPTY] | [Id::EMPTY, node], [a, b]) if self.headings(level, node)? & SECOND != 0 => {
                    [Id::EMPTY, a.or(b)]
                }
                ([_, Id::EMPTY] | [Id::EMPTY, _], [a, b]) => [a.or(b), Id::EMPTY],
                (_, both) => both,
            };
            (self.own.stack[results + n], self.own.stack[results + count + n]) = (first, second);
        }
        Ok(results)
    }

    /// Gives a value to each pair on the stack from `from` on.
    fn compute_pairs(&mut self, level: u32, pace: Pace, from: usize) -> Work {
        let (store, count) = (self.store, self.own.stack.len() - from);
        let node = |stack: &[Id], n: usize| {
            store.parts(stack[from + n - count * usize::from(n >= count)])[usize::from(n >= count)]
        };
        let nine = if self.has_first_half(level, pace) {
            let first = self.push_ninths(2 * count, node);
            self.push_layered_results(level - 1, Pace::FULL, first)?
        } else {
            self.push_centres(level, 0, 2 * count, node)
        };
        let four = self.push_fourths(Wanted::Ids, nine, 2 * count);
        let four = self.push_layered_results(level - 1, self.pace_below(level, pace), four)?;
        let layers = self.push_joined(four, 2 * count);

        let results = self.own.reserve(count);
        self.look_up_layers(Record::Layers, Id::EMPTY, layers, results, count);
        self.set_values(from, results, count);
        Ok(())
    }

    /// Answers, from `answers` on, with the record of each of `count` pairs of layers. Two empty ones need none.
    fn look_up_layers(&mut self, record: Record, third: Id, layers: usize, answers: usize, count: usize) {
        self.look_up(Wanted::Ids, |queue, stack| {
            for n in 0..count {
                let (a, b) = (stack[layers + n], stack[layers + count + n]);
                queue.push(
                    if a.or(b).is_empty() { Key::EMPTY } else { Key::record(record, [a, b, third], 0) },
                    answers + n,
                );
            }
        });
    }

    fn unite_twigs(&mut self, a: Id, b: Id) -> Id {
        if a.is_empty() || b.is_empty() {
            return a.or(b);
        }
        let (a, b) = (self.store.parts(a), self.store.parts(b));
        let leaves: [Id; 4] = array::from_fn(|q| self.unite_leaves(a[q], b[q]));
        self.store.intern(&mut self.own.allocator, leaves)
    }

    fn unite_leaves(&mut self, a: Id, b: Id) -> Id {
        if a.is_empty() || b.is_empty() {
            return a.or(b);
        }
        let (a, b) = (self.store.leaf(a), self.store.leaf(b));
        let union = array::from_fn(|y| a[y] | b[y]);
        self.store.intern_leaf(&mut self.own.allocator, &union, self.store.probe_leaf(hash_leaf(&union)))
    }
}
