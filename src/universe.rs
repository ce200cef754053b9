//! The front door: a pattern that evolves.

use std::fmt;

use num_bigint::{BigInt, BigUint};

use crate::engine::Driver;
use crate::tree::Tree;
use crate::{Bounds, Cell, Engine, Error, Options, Pattern, Result, Rule};

/// A pattern that advances by any number of generations, on an engine that it picks itself.
///
/// Cells can be read and edited between steps. After any error, cancellation included, the universe
/// is whole, at [`generation`](Self::generation), and can go on.
///
/// ```
/// use sparselife::{BigUint, Pattern, Universe};
///
/// let r_pentomino: Pattern = "b2o$2o$bo!".parse()?;
/// let mut universe = Universe::new(r_pentomino)?;
/// universe.advance(1103)?;
/// assert_eq!(universe.population(), 116u8.into());
///
/// universe.advance_to(&BigUint::from(10u8).pow(100))?;
/// assert_eq!(universe.population(), 116u8.into());
/// # Ok::<(), sparselife::Error>(())
/// ```
pub struct Universe {
    /// The rule and the comments, without cells.
    labels: Pattern,
    generation: BigUint,
    driver: Driver,
}

impl Universe {
    /// The last generation is 2 to this power.
    pub const MAX_LOG2_GENERATION: u32 = crate::tree::MAX_LOG2_GENERATION;

    /// A universe with the default options. Fails if cells lie outside the rule's bounded grid.
    pub fn new(pattern: Pattern) -> Result<Universe> {
        Universe::with_options(pattern, Options::new())
    }

    /// Like [`new`](Self::new). Also fails if the chosen engine cannot run the rule's grid, or the CPU
    /// lacks the chosen instructions.
    pub fn with_options(pattern: Pattern, options: Options) -> Result<Universe> {
        if pattern.rule().topology().is_some()
            && let Some(bounds) = pattern.bounds()
        {
            check_on_grid(pattern.rule(), &bounds)?;
        }
        let driver = Driver::new(pattern.shared_tree(), pattern.rule(), &options)?;
        Ok(Universe { generation: pattern.generation().clone(), labels: pattern.with_tree(Tree::default()), driver })
    }

    /// Advances by `generations`.
    pub fn advance(&mut self, generations: u64) -> Result<()> {
        self.advance_by(&generations.into())
    }

    /// Advances by any number of generations.
    pub fn advance_by(&mut self, generations: &BigUint) -> Result<()> {
        self.advance_to(&(&self.generation + generations))
    }

    /// Advances to `generation`. Fails at once if that is in the past or beyond the last one.
    pub fn advance_to(&mut self, generation: &BigUint) -> Result<()> {
        self.advance_to_with(generation, |_| Ok(()))
    }

    /// Advances to `generation` in steps, and calls `progress` after each. An error from `progress`
    /// ends the run.
    ///
    /// Tiles take steps of milliseconds. HashLife's grow, unless [`Options::step_time`] limits them.
    pub fn advance_to_with(
        &mut self,
        generation: &BigUint,
        mut progress: impl FnMut(&Universe) -> Result<()>,
    ) -> Result<()> {
        if *generation < self.generation {
            let now = &self.generation;
            return Err(Error::Invalid(format!("generation {generation} is in the past: the pattern is at {now}")));
        }
        let limit = u64::from(Universe::MAX_LOG2_GENERATION);
        if generation.bits() > limit && *generation > BigUint::from(1u8) << limit {
            return Err(Error::TooLarge(format!("generations stop at 2^{limit}")));
        }
        while self.generation < *generation {
            self.generation += self.driver.step(&(generation - &self.generation), self.generation.bit(0))?;
            progress(self)?;
        }
        Ok(())
    }

    /// The pattern as it is now. The first call after a change copies it out of the engine.
    pub fn pattern(&self) -> Pattern {
        self.labels.clone().with_tree(self.driver.holder.tree().clone()).with_generation(self.generation.clone())
    }

    /// The generation that the cells belong to.
    pub fn generation(&self) -> &BigUint {
        &self.generation
    }

    /// The rule under which the cells evolve.
    pub fn rule(&self) -> &Rule {
        self.labels.rule()
    }

    /// The number of live cells.
    pub fn population(&self) -> BigUint {
        self.driver.holder.population()
    }

    /// The smallest box around the live cells, if there are any.
    pub fn bounds(&self) -> Option<Bounds> {
        self.driver.holder.bounds()
    }

    /// Whether the cell lives.
    pub fn get(&self, cell: impl Into<Cell>) -> bool {
        let cell = cell.into();
        self.rule().topology().is_none_or(|grid| grid.extent().contains(cell)) && self.driver.holder.get(cell)
    }

    /// Brings a cell to life or kills it. Fails, and changes nothing, if the cell is outside the rule's
    /// bounded grid, memory runs out, or the cancel handle is set.
    pub fn set(&mut self, cell: impl Into<Cell>, alive: bool) -> Result<()> {
        let cell = cell.into();
        if self.get(cell) == alive {
            return Ok(());
        }
        check_on_grid(self.rule(), &crate::Rect::from_corners(cell, cell).into())?;
        self.driver.set(cell, alive, self.generation.bit(0))
    }

    /// The engine that holds the cells. Before the first step or edit, that is the one that was asked for.
    pub fn engine(&self) -> Engine {
        self.driver.engine()
    }

    /// Uses this engine from the next step on. Fails if it cannot run the rule's grid.
    pub fn set_engine(&mut self, engine: Engine) -> Result<()> {
        self.driver.choose(engine)
    }

    /// The bytes in use now.
    pub fn memory(&self) -> usize {
        self.driver.holder.memory()
    }
}

fn check_on_grid(rule: &Rule, cells: &Bounds) -> Result<()> {
    let Some(topology) = rule.topology() else { return Ok(()) };
    let grid = Bounds::from(topology.extent());
    let last = |first: &BigInt, length: &BigUint| first + BigInt::from(length.clone()) - 1;
    for (lines, is_bounded, first, length, grid_first, grid_length) in [
        ("columns", topology.width != 0, &cells.x, &cells.width, &grid.x, &grid.width),
        ("rows", topology.height != 0, &cells.y, &cells.height, &grid.y, &grid.height),
    ] {
        let (last, grid_last): (BigInt, BigInt) = (last(first, length), last(grid_first, grid_length));
        if is_bounded && (first < grid_first || last > grid_last) {
            return Err(Error::Invalid(format!(
                "cells lie outside the grid of {rule}: they take {lines} {first} to {last}, \
                 and the grid has {lines} {grid_first} to {grid_last}"
            )));
        }
    }
    Ok(())
}

impl fmt::Debug for Universe {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Universe")
            .field("rule", &format_args!("{}", self.rule()))
            .field("generation", &self.generation)
            .field("engine", &self.engine())
            .finish_non_exhaustive()
    }
}
