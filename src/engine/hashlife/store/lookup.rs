//! Finding entries by their keys, and adding those that are missing.
//!
//! The store is too large for the cache, so lookups go in batches and in stages: a key's slot is fetched when it is
//! queued, its entry some keys before its turn, and the misses overlap each other and the work.

use std::hint::select_unpredictable;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::{Allocator, Id, Key, LEAF, Store, UNKNOWN, entries_of, halves, key_of, prefetch_entries};
use crate::kernel::prefetch;
use crate::tree::Leaf;

const LEAF_TAG: u32 = 1 << 31;

/// A search starts at the first slot of a bucket, and nearly always ends in it.
pub(super) const BUCKET: usize = 4;

/// By how many keys an entry is fetched ahead: about the latency of memory.
const LEAD: usize = 24;

/// Where the search for a key starts, and the part of its hash that a slot keeps.
#[derive(Clone, Copy, Default)]
pub struct Probe {
    pub home: u32,
    pub tag: u32,
}

/// A key to look up, and the place on the stack for the answer.
#[derive(Clone, Copy, Default)]
pub struct Request {
    pub key: Key,
    pub probe: Probe,
    pub answer: u32,
    /// The entry that is most likely the key's, once its bucket has been read.
    pub likely: Id,
}

/// Where a hash table lies. It is only for prefetching.
#[derive(Clone, Copy)]
pub struct Table {
    start: *const u8,
    len: u64,
    stride: usize,
    tag_mask: u32,
}

impl Table {
    #[inline(always)]
    pub fn of<T>(slots: &[T]) -> Table {
        Table { start: slots.as_ptr().cast(), len: slots.len() as u64, stride: size_of::<T>(), tag_mask: 0 }
    }

    /// Starts to fetch the slot for a hash.
    #[inline(always)]
    pub fn probe(self, hash: u64) -> Probe {
        let home = (u64::from(hash as u32) * self.len) >> 32;
        prefetch(self.start.wrapping_add(home as usize * self.stride));
        Probe { home: home as u32, tag: (hash >> 32) as u32 & self.tag_mask }
    }
}

/// It has no branches, since each would be mispredicted.
#[inline(always)]
fn likely(buckets: &[[AtomicU32; BUCKET]], id_mask: u32, Probe { home, tag }: Probe) -> Id {
    let [a, b, c, d] = buckets[home as usize].each_ref().map(|slot| slot.load(Acquire) ^ tag);
    let id = a.min(b).min(c.min(d));
    Id(select_unpredictable(id <= id_mask, id, 0))
}

impl Store {
    #[inline(always)]
    pub fn table(&self) -> Table {
        Table { tag_mask: !self.id_mask & !LEAF_TAG, ..Table::of(self.index.as_chunks::<BUCKET>().0) }
    }

    #[inline(always)]
    pub fn probe_leaf(&self, hash: u64) -> Probe {
        let Probe { home, tag } = self.table().probe(hash);
        Probe { home, tag: tag | LEAF_TAG }
    }

    #[inline(always)]
    pub(super) fn after(&self, slot: usize) -> usize {
        if slot + 1 == self.index.len() { 0 } else { slot + 1 }
    }

    /// The entry that a search would most likely find, or the empty one.
    #[inline(always)]
    pub fn likely(&self, probe: Probe) -> Id {
        likely(self.index.as_chunks().0, self.id_mask, probe)
    }

    /// Answers requests for nodes and records, whose keys are not empty.
    #[inline(never)]
    pub fn intern_all(&self, allocator: &mut Allocator, requests: &mut [Request], answers: &mut [Id]) {
        let (buckets, entries, id_mask) = (self.index.as_chunks().0, &*self.entries, self.id_mask);
        let fetch = |request: &mut Request| {
            request.likely = likely(buckets, id_mask, request.probe);
            prefetch_entries::<1>(entries, request.likely);
        };
        requests.iter_mut().take(LEAD).for_each(fetch);
        for number in 0..requests.len() {
            if let Some(later) = requests.get_mut(number + LEAD) {
                fetch(later);
            }
            let Request { key, probe, answer, likely } = requests[number];
            let matches = |id: Id| key_of(&entries[id.0 as usize]).differences(key) == 0;
            answers[answer as usize] =
                if matches(likely) { likely } else { self.find_or_add(allocator, [(key, UNKNOWN)], probe, matches) };
        }
    }

    /// The id of the node or record with this key.
    pub fn intern(&self, allocator: &mut Allocator, key: impl Into<Key>) -> Id {
        let key = key.into();
        if key.is_empty() {
            return Id::EMPTY;
        }
        self.find_or_add(allocator, [(key, UNKNOWN)], self.table().probe(key.hash()), |id| self.key(id) == key)
    }

    /// The id of this leaf.
    #[inline(always)]
    pub fn intern_leaf(&self, allocator: &mut Allocator, leaf: &Leaf, probe: Probe) -> Id {
        let [first, second] = halves(leaf);
        if first.differences(Key::EMPTY) | second.differences(Key::EMPTY) == 0 {
            return Id::EMPTY;
        }
        let matches = |id: Id| self.key(id).differences(first) | self.key(Id(id.0 + 1)).differences(second) == 0;
        self.find_or_add(allocator, entries_of(leaf), probe, matches)
    }

    pub fn intern_byte_leaf(&self, allocator: &mut Allocator, cells: Key) -> Id {
        if cells.is_empty() {
            return Id::EMPTY;
        }
        self.find_or_add(allocator, [(cells, LEAF[2])], self.probe_leaf(cells.hash()), |id| self.key(id) == cells)
    }

    #[inline(always)]
    fn find_or_add<const N: usize>(
        &self,
        allocator: &mut Allocator,
        entries: [(Key, u32); N],
        Probe { home, tag }: Probe,
        matches: impl Fn(Id) -> bool,
    ) -> Id {
        let mut at = home as usize * BUCKET;
        loop {
            let slot = self.index[at].load(Acquire);
            if slot == 0 {
                if allocator.end - allocator.next < N as u32 {
                    self.refill(allocator);
                }
                let id = allocator.next;
                for (id, (key, value)) in (id..).zip(entries) {
                    self.write(id, key, value);
                }
                if self.index[at].compare_exchange(0, tag | id, Release, Relaxed).is_ok() {
                    allocator.next += N as u32;
                    return Id(id);
                }
                // Another thread took the slot, perhaps for the same key.
                continue;
            }
            if slot ^ tag <= self.id_mask && matches(Id(slot ^ tag)) {
                return Id(slot ^ tag);
            }
            at = self.after(at);
        }
    }
}
