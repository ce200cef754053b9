//! One thread's view of the store: lookups in batches, and knowing when to stop.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

use super::plan::Plan;
use super::twig::Twigs;
use crate::engine::Context;
use crate::store::{self, Allocator, BUSY, Key, Store, UNKNOWN};

/// The most nodes that are computed together.
pub const BATCH: usize = 32;

/// How long a thread waits for the entries that others have claimed, before it helps with them. Most
/// are done sooner than help would pay.
const PATIENT_SPINS: u32 = 200;

/// Why the recursion was left early. What it had finished is in the store.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Full,
    Cancelled,
    TimeUp,
    /// Another thread finished or stopped.
    Recalled,
}

pub type Work<T = ()> = Result<T, Stop>;

/// A key to look up, and the place on the stack for the answer.
#[derive(Clone, Copy, Default)]
pub struct Request {
    pub key: Key,
    pub hash: u64,
    pub answer: usize,
}

/// What a thread keeps from one step to the next.
pub struct Scratch {
    pub allocator: Allocator,
    /// Every id that the recursion still needs. After a [`Stop`] they are what a collection must keep.
    pub stack: Vec<u32>,
    pub queue: Box<[Request; Scratch::QUEUE]>,
    pub queued: usize,
    pub twigs: Twigs,
}

impl Scratch {
    const QUEUE: usize = (9 * BATCH + 1).next_power_of_two();

    pub fn new(twigs: Twigs) -> Scratch {
        let queue = Box::new([Request::default(); Scratch::QUEUE]);
        Scratch { allocator: Allocator::default(), stack: Vec::new(), queue, queued: 0, twigs }
    }

    /// Adds `count` places to the stack, all naming the empty square, and returns the first.
    #[inline(always)]
    pub fn reserve(&mut self, count: usize) -> usize {
        let first = self.stack.len();
        self.stack.resize(first + count, 0);
        first
    }

    /// Queues a key whose place on the stack is 0 so far, which is already right for the empty key.
    #[inline(always)]
    pub fn request(&mut self, key: Key, answer: usize) {
        self.queue[self.queued % Scratch::QUEUE] = Request { key, hash: store::hash(key), answer };
        self.queued += usize::from(key[0] | key[1] | key[2] | key[3] != 0);
    }
}

/// What the threads of one attempt share.
pub struct Crew<'a> {
    pub context: &'a Context,
    pub plan: &'a Plan,
    pub deadline: Option<Instant>,
    pub is_alone: bool,
    pub recalled: AtomicBool,
}

pub struct Worker<'a> {
    pub store: &'a Store,
    pub crew: &'a Crew<'a>,
    pub own: &'a mut Scratch,
    countdown: u32,
}

impl<'a> Worker<'a> {
    pub fn new(store: &'a Store, crew: &'a Crew<'a>, own: &'a mut Scratch) -> Worker<'a> {
        Worker { store, crew, own, countdown: 64 }
    }

    #[inline(always)]
    pub fn check(&mut self) -> Work {
        self.countdown -= 1;
        if self.countdown == 0 || self.own.allocator.is_full() { self.look_around() } else { Ok(()) }
    }

    #[cold]
    fn look_around(&mut self) -> Work {
        self.countdown = 64;
        if self.own.allocator.is_full() {
            Err(Stop::Full)
        } else if self.crew.recalled.load(Relaxed) {
            Err(Stop::Recalled)
        } else if self.crew.context.cancel.is_cancelled() {
            Err(Stop::Cancelled)
        } else if self.crew.deadline.is_some_and(|deadline| Instant::now() > deadline) {
            Err(Stop::TimeUp)
        } else {
            Ok(())
        }
    }

    /// The id of one key.
    pub fn intern(&mut self, key: Key) -> u32 {
        if key == [0; 4] { 0 } else { self.store.intern(&mut self.own.allocator, key, store::hash(key)) }
    }

    /// Answers the queue with ids. The store is too large for the cache, so each stage of the lookups
    /// is done for all keys before the next, and their misses overlap.
    pub fn intern_queue(&mut self) {
        let Scratch { allocator, stack, queue, queued, .. } = &mut *self.own;
        let requests = &queue[..std::mem::take(queued)];
        requests.iter().for_each(|request| self.store.prefetch_slot(request.hash));
        requests.iter().for_each(|request| self.store.prefetch_match(request.hash));
        for request in requests {
            stack[request.answer] = self.store.intern(allocator, request.key, request.hash);
        }
    }

    /// Sees that each entry on the stack from `from` on has a value. `compute` gives values to the
    /// entries from the place that it is told on, at most `batch` at a time.
    ///
    /// This is all that there is to sharing the work. Every thread starts at the root, and passes over
    /// the entries that another has claimed. When only those are left, it goes into them too, and
    /// helps with their parts. No thread can block another, and work done twice gives the same ids.
    #[inline(always)]
    pub fn solve(&mut self, batch: usize, from: usize, compute: impl Fn(&mut Self, usize) -> Work) -> Work {
        let (store, end) = (self.store, self.own.stack.len());
        // The entries without a value go on the stack as a list, from which batches are taken.
        let list = self.own.reserve(end - from);
        let (entries, open) = self.own.stack[from..].split_at_mut(end - from);
        let mut count = 0;
        for &id in &*entries {
            open[count] = id;
            count += usize::from(store.value(id) >= BUSY);
        }
        let list = list..list + count;
        self.own.stack.truncate(list.end);

        for is_helping in [false, true] {
            let mut at = list.start;
            while at < list.end {
                while at < list.end && self.own.stack.len() < list.end + batch {
                    let id = self.own.stack[at];
                    let is_mine = match is_helping {
                        false => self.claim(id),
                        true => store.value(id) >= BUSY && !self.own.stack[list.end..].contains(&id),
                    };
                    if is_mine {
                        store.key(id).into_iter().for_each(|quarter| store.prefetch(quarter));
                        self.own.stack.push(id);
                    }
                    at += 1;
                }
                if self.own.stack.len() > list.end {
                    self.check()?;
                    compute(self, list.end)?;
                    self.own.stack.truncate(list.end);
                    self.check()?;
                }
            }
            if self.crew.is_alone || self.wait_for(list.clone()) {
                break;
            }
        }
        self.own.stack.truncate(end);
        Ok(())
    }

    #[inline(always)]
    fn claim(&self, id: u32) -> bool {
        let is_open = self.store.value(id) == UNKNOWN;
        if is_open && self.crew.is_alone {
            self.store.set_value(id, BUSY);
            return true;
        }
        is_open && self.store.replace_value(id, UNKNOWN, BUSY)
    }

    /// Whether these entries on the stack have values, or soon get them.
    #[inline(always)]
    fn wait_for(&self, entries: Range<usize>) -> bool {
        let mut spins = 0..PATIENT_SPINS;
        self.own.stack[entries].iter().all(|&id| {
            while self.store.value(id) >= BUSY {
                if spins.next().is_none() {
                    return false;
                }
                std::hint::spin_loop();
            }
            true
        })
    }
}
