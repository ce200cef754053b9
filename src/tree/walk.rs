//! Finds the squares and cells of a tree by their place.

use super::{Id, LEAF_LEVEL, Tree, Y_OFFSET};
use crate::{Cell, Rect};

/// The level of a centred square that holds every `i64` cell.
const PLANE_LEVEL: u32 = 65;

/// A square that is not empty, with the coordinates of its top-left cell.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Square {
    pub id: Id,
    pub level: u32,
    pub x: i128,
    pub y: i128,
}

impl Square {
    fn touches(&self, region: Rect) -> bool {
        let (first, last, side) = (region.top_left(), region.bottom_right(), 1 << self.level);
        self.x <= last.x.into()
            && self.y <= last.y.into()
            && self.x + side > first.x.into()
            && self.y + side > first.y.into()
    }
}

impl Tree {
    /// The squares of one level that hold cells and touch `region`, in Z order. `level` is below the
    /// root's, and below 65.
    pub fn squares(&self, level: u32, region: Rect) -> impl Iterator<Item = Square> + '_ {
        let (mut quarters, top) = (self.children(self.root), self.level.min(PLANE_LEVEL));
        for _ in top..self.level {
            quarters = std::array::from_fn(|q| self.children(quarters[q])[3 - q]);
        }
        let push = move |stack: &mut Vec<Square>, children: [Id; 4], level: u32, x: i128, y: i128| {
            for (q, id) in children.into_iter().enumerate().rev().filter(|(_, id)| !id.is_empty()) {
                let square =
                    Square { id, level, x: x + ((q as i128 & 1) << level), y: y + ((q as i128 >> 1) << level) };
                if square.touches(region) {
                    stack.push(square);
                }
            }
        };
        let (mut stack, corner) = (Vec::new(), -1 << (top - 1));
        push(&mut stack, quarters, top - 1, corner, corner + Y_OFFSET);
        std::iter::from_fn(move || {
            loop {
                let square = stack.pop()?;
                if square.level <= level {
                    return Some(square);
                }
                push(&mut stack, self.children(square.id), square.level - 1, square.x, square.y);
            }
        })
    }

    pub fn contains(&self, cell: Cell) -> bool {
        self.cells(Rect::from_corners(cell, cell)).next().is_some()
    }

    /// The live cells in `region`, leaf by leaf.
    pub fn cells(&self, region: Rect) -> impl Iterator<Item = Cell> + '_ {
        self.squares(LEAF_LEVEL, region).flat_map(move |square| {
            (square.y..)
                .zip(*self.leaf(square.id))
                .flat_map(move |(y, row)| ones(row.into()).map(move |x| (square.x + i128::from(x), y)))
                .filter_map(move |(x, y)| Cell::from_wide(x, y).ok().filter(|&cell| region.contains(cell)))
        })
    }
}

/// The positions of the set bits, lowest first.
#[inline(always)]
pub(crate) fn ones(mut bits: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let position = (bits != 0).then(|| bits.trailing_zeros())?;
        bits &= bits - 1;
        Some(position)
    })
}
