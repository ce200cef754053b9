//! Gosper's gun fires a glider every 30 generations: first the stream, then its population up to
//! generation 3 x 10^30.

use sparselife::{BigUint, Result, Universe, format};

fn main() -> Result<()> {
    let mut universe = Universe::new(format::builtin("gosper-gun").expect("the gun is built in"))?;

    universe.advance(90)?;
    for y in 0..30 {
        println!("{}", String::from_iter((0..44).map(|x| if universe.get((x, y)) { 'O' } else { '.' })));
    }

    println!("\n{:>31}  {:>30}", "generation", "population");
    for exponent in [2, 3, 4, 6, 9, 12, 20, 30] {
        let generation = BigUint::from(10u8).pow(exponent) * 3u8;
        universe.advance_to(&generation)?;
        println!("{generation:>31}  {:>30}", universe.population());
        assert_eq!(universe.population(), generation / 30u8 * 5u8 + 36u8, "the gun, and five cells for each glider");
    }
    Ok(())
}
