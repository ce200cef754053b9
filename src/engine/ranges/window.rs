//! Steps the awake part of a tile, from running sums over the cells that it sees.
//!
//! The live cells of a straight run are the difference of two running sums in its direction. A cell's count
//! is that of the cell above, plus the runs of the [outline](super::outline) that the neighbourhood gains, minus
//! those that it loses.

use bytemuck::{Pod, cast_slice, cast_slice_mut};

use super::area::{Area, Layout};
use super::board::{Board, Visit};
use super::outline::{Direction, EAST, Run, outline};
use super::strip::{self, Lane, Recipe, Spread, WIDTH, at, at_mut};
use crate::base::bits::between;
use crate::kernel::{Job, Stepper};
use crate::rule::{Counts, LongRange};

/// How a rule's windows are laid out and read.
///
/// A window has a layer of sums for each direction that the outline uses. Each of its rows holds that row of
/// every layer, side by side. In a layer, the cells start after `top` rows and one column of zeros, and what
/// lies to their right is left over from other visits.
pub struct Plan {
    range: usize,
    /// The neighbourhoods slide in from above the cells, so these rows hold all but one of a neighbourhood's,
    /// one more for its outline, and one for the sum before a run starts.
    top: usize,
    pub lane_bytes: usize,
    directions: Vec<Direction>,
    layer_width: usize,
    side: usize,
    spreads: Box<[Spread; 256]>,
    pub recipe: Recipe,
}

impl Plan {
    pub fn new(rule: &LongRange, layout: &Layout) -> Plan {
        let (range, runs) = (rule.range, outline(rule.shape, rule.range));
        let mut directions = Vec::from_iter(runs.iter().map(|run| run.direction));
        directions.sort_unstable();
        directions.dedup();
        let seen = layout.side() + 2 * range as usize;
        let layer_width = (seen + 2 + WIDTH).next_multiple_of(8);
        let sums_stride = layer_width * directions.len();
        let taps_of = |run: &Run| {
            let layer = directions.partition_point(|&direction| direction < run.direction) * layer_width;
            let tap = |(x, y)| (y + range + 2) as usize * sums_stride + layer + (x + range + 1) as usize;
            let (last, before) = (tap(run.cell(run.length - 1)), tap(run.cell(-1)));
            if run.is_gained { [last, before] } else { [before, last] }
        };
        // The outline is that of the whole shape, so where that covers the middle, a live cell counts itself.
        let own = u32::from(rule.shape.covers(range, 0, 0));
        let raised = |Counts(stretches): &Counts| stretches.iter().map(|(a, b)| (a + own, b + own)).collect();
        let largest = seen.max(rule.shape.neighbours(range).count() + own as usize);
        let recipe = Recipe {
            taps: runs.iter().map(taps_of).collect(),
            sums_stride,
            birth: rule.birth.0.clone(),
            survival: raised(&rule.survival),
            last_age: u32::from(rule.states) - 2,
        };
        let lane_bytes = (largest.ilog2() as usize / 8 + 1).next_power_of_two();
        let spreads = match lane_bytes {
            1 => Spread::table::<u8>(),
            2 => Spread::table::<u16>(),
            _ => Spread::table::<u32>(),
        };
        let range = range as usize;
        Plan { range, top: 2 * range + 2, lane_bytes, directions, layer_width, side: layout.side(), spreads, recipe }
    }

    /// About how many lanes a visit reads.
    pub fn cost(&self, visit: &Visit) -> usize {
        let Area { columns, rows } = visit.awake.grown(self.range as i64);
        columns.len() * rows.len() * (self.recipe.taps.len() + 6)
    }

    /// The bytes of a window's sums, its counts, the cells that it sees, and its three strips of verdicts.
    fn sizes(&self) -> [usize; 4] {
        let seen = self.side + 2 * self.range;
        let sums = (self.top + seen + 1) * self.recipe.sums_stride;
        [sums * self.lane_bytes, seen * WIDTH * self.lane_bytes, (seen / WIDTH + 2) * seen * 4, 3 * self.side * 4]
    }

    pub fn window_bytes(&self) -> usize {
        self.sizes().iter().sum()
    }
}

/// One thread's scratch space.
pub struct Window {
    sums: Vec<u64>,
    counts: Vec<u64>,
    /// The cells in state 1, in strips as in a tile. They start in the second column.
    alive: Vec<u32>,
    verdicts: Vec<u32>,
}

impl Window {
    pub fn new(plan: &Plan) -> Window {
        let [sums, counts, alive, verdicts] = plan.sizes();
        Window {
            sums: vec![0; sums / 8],
            counts: vec![0; counts / 8],
            alive: vec![0; alive / 4],
            verdicts: vec![0; verdicts / 4],
        }
    }

    #[inline(always)]
    fn step<L: Lane + Pod>(&mut self, stepper: impl Stepper, plan: &Plan, board: &Board, visit: &mut Visit) {
        let (layout, Area { columns: awake, rows }) = (&board.layout, visit.awake);
        let area = Area { columns: awake.in_whole(WIDTH), rows };
        let seen = area.grown(plan.range as i64);
        self.gather(board, seen);
        self.sum::<L>(plan, seen);

        let (now, next) = (board.sheet(visit.place).words(), visit.next.edit());
        let counts = &mut cast_slice_mut(&mut self.counts).as_chunks_mut().0[..seen.rows.len()];
        let (born, rest) = self.verdicts.split_at_mut(rows.len());
        let (survives, spare) = rest.split_at_mut(rows.len());
        for left in (0..area.columns.len()).step_by(WIDTH) {
            plan.recipe.count::<L>(&cast_slice(&self.sums)[left..], counts);
            Recipe::select(stepper, &plan.recipe.birth, &counts[2 * plan.range..], born);
            Recipe::select(stepper, &plan.recipe.survival, &counts[2 * plan.range..], survives);

            let columns = area.columns.part(left, left + WIDTH - 1);
            let first = layout.index(Area { columns, rows }).0;
            let inside = between(awake.start - columns.start, awake.end - columns.start);
            plan.recipe.write([born, survives, spare], &now[first..], &mut next[first..], layout.plane(), inside);
            if let Some([x, y]) = strip::ends(born) {
                let changed = Area { columns: columns.part(x.0, x.1), rows: rows.part(y.0, y.1) };
                visit.changed = Some(changed.union(visit.changed));
            }
        }
    }

    /// Copies the cells in state 1 out of the tiles, a piece of a strip at a time.
    #[inline(always)]
    fn gather(&mut self, board: &Board, seen: Area) {
        let (layout, height) = (&board.layout, seen.rows.len());
        self.alive[..(seen.columns.len() / WIDTH + 2) * height].fill(0);
        for rows in layout.rows(seen) {
            for columns in layout.columns(seen) {
                let (words, mut done) = (board.sheet((columns.tile, rows.tile)).words(), 0);
                while done < columns.span.len() {
                    let (first, bit) = layout.index(Area { columns: columns.span.part(done, done), rows: rows.span });
                    let column = 1 + columns.offset + done;
                    let width = (WIDTH - bit).min(WIDTH - column % WIDTH).min(columns.span.len() - done);
                    let alive = &mut self.alive[column / WIDTH * height + rows.offset..][..rows.span.len()];
                    for (alive, word) in alive.iter_mut().zip(&words[first..]) {
                        *alive |= (word >> bit & u32::MAX >> (WIDTH - width)) << (column % WIDTH);
                    }
                    done += width;
                }
            }
        }
    }

    /// Turns the cells into each layer's running sums.
    #[inline(always)]
    fn sum<L: Lane + Pod>(&mut self, plan: &Plan, seen: Area) {
        let (stride, width, height) = (plan.recipe.sums_stride, seen.columns.len(), seen.rows.len());
        let (per_word, spreads) = (8 / size_of::<L>(), &*plan.spreads);
        let alive = &self.alive[..(width / WIDTH + 1) * height];
        for (layer, &direction) in plan.directions.iter().enumerate() {
            let rows = (plan.top..plan.top + height).map(|y| y * stride + layer * plan.layer_width);
            for (y, row) in rows.clone().enumerate() {
                let (mut strips, mut total) = (self.sums[row / per_word..].chunks_exact_mut(WIDTH / per_word), 0u64);
                for (cells, words) in alive[y..].iter().step_by(height).zip(&mut strips) {
                    for (number, word) in words.iter_mut().enumerate() {
                        let spread = &spreads[(cells >> (number * per_word)) as usize % (1 << per_word)];
                        *word = if direction == EAST { spread.sums + total } else { spread.marks };
                        total += spread.total;
                    }
                }
            }
            let sums = cast_slice_mut::<_, L>(&mut self.sums);
            for row in rows.filter(|_| direction != EAST) {
                for x in (row + 1..=row + width).step_by(WIDTH) {
                    let above = *at(sums, (x - stride).wrapping_add_signed(-direction.0 as isize));
                    strip::add(at_mut(sums, x), above);
                }
            }
        }
    }
}

/// Makes some visits.
pub struct Sweep<'a> {
    pub plan: &'a Plan,
    pub board: &'a Board,
    pub window: &'a mut Window,
    pub visits: &'a mut [Visit],
}

impl Job for Sweep<'_> {
    type Output = ();

    #[inline(always)]
    fn run(self, stepper: impl Stepper) {
        for visit in self.visits {
            match self.plan.lane_bytes {
                1 => self.window.step::<u8>(stepper, self.plan, self.board, visit),
                2 => self.window.step::<u16>(stepper, self.plan, self.board, visit),
                _ => self.window.step::<u32>(stepper, self.plan, self.board, visit),
            }
        }
    }
}
