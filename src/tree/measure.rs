//! Population and bounds, exact at any size and at a cost that follows the distinct squares.

use num_bigint::{BigInt, BigUint};

use super::{Id, LEAF_LEVEL, Leaf, Tree, Y_OFFSET};
use crate::Bounds;
use crate::hash::HashMap;

/// The population of each square of a tree.
pub(crate) struct Totals {
    leaves: Vec<u16>,
    nodes: Vec<u64>,
}

impl Totals {
    /// The square's population, or `u64::MAX` if it is at least that.
    pub fn of(&self, id: Id) -> u64 {
        if id.is_leaf() { self.leaves[id.index()].into() } else { self.nodes[id.index()] }
    }
}

impl Tree {
    /// The population of every square.
    pub fn populations(&self) -> Totals {
        let count =
            |leaf: &Leaf| bytemuck::cast::<_, [u64; 4]>(*leaf).iter().map(|word| word.count_ones() as u16).sum();
        let mut totals = Totals { leaves: self.leaves.iter().map(count).collect(), nodes: vec![0; self.nodes.len()] };
        for (index, children) in self.nodes.iter().enumerate() {
            totals.nodes[index] = children.iter().fold(0, |sum, &child| totals.of(child).saturating_add(sum));
        }
        totals
    }

    pub fn population(&self) -> BigUint {
        let small = self.populations();
        let is_large = |id: &Id| small.of(*id) == u64::MAX;
        // Level by level, count how often each node too populous for a `u64` occurs. That keeps only
        // two levels of big numbers at a time.
        let mut total = BigUint::ZERO;
        let mut occurrences = HashMap::from_iter([(self.root, BigUint::from(1u8))]);
        while !occurrences.is_empty() {
            for (id, times) in std::mem::take(&mut occurrences) {
                for child in self.children(id) {
                    if is_large(&child) {
                        *occurrences.entry(child).or_insert(BigUint::ZERO) += &times;
                    } else {
                        total += &times * small.of(child);
                    }
                }
            }
        }
        total
    }

    pub fn bounds(&self) -> Option<Bounds> {
        if self.root.is_empty() {
            return None;
        }
        let columns = |leaf: &Leaf| leaf.iter().fold(0, |all, row| all | row);
        let rows = |leaf: &Leaf| (0..16).fold(0, |all, y| all | u16::from(leaf[y] != 0) << y);
        let left = self.margin([[0, 2], [1, 3]], |leaf| columns(leaf).trailing_zeros());
        let right = self.margin([[1, 3], [0, 2]], |leaf| columns(leaf).leading_zeros());
        let top = self.margin([[0, 1], [2, 3]], |leaf| rows(leaf).trailing_zeros());
        let bottom = self.margin([[2, 3], [0, 1]], |leaf| rows(leaf).leading_zeros());
        let side = BigUint::from(1u8) << self.level;
        let half = BigInt::from(&side >> 1);
        Some(Bounds {
            width: &side - &left - right,
            height: &side - &top - bottom,
            x: BigInt::from(left) - &half,
            y: BigInt::from(top) - &half + Y_OFFSET,
        })
    }

    /// The empty space along one side of the root, given the quarters near to and far from that side.
    fn margin(&self, [near, far]: [[usize; 2]; 2], in_leaf: impl Fn(&Leaf) -> u32) -> BigUint {
        let mut margin = BigUint::ZERO;
        let mut front = vec![self.root];
        for level in (LEAF_LEVEL..self.level).rev() {
            let half = |quarters: [usize; 2]| -> Vec<Id> {
                let children = front.iter().flat_map(|&id| quarters.map(|q| self.children(id)[q]));
                children.filter(|child| !child.is_empty()).collect()
            };
            let mut next = half(near);
            if next.is_empty() {
                margin.set_bit(level.into(), true);
                next = half(far);
            }
            next.sort_unstable();
            next.dedup();
            front = next;
        }
        margin + front.iter().map(|&id| in_leaf(self.leaf(id))).min().unwrap_or(0)
    }
}
