//! What all engines of one universe share.

use std::sync::OnceLock;
use std::thread::available_parallelism;

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::Options;
use crate::kernel::Kernel;
use crate::rule::Topology;
use crate::{CancelHandle, Error, Result, Rule};

/// More threads than this are not started, however many are asked for.
const MOST_THREADS: usize = 256;

/// Enough for the recursion through the deepest tree.
const STACK_BYTES: usize = 64 << 20;

pub(crate) struct Context {
    pub kernel: Kernel,
    pub topology: Option<Topology>,
    pub cancel: CancelHandle,
    /// Both are left until a job is large enough, since small runs would notice their cost.
    threads: OnceLock<usize>,
    pool: OnceLock<ThreadPool>,
}

impl Context {
    pub fn new(rule: &Rule, options: &Options) -> Result<Context> {
        Ok(Context {
            kernel: Kernel::new(rule.table(), options.simd)?,
            topology: rule.topology(),
            cancel: options.cancel.clone(),
            threads: if options.threads == 0 { OnceLock::new() } else { options.threads.into() },
            pool: OnceLock::new(),
        })
    }

    /// How many threads to use for a job that could occupy `wanted`.
    pub fn threads_for(&self, wanted: usize) -> usize {
        if wanted < 2 {
            return 1;
        }
        wanted.min(MOST_THREADS).min(*self.threads.get_or_init(|| available_parallelism().map_or(1, usize::from)))
    }

    pub fn pool(&self) -> Result<&ThreadPool> {
        if let Some(pool) = self.pool.get() {
            return Ok(pool);
        }
        let pool = ThreadPoolBuilder::new().num_threads(self.threads_for(usize::MAX)).stack_size(STACK_BYTES).build();
        let pool = pool.map_err(|error| Error::Unsupported(format!("cannot start threads: {error}")))?;
        Ok(self.pool.get_or_init(|| pool))
    }
}
