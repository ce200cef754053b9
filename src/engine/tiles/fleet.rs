//! Takes lone ships off the board, where they would never sleep, and moves them by arithmetic.
//!
//! Generations go in laps. Before each, a ship is put back if anything on the board could reach its path within
//! the lap even at the speed of light, or if its path touches another ship's. So lifting changes no cell. All ships
//! are put back when the step ends, and nothing else needs to know of them.

use std::ops::Range;

use super::Tiles;
use super::board::{Address, Board};
use super::chunk::{self, Chunk};
use super::edge::span;
use crate::base::Parity;
use crate::base::bits::ones;
use crate::kernel::{Flight, Sprite, Tile};
use crate::tree::Point;

/// The generations in a lap.
pub const LAP: u64 = 32;
const PERIODS: i64 = (LAP / Flight::PERIOD) as i64;

/// Two cells act together if they are at most this far apart.
const REACH: i64 = 2;

/// Paths are compared in pairs.
const MOST_SHIPS: usize = 4096;

/// What lifting and landing a ship take, and what a lap takes it, in visits to tiles.
const LIFT_WORK: usize = 64;
const LAP_WORK: usize = 4;

/// The chunks that a ship may need when it lands.
const BERTH: usize = 4;

/// Ships that land can force others to. After so many rounds of that, all do.
const MOST_ROUNDS: usize = 8;

struct Ship {
    sprite: Sprite,
    /// Its corner at the start of the lap, and its move in a period.
    corner: [i64; 2],
    velocity: [i64; 2],
    /// The columns and rows, as in a [`Point`], that hold its cells throughout the lap.
    path: [Range<i64>; 2],
    must_land: bool,
}

#[derive(Default)]
pub struct Fleet {
    ships: Vec<Ship>,
    /// The work at which to look for ships again.
    next_lift: usize,
    #[cfg(test)]
    pub laps_flown: usize,
    #[cfg(test)]
    pub forced_landings: usize,
}

impl Fleet {
    pub fn is_empty(&self) -> bool {
        self.ships.is_empty()
    }
}

impl Ship {
    fn new(sprite: Sprite, corner: [i64; 2], Flight { dx, dy, phases }: Flight) -> Ship {
        let (trail, velocity) =
            (phases.into_iter().fold(Tile::EMPTY, |all, phase| all | phase), [dx, dy].map(i64::from));
        let path = [(0, trail.occupied_columns()), (1, trail.occupied_rows())].map(|(axis, lines)| {
            let (origin, moved) = (corner[axis] - i64::from(Flight::CORNER), velocity[axis] * (PERIODS - 1));
            origin + i64::from(lines.trailing_zeros()) + moved.min(0)
                ..origin + i64::from(lines.ilog2()) + 1 + moved.max(0)
        });
        Ship { sprite, corner, velocity, path, must_land: false }
    }

    fn fly_lap(&mut self) {
        for ((corner, path), speed) in self.corner.iter_mut().zip(&mut self.path).zip(self.velocity) {
            let moved = speed * PERIODS;
            (*corner, *path) = (*corner + moved, path.start + moved..path.end + moved);
        }
    }

    fn is_threatened(&self, board: &Board, parity: Parity) -> bool {
        const MARGIN: i64 = LAP as i64 + REACH;
        has_cells(board, parity, self.path.clone().map(|Range { start, end }| (start - MARGIN, end + MARGIN - 1)))
    }
}

/// Whether a cell lives from the first to the last of these columns and rows, which are fewer than a chunk's.
fn has_cells(board: &Board, parity: Parity, [columns, rows]: [(i64, i64); 2]) -> bool {
    let [[west, east], [north, south]] =
        [columns, rows].map(|(first, last)| [first >> chunk::LEVEL, last >> chunk::LEVEL]);
    // Most ships are far from any chunk, and four lookups take less time than the branches that would spare some.
    let chunks = [
        [board.find((west, north)), board.find((east, north))],
        [board.find((west, south)), board.find((east, south))],
    ];
    if chunks == [[0; 2]; 2] {
        return false;
    }
    let faces = &board.cells[parity.index()][..];
    for y in rows.0 >> Tile::LEVEL..(rows.1 >> Tile::LEVEL) + 1 {
        for x in columns.0 >> Tile::LEVEL..(columns.1 >> Tile::LEVEL) + 1 {
            let (place, position) = chunk::locate((x, y));
            let tile = &faces
                [Chunk::tile_index(chunks[usize::from(place.1 != north)][usize::from(place.0 != west)], position)];
            let has_cells =
                |columns: u32| ones(span(Some(rows), y, 0).into()).any(|y| tile.row(y as usize) & columns != 0);
            if !tile.is_empty() && has_cells(span(Some(columns), x, 0)) {
                return true;
            }
        }
    }
    false
}

impl Tiles {
    /// Ends the last lap, if there was one. It looks for more ships only if there is time for that to pay.
    pub(super) fn start_lap(&mut self, generations_left: u64) {
        self.fleet.ships.iter_mut().for_each(Ship::fly_lap);
        let lifts = self.work >= self.fleet.next_lift && generations_left >= 4 * LAP;
        if lifts {
            self.lift();
        }
        let landed = self.land_threatened();
        if lifts {
            // Looking, and lifting in vain, take a few percent of the work.
            self.fleet.next_lift = self.work + 2 * LAP as usize * self.activity + 16 * LIFT_WORK * landed;
        }
        self.work += LAP_WORK * self.fleet.ships.len();
        #[cfg(test)]
        {
            self.fleet.laps_flown += self.fleet.ships.len();
            self.fleet.forced_landings += if lifts { 0 } else { landed };
        }
    }

    /// Puts all ships back, so many generations into the lap.
    pub(super) fn land_all(&mut self, age: u64) {
        while let Some(ship) = self.fleet.ships.pop() {
            self.land(&ship, age);
            self.fleet.next_lift = 0;
        }
    }

    /// Lifts each ship that has a tile to itself, whatever lies in the next.
    fn lift(&mut self) {
        for visit in 0..self.schedule.visits.len() {
            let chunk = self.schedule.visits[visit];
            for position in ones(self.schedule.awake(chunk)).map(|position| position as usize) {
                let cells = *self.board.tile(self.parity, chunk, position).0;
                let Some((sprite, left, top)) = Sprite::of(&cells) else { continue };
                let Some(flight) = sprite.flight(&self.context.kernel) else { continue };
                let (x, y) = self.board.chunks[chunk as usize].tile_place(position);
                let is_far = x.unsigned_abs().max(y.unsigned_abs()) >> 56 != 0;
                if is_far || self.fleet.ships.len() == MOST_SHIPS || !self.board.book(BERTH) {
                    return;
                }
                self.fleet.ships.push(Ship::new(sprite, [32 * x + i64::from(left), 32 * y + i64::from(top)], flight));
                self.wake_for(chunk, position, &cells);
                *self.board.edit(self.parity, chunk, position).0 = Tile::EMPTY;
            }
        }
    }

    /// Puts back the ships that may not be alone in the coming lap, and returns their number.
    fn land_threatened(&mut self) -> usize {
        let mut ships = std::mem::take(&mut self.fleet.ships);
        ships.sort_by_key(|ship| ship.path[0].start);
        for first in 1..ships.len() {
            let ([.., one], others) = ships.split_at_mut(first) else { unreachable!() };
            let [columns, rows] = one.path.clone().map(|Range { start, end }| start - REACH..end + REACH);
            for other in others.iter_mut().take_while(|other| other.path[0].start < columns.end) {
                if other.path[1].start < rows.end && rows.start < other.path[1].end {
                    (one.must_land, other.must_land) = (true, true);
                }
            }
        }
        let all = ships.len();
        for round in 0.. {
            let before = ships.len();
            ships.retain(|ship| {
                let lands = ship.must_land || round == MOST_ROUNDS || ship.is_threatened(&self.board, self.parity);
                if lands {
                    self.land(ship, 0);
                }
                !lands
            });
            if ships.len() == before {
                break;
            }
            // A chain of ships then comes down in two rounds, from either end.
            ships.reverse();
        }
        self.fleet.ships = ships;
        all - self.fleet.ships.len()
    }

    fn land(&mut self, ship: &Ship, age: u64) {
        let cells = ship.sprite.phases(&self.context.kernel)[(age % Flight::PERIOD) as usize];
        let moved = |axis: usize| ship.corner[axis] + ship.velocity[axis] * (age / Flight::PERIOD) as i64;
        let [left, top] = [0, 1].map(|axis| i128::from(moved(axis) - i64::from(Flight::CORNER)));
        self.board.release(BERTH);
        for y in ones(cells.occupied_rows().into()) {
            for x in ones(cells.row(y as usize).into()) {
                let address = Address::of(Point { x: left + i128::from(x), y: top + i128::from(y) });
                let chunk = self.write_cell(&address, 1).expect("the chunks were booked");
                self.note_edit(chunk, address.position);
            }
        }
    }
}
