//! The bottom of the recursion. A twig is a node of four leaves, and the kernel computes its result.

use super::worker::{Scratch, Worker};
use crate::Result;
use crate::kernel::{Job, PackedLeaf, Stepper, prefetch};
use crate::store::{self, Key, LITERAL, Pages};

pub const LEVEL: u32 = 5;

/// The generations that a twig can advance.
pub const FULL_SPEED: u32 = 8;

/// A twig's four leaves, the generations and parity that it was stepped with, and the result.
type Line = [u32; 6];

/// A thread's cache of the results of twigs.
///
/// A result takes about as long to compute as a lookup in a large store, so twigs that only occur on
/// the way to a larger result are never stored. They get one line here, until another twig takes it.
pub struct Twigs {
    lines: Pages<Line>,
    misses: Vec<(Key, usize)>,
    inputs: Vec<[PackedLeaf; 4]>,
    outputs: Vec<PackedLeaf>,
    hashes: Vec<u64>,
    ids: Vec<u32>,
}

impl Twigs {
    pub const MOST_BYTES: usize = size_of::<Line>() << 18;

    pub fn new(bytes: usize) -> Result<Twigs> {
        let lines = Pages::new((bytes / size_of::<Line>()).max(1))?;
        let (misses, inputs, outputs, hashes, ids) = Default::default();
        Ok(Twigs { lines, misses, inputs, outputs, hashes, ids })
    }

    pub fn clear(&mut self) {
        self.lines.fill([0; 6]);
    }
}

struct Evolve<'a> {
    inputs: &'a [[PackedLeaf; 4]],
    outputs: &'a mut [PackedLeaf],
    generations: u32,
    odd: bool,
}

impl Job for Evolve<'_> {
    type Output = ();

    #[inline(always)]
    fn run(self, stepper: impl Stepper) {
        for (output, leaves) in self.outputs.iter_mut().zip(self.inputs) {
            *output = stepper.evolve(leaves, self.generations, self.odd);
        }
    }
}

impl Worker<'_> {
    /// Answers the queue, whose keys are twigs, with their centres after some generations.
    pub fn evolve_queue(&mut self, generations: u32) {
        let (store, odd) = (self.store, self.crew.plan.odd);
        let Scratch { allocator, stack, queue, queued, twigs } = &mut *self.own;
        let Twigs { lines, misses, inputs, outputs, hashes, ids } = twigs;
        let requests = &queue[..std::mem::take(queued)];
        let (lines, steps) = (&mut **lines, generations << 1 | u32::from(odd));
        let count = lines.len() as u64;
        let line_of = |hash: u64| (((hash >> 32) * count) >> 32) as usize;

        // A miss's result is its number in `misses`, as a literal, until it has been computed.
        requests.iter().for_each(|request| prefetch(lines.as_ptr().wrapping_add(line_of(request.hash))));
        for request in requests {
            let (line, [a, b, c, d]) = (&mut lines[line_of(request.hash)], request.key);
            if (line[0] ^ a) | (line[1] ^ b) | (line[2] ^ c) | (line[3] ^ d) | (line[4] ^ steps) != 0 {
                *line = [a, b, c, d, steps, LITERAL | misses.len() as u32];
                misses.push((request.key, line_of(request.hash)));
            }
            stack[request.answer] = line[5];
        }
        if misses.is_empty() {
            return;
        }

        inputs.clear();
        inputs.extend(misses.iter().map(|(key, _)| key.map(|leaf| store.leaf(leaf))));
        outputs.resize(inputs.len(), PackedLeaf::default());
        self.crew.context.kernel.run(Evolve { inputs, outputs, generations, odd });
        hashes.clear();
        hashes.extend(outputs.iter().map(store::hash_leaf).inspect(|&hash| store.prefetch_slot(hash)));
        hashes.iter().for_each(|&hash| store.prefetch_match(hash));
        ids.clear();
        ids.extend(outputs.iter().zip(&*hashes).map(|(leaf, &hash)| store.intern_leaf(allocator, leaf, hash)));

        for ((_, line), &id) in misses.drain(..).zip(&*ids) {
            lines[line][5] = id;
        }
        for request in requests {
            let answer = &mut stack[request.answer];
            let computed = ids.get((*answer ^ LITERAL) as usize);
            *answer = *computed.unwrap_or(answer);
        }
    }
}
