//! What names an entry of the store, and what an entry is made of.

use bytemuck::Zeroable;

use crate::base::hash::fold;
use crate::tree::Leaf;

/// Words from this one on are no ids.
pub(super) const FIRST_MARK: u32 = 1 << 31;

/// The place of an entry: a node, a leaf or a record.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Zeroable)]
pub struct Id(pub(super) u32);

impl Id {
    /// The empty square of every level, which is its own result.
    pub const EMPTY: Id = Id(0);

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self == Id::EMPTY
    }

    /// This one, unless it is empty.
    #[inline(always)]
    pub fn or(self, other: Id) -> Id {
        if self.is_empty() { other } else { self }
    }

    /// Holds the place of an id that is still being computed, as one of a batch.
    #[inline(always)]
    pub fn awaited(number: usize) -> Id {
        Id(FIRST_MARK | number as u32)
    }

    /// The number given to [`awaited`](Self::awaited). For a real id it is beyond any batch.
    #[inline(always)]
    pub fn awaited_number(self) -> usize {
        (self.0 ^ FIRST_MARK) as usize
    }
}

/// What an entry is, if it is no square.
#[derive(Clone, Copy)]
pub enum Record {
    /// How far a level advances. Its part is the pace one level down, and its number tells the rest.
    Pace,
    /// A node and a pace. Its result is the node's at that pace.
    Slow,
    /// Two layers and a pace. Its result is the `Layers` that they become.
    Pair,
    /// Two layers.
    Layers,
}

/// The content of an entry: a node's four quarters, a record's three parts and a mark that says what it is, or
/// a leaf's cells. The four words are kept in pairs: a node's northern half, and its southern one.
#[derive(Clone, Copy, Default, PartialEq, Eq, Zeroable)]
pub struct Key(pub [u64; 2]);

impl From<[Id; 4]> for Key {
    #[inline(always)]
    fn from([a, b, c, d]: [Id; 4]) -> Key {
        Key::of_words([a.0, b.0, c.0, d.0])
    }
}

impl Key {
    /// The key of [`Id::EMPTY`].
    pub const EMPTY: Key = Key([0; 2]);

    #[inline(always)]
    pub(super) fn of_words([a, b, c, d]: [u32; 4]) -> Key {
        Key([u64::from(a) | u64::from(b) << 32, u64::from(c) | u64::from(d) << 32])
    }

    #[inline(always)]
    pub(super) fn words(self) -> [u32; 4] {
        let Key([north, south]) = self;
        [north as u32, (north >> 32) as u32, south as u32, (south >> 32) as u32]
    }

    #[inline(always)]
    pub fn record(record: Record, [a, b, c]: [Id; 3], number: u32) -> Key {
        Key::of_words([a.0, b.0, c.0, FIRST_MARK | number << 2 | record as u32])
    }

    #[inline(always)]
    pub fn of_bytes(rows: [[u8; 4]; 4]) -> Key {
        Key::of_words(bytemuck::cast(rows))
    }

    /// A node's quarters, or a record's parts and then a word that must not be used.
    #[inline(always)]
    pub fn parts(self) -> [Id; 4] {
        let [a, b, c, d] = self.words();
        [Id(a), Id(b), Id(c), Id(d)]
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.differences(Key::EMPTY) == 0
    }

    /// Zero if the keys are equal. Unlike `==` it has no branches, and reads words that were just written.
    #[inline(always)]
    pub fn differences(self, other: Key) -> u64 {
        (self.0[0] ^ other.0[0]) | (self.0[1] ^ other.0[1])
    }

    #[inline(always)]
    pub fn hash(self) -> u64 {
        fold(self.0[0] ^ 0x9e37_79b9_7f4a_7c15, self.0[1] ^ 0xc2b2_ae3d_27d4_eb4f)
    }
}

/// The keys of a leaf's two entries.
#[inline(always)]
pub(super) fn halves(leaf: &Leaf) -> [Key; 2] {
    let [first, second] = bytemuck::cast(*leaf);
    [Key(first), Key(second)]
}

#[inline(always)]
pub fn hash_leaf(leaf: &Leaf) -> u64 {
    let [first, second] = halves(leaf);
    fold(first.hash() ^ 0x1656_67b1_9e37_79f9, second.hash() ^ 0x85eb_ca77_c2b2_ae63)
}
