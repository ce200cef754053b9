//! Finds the period of a bounded grid, so that any number of generations can be skipped.
//!
//! This is Brent's method: the cells are marked whenever the time since the last edit has doubled, and
//! each later generation is compared with the mark, cell for cell. That costs next to nothing, because a
//! leaf that differed before is looked at first, and nearly always differs again.

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use super::{Cells, Context, Runner, Step};
use crate::base::hash::HashSet;
use crate::tree::{Leaf, Patch};
use crate::{Rect, Result};

/// Runs that are shorter than this are over before a mark would pay.
const FIRST_MARK: u64 = 64;

/// A mark's leaf, with the room that its list needs while it grows or is searched.
const BYTES_PER_LEAF: usize = 176;

#[derive(Default)]
pub(super) struct Cycles {
    /// The generations since the last edit, and what that was at the mark.
    elapsed: u64,
    marked_at: u64,
    mark: Option<Mark>,
    /// Always even, since engines may tell even generations from odd ones.
    period: Option<u64>,
}

/// A plane, and a column and row of leaves.
type Place = (usize, (i64, i64));

struct Mark {
    leaves: Vec<(Place, Leaf)>,
    /// Leaves of the mark that have differed from later generations, the latest first.
    witnesses: Vec<(Place, Leaf)>,
}

impl Mark {
    fn equals(&mut self, cells: &dyn Cells) -> bool {
        let differs = |&((plane, place), marked): &(Place, Leaf)| cells.leaf(plane, place) != marked;
        if let Some(index) = self.witnesses.iter().position(differs) {
            self.witnesses[..=index].rotate_right(1);
            return false;
        }
        let witness = self.leaves.iter().copied().find(differs).or_else(|| {
            let marked = HashSet::from_iter(self.leaves.iter().map(|&((_, place), _)| place));
            let new = cells.patches(Rect::PLANE).find(|patch| !marked.contains(&patch.place))?;
            Some(((0, new.place), Leaf::default()))
        });
        self.witnesses.splice(..0, witness);
        witness.is_none()
    }
}

impl Cycles {
    pub fn memory(&self) -> usize {
        self.mark.as_ref().map_or(0, |mark| size_of_val(&*mark.leaves))
    }

    /// Takes a step on `runner`, or skips whole periods.
    pub fn advance(&mut self, context: &Context, runner: &mut dyn Runner, step: Step) -> Result<BigUint> {
        if let Some(period) = self.period {
            let periods = step.remaining - step.remaining % period;
            return if periods.is_zero() { runner.advance(step) } else { Ok(periods) };
        }
        if self.elapsed >= FIRST_MARK.max(2 * self.marked_at) {
            self.mark = None;
            (self.marked_at, self.mark) = (self.elapsed, Cycles::mark(context, runner));
        }

        let (mut since_mark, mut period) = (self.elapsed - self.marked_at, None);
        let mut is_back = |cells: &dyn Cells| {
            since_mark += 1;
            let is_back = since_mark.is_multiple_of(2) && self.mark.as_mut().is_some_and(|mark| mark.equals(cells));
            period = is_back.then_some(since_mark);
            is_back
        };
        let generations = runner.advance(Step { stop_at: Some(&mut is_back), ..step })?;
        // An engine that skips by itself has no need of this.
        self.elapsed = self.elapsed.saturating_add(generations.to_u64().unwrap_or(u64::MAX)).min(u64::MAX / 4);
        if period.is_some() {
            (self.period, self.mark) = (period, None);
        }
        Ok(generations)
    }

    /// The cells as they are, if there is room for them beside the engine and its snapshot.
    fn mark(context: &Context, runner: &dyn Runner) -> Option<Mark> {
        let (mut leaves, beside) = (Vec::new(), 2 * runner.memory());
        for Patch { place, cells } in runner.patches(Rect::PLANE) {
            context.check_room(beside + leaves.len() * BYTES_PER_LEAF).ok()?;
            leaves.push(((0, place), cells));
            leaves.extend((1..context.planes).map(|plane| ((plane, place), runner.leaf(plane, place))));
        }
        Some(Mark { leaves, witnesses: Vec::new() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Pattern;

    #[test]
    fn cells_differ_from_a_mark_if_a_leaf_has_changed_gone_or_come() {
        let pattern = |runs: &str| runs.parse::<Pattern>().unwrap();
        let marked = pattern("o40bo!");
        let leaves = Vec::from_iter(marked.planes().patches(Rect::PLANE).map(|patch| ((0, patch.place), patch.cells)));
        let mut mark = Mark { leaves, witnesses: Vec::new() };
        for other in ["2o39bo!", "o!", "o40bo40bo!"] {
            assert!(!mark.equals(pattern(other).planes()), "{other}");
            assert!(mark.equals(marked.planes()));
        }
    }
}
