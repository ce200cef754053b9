//! Gosper's recursion, on batches of nodes.
//!
//! A node's result is its centre, half as wide, some generations on. It is made from the results of
//! nine overlapping squares one level down, and then of four squares put together from those.
//! Throughout, a `pace` is either full speed or the one that the plan has for the level.

use super::plan::Pace;
use super::store::{Id, Key, Record, Store};
use super::worker::{BATCH, Wanted, Work, Worker};

/// The nine overlapping half-size squares of a node, in reading order.
#[inline(always)]
pub fn ninths(store: &Store, [nw, ne, sw, se]: [Id; 4]) -> [Key; 9] {
    let (nw, ne, sw, se) = (store.key(nw), store.key(ne), store.key(sw), store.key(se));
    let across = |Key(west): Key, Key(east): Key| Key([west[0] >> 32 | east[0] << 32, west[1] >> 32 | east[1] << 32]);
    let down = |Key([_, north]): Key, Key([south, _]): Key| Key([north, south]);
    let (n, s) = (across(nw, ne), across(sw, se));
    [nw, n, ne, down(nw, sw), down(n, s), down(ne, se), sw, s, se]
}

/// The places of a node's own quarters among its ninths, and those of the other five.
pub const CORNERS: [usize; 4] = [0, 2, 6, 8];
pub const OVERLAPS: [usize; 5] = [1, 3, 4, 5, 7];

impl Worker<'_> {
    /// The pace of the second half of a node that has `pace`.
    #[inline(always)]
    pub fn pace_below(&self, level: u32, pace: Pace) -> Pace {
        if pace == Pace::FULL { Pace::FULL } else { self.attempt.plan.paces[level as usize - 1] }
    }

    #[inline(always)]
    pub fn has_first_half(&self, level: u32, pace: Pace) -> bool {
        pace == Pace::FULL || self.attempt.plan.has_first_half(level)
    }

    /// Pushes the result of each node on the stack from `from` on, and returns the first one's place.
    pub fn push_results(&mut self, level: u32, pace: Pace, from: usize) -> Work<usize> {
        let (store, end) = (self.store, self.own.stack.len());
        if level == self.attempt.plan.twig_level {
            self.own.reserve(end - from);
            self.look_up(
                Wanted::Centres(self.attempt.plan.twig_generations(pace)),
                #[inline(always)]
                |queue, stack| {
                    (from..end).for_each(|at| queue.push(store.key(stack[at]), at - from + end));
                },
            );
            return Ok(end);
        }
        if pace != Pace::FULL {
            self.look_up(
                Wanted::Ids,
                #[inline(always)]
                |queue, stack| {
                    for (at, &node) in (from..).zip(&stack[from..]) {
                        queue.push(
                            if node.is_empty() {
                                Key::EMPTY
                            } else {
                                Key::record(Record::Slow, [node, pace.0, Id::EMPTY], 0)
                            },
                            at,
                        );
                    }
                },
            );
        }
        self.solve(BATCH, from, |worker, from| worker.compute(level, pace, from))?;
        Ok(self.push_values(from))
    }

    #[inline(always)]
    pub fn push_values(&mut self, from: usize) -> usize {
        let end = self.own.stack.len();
        self.own.reserve(end - from);
        let (entries, values) = self.own.stack[from..].split_at_mut(end - from);
        self.store.list_results(entries, values);
        end
    }

    /// Pushes the nine squares of the `count` nodes that `node` picks from the stack.
    #[inline(always)]
    pub fn push_ninths(&mut self, count: usize, node: impl Fn(&[Id], usize) -> Id) -> usize {
        let (store, first) = (self.store, self.own.reserve(9 * count));
        self.look_up(
            Wanted::Ids,
            #[inline(always)]
            |queue, stack| {
                for n in 0..count {
                    let (quarters, first) = (store.parts(node(stack, n)), first + 9 * n);
                    let (ninths, nine) = (ninths(store, quarters), &mut stack[first..first + 9]);
                    CORNERS.into_iter().zip(quarters).for_each(|(corner, quarter)| nine[corner] = quarter);
                    OVERLAPS.into_iter().for_each(|overlap| queue.push(ninths[overlap], first + overlap));
                }
            },
        );
        first
    }

    /// Pushes the centres of those nine squares, after no time or, for twigs, after `generations`.
    #[inline(always)]
    pub fn push_centres(
        &mut self,
        level: u32,
        generations: u32,
        count: usize,
        node: impl Fn(&[Id], usize) -> Id,
    ) -> usize {
        let (store, first) = (self.store, self.own.reserve(9 * count));
        if level - 1 == self.attempt.plan.twig_level {
            self.look_up(
                Wanted::Centres(generations),
                #[inline(always)]
                |queue, stack| {
                    for n in 0..count {
                        for (ninth, twig) in ninths(store, store.parts(node(stack, n))).into_iter().enumerate() {
                            queue.push(twig, first + 9 * n + ninth);
                        }
                    }
                },
            );
        } else {
            let centre = |[nw, ne, sw, se]: [Id; 4]| {
                [store.parts(nw)[3], store.parts(ne)[2], store.parts(sw)[1], store.parts(se)[0]]
            };
            self.look_up(
                Wanted::Ids,
                #[inline(always)]
                |queue, stack| {
                    for n in 0..count {
                        for (ninth, square) in ninths(store, store.parts(node(stack, n))).into_iter().enumerate() {
                            queue.push(centre(square.parts()), first + 9 * n + ninth);
                        }
                    }
                },
            );
        }
        first
    }

    /// Pushes what is wanted for the four squares of each run of nine on the stack from `from` on.
    #[inline(always)]
    pub fn push_fourths(&mut self, wanted: Wanted, from: usize, count: usize) -> usize {
        let first = self.own.reserve(4 * count);
        self.look_up(
            wanted,
            #[inline(always)]
            |queue, stack| {
                for (n, nine) in stack[from..].as_chunks::<9>().0[..count].iter().enumerate() {
                    for (fourth, at) in [0, 1, 3, 4].into_iter().enumerate() {
                        queue.push([nine[at], nine[at + 1], nine[at + 3], nine[at + 4]], first + 4 * n + fourth);
                    }
                }
            },
        );
        first
    }

    /// Pushes the node of each run of four on the stack from `from` on.
    #[inline(always)]
    pub fn push_joined(&mut self, from: usize, count: usize) -> usize {
        let first = self.own.reserve(count);
        self.look_up(
            Wanted::Ids,
            #[inline(always)]
            |queue, stack| {
                (first..).zip(&stack[from..].as_chunks::<4>().0[..count]).for_each(|(at, &four)| queue.push(four, at));
            },
        );
        first
    }

    /// Gives a value to each entry on the stack from `from` on: nodes, or nodes with their pace.
    fn compute(&mut self, level: u32, pace: Pace, from: usize) -> Work {
        let (store, plan, count) = (self.store, self.attempt.plan, self.own.stack.len() - from);
        let node =
            |stack: &[Id], n: usize| if pace == Pace::FULL { stack[from + n] } else { store.parts(stack[from + n])[0] };
        let (has_first_half, pace_below) = (self.has_first_half(level, pace), self.pace_below(level, pace));
        let are_twigs = level - 1 == plan.twig_level;

        let nine = if are_twigs || !has_first_half {
            self.push_centres(level, if has_first_half { plan.twig_generations(Pace::FULL) } else { 0 }, count, node)
        } else {
            let first = self.push_ninths(count, node);
            self.push_results(level - 1, Pace::FULL, first)?
        };
        let four = if are_twigs {
            self.push_fourths(Wanted::Centres(plan.twig_generations(pace_below)), nine, count)
        } else {
            let first = self.push_fourths(Wanted::Ids, nine, count);
            self.push_results(level - 1, pace_below, first)?
        };

        let results = self.push_joined(four, count);
        self.set_values(from, results, count);
        Ok(())
    }

    /// Gives `count` entries on the stack from `entries` on the values from `values` on.
    #[inline(always)]
    pub fn set_values(&self, entries: usize, values: usize, count: usize) {
        for (&id, &value) in self.own.stack[entries..][..count].iter().zip(&self.own.stack[values..]) {
            self.store.set_result(id, value);
        }
    }
}
