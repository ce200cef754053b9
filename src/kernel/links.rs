//! Links to tiles, which are followed without a check of bounds. Nine checks would take a fifth of a step.

use super::Tile;

/// Names a tile in an array, in the form that is cheapest to follow: its offset in 8-byte words.
#[derive(Clone, Copy)]
pub(crate) struct Link(u32);

impl Link {
    const WORDS: usize = size_of::<Tile>() / 8;

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 as usize / Link::WORDS
    }
}

/// Links in rows of [`Links::STRIDE`], so that those to a tile and its neighbours make a square.
#[derive(Default)]
pub(crate) struct Links {
    links: Vec<Link>,
    /// No link was ever to a later tile.
    last_tile: usize,
}

/// The links from a tile's north-west neighbour to its south-east one.
pub(crate) type Vicinity = [Link; 2 * Links::STRIDE + 3];

impl Links {
    pub const STRIDE: usize = 6;

    /// Adds so many links to tile 0.
    pub fn add(&mut self, count: usize) {
        self.links.resize(self.links.len() + count, Link(0));
    }

    pub fn get(&self, at: usize) -> Link {
        self.links[at]
    }

    /// `tile` must be below 2^28.
    pub fn set(&mut self, at: usize, tile: usize) {
        self.last_tile = self.last_tile.max(tile);
        self.links[at] = Link((tile * Link::WORDS) as u32);
    }

    pub fn to<'a>(&'a self, tiles: &'a [Tile]) -> LinkedTiles<'a> {
        assert!(self.last_tile < tiles.len());
        LinkedTiles { links: &self.links, tiles }
    }
}

/// Links, and tiles enough for all of them.
#[derive(Clone, Copy)]
pub(crate) struct LinkedTiles<'a> {
    links: &'a [Link],
    tiles: &'a [Tile],
}

impl<'a> LinkedTiles<'a> {
    /// The square of links that starts at `corner`, and its nine tiles in reading order.
    #[inline(always)]
    pub fn around(self, corner: usize) -> (&'a Vicinity, [&'a Tile; 9]) {
        let links: &Vicinity = self.links[corner..corner + 2 * Links::STRIDE + 3].try_into().expect("it is as long");
        // SAFETY: a link is a whole number of tiles, and `Links::to` saw that there are more than that.
        let tile =
            |x: usize, y: usize| unsafe { &*self.tiles.as_ptr().byte_add(links[y * Links::STRIDE + x].0 as usize * 8) };
        let tiles = [
            tile(0, 0),
            tile(1, 0),
            tile(2, 0),
            tile(0, 1),
            tile(1, 1),
            tile(2, 1),
            tile(0, 2),
            tile(1, 2),
            tile(2, 2),
        ];
        (links, tiles)
    }
}
