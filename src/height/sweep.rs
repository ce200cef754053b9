//! Fills a block of rows from its sources, in one sweep down and one up.
//!
//! A shortest way from a source runs first along the source's row and then along a column. Along rows, a
//! source is followed only as far as it lowers the land, which for sparse water is not far. All the rest
//! happens between whole rows, in loops that the compiler vectorises.

/// A column, and the height that some water gives it in the row at hand.
pub(super) type Source = (usize, u32);

/// Gives each cell the least height that the first row or a source allows.
///
/// The first row holds heights already, with no step above 1. `sources` lists one row's from left to right.
pub(super) fn sweep(heights: &mut [u32], width: usize, mut sources: impl FnMut(usize, &mut Vec<Source>)) {
    let (mut listed, mut above) = (Vec::new(), &[][..]);
    for (y, row) in heights.chunks_exact_mut(width).enumerate() {
        row.iter_mut().zip(above).for_each(|(height, above)| *height = above + 1);
        listed.clear();
        sources(y, &mut listed);
        spread(row, &listed);
        above = row;
    }
    let mut below = &[][..];
    for row in heights.chunks_exact_mut(width).rev() {
        // Heights are below 2^31, and the x86-64 baseline compares only signed vectors.
        row.iter_mut().zip(below).for_each(|(height, &below)| *height = (*height as i32).min(below as i32 + 1) as u32);
        below = row;
    }
}

/// Lowers a row around its sources. All of them are set first, so each stops at about the next.
fn spread(row: &mut [u32], sources: &[Source]) {
    fn lower<'a>(cells: impl Iterator<Item = &'a mut u32>, source: u32) {
        cells.zip(source + 1..).take_while(|(old, new)| **old > *new).for_each(|(old, new)| *old = new);
    }
    for &(x, height) in sources {
        row[x] = row[x].min(height);
    }
    for &(x, height) in sources {
        lower(row[..x].iter_mut().rev(), height);
        lower(row[x + 1..].iter_mut(), height);
    }
}
