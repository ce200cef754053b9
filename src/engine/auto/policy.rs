//! Which engine runs next, as a pure function of what has been observed.
//!
//! Tiles have a steady price for each generation. HashLife starts at about five times that price, and falls
//! to nothing if and when the pattern repeats, which nobody can foresee. So HashLife gets *trials*:
//!
//! 1. A trial has a *stake*, which is a share of the time that tiles would need for the rest of the run.
//! 2. HashLife keeps the cells until it is slower than tiles and has lost its stake to them. The generations
//!    that it completes count, and what it has learnt is kept.
//! 3. A trial that fails halves the share, and the next needs twice the stake.
//! 4. Where most tiles are new, or the pattern looks like a soup, the stake is only a share of the time so far.
//!    While that is in doubt, it is an eighth of the usual.
//!
//! Staying on HashLife therefore loses at most the stakes, and staying on tiles ends as soon as a stake
//! would cover what HashLife needs to learn. No verdict is final, and none rests on one measurement.

use super::estimates::{Price, Progress, Trend};
use super::survey::Facts;
use crate::engine::Allowance;

/// The share of the run that the first trial may lose, and that any may.
const FIRST_SHARE: f64 = 0.45;
const LEAST_SHARE: f64 = 0.03;

/// With a greater share of new tiles than the first, HashLife may be slower than tiles; past the second, far slower.
const ORDERLY: f64 = 0.2;
const CHAOTIC: f64 = 0.4;

/// HashLife learns little in fewer generations than this, or in fewer seconds; and the price of tiles says
/// little about more generations than that.
const LEARNING: f64 = 576.0;
const LEAST_STAKE: f64 = 1e-3;
const FORESIGHT: f64 = 32768.0;

/// Guesses, in seconds: stepping a busy tile until that is measured, moving a tile between engines, and what
/// any step of HashLife spends on each distinct node.
const TILE_STEP: f64 = 16e-9;
const TILE_MOVE: f64 = 400e-9;
const NODE_STEP: f64 = 300e-9;

/// With so many busy tiles, the cache is too small and a step takes twice as long; it may take three times.
const CACHED_TILES: f64 = 6000.0;

/// What the policy is told. Times are in seconds.
#[derive(Clone, Copy, Debug)]
pub enum Observation {
    /// The caller waits for this many generations.
    Asked(f64),
    /// The population.
    Counted(f64),
    Surveyed(Facts, f64),
    /// The share of the tiles that are stepped which have not been seen before.
    Sampled(f64),
    /// What a generation took on a copy in tiles, if that had room, and what finding out took.
    TimedTiles(Option<f64>, f64),
    /// The cells went to the engine that was advised.
    Moved(f64),
    /// That engine took a step of so many generations, or gave one up with none.
    Stepped(f64, f64),
    /// That engine cannot hold the cells.
    OutOfRoom,
    /// The caller has put other cells in their place.
    Replaced,
}

/// Something to observe first, or the engine to run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Advice {
    Count,
    Survey,
    TimeTiles,
    Tiles,
    HashLife(Allowance),
}

#[derive(Clone, Debug, Default)]
pub struct Policy {
    /// The time of everything observed, and what that will be when a survey or a timing of tiles is next due.
    spent: f64,
    next_survey: f64,
    next_timing: f64,
    progress: Progress,
    trend: Trend,
    facts: Facts,
    novelty: Option<f64>,
    /// Whether `facts` are those of the cells as they are now.
    is_surveyed: bool,
    tiles: Price,
    /// Whether tiles took the last step, so that their price is no estimate.
    is_on_tiles: bool,
    /// The tiles that were too many for the budget.
    too_many: Option<f64>,
    trial: Option<Trial>,
    failures: i32,
    last_stake: f64,
}

#[derive(Clone, Copy, Debug)]
struct Trial {
    /// The time that had been spent before it.
    started: f64,
    stake: f64,
    lost: f64,
    hashlife: Price,
    last_step: f64,
    /// The steps that it has been judged on. One that ran out of time counts twice.
    steps: u32,
}

impl Policy {
    pub fn advice(&self) -> Advice {
        // Cells move by way of a tree, so a survey before each move costs little more.
        let would_move = self.trial.map_or(self.wants_trial(), |trial| self.fails(trial));
        match self.trial {
            None if self.trend.is_due(self.progress.done) && self.is_on_tiles => Advice::Count,
            _ if !self.is_surveyed && (would_move || self.spent >= self.next_survey) => Advice::Survey,
            None => Advice::Tiles,
            Some(trial) if self.doubts_tiles(trial) => Advice::TimeTiles,
            Some(trial) => {
                let seconds = self.credit(trial).max(2.0 * trial.last_step).max(trial.stake / 8.0);
                Advice::HashLife(Allowance { seconds, per_generation: self.tiles.get() })
            }
        }
    }

    pub fn observe(&mut self, observation: Observation) {
        match observation {
            Observation::Asked(generations) => self.progress.remaining = generations,
            Observation::Counted(cells) => self.trend.count(cells, self.progress.done),
            Observation::Surveyed(facts, seconds) => self.surveyed(facts, seconds),
            Observation::Sampled(novelty) => self.sampled(novelty),
            Observation::TimedTiles(price, seconds) => {
                self.charge(seconds, 0.0);
                (self.tiles, self.next_timing) =
                    (price.map_or(self.tiles, Price::of), (self.spent + 20.0 * seconds).max(1.5 * self.spent));
            }
            Observation::Moved(seconds) => self.charge(seconds, 0.0),
            Observation::Stepped(generations, seconds) => self.stepped(generations, seconds),
            Observation::OutOfRoom if self.trial.is_none() => self.too_many = Some(self.facts.tiles),
            Observation::OutOfRoom if self.can_tile() => self.end_trial(),
            Observation::OutOfRoom => {}
            Observation::Replaced => (self.is_surveyed, self.is_on_tiles, self.next_survey) = (false, false, 0.0),
        }
        let (stake, hashlife) = (self.stake(), Price::of(f64::INFINITY));
        match self.trial {
            _ if !self.is_surveyed => {}
            None if self.wants_trial() => {
                self.trial = Some(Trial { started: self.spent, stake, lost: 0.0, hashlife, last_step: 0.0, steps: 0 })
            }
            // The pattern may have grown since the stake was set.
            Some(trial) if stake > trial.stake => self.trial = Some(Trial { stake, ..trial }),
            _ => {}
        }
        if self.is_surveyed && self.trial.is_some_and(|trial| self.fails(trial) && !self.doubts_tiles(trial)) {
            self.end_trial();
        }
    }

    pub fn horizon(&self) -> f64 {
        self.progress.horizon()
    }

    fn surveyed(&mut self, facts: Facts, seconds: f64) {
        // While tiles do not run, their price is taken to follow the number that would be busy.
        if !self.is_on_tiles {
            let guess = TILE_STEP * (1.0 + (facts.busy / CACHED_TILES).min(2.0));
            let per_tile = if self.facts.busy > 0.0 { self.tiles.get() / self.facts.busy } else { guess };
            self.tiles = Price::of(per_tile * facts.busy);
        }
        self.charge(seconds, 0.0);
        self.trend.count(facts.cells, self.progress.done);
        (self.facts, self.is_surveyed) = (facts, true);
        let cost = seconds.max(facts.tiles.min(4.0 * facts.nodes) * TILE_MOVE);
        // HashLife's steps double, and so would the time lost on streams that no survey has seen.
        let pause = if self.trial.is_some() { 0.5 } else { 2.0 } * self.spent;
        self.next_survey = (self.spent + pause.max(50.0 * cost)).max(5.0 * LEAST_STAKE);
    }

    fn sampled(&mut self, novelty: f64) {
        // The trials so far had small stakes, and say little about a pattern that has since come to repeat.
        if novelty <= ORDERLY && (self.is_chaotic() || self.is_doubtful()) {
            self.failures = 0;
        }
        self.novelty = Some(novelty);
    }

    fn stepped(&mut self, generations: f64, seconds: f64) {
        // A step is about twice as long as the last. If it took far longer, that may be the host's fault, and
        // the next one will tell.
        let last_step = self.trial.filter(|trial| trial.steps > 0).map_or(f64::INFINITY, |trial| trial.last_step);
        let believed = seconds.min(4.0 * last_step);
        self.charge(believed, generations);
        self.spent += seconds - believed;
        self.progress.advance(generations);
        let price = if generations > 0.0 { seconds / generations } else { f64::INFINITY };
        match &mut self.trial {
            Some(trial) => {
                (trial.hashlife, trial.last_step) = (trial.hashlife.then(price), seconds);
                trial.steps = trial.steps.saturating_add(if generations > 0.0 { 1 } else { 2 });
            }
            None => self.tiles = if self.is_on_tiles { self.tiles.then(price) } else { Price::of(price) },
        }
        (self.is_surveyed, self.is_on_tiles) = (false, self.trial.is_none());
    }

    /// Counts time, and in a trial what that is more than tiles would have taken.
    fn charge(&mut self, seconds: f64, generations: f64) {
        self.spent += seconds;
        if let Some(trial) = &mut self.trial {
            // Old gains must not keep HashLife in place once the pattern turns to chaos.
            trial.lost = (trial.lost + seconds - generations * self.tiles.get()).max(0.0);
        }
    }

    fn can_tile(&self) -> bool {
        self.facts.fits_tiles && self.too_many.is_none_or(|too_many| self.facts.tiles < too_many / 2.0)
    }

    /// What moving the cells to tiles, or from them, takes.
    fn moving(&self) -> f64 {
        self.facts.tiles * TILE_MOVE
    }

    fn is_chaotic(&self) -> bool {
        self.novelty.map_or(self.facts.is_dense || self.trend.is_burning_out(), |share| share > CHAOTIC)
    }

    /// Until tiles have told, only a pattern that repeats in space is trusted to repeat in time.
    fn is_doubtful(&self) -> bool {
        self.novelty.map_or(self.facts.can_sample && self.facts.repetition < 2.0, |share| share > ORDERLY)
    }

    /// What a trial may lose if it starts now.
    fn stake(&self) -> f64 {
        let growth = if self.trend.is_growing() && self.horizon() > self.progress.done { 2.0 } else { 1.0 };
        let ahead = growth * self.horizon() * self.tiles.get() + if self.is_on_tiles { 0.0 } else { self.moving() };
        let past = self.trial.map_or(self.spent, |trial| trial.started);
        let foreseen = ahead.min((growth * FORESIGHT * self.tiles.get()).max(4.0 * past) + self.moving());
        let counted = match self.is_chaotic() {
            // Chaos soon becomes cheaper, for both engines.
            true => (ahead / 16.0).min(past / 8.0),
            false if self.is_doubtful() => foreseen.min(ahead / 8.0),
            false => foreseen,
        };
        counted * LEAST_SHARE.max(FIRST_SHARE / f64::powi(2.0, self.failures))
    }

    /// Whether a trial would have time to move the cells, to learn, and to go further than the last.
    fn wants_trial(&self) -> bool {
        let Facts { nodes, repetition, handicap, .. } = self.facts;
        let moving = nodes * NODE_STEP + if self.is_on_tiles { 2.0 * self.moving() } else { 0.0 };
        let learning = LEARNING.min(self.horizon()) * handicap / repetition * self.tiles.get();
        !self.can_tile() || self.stake() >= (moving + learning).max(2.0 * self.last_stake).max(LEAST_STAKE)
    }

    /// What the trial may still lose, with what going back to tiles would cost.
    fn credit(&self, trial: Trial) -> f64 {
        if self.can_tile() { trial.stake + self.moving() - trial.lost } else { f64::INFINITY }
    }

    fn fails(&self, trial: Trial) -> bool {
        trial.steps >= 2 && trial.hashlife.get() > self.tiles.get() && self.credit(trial) <= trial.stake / 8.0
    }

    /// Whether the estimated price of tiles could be misleading, and is cheap to check.
    fn doubts_tiles(&self, trial: Trial) -> bool {
        let is_close = trial.steps > 0 && 8.0 * trial.hashlife.get() > self.tiles.get();
        let is_cheap = self.spent >= self.next_timing.max(5.0 * LEAST_STAKE).max(40.0 * self.moving());
        self.is_surveyed && self.can_tile() && is_close && is_cheap
    }

    fn end_trial(&mut self) {
        self.last_stake = self.trial.take().map_or(0.0, |trial| trial.stake).max(self.stake());
        self.failures += 1;
    }
}
