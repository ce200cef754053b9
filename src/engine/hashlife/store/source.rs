//! The store as the code for trees sees it.

use super::{Id, Store};
use crate::tree::{Leaf, Planes, Source, States};

impl Store {
    /// The states of a node that is as large as a tree's leaf, in a store with leaves of bytes.
    pub fn states(&self, node: Id) -> States {
        let mut states = [[0; 16]; 16];
        for (q, twig) in self.parts(node).into_iter().enumerate() {
            for (part, leaf) in self.parts(twig).into_iter().enumerate() {
                let (x, y) = (q % 2 * 8 + part % 2 * 4, q / 2 * 8 + part / 2 * 4);
                for (row, cells) in states[y..].iter_mut().zip(self.byte_leaf(leaf)) {
                    row[x..x + 4].copy_from_slice(&cells);
                }
            }
        }
        states
    }

    /// One of the [`Planes`] of a square that is as large as a tree's leaf.
    fn plane(&self, plane: usize, id: Id) -> Leaf {
        if self.has_bytes { Planes::split(&self.states(id), plane) } else { self.leaf(id) }
    }
}

/// One of the [`Planes`] of a store.
#[derive(Clone, Copy)]
pub struct PlaneOf<'a>(pub &'a Store, pub usize);

impl Source for PlaneOf<'_> {
    type Id = Id;

    fn leaf(&self, id: Id) -> Leaf {
        self.0.plane(self.1, id)
    }

    fn children(&self, id: Id) -> [Id; 4] {
        self.0.parts(id)
    }

    fn number(id: Id) -> u32 {
        id.0
    }
}

/// The first plane.
impl Source for Store {
    type Id = Id;

    fn leaf(&self, id: Id) -> Leaf {
        self.plane(0, id)
    }

    fn children(&self, id: Id) -> [Id; 4] {
        self.parts(id)
    }

    fn number(id: Id) -> u32 {
        id.0
    }
}
