//! What keeps a long job in hand.

use super::{Budget, CancelHandle};
use crate::{Error, Result};

/// A memory budget, less what the job holds already, and a cancel handle.
#[derive(Clone, Debug, Default)]
pub(crate) struct Limits {
    budget: Budget,
    cancel: CancelHandle,
    held: usize,
}

impl Limits {
    pub fn new(budget: Budget, cancel: CancelHandle) -> Limits {
        Limits { budget, cancel, held: 0 }
    }

    /// For work that cannot be refused.
    pub fn none() -> Limits {
        Limits::new(Budget::new(Some(usize::MAX)), CancelHandle::new())
    }

    /// The limits for a step of a job that holds so many more bytes meanwhile.
    pub fn holding(&self, bytes: usize) -> Limits {
        Limits { held: self.held.saturating_add(bytes), ..self.clone() }
    }

    /// Fails if the job is cancelled, or may not take so many bytes.
    pub fn check(&self, bytes: usize) -> Result<()> {
        self.cancel.check()?;
        self.budget.check(self.held.saturating_add(bytes))
    }

    pub fn exceeded(&self) -> Error {
        self.budget.exceeded()
    }
}
