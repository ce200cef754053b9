//! Pictures of patterns, drawn from the quadtree, and plots of their populations.
//!
//! A [`Viewport`] draws a pattern of any size into a [`Picture`]. PNG and GIF files need the
//! `pictures` feature; the rest does not.

#[cfg(feature = "pictures")]
mod encode;
mod picture;
mod plot;
mod viewport;

#[cfg(feature = "pictures")]
pub use encode::Animation;
pub use picture::Picture;
pub use plot::Plot;
pub use viewport::Viewport;
