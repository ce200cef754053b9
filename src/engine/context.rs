//! What all engines of one universe share.

use std::hint::spin_loop;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread::available_parallelism;

use rayon::{Scope, ThreadPool, ThreadPoolBuilder, Yield};

use super::Options;
use crate::kernel::Kernel;
use crate::rule::Topology;
use crate::{CancelHandle, Error, Result, Rule};

/// More threads than this are not started, however many are asked for.
const MOST_THREADS: usize = 256;

/// Enough for the recursion through the deepest tree.
const STACK_BYTES: usize = 64 << 20;

/// How long a thread spins for work or for another thread, before it leaves that to the system.
const PATIENT_SPINS: u32 = 10_000;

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

    /// Runs `work` in the pool while `threads - 1` others stand by for its [`join`]s.
    ///
    /// A generation takes microseconds. Left to themselves, idle threads would fall asleep between two,
    /// and take longer than that to wake.
    pub fn with_eager_threads<T: Send>(&self, threads: usize, work: impl FnOnce() -> T + Send) -> Result<T> {
        let is_over = AtomicBool::new(false);
        let stand_by = |_: &Scope| {
            let mut idle = 0;
            while idle < PATIENT_SPINS && !is_over.load(Relaxed) {
                idle = if rayon::yield_now() == Some(Yield::Executed) { 0 } else { idle + 1 };
                spin_loop();
            }
        };
        Ok(self.pool()?.scope(|scope| {
            let (leader, stand_by) = (rayon::current_thread_index(), &stand_by);
            for _ in 1..threads {
                scope.spawn(move |scope| {
                    if rayon::current_thread_index() != leader {
                        stand_by(scope)
                    }
                });
            }
            let outcome = work();
            is_over.store(true, Relaxed);
            outcome
        }))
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

/// Like `rayon::join`, but if another thread has taken `b`, this one spins until that is done.
pub fn join<A: Send, B: Send>(a: impl FnOnce() -> A + Send, b: impl FnOnce() -> B + Send) -> (A, B) {
    let is_running = AtomicBool::new(false);
    let a_then_wait = || {
        let outcome = a();
        (0..PATIENT_SPINS).take_while(|_| is_running.load(Relaxed)).for_each(|_| spin_loop());
        outcome
    };
    rayon::join(a_then_wait, || {
        is_running.store(true, Relaxed);
        let outcome = b();
        is_running.store(false, Relaxed);
        outcome
    })
}
