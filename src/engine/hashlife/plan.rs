//! How a step of any size is split among the levels.

use num_bigint::BigUint;

use super::twig;
use crate::store::{Key, LITERAL};

/// The last word of a key that is not a node says what it is.
pub mod kind {
    use super::LITERAL;

    /// `[the pace one level down, whether there is a first half, _]`
    pub const PACE: u32 = LITERAL;
    /// `[node, pace, _]`, whose value is the node's result at that pace.
    pub const SLOW: u32 = LITERAL + 1;
    /// `[layer, layer, pace]`, whose value is the `LAYERS` that they become.
    pub const PAIR: u32 = LITERAL + 2;
    /// `[layer, layer, _]`
    pub const LAYERS: u32 = LITERAL + 3;
}

/// One step of N generations.
///
/// At full speed, a node of level k advances 2^(k-2) generations, in two halves. In this step it
/// advances ((N - 1) mod 2^(k-2)) + 1: a first half at full speed if bit k - 3 of N - 1 is set, and
/// then whatever level k - 1 does. So any N takes a single pass.
///
/// A node's own value is its full-speed result. Slower results are the values of other entries, which
/// name the node and its pace, so steps of different sizes never undo each other's work.
#[derive(Default)]
pub struct Plan {
    less_one: BigUint,
    /// The parity of the first generation, where the rule cares. Only a step of 1 may be odd.
    pub odd: bool,
    /// Levels up to this one run at full speed.
    full_level: u32,
    /// The id of each level's pace, or 0 for full speed.
    pub paces: Vec<u32>,
}

impl Plan {
    pub fn new(generations: &BigUint, odd: bool) -> Plan {
        let full_level = generations.trailing_zeros().unwrap_or(0) as u32 + 2;
        Plan { less_one: generations - 1u8, odd, full_level, paces: Vec::new() }
    }

    /// The lowest level at which a pattern in the middle quarter of a node stays inside its result.
    pub fn least_level(&self) -> u32 {
        self.less_one.bits() as u32 + 3
    }

    pub fn has_first_half(&self, level: u32) -> bool {
        self.less_one.bit((level - 3).into())
    }

    pub fn twig_generations(&self) -> u32 {
        self.less_one.iter_u32_digits().next().unwrap_or(0) % twig::FULL_SPEED + 1
    }

    /// Names the paces of the levels up to `top`.
    pub fn name_paces(&mut self, top: u32, mut intern: impl FnMut(Key) -> u32) {
        self.paces = vec![0; top as usize + 1];
        let mut below = LITERAL | self.full_level << 1 | u32::from(self.odd);
        for level in self.full_level + 1..=top {
            below = intern([below, LITERAL | u32::from(self.has_first_half(level)), 0, kind::PACE]);
            self.paces[level as usize] = below;
        }
    }
}
