//! The automatic choice of engine. It only times them, so it can cost speed but never a cell.
//!
//! Tiles have a known price for each generation. HashLife's is unknown: it starts at several times
//! theirs and may fall to nothing. So HashLife gets an account. It earns what tiles would have spent on
//! the generations that it completes, pays for its own time, and keeps the cells while it is in credit.
//! Its losses are held to a small share of the whole run.

/// Guesses, in seconds, until there are measurements: stepping a busy tile with those that it wakes, moving it between engines, and
/// what any step of HashLife spends on each distinct node.
const TILE_STEP: f64 = 50e-9;
const TILE_MOVE: f64 = 400e-9;
const NODE_STEP: f64 = 500e-9;

/// A trial is worthless unless HashLife has time to learn: what tiles need for this many generations,
/// and at least this many seconds.
const TRIAL_GENERATIONS: f64 = 512.0;
const LEAST_TRIAL: f64 = 1.5e-3;

/// The share of the rest of the run that trials may lose, from when no leaf repeats to when many do;
/// and the share of the run so far.
const SHARE_OF_RUN: (f64, f64) = (0.05, 0.4);
const SHARE_OF_PAST: f64 = 0.3;

/// A soup that is burning out has nothing to teach HashLife. Its population falls below this share
/// each time its age doubles, which shows after this many generations.
const DECAY: f64 = 0.93;
const LEAST_TREND: f64 = 32.0;

/// A forecast expects a generation to cost at most this many times what it does now.
const MOST_GROWTH: f64 = 4.0;

/// A sample can miss the few tiles that are awake.
const LEAST_AWAKE: f64 = 0.1;

/// A pattern whose leaves occur this often goes to HashLife without a trial.
const REPETITIVE: f64 = 2.25;

/// All times are in seconds.
#[derive(Default)]
pub struct Policy {
    /// The time of all steps so far.
    pub spent: f64,
    /// What a generation takes on tiles, and when that was last measured.
    tile_price: f64,
    priced_at: f64,
    credit: f64,
    /// The credit that HashLife was last given, and all that it has lost.
    stake: f64,
    lost: f64,
    /// HashLife's last step since then: its time for each generation, and in all.
    last_price: f64,
    last_time: f64,
    /// When to look again whether a pattern on tiles has become repetitive.
    next_survey: f64,
    /// What the last survey found.
    tiles: f64,
    nodes: f64,
    guessed_price: f64,
    repetition: f64,
    /// The generations done on tiles, and how many that was when the cells were last counted.
    tile_generations: f64,
    counted_at: f64,
    population: f64,
    /// The factor by which the population changed since the count before, or 0 if it is too soon to say.
    growth: f64,
}

impl Policy {
    /// Notes the pattern's tiles, the share of them that is awake, its distinct nodes, and how often its
    /// average leaf occurs.
    pub fn surveyed(&mut self, tiles: f64, share_awake: f64, nodes: f64, repetition: f64) {
        let share_awake = share_awake.max(LEAST_AWAKE);
        (self.tiles, self.nodes, self.guessed_price) = (tiles, nodes, tiles * share_awake * TILE_STEP);
        if self.spent == 0.0 {
            self.tile_price = self.guessed_price;
        }
        // What is repeated but asleep costs tiles nothing either.
        self.repetition = 1.0 + (repetition - 1.0).max(0.0) * share_awake;
        self.next_survey = 4.0 * self.spent;
    }

    /// The time that tiles would need for the rest of the run, if the pattern grows on as it has.
    fn time_ahead(&self, remaining: f64) -> f64 {
        let doublings = (1.0 + remaining / 2.0 / self.tile_generations.max(1.0)).log2();
        remaining * self.tile_price * self.growth.max(1.0).powf(doublings).min(MOST_GROWTH)
    }

    /// Whether the pattern is repetitive enough to go to HashLife.
    pub fn suits_hashlife(&mut self, remaining: f64) -> bool {
        let repetition = self.repetition;
        // In a few generations HashLife has little to reuse but what is repeated in space.
        let is_promising = repetition >= REPETITIVE && repetition * remaining.sqrt() >= 8.0 * REPETITIVE;
        let stake = remaining.min(4.0 * TRIAL_GENERATIONS) * self.tile_price / 2.0;
        let is_worth_it = stake >= LEAST_TRIAL.max(self.nodes * NODE_STEP);
        is_promising && is_worth_it && self.can_afford_loss() && self.open_account(stake)
    }

    pub fn tiles_ran(&mut self, generations: f64, took: f64) {
        (self.spent, self.tile_generations) = (self.spent + took, self.tile_generations + generations);
        (self.tile_price, self.priced_at) = (took / generations, self.spent);
    }

    /// Whether it is time to copy a board of `tiles` tiles into a tree, to see if it suits HashLife.
    pub fn wants_survey(&self, tiles: f64, remaining: f64) -> bool {
        let least = LEAST_TRIAL.max(32.0 * tiles * TILE_MOVE);
        let ahead = self.time_ahead(remaining);
        self.spent >= self.next_survey && ahead >= least && 2.0 * self.spent >= least
    }

    /// Whether it is time to count the cells on tiles again.
    pub fn wants_population(&self) -> bool {
        self.tile_generations >= 2.0 * self.counted_at
    }

    pub fn counted(&mut self, population: f64) {
        let shows_trend = self.tile_generations >= LEAST_TREND && self.population > 0.0;
        self.growth = if shows_trend { population / self.population } else { 0.0 };
        (self.population, self.counted_at) = (population, self.tile_generations.max(1.0));
    }

    /// Whether to give HashLife a trial with a board of `tiles` tiles.
    pub fn tries_hashlife(&mut self, tiles: f64, remaining: f64) -> bool {
        let share = (SHARE_OF_RUN.0 * self.repetition.powi(2)).min(SHARE_OF_RUN.1);
        let least = LEAST_TRIAL.max(TRIAL_GENERATIONS * self.tile_price).max(4.0 * tiles * TILE_MOVE);
        // A trial is only worth repeating with more to spend than the earlier ones lost.
        let most = share * self.time_ahead(remaining) - 2.0 * self.lost;
        let stake = (4.0 * TRIAL_GENERATIONS * self.tile_price).max(self.spent / 2.0).max(least).min(most);
        self.growth >= DECAY && least <= most && self.can_afford_loss() && self.open_account(stake)
    }

    fn can_afford_loss(&self) -> bool {
        self.lost <= SHARE_OF_PAST * self.spent
    }

    fn open_account(&mut self, stake: f64) -> bool {
        (self.credit, self.stake, self.last_price, self.last_time) = (stake, stake, f64::INFINITY, 0.0);
        true
    }

    /// The time that HashLife may take for a step, unless it has shown itself the faster.
    pub fn time_limit(&self, generations: f64) -> Option<f64> {
        // A step that is given up loses all its work, so a mere guess at the price gets more room.
        let times = if self.tile_price == self.guessed_price { 10.0 } else { 3.0 };
        let limit = (self.credit + times * generations * self.tile_price).max(2.0 * self.last_time);
        (self.last_price > self.tile_price).then_some(limit)
    }

    /// Whether HashLife's last step was close enough to the tiles' price for that to need checking.
    pub fn doubts_tile_price(&self, generations: f64, took: f64) -> bool {
        let since = self.spent + took - self.priced_at;
        let is_due = since > LEAST_TRIAL.max(self.priced_at).max(16.0 * self.nodes * NODE_STEP);
        is_due && 3.0 * took > generations * self.tile_price
    }

    /// Prices tiles anew after a survey, by `measure` if that is cheap and works, or else by its guess.
    pub fn price_tiles(&mut self, took: f64, measure: impl FnOnce() -> Option<f64>) {
        let is_cheap = self.spent + took - self.priced_at > 32.0 * self.tiles * TILE_MOVE;
        self.tile_price = is_cheap.then(measure).flatten().unwrap_or(self.guessed_price);
        self.priced_at = self.spent + took;
    }

    /// Tiles cannot hold the pattern, so HashLife has no rival.
    pub fn rule_out_tiles(&mut self) {
        (self.tile_price, self.credit) = (f64::INFINITY, f64::INFINITY);
    }

    pub fn are_tiles_ruled_out(&self) -> bool {
        self.tile_price.is_infinite()
    }

    pub fn is_in_credit(&self) -> bool {
        self.credit > 0.0
    }

    pub fn trial_failed(&mut self, took: f64) {
        self.spent += took;
        self.book(-took.max(self.credit));
    }

    pub fn hashlife_ran(&mut self, generations: f64, took: f64, remaining: f64) {
        self.spent += took;
        let (price, gain) = (took / generations, generations * self.tile_price - took);
        // A price that is falling fast will be repaid, if the run is long.
        let is_learning = price < 0.85 * self.last_price && remaining * self.tile_price > 8.0 * self.spent;
        let is_forgiven = is_learning && self.last_price.is_finite();
        self.book(if is_forgiven { gain.max(0.0) } else { gain });
        (self.last_price, self.last_time) = (price, took);
    }

    fn book(&mut self, gain: f64) {
        // Old gains must not keep HashLife in place for long once the pattern turns to chaos.
        self.credit = (self.credit + gain).min(self.stake + self.spent / 4.0);
        if !self.is_in_credit() {
            (self.lost, self.repetition) = (self.lost + self.stake - self.credit, 1.0);
        }
    }
}
