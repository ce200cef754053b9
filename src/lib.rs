//! Conway's Game of Life on sparse, infinite boards.

mod cell_set;
mod control;
mod engine;
mod error;
mod kernel;
mod store;
mod geometry;
mod hash;
mod pattern;
mod rule;
mod tree;
mod universe;

pub mod analysis;
pub mod format;
pub mod grid;
pub mod height;
pub mod render;

pub use cell_set::{CellSet, Cells};
pub use control::{CancelHandle, default_memory};
pub use error::{Error, Result};
pub use geometry::{Bounds, Cell, Rect, Symmetry};
pub use num_bigint::{BigInt, BigUint};
pub use pattern::Pattern;
pub use rule::Rule;
pub use universe::Universe;
pub use engine::{Engine, Options};
pub use kernel::Simd;
