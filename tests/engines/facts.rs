//! Results that are well known, or follow from a pattern's period.

use sparselife::{BigInt, BigUint, CellSet, Engine, Pattern, Simd, Symmetry, Universe};

use crate::{FAST_ENGINES, builtin, evolved, on};

#[test]
fn methuselahs_end_as_they_are_known_to() {
    for (name, generation, population) in [("r-pentomino", 1103, 116u32), ("acorn", 5206, 633), ("diehard", 130, 0)] {
        for engine in FAST_ENGINES {
            for simd in Simd::available() {
                let universe = evolved(&builtin(name), on(engine).simd(simd), generation);
                assert_eq!(universe.population(), population.into(), "{name} on {engine} with {simd}");
            }
        }
    }
    assert_eq!(evolved(&builtin("r-pentomino"), on(Engine::Cells), 1103).population(), 116u8.into());
    println!("instruction sets tested: {:?}", Vec::from_iter(Simd::available()));
}

#[test]
fn the_gun_adds_five_cells_every_thirty_generations() {
    let periods = BigUint::from(10u8).pow(99);
    for engine in [Engine::Auto, Engine::HashLife, Engine::StreamLife] {
        let mut universe = Universe::with_options(builtin("gosper-gun"), on(engine)).unwrap();
        universe.advance_by(&(&periods * 30u8)).unwrap();
        assert_eq!(universe.population(), &periods * 5u8 + 36u8, "{engine}");
    }
}

#[test]
fn a_glider_flies_until_the_last_generation() {
    let last = BigUint::from(1u8) << Universe::MAX_LOG2_GENERATION;
    for engine in [Engine::Auto, Engine::HashLife, Engine::StreamLife] {
        let mut universe = Universe::with_options(builtin("glider"), on(engine)).unwrap();
        let start = universe.bounds().unwrap();
        universe.advance_to(&last).unwrap();
        assert_eq!(universe.population(), 5u8.into());
        assert_eq!(universe.bounds().unwrap().x - start.x, BigInt::from(&last / 4u8), "{engine}");
        assert!(universe.advance(1).is_err());
    }
}

#[test]
fn a_settled_torus_skips_to_any_generation() {
    let blinker = Pattern::from_iter([(-1, 0), (0, 0), (1, 0)]).with_rule("B3/S23:T8,8".parse().unwrap());
    let mut universe = Universe::new(blinker).unwrap();
    universe.advance_to(&(BigUint::from(10u8).pow(50) + 1u8)).unwrap();
    assert_eq!(crate::cells(&universe), CellSet::from_iter([(0, -1), (0, 0), (0, 1)]));
}

#[test]
fn cell_sets_obey_set_algebra_and_symmetry() {
    let (a, b) = (crate::soup(9, 7, 1), crate::soup(7, 9, 2));
    assert_eq!(&(&a | &b) - &(&a & &b), &a ^ &b);
    assert_eq!((&a | &b).len() + (&a & &b).len(), a.len() + b.len());
    assert!((&a - &b).is_disjoint(&b) && (&a & &b).is_subset(&a));
    let life = sparselife::Rule::life();
    let images = Symmetry::ALL.map(|symmetry| a.transformed(symmetry).unwrap());
    for (symmetry, image) in Symmetry::ALL.into_iter().zip(&images) {
        assert_eq!(images.iter().filter(|&other| other == image).count(), 1);
        assert_eq!(image.evolved(&life, 5).unwrap(), a.evolved(&life, 5).unwrap().transformed(symmetry).unwrap());
    }
    assert_eq!(CellSet::from_iter([(2, 1)]).transformed(Symmetry::Rotate90).unwrap(), CellSet::from_iter([(-1, 2)]));
    assert!(a.shifted(i64::MAX, 0).is_err());
}

#[cfg(feature = "serde")]
#[test]
fn a_cell_set_is_a_sorted_list_of_pairs_in_serde() {
    let cells = CellSet::from_iter([(0, 1), (5, -2), (-3, 1)]);
    assert_eq!(serde_json::to_string(&cells).unwrap(), "[[5,-2],[-3,1],[0,1]]");
    assert_eq!(serde_json::from_str::<CellSet>("[[0,1],[5,-2],[-3,1]]").unwrap(), cells);
}
