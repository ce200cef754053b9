//! What the analysis needs to know about a rule.

use crate::rule::Table;
use crate::{CancelHandle, Cell, CellSet, Result, Rule};

/// The linear map that takes (x, y) to (ax + by, cx + dy), as `[a, b, c, d]`.
pub(super) type Orientation = [i64; 4];

/// The places of a 3 x 3 neighbourhood.
pub(super) const AROUND: [(i64, i64); 9] =
    [(-1, -1), (0, -1), (1, -1), (-1, 0), (0, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];

/// A rule on the unbounded plane, with its symmetries.
pub(super) struct Physics {
    pub rule: Rule,
    /// The tables for even and odd generations.
    pub tables: [Table; 2],
    /// The places that make a difference to the cell in the middle.
    pub neighbours: Vec<(i64, i64)>,
    /// The turns and reflections that leave the rule as it is.
    pub orientations: Vec<Orientation>,
    pub cancel: CancelHandle,
}

impl Physics {
    pub fn new(rule: &Rule, cancel: CancelHandle) -> Physics {
        let table = rule.table();
        let matters = |&(dx, dy): &(i64, i64)| (0..512).any(|n| table.next(n) != table.next(n ^ Table::bit(dx, dy)));
        let neighbours = Vec::from_iter(AROUND.into_iter().filter(matters));
        let keeps_rule = |&[a, b, c, d]: &Orientation| {
            let images = Vec::from_iter(neighbours.iter().map(|&(x, y)| (a * x + b * y, c * x + d * y)));
            let turned = |n: usize| {
                let live = neighbours.iter().zip(&images).filter(|&(&(x, y), _)| n & Table::bit(x, y) != 0);
                live.map(|(_, &(x, y))| Table::bit(x, y)).sum()
            };
            images.iter().all(|image| neighbours.contains(image))
                && (0..512).all(|n| table.next(n) == table.next(turned(n)))
        };
        let symmetries = |turn, turns| Vec::from_iter(dihedral(turn, turns).filter(keeps_rule));
        // A hexagonal grid is the square one without its north-east and south-west neighbours.
        let (square, hexagonal) = (symmetries([0, -1, 1, 0], 4), symmetries([1, -1, 1, 0], 6));
        let orientations = if square.len() == 8 || square.len() >= hexagonal.len() { square } else { hexagonal };
        Physics { rule: Rule::from_parts(*table, None), tables: table.phases(), neighbours, orientations, cancel }
    }

    /// What every period is a multiple of: 2 if the background flashes, or else 1.
    pub fn beat(&self) -> u64 {
        1 + u64::from(self.rule.table().next(0) && !self.rule.table().next(Table::FULL))
    }

    /// The successor of cells that are `age` generations past an even one.
    pub fn next(&self, cells: &CellSet, age: u64) -> Result<CellSet> {
        self.cancel.check()?;
        cells.next(&self.rule, &self.tables[age as usize % 2])
    }

    /// The cells that touch `cell`, as far as the rule can tell.
    pub fn touching(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        self.neighbours.iter().map(move |(dx, dy)| Cell::new(cell.x + dx, cell.y + dy))
    }
}

/// The powers of `turn`, each also mirrored in the main diagonal.
fn dihedral(turn: Orientation, turns: usize) -> impl Iterator<Item = Orientation> {
    let [p, q, r, s] = turn;
    let next = move |&[a, b, c, d]: &Orientation| Some([p * a + q * c, p * b + q * d, r * a + s * c, r * b + s * d]);
    std::iter::successors(Some([1, 0, 0, 1]), next).take(turns).flat_map(|[a, b, c, d]| [[a, b, c, d], [c, d, a, b]])
}
