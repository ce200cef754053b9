//! The ash of the R-pentomino as lakes, and the hills between them: near by, and 10^15 cells away.

use sparselife::height::HeightMap;
use sparselife::{Rect, Result, Universe, format};

/// Water, and then land from low to high.
const SHADES: &[u8] = b"~..::--==++**##%%@";

fn main() -> Result<()> {
    let mut universe = Universe::new(format::builtin("r-pentomino").expect("the R-pentomino is built in"))?;
    universe.advance(1103)?;
    let mut map = HeightMap::from_pattern(&universe.pattern())?;

    let window = map.window(Rect::new(-40, -20, 78, 40)?)?;
    for row in window.rows() {
        println!("{}", String::from_iter(row.map(|height| SHADES[(SHADES.len() - 1).min(height as usize)] as char)));
    }
    let peak = window.peak();
    println!("\nThe peak of this view is {} high, at {}.", peak.height, peak.cell);

    let coast: usize = map.levels().nth(1).map_or(0, |level| level.cells.len());
    println!("{coast} cells of the plane lie on a coast.");

    let far = 1_000_000_000_000_000;
    let peak = map.peak(Rect::from_corners((-far, -far), (far, far)));
    println!("Within 10^15 cells each way, the peak is {} high, at {}.", peak.height, peak.cell);

    let region = map.region(peak.cell)?.rect();
    println!("A look there made {} region of {} x {} cells.", map.region_count(), region.width(), region.height());
    Ok(())
}
