//! What can be told about a pattern's future from its tree, in one pass over the nodes.

use super::hashlife::{opposed_axes, twig_headings, twig_rests};
use crate::kernel::{Kernel, Tile};
use crate::tree::{Id, LEAF_LEVEL, Tree};

pub struct Survey<'a> {
    tree: &'a Tree,
    /// For each node, its level and the number of places where it occurs.
    levels: Vec<u16>,
    places: Vec<u64>,
    /// For each level, the number of distinct nodes.
    distinct: Vec<u64>,
    /// For each level, the number of places where a node is not empty, as far as that fits.
    placed: Vec<u64>,
}

/// The twigs in a node that hold only ships with one heading, those that hold anything else, and the
/// ships' headings.
#[derive(Clone, Copy, Default)]
struct Traffic {
    ships: u16,
    others: u16,
    headings: u8,
}

impl<'a> Survey<'a> {
    pub fn of(tree: &'a Tree) -> Survey<'a> {
        let count = tree.nodes().len();
        let (mut levels, mut places) = (vec![0u16; count], vec![0u64; count]);
        let (mut distinct, mut placed) = (vec![0; tree.level() as usize + 1], vec![0u64; tree.level() as usize + 1]);
        (levels[count - 1], places[count - 1]) = (tree.level() as u16, 1);
        for (index, children) in tree.nodes().iter().enumerate().skip(1).rev() {
            let level = usize::from(levels[index]);
            distinct[level] += 1;
            placed[level] = placed[level].saturating_add(places[index]);
            if level == LEAF_LEVEL as usize + 1 {
                let leaves = children.iter().filter(|child| !child.is_empty()).count() as u64;
                placed[level - 1] = placed[level - 1].saturating_add(places[index].saturating_mul(leaves));
                continue;
            }
            for child in children {
                levels[child.index()] = level as u16 - 1;
                places[child.index()] = places[child.index()].saturating_add(places[index]);
            }
        }
        Survey { tree, levels, places, distinct, placed }
    }

    /// The number of squares of this level that hold cells.
    pub fn placed(&self, level: u32) -> u64 {
        self.placed.get(level as usize).copied().unwrap_or(1)
    }

    /// How often the average leaf occurs.
    pub fn repetition(&self) -> f64 {
        self.placed(LEAF_LEVEL) as f64 / (self.tree.leaves().len() - 1).max(1) as f64
    }

    /// About what share of the tiles would be awake, judging by a sample of them on their own.
    pub fn share_awake(&self, kernel: &Kernel) -> f64 {
        const SAMPLE: u64 = 256;
        let twigs = (1..self.levels.len()).filter(|&index| u32::from(self.levels[index]) == Tile::LEVEL);
        let (mut awake, mut all) = (0.0, f64::MIN_POSITIVE);
        for index in twigs.step_by(1 + (self.distinct[Tile::LEVEL as usize] / SAMPLE) as usize) {
            all += self.places[index] as f64;
            awake += if twig_rests(kernel, self.tile(index)) { 0.0 } else { self.places[index] as f64 };
        }
        awake / all
    }

    fn tile(&self, twig: usize) -> Tile {
        Tile::from_leaves(self.tree.nodes()[twig].map(|id| self.tree.leaf(id)))
    }

    /// The base-2 logarithm of the shortest step that suits HashLife. Every step must walk the nodes
    /// that are too large to run at full speed, so those should be few.
    pub fn least_stride(&self) -> u32 {
        let few = (self.tree.nodes().len() as u64 / 32).max(200);
        let is_crowded = |level: &usize| self.distinct[*level] > few;
        (0..self.distinct.len()).rfind(is_crowded).map_or(0, |level| level as u32 - 1).max(4)
    }

    /// Whether, in `generations`, opposed streams of ships would make far more nodes than there are now.
    pub fn has_opposed_streams(&self, kernel: &Kernel, generations: f64) -> bool {
        const TOP_LEVEL: usize = 12;
        /// Fewer than this are no burden, and may well be a periodic stream's phases.
        const LEAST_NODES: u64 = 64;
        const FAR_MORE: f64 = 16.0;
        let nodes = self.tree.nodes();
        if generations < FAR_MORE * 64.0 {
            return false;
        }

        let mut traffic = vec![Traffic::default(); nodes.len()];
        let mut opposed = [0; TOP_LEVEL + 1];
        for (index, children) in nodes.iter().enumerate().skip(1) {
            let level = usize::from(self.levels[index]);
            if level == Tile::LEVEL as usize {
                traffic[index] = match twig_headings(kernel, self.tile(index)) {
                    0 => Traffic { others: 1, ..Traffic::default() },
                    headings if headings.is_power_of_two() => Traffic { ships: 1, others: 0, headings },
                    _ => Traffic::default(),
                };
            } else if level <= TOP_LEVEL {
                let add = |sum: Traffic, child: &Id| {
                    let Traffic { ships, others, headings } = traffic[child.index()];
                    Traffic { ships: sum.ships + ships, others: sum.others + others, headings: sum.headings | headings }
                };
                let all = children.iter().fold(Traffic::default(), add);
                opposed[level] +=
                    u64::from(opposed_axes(all.headings, all.headings) != 0 && all.others <= all.ships / 4);
                traffic[index] = all;
            }
        }

        // Each stretch of one stream meets a new stretch of the other every 2^level generations.
        let meetings = |(level, &count): (usize, &u64)| {
            if count < LEAST_NODES {
                0.0
            } else {
                count as f64 * (generations / f64::from(1 << level)).min(count as f64)
            }
        };
        let total = opposed.iter().enumerate().map(meetings).sum::<f64>();
        total > FAR_MORE * nodes.len() as f64
    }
}
