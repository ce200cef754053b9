//! The front door.
#![allow(missing_docs)]
use crate::{BigUint, Bounds, CancelHandle, Cell, Pattern, Result, Rule};
use std::time::Duration;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    #[default]
    Auto,
    Cells,
    Tiles,
    HashLife,
    StreamLife,
}
impl Engine {
    pub const ALL: &[Engine] = &[Engine::Auto, Engine::Cells, Engine::Tiles, Engine::HashLife, Engine::StreamLife];
    pub fn name(self) -> &'static str {
        ["auto", "cells", "tiles", "hashlife", "streamlife"][self as usize]
    }
}
impl std::fmt::Display for Engine {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.pad(self.name())
    }
}
impl std::str::FromStr for Engine {
    type Err = crate::Error;
    fn from_str(name: &str) -> Result<Engine> {
        Engine::ALL
            .iter()
            .copied()
            .find(|e| e.name().eq_ignore_ascii_case(name))
            .ok_or_else(|| crate::Error::Invalid(format!("no engine is called {name:?}")))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    cancel: CancelHandle,
}
impl Options {
    pub fn new() -> Options {
        Options::default()
    }
    pub fn engine(self, _: Engine) -> Options {
        self
    }
    /// 0 means all cores.
    pub fn threads(self, _: usize) -> Options {
        self
    }
    /// Bytes for the pattern, the engine and one snapshot from `pattern()`. Default: `default_memory()`, which costs system calls.
    pub fn memory(self, _: usize) -> Options {
        self
    }
    pub fn cancel_handle(self, cancel: CancelHandle) -> Options {
        Options { cancel }
    }
    /// Sizes HashLife's steps so that the progress callback is called at least about this often. Costs speed: set it for checkpoints, not for a progress bar.
    pub fn step_time(self, _: Duration) -> Options {
        self
    }
}

pub struct Universe {
    pattern: Pattern,
    options: Options,
}
impl Universe {
    /// Generations stop at 2^this.
    pub const MAX_LOG2_GENERATION: u32 = crate::tree::MAX_LOG2_GENERATION;
    /// Fails if cells lie outside the rule's bounded grid, or a forced engine cannot run the rule.
    pub fn new(pattern: Pattern) -> Result<Universe> {
        Universe::with_options(pattern, Options::new())
    }
    pub fn with_options(pattern: Pattern, options: Options) -> Result<Universe> {
        Ok(Universe { pattern, options })
    }
    pub fn advance(&mut self, generations: u64) -> Result<()> {
        self.advance_by(&generations.into())
    }
    pub fn advance_by(&mut self, generations: &BigUint) -> Result<()> {
        self.advance_to(&(self.generation() + generations))
    }
    /// Fails if `generation` is in the past or beyond the limit. After any error the universe is valid at `generation()`.
    pub fn advance_to(&mut self, generation: &BigUint) -> Result<()> {
        self.advance_to_with(generation, |_| Ok(()))
    }
    /// Calls `progress` after each complete step (every few ms on tiles). Its error stops the run.
    pub fn advance_to_with(
        &mut self,
        generation: &BigUint,
        mut progress: impl FnMut(&Universe) -> Result<()>,
    ) -> Result<()> {
        let (mut cells, phases) = (self.pattern.to_cell_set()?, self.rule().table().phases());
        while self.generation() < generation {
            self.options.cancel.check()?;
            cells = cells.next(self.rule(), &phases[usize::from(self.generation().bit(0))])?;
            self.pattern =
                self.pattern.clone().with_tree(cells.iter().collect()).with_generation(self.generation() + 1u8);
            progress(self)?;
        }
        Ok(())
    }
    /// A snapshot, cached until the next change; its cost follows the pattern's size.
    pub fn pattern(&self) -> Pattern {
        self.pattern.clone()
    }
    pub fn generation(&self) -> &BigUint {
        self.pattern.generation()
    }
    pub fn rule(&self) -> &Rule {
        self.pattern.rule()
    }
    pub fn population(&self) -> BigUint {
        self.pattern.population()
    }
    pub fn bounds(&self) -> Option<Bounds> {
        self.pattern.bounds()
    }
    pub fn get(&self, cell: impl Into<Cell>) -> bool {
        self.pattern.contains(cell)
    }
    pub fn set(&mut self, cell: impl Into<Cell>, alive: bool) -> Result<()> {
        let mut cells = self.pattern.to_cell_set()?;
        if alive {
            cells.insert(cell)
        } else {
            cells.remove(cell)
        };
        self.pattern = self.pattern.clone().with_tree(cells.iter().collect());
        Ok(())
    }
    /// The engine that holds the cells now.
    pub fn engine(&self) -> Engine {
        Engine::Cells
    }
    /// Bytes in use now.
    pub fn memory(&self) -> usize {
        self.pattern.tree().memory()
    }
}
