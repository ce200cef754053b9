//! Growing the store, and building its index.

use std::sync::atomic::AtomicU32;

use super::{LEAF, Pages, Store, hash, hash_leaf};
use crate::{CancelHandle, Result};

/// The slots that are prefetched together.
const BATCH: usize = 64;

impl Store {
    /// Raises the limit so that `more` entries fit, or as far as the budget allows.
    pub fn grow(&mut self, more: usize) {
        // Indexing anew is most of what growing costs, so it is done seldom.
        self.limit = (self.limit * 4).max(2 * (self.len() + more)).min(self.capacity);
        self.is_indexed = false;
    }

    /// Builds the index, if it is out of date. Until that has succeeded, entries can only be read by id.
    pub fn reindex(&mut self, cancel: &CancelHandle) -> Result<()> {
        if self.is_indexed {
            return Ok(());
        }
        let ids = self.limit.max(self.len()) + self.slack;
        if self.index.len() == ids * 7 / 4 {
            self.index.fill_with(AtomicU32::default);
        } else {
            self.index = Pages::new(ids * 7 / 4)?;
        }
        self.id_mask = ids.next_power_of_two() as u32 - 1;

        let mut pending = Vec::with_capacity(BATCH);
        for first in (1..self.len()).step_by(BATCH) {
            cancel.check()?;
            for id in (first..self.len().min(first + BATCH)).map(|id| id as u32) {
                let hash = match (self.key(id), self.value(id)) {
                    (_, value) if value == LEAF[0] => hash_leaf(&self.leaf(id)),
                    (key, value) if value == LEAF[1] || key == [0; 4] => continue,
                    (key, _) => hash(key),
                };
                self.prefetch_slot(hash);
                pending.push((self.home(hash), self.tag(hash) | id));
            }
            for (mut at, slot) in pending.drain(..) {
                while *self.index[at].get_mut() != 0 {
                    at = self.after(at);
                }
                *self.index[at].get_mut() = slot;
            }
        }
        self.is_indexed = true;
        Ok(())
    }
}
