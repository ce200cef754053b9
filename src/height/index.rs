//! Finds the nearest water: a k-d tree whose nodes know their water's octagon.

use super::distance;
use super::workers::Workers;
use crate::{Cell, Rect};

/// The most cells in a leaf.
const LEAF: usize = 24;

/// Subtrees with fewer cells are built on one thread.
const SHARED: usize = 1 << 15;

/// The most cells that [`Index::measure`] takes at once.
pub(super) const BATCH: usize = 1 << 16;

/// A complete binary tree over `cells`. A node's first half of the cells goes to its first child, and
/// `nodes` lists each node before its two subtrees, so neither needs links.
pub(super) struct Index {
    cells: Vec<Cell>,
    nodes: Vec<Octagon>,
}

#[derive(Clone, Copy)]
struct Subtree<'a> {
    cells: &'a [Cell],
    nodes: &'a [Octagon],
}

/// The bounding box of some water, with its corners cut off as far as they are dry.
///
/// Whole diagonals are equally far from a cell, so a box alone would let a search visit all of a diagonal
/// line of water. With the cuts, the distance is exact from anywhere diagonally outside the box.
#[derive(Clone, Copy, Default)]
struct Octagon {
    first: Cell,
    last: Cell,
    /// The distance to water from each corner: NW, NE, SW, SE. Water touches each side, so it fits.
    cuts: [u64; 4],
}

impl Index {
    /// There must be at least one cell. Duplicates do no harm.
    pub fn new(mut cells: Vec<Cell>, workers: &Workers) -> Index {
        cells.shrink_to_fit();
        let mut nodes = vec![Octagon::default(); 2 * cells.len().div_ceil(LEAF).next_power_of_two() - 1];
        build(&mut cells, &mut nodes, workers);
        Index { cells, nodes }
    }

    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    pub fn bounds(&self) -> Rect {
        Rect::from_corners(self.nodes[0].first, self.nodes[0].last)
    }

    /// The height of a cell, and water that is so near.
    pub fn nearest(&self, cell: Cell) -> (u128, Cell) {
        let mut best = (u128::MAX, cell);
        self.root().search(cell, &mut best);
        best
    }

    /// Finds the heights of up to [`BATCH`] cells, in an order that keeps the same nodes in the CPU's cache.
    pub fn measure(&self, cells: &[Cell], heights: &mut [u128]) {
        let Some(area) = Rect::around(cells.iter().copied()) else { return };
        let place =
            |value: i64, first: i64, side: u128| (value.abs_diff(first) >> side.ilog2().saturating_sub(7)) as u32;
        let mut order = Vec::from_iter((0..).zip(cells).map(|(position, cell)| {
            let (x, y) =
                (place(cell.x, area.top_left().x, area.width()), place(cell.y, area.top_left().y, area.height()));
            y << 24 | x << 16 | position
        }));
        order.sort_unstable();
        for position in order.into_iter().map(|key| key as usize % BATCH) {
            heights[position] = self.nearest(cells[position]).0;
        }
    }

    /// The water inside a rectangle, in no particular order.
    pub fn inside(&self, rect: Rect) -> Vec<Cell> {
        let (first, last) = (rect.top_left(), rect.bottom_right());
        let (mut found, mut pending) = (Vec::new(), vec![self.root()]);
        while let Some(tree) = pending.pop() {
            let node = &tree.nodes[0];
            if node.first.x <= last.x && node.first.y <= last.y && node.last.x >= first.x && node.last.y >= first.y {
                match tree.children() {
                    Some(children) => pending.extend(children),
                    None => found.extend(tree.cells.iter().filter(|&&cell| rect.contains(cell))),
                }
            }
        }
        found
    }

    fn root(&self) -> Subtree<'_> {
        Subtree { cells: &self.cells, nodes: &self.nodes }
    }
}

fn build(cells: &mut [Cell], nodes: &mut [Octagon], workers: &Workers) {
    let bounds = Rect::around(cells.iter().copied()).expect("every node has cells");
    let (node, below) = nodes.split_first_mut().expect("every subtree has a root");
    (node.first, node.last) = (bounds.top_left(), bounds.bottom_right());
    if below.is_empty() {
        let cut = |corner| cells.iter().map(|&cell| distance(cell, corner)).fold(u128::MAX, u128::min) as u64;
        node.cuts = node.corners().map(cut);
        return;
    }

    let (middle, shared) = (cells.len() / 2, cells.len() >= SHARED);
    if bounds.width() >= bounds.height() {
        cells.select_nth_unstable_by_key(middle, |cell| cell.x);
    } else {
        cells.select_nth_unstable_by_key(middle, |cell| cell.y);
    }
    let (cells, nodes) = (cells.split_at_mut(middle), below.split_at_mut(below.len() / 2));
    workers.join(shared, || build(cells.0, nodes.0, workers), || build(cells.1, nodes.1, workers));
    let cut = |child: &Octagon, i: usize| distance(node.corners()[i], child.corners()[i]) + u128::from(child.cuts[i]);
    node.cuts = std::array::from_fn(|i| cut(&nodes.0[0], i).min(cut(&nodes.1[0], i)) as u64);
}

impl<'a> Subtree<'a> {
    fn children(self) -> Option<[Subtree<'a>; 2]> {
        let (cells, nodes) =
            (self.cells.split_at(self.cells.len() / 2), self.nodes[1..].split_at(self.nodes.len() / 2));
        (self.nodes.len() > 1)
            .then_some([Subtree { cells: cells.0, nodes: nodes.0 }, Subtree { cells: cells.1, nodes: nodes.1 }])
    }

    fn search(self, from: Cell, best: &mut (u128, Cell)) {
        let Some(children) = self.children() else {
            *best = self.cells.iter().fold(*best, |best, &cell| {
                std::cmp::min_by_key(best, (distance(from, cell), cell), |(steps, _)| *steps)
            });
            return;
        };
        let gaps = children.map(|child| child.nodes[0].gap(from));
        let nearer = usize::from(gaps[1] < gaps[0]);
        for child in [nearer, 1 - nearer] {
            if gaps[child] < best.0 {
                children[child].search(from, best);
            }
        }
    }
}

impl Octagon {
    fn corners(&self) -> [Cell; 4] {
        let Octagon { first, last, .. } = *self;
        [first, Cell::new(last.x, first.y), Cell::new(first.x, last.y), last]
    }

    /// No water in the octagon is nearer to the cell than this.
    fn gap(&self, cell: Cell) -> u128 {
        let beyond = |a: i64, b: i64| i128::from(a) - i128::from(b);
        let (west, east) = (beyond(self.first.x, cell.x), beyond(cell.x, self.last.x));
        let (north, south) = (beyond(self.first.y, cell.y), beyond(cell.y, self.last.y));
        let [nw, ne, sw, se] = self.cuts.map(i128::from);
        let to_box = west.max(east).max(0) + north.max(south).max(0);
        let to_cuts = (north + (west + nw).max(east + ne)).max(south + (west + sw).max(east + se));
        to_box.max(to_cuts) as u128
    }
}
