//! The height module.
