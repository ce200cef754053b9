//! Takes one step at a time, each on the right engine.

use std::sync::Arc;
use std::time::{Duration, Instant};

use num_bigint::BigUint;
use num_traits::{One, ToPrimitive};

use super::hashlife::Outcome;
use super::holder::Holder;
use super::policy::Policy;
use super::stride::Stride;
use super::survey::Survey;
use super::{Context, Engine, Options};
use crate::kernel::Tile;
use crate::tree::Tree;
use crate::{Cell, Error, Result, Rule, default_memory};

/// A step of the tile engine is about this many visits to tiles: at first few, so that HashLife gets
/// an early trial, and then enough to make the step's own costs nothing.
const TILE_WORK: std::ops::RangeInclusive<usize> = 1 << 14..=1 << 18;

pub(crate) struct Driver {
    pub holder: Holder,
    rule: Rule,
    /// The engine that the user asked for.
    choice: Engine,
    policy: Policy,
    stride: Stride,
    step_time: Option<Duration>,
    tile_work: usize,
    /// When, in the policy's time, to look for opposed streams again.
    next_survey: f64,
    /// The generations of earlier runs, and of those and this one.
    done_earlier: f64,
    done: f64,
}

/// Near enough for estimates, and small enough to multiply.
fn roughly(generations: &BigUint) -> f64 {
    generations.to_f64().unwrap_or(f64::INFINITY).min(1e100)
}

impl Driver {
    pub fn new(tree: Arc<Tree>, rule: &Rule, options: &Options) -> Result<Driver> {
        let holder = Holder::new(Context::new(rule, options)?, tree, options.memory.unwrap_or_else(default_memory));
        let mut driver = Driver {
            holder,
            rule: rule.clone(),
            choice: Engine::Auto,
            policy: Policy::default(),
            stride: Stride::new(0, None),
            step_time: options.step_time,
            tile_work: *TILE_WORK.start(),
            next_survey: 0.0,
            done_earlier: 0.0,
            done: 0.0,
        };
        driver.choose(options.engine)?;
        Ok(driver)
    }

    pub fn choose(&mut self, engine: Engine) -> Result<()> {
        if self.rule.topology().is_some() && matches!(engine, Engine::HashLife | Engine::StreamLife) {
            let rule = &self.rule;
            return Err(Error::Unsupported(format!(
                "{engine} cannot run the bounded grid of {rule}; auto, tiles and cells can"
            )));
        }
        self.choice = engine;
        Ok(())
    }

    pub fn engine(&self) -> Engine {
        self.holder.engine().unwrap_or(self.choice)
    }

    pub fn set(&mut self, cell: Cell, alive: bool, odd: bool) -> Result<()> {
        if self.holder.engine().is_none() {
            self.place(1.0, odd)?;
        }
        let outcome = match self.holder.set(cell, alive) {
            Err(error) if self.holder.tiles().is_some() => {
                self.leave_full_tiles(error, 1.0, odd).and_then(|()| self.holder.set(cell, alive))
            }
            outcome => outcome,
        };
        outcome.map_err(|error| self.with_whole_budget(error))
    }

    /// An engine that runs out of memory knows only its own part of the budget.
    fn with_whole_budget(&self, error: Error) -> Error {
        if let Error::OutOfMemory { .. } = error { Error::OutOfMemory { budget: self.holder.budget } } else { error }
    }

    /// Advances by at least one generation and at most `remaining`, and returns how many.
    pub fn step(&mut self, remaining: &BigUint, odd: bool) -> Result<BigUint> {
        self.step_somehow(remaining, odd).map_err(|error| self.with_whole_budget(error))
    }

    fn step_somehow(&mut self, remaining: &BigUint, odd: bool) -> Result<BigUint> {
        loop {
            self.holder.context.cancel.check()?;
            self.place(self.horizon(remaining), odd)?;
            let done = match self.engine() {
                Engine::Cells => self.holder.step_cells(&self.rule, odd).map(|()| Some(BigUint::one()))?,
                Engine::Tiles => self.step_tiles(remaining, odd)?,
                _ => self.step_hashlife(remaining, odd).or_else(|error| self.give_up_hashlife(error).map(|()| None))?,
            };
            if let Some(generations) = done {
                self.done += roughly(&generations);
                if generations == *remaining {
                    self.done_earlier = self.done;
                }
                return Ok(generations);
            }
        }
    }

    /// The generations that are likely still to come: a caller that keeps coming back will come again.
    fn horizon(&self, remaining: &BigUint) -> f64 {
        roughly(remaining) + self.done_earlier
    }

    /// Whether the driver may move the cells between tiles and HashLife.
    fn is_free(&self) -> bool {
        self.choice == Engine::Auto && self.rule.topology().is_none()
    }

    /// Puts the cells in the engine that should take the next step.
    fn place(&mut self, remaining: f64, odd: bool) -> Result<()> {
        if !self.is_free() {
            return self.switch(if self.choice == Engine::Auto { Engine::Tiles } else { self.choice }, odd);
        }
        let wants_hashlife = match self.holder.engine() {
            None | Some(Engine::Cells) => {
                self.survey();
                self.policy.suits_hashlife(remaining)
            }
            Some(Engine::Tiles) => self.should_leave_tiles(remaining),
            Some(_) if !self.policy.is_in_credit() => false,
            Some(_) if self.policy.spent < self.next_survey => return Ok(()),
            Some(_) => true,
        };
        // Either may not fit in memory where the other does.
        if wants_hashlife {
            self.switch_to_hashlife(remaining, odd).or_else(|error| {
                self.give_up_hashlife(error)?;
                self.switch(Engine::Tiles, odd)
            })
        } else {
            self.switch(Engine::Tiles, odd).or_else(|error| self.leave_full_tiles(error, remaining, odd))
        }
    }

    fn survey(&mut self) {
        let survey = Survey::of(self.holder.tree());
        let nodes = self.holder.tree().nodes().len() as f64;
        let share_awake = survey.share_awake(&self.holder.context.kernel);
        self.policy.surveyed(survey.placed(Tile::LEVEL) as f64, share_awake, nodes, survey.repetition());
    }

    fn should_leave_tiles(&mut self, remaining: f64) -> bool {
        let Some(tiles) = self.holder.tiles() else { return false };
        if self.policy.wants_population() {
            self.policy.counted(tiles.population() as f64);
        }
        let Some(awake) = tiles.activity() else { return false };
        // Most tiles of a sparse board are empty, and cost little to move.
        let size = awake.max(tiles.size() / 4) as f64;
        if self.policy.wants_survey(size, remaining) {
            self.survey();
        }
        self.policy.suits_hashlife(remaining) || self.policy.tries_hashlife(size, remaining)
    }

    fn switch(&mut self, engine: Engine, odd: bool) -> Result<()> {
        if self.holder.engine() != Some(engine) {
            if matches!(engine, Engine::HashLife | Engine::StreamLife) {
                self.stride = Stride::new(Survey::of(self.holder.tree()).least_stride(), self.step_time);
            }
            self.holder.switch(engine, odd)?;
        }
        Ok(())
    }

    /// Moves to HashLife or StreamLife, whichever suits the pattern now.
    fn switch_to_hashlife(&mut self, remaining: f64, odd: bool) -> Result<()> {
        let started = Instant::now();
        let has_streams = Survey::of(self.holder.tree()).has_opposed_streams(&self.holder.context.kernel, remaining);
        self.next_survey =
            (4.0 * self.policy.spent).max(self.policy.spent + 0.1 + 100.0 * started.elapsed().as_secs_f64());
        self.switch(if has_streams { Engine::StreamLife } else { Engine::HashLife }, odd)
    }

    /// Goes on with HashLife after `error` on tiles, if that may help.
    fn leave_full_tiles(&mut self, error: Error, remaining: f64, odd: bool) -> Result<()> {
        if !self.is_free() || matches!(error, Error::Cancelled) {
            return Err(error);
        }
        self.policy.rule_out_tiles();
        self.switch_to_hashlife(remaining, odd)
    }

    /// Lets tiles go on after `error` in HashLife, if that may help.
    fn give_up_hashlife(&mut self, error: Error) -> Result<()> {
        if !self.is_free() || self.policy.are_tiles_ruled_out() || !matches!(error, Error::OutOfMemory { .. }) {
            return Err(error);
        }
        self.policy.trial_failed(0.0);
        Ok(())
    }

    /// Returns the generations done, or nothing if another engine must do them.
    fn step_tiles(&mut self, remaining: &BigUint, odd: bool) -> Result<Option<BigUint>> {
        let started = Instant::now();
        match self.holder.step_tiles(remaining, self.tile_work) {
            Ok(generations) => {
                self.policy.tiles_ran(roughly(&generations), started.elapsed().as_secs_f64());
                self.tile_work = (self.tile_work * 5 / 4).min(*TILE_WORK.end());
                Ok(Some(generations))
            }
            Err(error) => self.leave_full_tiles(error, self.horizon(remaining), odd).map(|()| None),
        }
    }

    /// Returns the generations done, or nothing if the step was given up.
    fn step_hashlife(&mut self, remaining: &BigUint, odd: bool) -> Result<Option<BigUint>> {
        // Under a rule that alternates, results are those from even generations.
        let is_evening_out = odd && self.holder.context.kernel.alternates();
        let generations = if is_evening_out { BigUint::one() } else { self.stride.next(remaining) };
        let own_limit = self.stride.time_limit(&generations, Duration::from_secs_f64(self.policy.spent));
        let trial_limit = self.policy.time_limit(roughly(&generations)).filter(|_| self.is_free());
        let limit =
            own_limit.into_iter().chain(trial_limit.and_then(|time| Duration::try_from_secs_f64(time).ok())).min();

        let started = Instant::now();
        let deadline = limit.and_then(|limit| started.checked_add(limit));
        let outcome = self.holder.step_hashlife(&generations, is_evening_out, deadline)?;
        let took = started.elapsed();
        match outcome {
            Outcome::Done => {
                if !is_evening_out {
                    self.stride.completed(&generations, took);
                }
                self.book_hashlife(
                    roughly(&generations),
                    took.as_secs_f64(),
                    self.horizon(remaining),
                    odd ^ generations.bit(0),
                );
                return Ok(Some(generations));
            }
            Outcome::TimeUp if limit != own_limit => self.policy.trial_failed(took.as_secs_f64()),
            Outcome::TimeUp => {
                self.policy.spent += took.as_secs_f64();
                self.stride.hurry(&generations);
            }
            Outcome::TooLong if self.stride.shorten(&generations) => {}
            Outcome::TooLong => return Err(Error::OutOfMemory { budget: self.holder.budget }),
        }
        Ok(None)
    }

    fn book_hashlife(&mut self, generations: f64, took: f64, remaining: f64, odd: bool) {
        if self.is_free() && remaining > generations && self.policy.doubts_tile_price(generations, took) {
            self.survey();
            self.policy.price_tiles(took, || self.holder.time_tiles(odd).ok());
        }
        self.policy.hashlife_ran(generations, took, remaining);
    }
}
