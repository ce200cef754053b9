//! Conway's Game of Life on sparse, infinite boards.

mod cell_set;
mod control;
mod engine;
mod error;
mod geometry;
mod hash;
mod kernel;
mod pattern;
mod rule;
mod store;
mod tree;
mod universe;

pub mod analysis;
pub mod format;
pub mod grid;
pub mod height;
pub mod render;

pub use cell_set::{CellSet, Cells};
pub use control::{CancelHandle, default_memory};
pub use engine::{Engine, Options};
pub use error::{Error, Result};
pub use geometry::{Bounds, Cell, Rect, Symmetry};
pub use kernel::Simd;
pub use num_bigint::{BigInt, BigUint};
pub use pattern::Pattern;
pub use rule::Rule;
pub use universe::Universe;
