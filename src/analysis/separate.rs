//! Splits a periodic shape into the objects that do not need each other.
//!
//! Cells that touch, in one generation or in successive ones, are an island. Islands can then matter to each
//! other in one way only: at a dead cell between them, where some would cause a birth without the rest. The objects
//! are the most groups of islands of which none causes such a birth. So two blocks side by side stay two blocks, and
//! the halves of an aircraft carrier are one.

use std::iter::successors;

use super::cycle::Motion;
use super::physics::{BYTES_TO_STEP, Physics};
use super::shape::{Shape, components};
use crate::base::bits::ones;
use crate::base::hash::{HashMap, HashSet};
use crate::rule::Table;
use crate::{Cell, Result};

/// The most islands of which every grouping is tried.
const MOST_ISLANDS: usize = 16;

/// The objects, each with its corner within the shape.
pub(super) fn separate(shape: &Shape, motion: Motion, physics: &Physics) -> Result<Vec<(Shape, Cell)>> {
    let pieces = components(shape.to_set(physics)?, |cell| physics.touching(cell));
    let mut objects = Partition((0..pieces.len()).collect());
    if pieces.len() > 1 {
        let gaps = follow(&pieces, motion, physics, &mut objects)?;
        regroup(gaps, &physics.tables, &mut objects);
    }
    let mut parts = HashMap::<usize, Vec<Cell>>::default();
    for (piece, cells) in pieces.into_iter().enumerate() {
        parts.entry(objects.find(piece)).or_default().extend(cells);
    }
    Ok(parts.into_values().map(Shape::placed).collect())
}

/// A cell that stays dead between several owners: the neighbourhood that each would make alone.
#[derive(PartialEq, Eq, Hash)]
struct Gap {
    parity: usize,
    shares: Vec<(usize, usize)>,
}

impl Gap {
    fn add(&mut self, owner: usize, neighbours: usize) {
        match self.shares.iter_mut().find(|share| share.0 == owner) {
            Some(share) => share.1 |= neighbours,
            None => self.shares.push((owner, neighbours)),
        }
    }

    fn rename(&mut self, mut name: impl FnMut(usize) -> usize) {
        std::mem::take(&mut self.shares).into_iter().for_each(|(owner, share)| self.add(name(owner), share));
    }

    /// Whether the chosen owners would cause a birth without the others. They are given their index and their name.
    fn is_filled_by(&self, tables: &[Table; 2], is_chosen: impl Fn(usize, usize) -> bool) -> bool {
        let chosen = self.shares.iter().enumerate().filter(|&(index, share)| is_chosen(index, share.0));
        tables[self.parity].next(chosen.map(|(_, share)| share.1).sum())
    }

    fn is_filled_by_one(&self, tables: &[Table; 2]) -> bool {
        self.shares.iter().any(|share| tables[self.parity].next(share.1))
    }

    fn is_filled_by_some(&self, tables: &[Table; 2]) -> bool {
        (1..1 << self.shares.len()).any(|set: u32| self.is_filled_by(tables, |index, _| set >> index & 1 == 1))
    }

    fn join_owners(&self, objects: &mut Partition) {
        self.shares.iter().for_each(|share| objects.join(share.0, self.shares[0].0));
    }
}

/// Follows the pieces through a period, joins them into islands, and returns the gaps that matter.
fn follow(pieces: &[Vec<Cell>], motion: Motion, physics: &Physics, islands: &mut Partition) -> Result<Vec<Gap>> {
    let numbered = pieces.iter().enumerate().flat_map(|(i, cells)| cells.iter().map(move |&cell| (cell, i)));
    let start = HashMap::<Cell, usize>::from_iter(numbered);
    let (mut owners, mut gaps) = (start.clone(), HashSet::default());
    for parity in (0..motion.period as usize).map(|age| age % 2) {
        physics.means.afford(owners.len() + gaps.len(), BYTES_TO_STEP)?;
        // Each neighbourhood, with its owner if it has only one.
        let mut neighbourhoods = HashMap::with_capacity_and_hasher(3 * owners.len(), Default::default());
        for (cell, &owner) in &owners {
            let owner = Some(islands.find(owner));
            for &Cell { x, y } in &physics.neighbourhood {
                let entry = neighbourhoods.entry(Cell::new(cell.x - x, cell.y - y)).or_insert((0, owner));
                *entry = (entry.0 | Table::bit(x, y), entry.1.filter(|_| entry.1 == owner));
            }
        }
        let mut next = HashMap::with_capacity_and_hasher(owners.len(), Default::default());
        for (cell, (neighbourhood, owner)) in neighbourhoods {
            let lives = physics.tables[parity].next(neighbourhood);
            let owner = owner.unwrap_or_else(|| {
                let mut gap = Gap { parity, shares: Vec::new() };
                for &Cell { x, y } in physics.neighbourhood.iter().filter(|p| neighbourhood & Table::bit(p.x, p.y) != 0)
                {
                    gap.add(islands.find(owners[&Cell::new(cell.x + x, cell.y + y)]), Table::bit(x, y));
                }
                let first = gap.shares[0].0;
                if lives || neighbourhood & Table::CENTRE != 0 {
                    gap.join_owners(islands);
                } else if gap.is_filled_by_some(&physics.tables) {
                    gaps.insert(gap);
                }
                first
            });
            next.extend(lives.then_some((cell, owner)));
        }
        owners = next;
    }
    for (cell, owner) in owners {
        islands.join(owner, start[&Cell::new(cell.x - motion.dx, cell.y - motion.dy)]);
    }
    Ok(gaps.into_iter().collect())
}

/// Joins islands into as many objects as can be, such that none fills a gap.
fn regroup(mut gaps: Vec<Gap>, tables: &[Table; 2], objects: &mut Partition) {
    // Between two owners there is no choice.
    join_while(&mut gaps, objects, |gap| gap.shares.len() == 2 && gap.is_filled_by_one(tables));
    gaps.retain(|gap| gap.is_filled_by_some(tables));
    if !gaps.iter().any(|gap| gap.is_filled_by_one(tables)) {
        return;
    }
    let (mut linked, mut knots) = (Partition(objects.0.clone()), HashMap::<usize, Vec<Gap>>::default());
    gaps.iter().for_each(|gap| gap.join_owners(&mut linked));
    gaps.into_iter().for_each(|gap| knots.entry(linked.find(gap.shares[0].0)).or_default().push(gap));
    for mut gaps in knots.into_values().filter(|gaps| gaps.iter().any(|gap| gap.is_filled_by_one(tables))) {
        let mut islands = Vec::from_iter(gaps.iter().flat_map(|gap| &gap.shares).map(|share| share.0));
        islands.sort_unstable();
        islands.dedup();
        if islands.len() > MOST_ISLANDS {
            join_while(&mut gaps, objects, |gap| gap.is_filled_by_one(tables));
            continue;
        }
        gaps.iter_mut().for_each(|gap| gap.rename(|owner| islands.partition_point(|&island| island < owner)));
        let stands = |set: usize| !gaps.iter().any(|gap| gap.is_filled_by(tables, |_, island| set >> island & 1 == 1));
        for set in finest_grouping(islands.len(), stands) {
            let first = islands[set.trailing_zeros() as usize];
            ones(set as u64).for_each(|index| objects.join(islands[index as usize], first));
        }
    }
}

/// Joins the owners of such gaps until there are none. Joining two may make them fill a gap beside a third.
fn join_while(gaps: &mut Vec<Gap>, objects: &mut Partition, must_join: impl Fn(&Gap) -> bool) {
    let mut has_joined = true;
    while std::mem::take(&mut has_joined) {
        gaps.retain_mut(|gap| {
            gap.rename(|owner| objects.find(owner));
            if must_join(gap) {
                gap.join_owners(objects);
                has_joined = true;
            }
            gap.shares.len() > 1
        });
    }
}

/// Divides some items into the most sets that `stands` accepts. It must accept the whole. A set has a bit for each
/// item.
fn finest_grouping(items: usize, stands: impl Fn(usize) -> bool) -> impl Iterator<Item = usize> {
    // For each set that can be divided: into how many groups, and the group of its last item.
    let (all, mut best) = ((1 << items) - 1, vec![None; 1 << items]);
    best[0] = Some((0, 0));
    for group in (1..=all).filter(|&group| stands(group)) {
        let earlier = !group & ((1 << group.ilog2()) - 1);
        for rest in successors(Some(earlier), |rest: &usize| Some(rest.checked_sub(1)? & earlier)) {
            best[rest | group] = best[rest | group].max(best[rest].map(|(groups, _)| (groups + 1, group)));
        }
    }
    let mut rest = all;
    std::iter::from_fn(move || best[rest].map(|(_, group)| group).filter(|&group| group != 0).inspect(|g| rest ^= g))
}

/// Pieces joined into objects: a union-find forest.
struct Partition(Vec<usize>);

impl Partition {
    fn find(&mut self, mut piece: usize) -> usize {
        while self.0[piece] != piece {
            self.0[piece] = self.0[self.0[piece]];
            piece = self.0[piece];
        }
        piece
    }

    fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.find(a), self.find(b));
        self.0[a] = b;
    }
}
