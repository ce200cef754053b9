//! What every layer stands on, one of each.

pub(crate) mod bits;
mod budget;
mod cancel;
pub(crate) mod hash;
mod limits;
#[allow(unsafe_code)]
mod pages;
mod parity;
pub(crate) mod stack;
pub(crate) mod threads;

pub(crate) use budget::Budget;
pub use budget::default_memory;
pub use cancel::CancelHandle;
pub(crate) use limits::Limits;
pub(crate) use pages::Pages;
pub(crate) use parity::Parity;
pub(crate) use threads::Threads;
