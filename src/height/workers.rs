//! A map's own threads, started by the first job that is worth sharing.

use std::sync::OnceLock;

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

pub(super) struct Workers {
    threads: usize,
    pool: OnceLock<Option<ThreadPool>>,
}

impl Workers {
    pub fn new(threads: usize) -> Workers {
        Workers { threads, pool: OnceLock::new() }
    }

    /// Where threads cannot be started, the caller's thread does the work.
    fn pool(&self) -> Option<&ThreadPool> {
        let start = || ThreadPoolBuilder::new().num_threads(self.threads).build().ok();
        self.pool.get_or_init(|| if self.threads == 1 { None } else { start() }).as_ref()
    }

    /// Runs both jobs, side by side if `shared`.
    pub fn join(&self, shared: bool, a: impl FnOnce() + Send, b: impl FnOnce() + Send) {
        match shared.then(|| self.pool()).flatten() {
            Some(pool) => pool.join(a, b),
            None => (a(), b()),
        };
    }

    /// Calls `job` with each chunk of `items` and the position of its first item.
    pub fn for_each_chunk<T: Send>(&self, items: &mut [T], size: usize, job: impl Fn(usize, &mut [T]) + Sync) {
        let job = |(number, chunk): (usize, &mut [T])| job(number * size, chunk);
        match (items.len() > size).then(|| self.pool()).flatten() {
            Some(pool) => pool.install(|| items.par_chunks_mut(size).enumerate().for_each(job)),
            None => items.chunks_mut(size).enumerate().for_each(job),
        }
    }
}
