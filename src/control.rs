//! What keeps a long job in hand: its memory budget and its cancellation.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

use crate::{Error, Result};

/// Stops a running job from another thread. Clones share one flag.
#[derive(Clone, Debug, Default)]
pub struct CancelHandle(Arc<AtomicBool>);

impl CancelHandle {
    /// A handle that is not cancelled.
    pub fn new() -> CancelHandle {
        CancelHandle::default()
    }

    /// Makes work that watches this handle return [`Error::Cancelled`], until [`reset`](Self::reset).
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Lets work run again.
    pub fn reset(&self) {
        self.0.store(false, Ordering::Relaxed);
    }

    /// Whether the handle is cancelled.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    pub(crate) fn check(&self) -> Result<()> {
        if self.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
    }
}

/// Watches a flag that something else sets, such as a signal handler.
impl From<Arc<AtomicBool>> for CancelHandle {
    fn from(flag: Arc<AtomicBool>) -> CancelHandle {
        CancelHandle(flag)
    }
}

/// The budget used when none is given, in bytes: three quarters of what the machine, or the
/// process's container, has free now.
pub fn default_memory() -> usize {
    const WHERE_UNKNOWN: u64 = 1 << 30;
    let Ok(mut system) = System::new() else { return WHERE_UNKNOWN as usize };
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let machine = Some(system.available_memory()).filter(|&bytes| bytes > 0);
    let container = sysinfo::get_current_pid().ok().and_then(|pid| {
        let refresh = ProcessRefreshKind::nothing().without_tasks();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, refresh);
        // The limits' own `free_memory` counts the file cache as used, though it gives way on demand.
        let limits = system.process(pid)?.cgroup_limits()?;
        Some(limits.total_memory.saturating_sub(limits.rss))
    });
    let free = machine.into_iter().chain(container).min().unwrap_or(WHERE_UNKNOWN);
    usize::try_from(free / 4 * 3).unwrap_or(usize::MAX / 4)
}
