//! Runs one soup after another until it can tell what each leaves.
//!
//! Most soups fall asleep, which proves that they have period 2. In the others the activity, the number of cells
//! that differ from two generations before, turns periodic. That only prompts a proof: every group of the trail over
//! such a period must return, and their tracks must stay apart.

mod lifespan;

use std::cmp::Reverse;

use super::board::{Board, STEP};
use super::fleet::{Fleet, Ship};
use super::groups::Groups;
use super::growth::{self, EXPLOSIVE, MOST_POPULATION, PATHOLOGICAL, check_explosion};
use super::ledger::Ledger;
use super::soups::Soups;
use crate::analysis::identify::{Identity, identify};
use crate::analysis::physics::Physics;
use crate::analysis::shape::Shape;
use crate::analysis::track::stay_apart;
use crate::analysis::trend::{Trend, low_bits};
use crate::kernel::Kernel;
use crate::{Cell, Error, Result};

/// Ships are looked for, and the activity is sampled, after so many generations. Most periods divide the second.
const LIFT_EVERY: u64 = 32;
const SAMPLE_EVERY: u64 = 120;

/// Ships that fly close together are rare, but left on the board they would stretch it without end.
const FLOCKS_EVERY: u64 = 1024;

/// Growth is believed from this generation on, if it has been linear for half the soup's life.
const GROWTH_FROM: u64 = 1 << 14;

/// The shortest trail that holds a gun or puffer together.
const GROWTH_SPAN: u64 = 14 * SAMPLE_EVERY;

/// The effort for one soup: its generations, and the cells of its bitmap.
const MOST_GENERATIONS: u64 = 1 << 17;
const MOST_CELLS: usize = 1 << 24;

/// Past these a soup has exploded: windows in one step, and windows in all.
const MOST_WINDOWS: usize = 1 << 12;
const MOST_WORK: usize = 1 << 24;

/// The largest population for which a soup that the board has given up gets the slow proof.
const PROVABLE_POPULATION: u64 = 1 << 14;

/// A soup that has settled.
#[derive(Clone, Copy)]
pub(super) struct Settled {
    /// From this generation at the latest, its population has the period. With no period, that is its exact lifespan.
    pub by: u64,
    period: Option<u64>,
    pub population: u64,
}

pub(super) struct Stove<'a> {
    soups: &'a Soups,
    physics: &'a Physics,
    board: Board<'a>,
    fleet: Fleet,
    groups: Groups,
    pub ledger: Ledger<'a>,
    generation: u64,
    /// The windows of the last step, and of all.
    windows: usize,
    work: usize,
    activity: Vec<u64>,
}

impl<'a> Stove<'a> {
    pub fn new(soups: &'a Soups, physics: &'a Physics, kernel: &'a Kernel) -> Stove<'a> {
        let (board, ledger) = (Board::new(physics, kernel), Ledger::new(physics));
        let (groups, generation, windows, work, activity) = Default::default();
        Stove { soups, physics, board, fleet: Fleet::default(), groups, ledger, generation, windows, work, activity }
    }

    /// Notes in the ledger what a soup leaves, and returns when it settled, if it did.
    pub fn cook(&mut self, soup: u64) -> Result<Option<Settled>> {
        self.physics.means.cancel.check()?;
        self.start(soup);
        let verdict = match self.follow(soup) {
            Err(Error::TooLarge(_)) => EXPLOSIVE,
            Err(Error::OutOfMemory { .. }) => PATHOLOGICAL,
            outcome => return outcome,
        };
        // The trail may be left half drawn.
        self.board = Board::new(self.physics, self.board.kernel);
        self.ledger.noted.clear();
        self.ledger.note_code(verdict);
        Ok(None)
    }

    fn start(&mut self, soup: u64) {
        self.board.reset(self.soups.rows(soup));
        self.fleet.ships.clear();
        self.ledger.noted.clear();
        self.activity.clear();
        (self.generation, self.work) = (0, 0);
    }

    fn cells(&self) -> impl Iterator<Item = Cell> {
        self.board.live_cells().chain(self.fleet.ships.iter().flat_map(Ship::cells))
    }

    /// Returns whether a ship came back on the board. No ship is lifted while the trail is traced.
    #[inline]
    fn step(&mut self, traces: bool) -> Result<bool> {
        self.generation += STEP;
        let (has_landed, samples) = (self.fleet.fly(&mut self.board), self.generation.is_multiple_of(SAMPLE_EVERY));
        self.windows = self.board.step(traces || samples)?;
        self.work += self.windows;
        if samples {
            self.physics.means.cancel.check()?;
            check_explosion(self.windows > MOST_WINDOWS || self.work > MOST_WORK)?;
            let on_board: u32 = self.board.field.leaps().map(|(_, leap)| leap.changed_cells()).sum();
            self.activity.push((on_board + self.fleet.activity()).into());
        }
        if traces {
            self.board.trace();
        } else if self.generation.is_multiple_of(LIFT_EVERY) {
            self.fleet.lift(&mut self.board);
            if self.generation.is_multiple_of(FLOCKS_EVERY) {
                self.fleet.lift_flocks(&mut self.board);
            }
        }
        Ok(has_landed)
    }

    fn follow(&mut self, soup: u64) -> Result<Option<Settled>> {
        let (mut last_awake, mut next_proof, mut next_growth, mut failures) = (0, 0, GROWTH_FROM, 0);
        loop {
            self.step(false)?;
            if self.windows > 0 {
                last_awake = self.generation;
            } else if self.fleet.has_left(self.board.hull) {
                let (ships, _) = self.survey(STEP)?;
                self.note_groups(&ships, STEP, true)?;
                return Ok(Some(Settled {
                    by: last_awake,
                    period: Some(STEP),
                    population: self.ledger.noted.population,
                }));
            }
            if !self.generation.is_multiple_of(SAMPLE_EVERY) || self.windows == 0 {
                continue;
            }

            let is_last = self.generation >= MOST_GENERATIONS || self.board.size() > MOST_CELLS;
            if (self.generation >= next_proof || is_last)
                && let Some(period) = self.steady_period()
            {
                // An object that returns mirrored or turned has a longer period than its activity.
                let (by, span) = (self.generation, period << (failures % 3));
                if self.prove(span)? {
                    return Ok(Some(Settled { by, period: Some(span), population: self.ledger.noted.population }));
                }
                (next_proof, failures) = (self.generation + self.generation / 8, failures + 1);
            }
            if self.generation >= next_growth || is_last {
                next_growth = 2 * self.generation;
                check_explosion(self.board.population() > MOST_POPULATION)?;
                let trend = Trend::find(&self.activity, 1, self.activity.len() / 2);
                let Some(period) = trend.map(|trend| trend.period as u64).or(is_last.then_some(1)) else { continue };
                match self.note_machines(GROWTH_SPAN.next_multiple_of(period * SAMPLE_EVERY))? {
                    None => return Ok(None),
                    Some(rest) if is_last => return self.give_up(soup, &rest),
                    Some(_) => self.ledger.noted.clear(),
                }
            }
        }
    }

    /// The period of the activity, if it has had one for a moment, or a longer one for a quarter of the soup's life.
    fn steady_period(&self) -> Option<u64> {
        let windows = [2, (self.activity.len() / 4).max(2)];
        let trend = windows.into_iter().find_map(|window| Trend::find(&self.activity, 0, window))?;
        Some(trend.period as u64 * SAMPLE_EVERY)
    }

    /// Groups the trail of so many generations. Returns the ships at their start, and whether all stayed off the board.
    fn survey(&mut self, span: u64) -> Result<(Vec<Ship>, bool)> {
        let (ships, mut has_landed) = (self.fleet.ships.clone(), false);
        self.board.make_room()?;
        self.board.begin_trail();
        for _ in 0..span / STEP {
            has_landed |= self.step(true)?;
        }
        self.groups.take(&mut self.board);
        Ok((ships, !has_landed))
    }

    /// Notes the ships, and the groups that have returned. That need not be checked if `all_return`.
    fn note_groups(&mut self, ships: &[Ship], span: u64, all_return: bool) -> Result<()> {
        ships.iter().try_for_each(|ship| self.ledger.note_ship(ship, span))?;
        let mut groups = self.groups.iter(&self.board).filter(|group| all_return || group.has_returned());
        groups.try_for_each(|group| self.ledger.note_group(group, span))
    }

    /// Notes the ash, if the soup is made of groups that return after `span` generations and never meet.
    fn prove(&mut self, span: u64) -> Result<bool> {
        let (ships, stayed_off) = self.survey(span)?;
        if stayed_off && self.groups.iter(&self.board).all(|group| group.has_returned()) {
            self.note_groups(&ships, span, true)?;
            if stay_apart(self.ledger.noted.tracks.iter().copied(), span) {
                return Ok(true);
            }
            self.ledger.noted.clear();
        }
        Ok(false)
    }

    /// Notes what returns, and what grows linearly. If nothing grows so, it hands back the groups that do neither,
    /// the largest first.
    fn note_machines(&mut self, span: u64) -> Result<Option<Vec<(Shape, Cell)>>> {
        let (ships, _) = self.survey(span)?;
        self.note_groups(&ships, span, false)?;
        let rest = self.groups.iter(&self.board).filter(|group| !group.has_returned());
        let mut rest = Vec::from_iter(rest.map(|group| group.shape()));
        rest.sort_by_key(|(shape, _)| Reverse(shape.population()));
        let mut machines = 0;
        for (shape, _) in &rest {
            let Some(name) = growth::linear_name(shape.cells(), self.physics)? else { break };
            self.ledger.note_code(&name);
            machines += 1;
        }
        Ok((machines == 0).then_some(rest))
    }

    /// Names cells that neither return nor grow linearly. If they do not grow at all, the soup may yet settle beyond
    /// what the board can hold or prove.
    fn give_up(&mut self, soup: u64, rest: &[(Shape, Cell)]) -> Result<Option<Settled>> {
        // Catagolue names one piece alone, and many that have already grown would seem to grow more slowly.
        let name_of = |groups: &[(Shape, Cell)]| {
            growth::power_name(groups.iter().flat_map(|(shape, corner)| shape.at(*corner)), self.physics)
        };
        let name = match name_of(&rest[..rest.len().min(1)])? {
            None if rest.len() > 1 => name_of(rest)?,
            name => name,
        };
        if name.is_none()
            && self.board.population() <= PROVABLE_POPULATION
            && let Identity { census: Some(census), since: Some(since), population: Some(population), .. } = identify(
                &self.soups.pattern(soup),
                &self.physics.means,
                Some(self.physics),
                Some(2 * MOST_GENERATIONS),
            )?
        {
            self.ledger.noted.clear();
            census.iter().for_each(|(code, &count)| (0..count).for_each(|_| self.ledger.note_code(code.as_str())));
            return Ok(Some(Settled { by: low_bits(&since), period: None, population: low_bits(&population) }));
        }
        self.ledger.note_code(name.unwrap_or(PATHOLOGICAL));
        Ok(None)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::means::Means;
    use crate::analysis::search::board::Area;
    use crate::base::Budget;
    use crate::{CancelHandle, CellSet, Rule, Simd};

    fn means() -> Means {
        Means { budget: Budget::new(Some(1 << 28)), cancel: CancelHandle::new() }
    }

    /// The first soup in Life that puts a ship back within a hundred steps.
    fn soup_with_a_landing() -> u64 {
        let soups = Soups::new("k_race", Rule::life(), "C1".parse().unwrap()).unwrap();
        let physics = Physics::new(soups.rule(), means()).unwrap();
        let kernel = Kernel::new(&physics.tables[0], Simd::default()).unwrap();
        let mut stove = Stove::new(&soups, &physics, &kernel);
        let has_landing = |&number: &u64| {
            stove.start(number);
            (0..90).any(|_| stove.step(false).unwrap())
        };
        (0..1000).find(has_landing).unwrap()
    }

    #[test]
    fn ships_that_fly_close_together_are_lifted() {
        let soups = Soups::new("", Rule::life(), "C1".parse().unwrap()).unwrap();
        let physics = Physics::new(soups.rule(), means()).unwrap();
        let kernel = Kernel::new(&physics.tables[0], Simd::default()).unwrap();
        let mut stove = Stove::new(&soups, &physics, &kernel);
        let glider = |x: i32, y: i32| [(x, y, 0b010), (x, y + 1, 0b100), (x, y + 2, 0b111)];
        stove.board.reset([glider(0, 0), glider(9, 1)].into_iter().flatten());
        let mut expected = CellSet::from_iter(stove.cells());
        while stove.generation < 3 * FLOCKS_EVERY {
            stove.step(false).unwrap();
            expected = expected.evolved(&Rule::life(), STEP).unwrap();
            assert_eq!(CellSet::from_iter(stove.cells()), expected);
            assert!(stove.fleet.ships.is_empty() || stove.generation >= FLOCKS_EVERY);
        }
        assert_eq!(stove.fleet.ships.len(), 2);
    }

    #[test]
    fn the_board_and_its_fleet_hold_the_cells_of_the_reference() {
        let (mut lifted, mut landed, mut has_grown) = (0, 0, false);
        let cases = [
            ("B3/S23", "C1", soup_with_a_landing(), 100),
            ("B36/S23", "1x256", 1, 30),
            ("B3/S2-i34q", "D8_4", 2, 30),
            ("B2/S34H", "C1", 3, 30),
        ];
        for (rule, symmetry, number, steps) in cases {
            let rule: Rule = rule.parse().unwrap();
            let soups = Soups::new("k_race", rule.clone(), symmetry.parse().unwrap()).unwrap();
            let physics = Physics::new(&rule, means()).unwrap();
            let start = soups.pattern(number).to_cell_set().unwrap();
            let next = |cells: &CellSet| cells.evolved(&rule, STEP).ok();
            let expected = Vec::from_iter(std::iter::successors(Some(start), next).take(steps));
            for simd in Simd::available() {
                let kernel = Kernel::new(&physics.tables[0], simd).unwrap();
                let mut stove = Stove::new(&soups, &physics, &kernel);
                stove.start(number);
                let size = stove.board.size();
                for (step, cells) in expected.iter().enumerate() {
                    assert_eq!(CellSet::from_iter(stove.cells()), *cells, "{rule}, {simd}, step {step}");
                    if step == 20 {
                        stove.board.wake(Area::new(310, 0, 1, 1));
                    }
                    landed += usize::from(stove.step(false).unwrap());
                    lifted += stove.fleet.ships.len();
                }
                has_grown |= stove.board.size() != size;
            }
        }
        assert!(lifted > 0 && landed > 0 && has_grown, "{lifted} {landed} {has_grown}");
    }
}
