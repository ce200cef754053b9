//! Holds the cells in one engine at a time, and moves them between engines by way of a tree.

use std::sync::{Arc, OnceLock};
use std::time::Instant;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::hashlife::{HashLife, Outcome};
use super::tiles::{Tiles, WAKEFUL_STEPS};
use super::{Context, Engine};
use crate::tree::Tree;
use crate::{Bounds, Cell, CellSet, Error, Pattern, Result, Rule};

/// A live cell in a set, and its nine entries in the map of the next generation while that grows.
const BYTES_PER_CELL: usize = 1536;

enum Active {
    /// The snapshot is all there is.
    None,
    Cells(CellSet),
    Tiles(Box<Tiles>),
    HashLife {
        engine: Box<HashLife>,
        streams: bool,
    },
}

pub struct Holder {
    pub context: Arc<Context>,
    pub budget: usize,
    active: Active,
    /// The cells as a tree, if anyone has asked since they last changed.
    snapshot: OnceLock<Arc<Tree>>,
    /// What HashLife has learnt, while it does not hold the cells.
    idle: Option<Box<HashLife>>,
}

impl Holder {
    pub fn new(context: Context, tree: Arc<Tree>, budget: usize) -> Holder {
        Holder { context: Arc::new(context), budget, active: Active::None, snapshot: tree.into(), idle: None }
    }

    pub fn engine(&self) -> Option<Engine> {
        match self.active {
            Active::None => None,
            Active::Cells(_) => Some(Engine::Cells),
            Active::Tiles(_) => Some(Engine::Tiles),
            Active::HashLife { streams, .. } => Some(if streams { Engine::StreamLife } else { Engine::HashLife }),
        }
    }

    pub fn tiles(&self) -> Option<&Tiles> {
        if let Active::Tiles(tiles) = &self.active { Some(tiles) } else { None }
    }

    pub fn tree(&self) -> &Arc<Tree> {
        self.snapshot.get_or_init(|| {
            Arc::new(match &self.active {
                Active::None => unreachable!("the snapshot is kept until an engine has the cells"),
                Active::Cells(cells) => cells.iter().collect(),
                Active::Tiles(tiles) => tiles.to_tree(),
                Active::HashLife { engine, .. } => engine.to_tree(),
            })
        })
    }

    pub fn population(&self) -> BigUint {
        match &self.active {
            Active::Cells(cells) => cells.len().into(),
            Active::Tiles(tiles) => tiles.population().into(),
            _ => self.tree().population(),
        }
    }

    pub fn bounds(&self) -> Option<Bounds> {
        match &self.active {
            Active::Cells(cells) => cells.bounds().map(Bounds::from),
            Active::Tiles(tiles) => tiles.bounds(),
            _ => self.tree().bounds(),
        }
    }

    pub fn memory(&self) -> usize {
        let active = match &self.active {
            Active::None => 0,
            Active::Cells(cells) => cells.len() * 2 * size_of::<Cell>(),
            Active::Tiles(tiles) => tiles.memory(),
            Active::HashLife { engine, .. } => engine.memory(),
        };
        active
            + self.idle.as_ref().map_or(0, |idle| idle.memory())
            + self.snapshot.get().map_or(0, |tree| tree.memory())
    }

    pub fn get(&self, cell: Cell) -> bool {
        match &self.active {
            Active::None => self.tree().contains(cell),
            Active::Cells(cells) => cells.contains(cell),
            Active::Tiles(tiles) => tiles.get(cell),
            Active::HashLife { engine, .. } => engine.get(cell),
        }
    }

    /// Edits a cell in the engine that holds it.
    pub fn set(&mut self, cell: Cell, alive: bool) -> Result<()> {
        if let Active::Cells(cells) = &self.active {
            self.fit_cells(cells.len())?;
        }
        match &mut self.active {
            Active::None => unreachable!("an engine is chosen before an edit"),
            Active::Cells(cells) if alive => _ = cells.insert(cell),
            Active::Cells(cells) => _ = cells.remove(cell),
            Active::Tiles(tiles) => tiles.set(cell, alive)?,
            Active::HashLife { engine, .. } => engine.set(cell, alive)?,
        }
        self.snapshot.take();
        Ok(())
    }

    /// Moves the cells to an engine. If that fails they are safe, but perhaps in no engine.
    pub fn switch(&mut self, engine: Engine, odd: bool) -> Result<()> {
        if self.engine() == Some(engine) {
            return Ok(());
        }
        let tree = Arc::clone(self.tree());
        if let Active::HashLife { engine, .. } = std::mem::replace(&mut self.active, Active::None) {
            self.idle = Some(engine);
        }
        let (context, budget) = (Arc::clone(&self.context), self.budget);
        self.active = match engine {
            Engine::Auto => unreachable!("the driver names a real engine"),
            Engine::Cells => {
                self.idle = None;
                self.fit_cells(tree.population().to_usize().unwrap_or(usize::MAX))?;
                Active::Cells(Pattern::new().with_tree(tree).to_cell_set()?)
            }
            Engine::Tiles => {
                self.idle.take_if(|idle| idle.memory() > budget / 8);
                Active::Tiles(Box::new(Tiles::new(context, &tree, odd, budget)?))
            }
            Engine::HashLife | Engine::StreamLife => {
                let mut hashlife = match self.idle.take() {
                    Some(idle) => idle,
                    None => Box::new(HashLife::new(context, budget)?),
                };
                hashlife.load(&tree)?;
                Active::HashLife { engine: hashlife, streams: engine == Engine::StreamLife }
            }
        };
        Ok(())
    }

    /// The seconds that a generation would take on tiles, if they fit beside the engine. The copy that is
    /// timed is thrown away, so that HashLife stays on the generations whose results it knows.
    pub fn time_tiles(&self, odd: bool) -> Result<f64> {
        let tree = self.tree();
        let mut tiles = Tiles::new(Arc::clone(&self.context), tree, odd, self.budget.saturating_sub(self.memory()))?;
        tiles.advance(WAKEFUL_STEPS, usize::MAX)?;
        let started = Instant::now();
        let generations = tiles.advance(64, 4096)?;
        Ok(started.elapsed().as_secs_f64() / generations as f64)
    }

    fn fit_cells(&self, count: usize) -> Result<()> {
        if count <= self.budget / BYTES_PER_CELL { Ok(()) } else { Err(Error::OutOfMemory { budget: self.budget }) }
    }

    /// Advances the cell set by one generation.
    pub fn step_cells(&mut self, rule: &Rule, odd: bool) -> Result<()> {
        let Active::Cells(cells) = &self.active else { unreachable!("the cells are in a set") };
        self.fit_cells(cells.len())?;
        self.active = Active::Cells(cells.next(rule, &rule.table().phases()[usize::from(odd)])?);
        self.snapshot.take();
        Ok(())
    }

    /// Advances the tiles by at most `generations`, stepping about `work` tiles. Returns how many.
    pub fn step_tiles(&mut self, generations: &BigUint, work: usize) -> Result<BigUint> {
        let Active::Tiles(tiles) = &mut self.active else { unreachable!("the cells are in tiles") };
        self.snapshot.take();
        self.idle.take_if(|_| tiles.memory() > self.budget / 4);
        if tiles.is_settled() {
            tiles.skip(generations.bit(0));
            return Ok(generations.clone());
        }
        tiles.advance(generations.to_u64().unwrap_or(u64::MAX), work).map(BigUint::from)
    }

    /// Advances HashLife or StreamLife by exactly `generations`, or not at all.
    pub fn step_hashlife(&mut self, generations: &BigUint, odd: bool, deadline: Option<Instant>) -> Result<Outcome> {
        let Active::HashLife { engine, streams } = &mut self.active else { unreachable!("the cells are in a store") };
        self.snapshot.take();
        engine.step(generations, odd, *streams, deadline)
    }
}
