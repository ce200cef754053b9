//! A glider flies on over the infinite board, where a bounded grid wrecks it in the corner.

use sparselife::{Rect, Result, Universe, format, grid};

const SIDE: usize = 6;

fn draw(alive: impl Fn(usize) -> bool, width: usize) -> String {
    (0..width).map(|x| if alive(x) { "O " } else { ". " }).collect()
}

fn main() -> Result<()> {
    let glider = format::builtin("glider").expect("the glider is built in");
    let mut bounded = grid::from_cells::<bool>(glider.cells()?, Rect::new(0, 0, SIDE as u128, SIDE as u128)?)?;
    let mut infinite = Universe::new(glider)?;

    for _ in 0..4 {
        println!("generation {}\n{:16}infinite", infinite.generation(), "bounded");
        for y in 0..SIDE + 3 {
            let left = bounded.get(y).map(|row| draw(|x| row[x], SIDE)).unwrap_or_default();
            let right = draw(|x| infinite.get((x as i64, y as i64)), SIDE + 3);
            println!("{left:16}{}", right.trim_end());
        }
        println!();
        grid::advance(&mut bounded, 8)?;
        infinite.advance(8)?;
    }
    Ok(())
}
