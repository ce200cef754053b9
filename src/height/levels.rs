//! The breadth-first search from the water, which is the plain definition of the heights.

use std::cmp::Reverse;
use std::iter::FusedIterator;

use super::distance;
use super::index::Index;
use crate::{Cell, Rect};

/// All cells of one height.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Level {
    /// Their height.
    pub height: u128,
    /// The cells, in reading order.
    pub cells: Vec<Cell>,
}

/// The levels of a map from the lowest up. It keeps only the last two, not the land behind them.
///
/// ```
/// let map = sparselife::height::HeightMap::new([(0, 0)])?;
/// let sizes: Vec<usize> = map.levels().take(4).map(|level| level.cells.len()).collect();
/// assert_eq!(sizes, [1, 4, 8, 12]);
/// # Ok::<(), sparselife::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Levels {
    rect: Rect,
    /// Where the search enters the rectangle, and at which height; the lowest is last.
    entries: Vec<(u128, Cell)>,
    next_height: u128,
    frontier: Vec<Cell>,
    behind: Vec<Cell>,
}

impl Levels {
    pub(super) fn new(index: &Index, rect: Rect) -> Levels {
        let (first, last) = (rect.top_left(), rect.bottom_right());
        // From water outside, a shortest way to any cell inside leads through the nearest cell inside.
        let entry = |&water: &Cell| {
            let cell = Cell::new(water.x.clamp(first.x, last.x), water.y.clamp(first.y, last.y));
            let height = distance(water, cell);
            (height == 0 || height == index.nearest(cell).0).then_some((height, cell))
        };
        let mut entries = Vec::from_iter(index.cells().iter().filter_map(entry));
        entries.sort_unstable_by_key(|&(height, _)| Reverse(height));
        let next_height = entries.last().map_or(0, |&(height, _)| height);
        Levels { rect, entries, next_height, frontier: Vec::new(), behind: Vec::new() }
    }
}

impl Iterator for Levels {
    type Item = Level;

    fn next(&mut self) -> Option<Level> {
        let height = self.next_height;
        let neighbours = |cell: Cell| [(0, -1), (-1, 0), (1, 0), (0, 1)].map(|(dx, dy)| cell.shifted(dx, dy));
        let mut cells = Vec::from_iter(self.frontier.iter().copied().flat_map(neighbours).flatten());
        while let Some((_, cell)) = self.entries.pop_if(|entry| entry.0 == height) {
            cells.push(cell);
        }
        cells.sort_unstable();
        cells.dedup();
        // Neighbours differ by at most 1, so a cell seen before is in one of the last two levels.
        let is_new =
            |cell: &Cell| self.frontier.binary_search(cell).is_err() && self.behind.binary_search(cell).is_err();
        cells.retain(|cell| self.rect.contains(*cell) && is_new(cell));
        self.behind = std::mem::replace(&mut self.frontier, cells.clone());
        self.next_height += 1;
        (!cells.is_empty()).then_some(Level { height, cells })
    }
}

impl FusedIterator for Levels {}
