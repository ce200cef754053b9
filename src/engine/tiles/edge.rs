//! The edge of a bounded grid, as tiles see it.
//!
//! Cells outside the grid are never stepped. Those that touch it hold images of the cells that they
//! stand for, and an image is rewritten whenever its cell changes.

use super::chunk::{Chunk, OWN, Place};
use crate::Cell;
use crate::base::bits::{between, ones};
use crate::kernel::{Changes, Tile};
use crate::rule::{Images, Topology};
use crate::tree::Point;

pub struct Edge {
    pub images: Images,
    /// The first and last column and row, in the tree's coordinates. `None` is an infinite side.
    columns: Option<(i64, i64)>,
    rows: Option<(i64, i64)>,
    /// The shapes of tiles in the first, a middle and the last row and column of tiles.
    shapes: Box<[[Shape; 3]; 3]>,
}

/// Which cells of a tile are inside the grid, and which of those lie along its edge.
pub struct Shape {
    pub inside: Tile,
    along: Tile,
}

impl Edge {
    pub fn new(topology: Topology) -> Edge {
        let [first, last] = [topology.extent().top_left(), topology.extent().bottom_right()].map(Point::of);
        let columns = (topology.width != 0).then_some((first.x as i64, last.x as i64));
        let rows = (topology.height != 0).then_some((first.y as i64, last.y as i64));
        let tiles =
            |range: Option<(i64, i64)>| range.map_or([0; 3], |(first, last)| [first >> 5, (first >> 5) + 1, last >> 5]);
        let shape = |x: i64, y: i64| {
            let [inside, inner] = [0, 1].map(|margin| {
                let (columns, rows) = (span(columns, x, margin), span(rows, y, margin));
                Tile::from_rows(|y| if rows & 1 << y != 0 { columns } else { 0 })
            });
            Shape { inside, along: inside ^ inner }
        };
        let shapes = Box::new(tiles(rows).map(|y| tiles(columns).map(|x| shape(x, y))));
        Edge { images: Images::new(topology), columns, rows, shapes }
    }

    /// The shape of a tile that is at least partly inside the grid.
    #[inline(always)]
    pub fn shape(&self, (x, y): Place) -> &Shape {
        let class = |range: Option<(i64, i64)>, tile: i64| match range {
            Some((first, _)) if tile == first >> 5 => 0,
            Some((_, last)) if tile == last >> 5 => 2,
            _ => 1,
        };
        &self.shapes[class(self.rows, y)][class(self.columns, x)]
    }

    /// Sorts a new chunk's tiles into inner ones, edge ones and those outside.
    pub fn classify(&self, chunk: &mut Chunk) {
        for position in ones(OWN) {
            let (x, y) = chunk.tile_place(position as usize);
            // So an image wakes no inner tile.
            let margin = Changes::REACH.into();
            if span(self.columns, x, margin) & span(self.rows, y, margin) != u32::MAX {
                chunk.inner &= !(1 << position);
                chunk.edge |= u64::from(span(self.columns, x, 0) != 0 && span(self.rows, y, 0) != 0) << position;
            }
        }
    }

    /// Lists the cells of `marked` that lie along the edge, each with its state.
    #[inline(always)]
    pub fn list(&self, place: Place, marked: &Tile, state: impl Fn(u32, usize) -> u8, list: &mut Vec<(Cell, u8)>) {
        let along = *marked & self.shape(place).along;
        if along.is_empty() {
            return;
        }
        for y in ones(along.occupied_rows().into()) {
            for x in ones(along.row(y as usize).into()) {
                let point = Point { x: (place.0 * 32 + i64::from(x)).into(), y: (place.1 * 32 + i64::from(y)).into() };
                list.extend(point.to_cell().map(|cell| (cell, state(x, y as usize))));
            }
        }
    }
}

/// Which of the 32 columns or rows of tile number `tile` are within the range by at least `margin`.
#[inline(always)]
pub fn span(range: Option<(i64, i64)>, tile: i64, margin: i64) -> u32 {
    let at = |line: i64| i128::from(line - tile * 32);
    range.map_or(u32::MAX, |(first, last)| between(at(first + margin), at(last + 1 - margin)))
}
