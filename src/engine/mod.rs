//! The engines, and what chooses among them.

mod context;
mod driver;
mod hashlife;
mod holder;
mod options;
mod policy;
mod stride;
mod survey;
mod tiles;

use context::Context;
pub(crate) use driver::Driver;
pub use options::{Engine, Options};
