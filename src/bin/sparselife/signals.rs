//! Turns Ctrl-C and SIGTERM into a request to stop, while there is something to save or tidy.

use std::cell::OnceCell;
use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;
use sparselife::CancelHandle;

/// The error with which a command ends after a signal.
#[derive(Debug, thiserror::Error)]
#[error("interrupted")]
pub struct Interrupted {
    pub status: u8,
    pub message: Option<String>,
}

impl Interrupted {
    /// For a closed pipe that leaves a file unwritten: as quiet as SIGPIPE, and with its status.
    pub fn by_closed_pipe() -> Interrupted {
        Interrupted { status: 128 + 13, message: None }
    }
}

/// Unless these are watched, a signal ends the process at once.
///
/// A second signal does no more than the first: `timeout` sends two in a row, and that must not cost
/// the checkpoint.
#[derive(Default)]
pub struct Signals {
    stop: Arc<AtomicBool>,
    number: Arc<AtomicUsize>,
    released: Arc<AtomicBool>,
    registered: OnceCell<()>,
}

impl Signals {
    pub fn watch(&self) -> io::Result<()> {
        self.released.store(false, Ordering::SeqCst);
        if self.registered.set(()).is_ok() {
            self.watch_also([SIGINT, SIGTERM])?;
        }
        Ok(())
    }

    /// Treats more signals like those two.
    pub fn watch_also(&self, signals: [i32; 2]) -> io::Result<()> {
        for signal in signals {
            flag::register_usize(signal, self.number.clone(), signal as usize)?;
            flag::register(signal, self.stop.clone())?;
            flag::register_conditional_shutdown(signal, 128 + signal, self.released.clone())?;
        }
        Ok(())
    }

    /// Stops watching, as before a write to a pipe, which can block for ever.
    pub fn release(&self) {
        self.released.store(true, Ordering::SeqCst);
    }

    /// A handle that a signal cancels.
    pub fn cancel_handle(&self) -> CancelHandle {
        self.stop.clone().into()
    }

    pub fn arrived(&self) -> bool {
        self.stop.load(Ordering::SeqCst)
    }

    pub fn interrupted(&self, message: impl Into<String>) -> anyhow::Error {
        Interrupted { status: 128 + self.number.load(Ordering::SeqCst) as u8, message: Some(message.into()) }.into()
    }
}
