//! Looks at a tree through a window that may lie anywhere, however far beyond `i64`.

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::{Id, LEAF_LEVEL, Tree};

/// A rectangle measured in units of 2^`unit` cells. Unit (0, 0) starts at the tree's centre.
pub(crate) struct Window {
    pub left: BigInt,
    pub top: BigInt,
    pub width: u64,
    pub height: u64,
    pub unit: u32,
}

/// A square that touches a window and is at most 2^this units wide has its place in `i128`.
const NEAR_LEVELS: u32 = 64;

impl Tree {
    /// Calls `visit(id, level, x, y)` with each leaf, or square no larger than a unit, that holds cells
    /// and touches the window. `x` and `y` are in units from the window's corner.
    pub fn look_through(&self, window: &Window, visit: &mut impl FnMut(Id, u32, i128, i128)) {
        let corner = |q: usize| if q == 0 { (BigInt::from(-1) << (self.level - 1)) >> window.unit } else { 0.into() };
        let quarters = self.children(self.root).into_iter().enumerate();
        let mut stack = Vec::from_iter(
            quarters.map(|(q, id)| (id, self.level - 1, corner(q & 1) - &window.left, corner(q >> 1) - &window.top)),
        );
        while let Some((id, level, x, y)) = stack.pop() {
            let side = BigInt::from(1) << level.saturating_sub(window.unit);
            let touches = |at: &BigInt, length: u64| *at < length.into() && at + &side > BigInt::ZERO;
            if id.is_empty() || !touches(&x, window.width) || !touches(&y, window.height) {
                continue;
            }
            match (x.to_i128(), y.to_i128()) {
                (Some(x), Some(y)) if level <= window.unit + NEAR_LEVELS => {
                    self.descend(window, id, level, x, y, visit)
                }
                _ => {
                    let half: BigInt = side >> 1;
                    let children = self.children(id).into_iter().enumerate();
                    stack.extend(children.map(|(q, id)| (id, level - 1, &x + &half * (q & 1), &y + &half * (q >> 1))));
                }
            }
        }
    }

    fn descend(
        &self,
        window: &Window,
        id: Id,
        level: u32,
        x: i128,
        y: i128,
        visit: &mut impl FnMut(Id, u32, i128, i128),
    ) {
        if level <= window.unit.max(LEAF_LEVEL) {
            return visit(id, level, x, y);
        }
        let half = 1 << (level - 1 - window.unit);
        for (q, child) in (0..).zip(self.children(id)) {
            let (x, y) = (x + half * (q & 1), y + half * (q >> 1));
            if !child.is_empty() && x < window.width.into() && y < window.height.into() && x > -half && y > -half {
                self.descend(window, child, level - 1, x, y, visit);
            }
        }
    }
}
