//! Squares wherever they are kept, so that one piece of code reads both a tree and HashLife's store.

use std::hash::Hash;

use super::{Builder, Id, LEAF_LEVEL, Leaf, Tree};
use crate::base::hash::HashMap;

/// Squares by their ids. The default id is the empty square of any level.
pub(crate) trait Source {
    type Id: Copy + Default + Ord + Hash;

    fn leaf(&self, id: Self::Id) -> Leaf;
    fn children(&self, id: Self::Id) -> [Self::Id; 4];
    /// Differs from square to square. Squares that were made together should have near numbers.
    fn number(id: Self::Id) -> u32;
}

/// The cells of a node that is centred on the origin, given by its quarters.
pub(crate) struct View<'a, S: Source> {
    pub source: &'a S,
    pub quarters: [S::Id; 4],
    /// Above [`LEAF_LEVEL`].
    pub level: u32,
}

impl<S: Source> Clone for View<'_, S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S: Source> Copy for View<'_, S> {}

/// A value other than the default for some squares of a source.
///
/// It is an array by the squares' numbers, of which only the pages in use exist. So it is as compact
/// as an array where most squares have a value, and costs nothing for the rest where few do.
#[derive(Default)]
pub(crate) struct Memo<T>(HashMap<u32, Box<[T; PAGE]>>);

const PAGE: usize = 32;

impl<T: Copy + Default + PartialEq> Memo<T> {
    pub fn get(&self, number: u32) -> Option<T> {
        let page = self.0.get(&(number / PAGE as u32))?;
        Some(page[number as usize % PAGE]).filter(|&value| value != T::default())
    }

    fn insert(&mut self, number: u32, value: T) -> T {
        self.0.entry(number / PAGE as u32).or_default()[number as usize % PAGE] = value;
        value
    }

    pub fn memory(&self) -> usize {
        self.0.allocation_size() + self.0.len() * size_of::<[T; PAGE]>()
    }
}

/// What a walk has found out about a square's parts.
pub(crate) enum Parts<T> {
    Leaf(Leaf),
    Node([T; 4]),
}

impl<S: Source> View<'_, S> {
    pub fn is_empty(self) -> bool {
        self.quarters == [S::Id::default(); 4]
    }

    /// The node half as wide in the middle of this one, if that is above a leaf and holds all the cells.
    pub fn centre_if_all(self) -> Option<Self> {
        let inner =
            (self.level > LEAF_LEVEL + 1).then(|| self.quarters.map(|quarter| self.source.children(quarter)))?;
        let is_all = (0..4).all(|q| (0..4).all(|part| part == 3 - q || inner[q][part] == S::Id::default()));
        is_all.then(|| View { quarters: std::array::from_fn(|q| inner[q][3 - q]), level: self.level - 1, ..self })
    }

    /// The smallest node that holds all the cells.
    pub fn shrunk(self) -> Self {
        std::iter::successors(Some(self), |view| view.centre_if_all()).last().unwrap_or(self)
    }

    /// The values of the four quarters, where an empty square's is the default and any other's is made
    /// from its parts. Squares that `memo` lacks are visited once each, depth first, with no recursion.
    pub fn evaluate<T: Copy + Default + PartialEq>(
        self,
        memo: &mut Memo<T>,
        mut value_of: impl FnMut(Parts<T>) -> T,
    ) -> [T; 4] {
        // Each open node has its children, their values, and how many of those are known.
        let (mut above, mut open) = (Vec::new(), (self.quarters, [T::default(); 4], 0));
        loop {
            let value = match open.0.get(open.2) {
                Some(&id) if id == S::Id::default() => T::default(),
                Some(&id) => match memo.get(S::number(id)) {
                    Some(value) => value,
                    None if self.level - above.len() as u32 == LEAF_LEVEL + 1 => {
                        memo.insert(S::number(id), value_of(Parts::Leaf(self.source.leaf(id))))
                    }
                    None => {
                        above.push(std::mem::replace(&mut open, (self.source.children(id), [T::default(); 4], 0)));
                        continue;
                    }
                },
                None => {
                    let Some(parent) = above.pop() else { return open.1 };
                    let (_, values, _) = std::mem::replace(&mut open, parent);
                    memo.insert(S::number(open.0[open.2]), value_of(Parts::Node(values)))
                }
            };
            open.1[open.2] = value;
            open.2 += 1;
        }
    }

    /// Copies the cells out of a source in which squares with different ids may be equal, or even empty.
    pub fn to_tree_merging(self) -> Tree {
        let mut builder = Builder::default();
        let quarters = self.evaluate(&mut Memo::default(), |parts: Parts<Option<Id>>| match parts {
            Parts::Leaf(leaf) => Some(builder.leaf(leaf)),
            Parts::Node(children) => Some(builder.node(children.map(Option::unwrap_or_default))),
        });
        let root = builder.node(quarters.map(Option::unwrap_or_default));
        builder.finish(root, self.level)
    }

    /// Copies the cells out of a source in which no two squares are equal.
    pub fn to_tree(self) -> Tree {
        let view = self.shrunk();
        let mut tree = Tree { level: view.level, ..Tree::default() };
        let quarters: [Id; 4] = view.evaluate(&mut Memo::default(), |parts| match parts {
            Parts::Leaf(leaf) => tree.push_leaf(leaf),
            Parts::Node(children) => tree.push_node(children),
        });
        if !view.is_empty() {
            tree.root = tree.push_node(quarters);
        }
        tree.leaves.shrink_to_fit();
        tree.nodes.shrink_to_fit();
        tree
    }
}
