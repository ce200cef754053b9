//! The engines, and the choice among them.

mod context;
mod hashlife;
mod holder;
mod options;
mod tiles;

use std::sync::Arc;
use std::time::{Duration, Instant};

use context::Context;
use hashlife::Outcome;
pub(crate) use holder::Holder;
use num_bigint::BigUint;
pub use options::{Engine, Options};

use crate::tree::Tree;
use crate::{Cell, Error, Result, Rule, default_memory};

pub(crate) struct Driver {
    pub holder: Holder,
    rule: Rule,
    choice: Engine,
    step_time: Option<Duration>,
    done: BigUint,
}

impl Driver {
    pub fn new(tree: Arc<Tree>, rule: &Rule, options: &Options) -> Result<Driver> {
        let budget = options.memory.unwrap_or_else(default_memory);
        let holder = Holder::new(Context::new(rule, options)?, tree, budget);
        let mut driver = Driver {
            holder,
            rule: rule.clone(),
            choice: Engine::Auto,
            step_time: options.step_time,
            done: BigUint::ZERO,
        };
        driver.choose(options.engine)?;
        Ok(driver)
    }

    pub fn choose(&mut self, engine: Engine) -> Result<()> {
        if self.rule.topology().is_some() && matches!(engine, Engine::HashLife | Engine::StreamLife) {
            return Err(Error::Unsupported(format!(
                "the {engine} engine cannot run the bounded grid of {}; auto, tiles and cells can",
                self.rule
            )));
        }
        self.choice = engine;
        Ok(())
    }

    pub fn engine(&self) -> Engine {
        self.holder.engine().unwrap_or(self.choice)
    }

    fn pick(&self) -> Engine {
        match self.choice {
            Engine::Auto => {
                if self.rule.topology().is_some() {
                    Engine::Tiles
                } else {
                    Engine::HashLife
                }
            }
            e => e,
        }
    }

    pub fn set(&mut self, cell: Cell, alive: bool, odd: bool) -> Result<()> {
        self.holder.switch(self.pick(), odd)?;
        self.holder.set(cell, alive)
    }

    pub fn step(&mut self, remaining: &BigUint, odd: bool) -> Result<BigUint> {
        self.holder.context.cancel.check()?;
        let engine = self.pick();
        self.holder.switch(engine, odd)?;
        match engine {
            Engine::Cells => self.holder.step_cells(&self.rule, odd).map(|()| 1u8.into()),
            Engine::Tiles => self.holder.step_tiles(remaining, 1 << 18),
            _ => {
                let odd = odd && self.holder.context.kernel.alternates();
                let first: u32 = std::env::var("FIRST").map_or(3, |s| s.parse().unwrap());
                let mut step = if odd {
                    BigUint::from(1u8)
                } else {
                    self.done.clone().max(BigUint::from(1u8) << first).min(remaining.clone())
                };
                let t = Instant::now();
                while self.holder.step_hashlife(&step, odd, None)? != Outcome::Done {
                    step >>= 1;
                    if step == BigUint::ZERO {
                        return Err(Error::OutOfMemory { budget: self.holder.budget });
                    }
                }
                if std::env::var("TRACE").is_ok() {
                    eprintln!("{step} {:?} {}", t.elapsed(), self.holder.memory() >> 20);
                }
                self.done += &step;
                Ok(step)
            }
        }
    }
}
