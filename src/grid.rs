//! The bounded adapter.
