//! StreamLife treats streams as independent only if they are: near misses, grazes and crashes.

use proptest::prelude::*;
use proptest::sample::select;
use sparselife::{CellSet, Engine, Pattern, Rule, Symmetry};

use crate::{builtin, cells, config, evolved, on};

/// Ships one behind another, the first of which is `distance` periods before the origin.
fn stream(ship: &CellSet, gaps: &[i64], mut distance: i64) -> CellSet {
    let corner = |cells: &CellSet| cells.bounds().unwrap().top_left();
    let (from, to) = (corner(ship), corner(&ship.evolved(&Rule::life(), 4).unwrap()));
    let mut stream = CellSet::new();
    for gap in gaps {
        let ship = ship.evolved(&Rule::life(), *gap as u64 % 4).unwrap();
        stream |= &ship.shifted((from.x - to.x) * distance, (from.y - to.y) * distance).unwrap();
        distance += gap;
    }
    stream
}

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn opposed_streams_equal_the_cell_set(
        name in select(vec!["glider", "lwss"]),
        symmetry in select(Symmetry::ALL.to_vec()),
        gaps in prop::array::uniform2(prop::collection::vec(7..30i64, 1..6)),
        (miss_x, miss_y) in (-14..14i64, -14..14i64),
        (x, y) in (-64..64i64, -64..64i64),
        generations in 300..700u64,
    ) {
        let ship = builtin(name).to_cell_set().unwrap();
        let oncoming = stream(&ship.transformed(Symmetry::Rotate180).unwrap(), &gaps[1], 60);
        let both = &stream(&ship, &gaps[0], 60) | &oncoming.shifted(miss_x, miss_y).unwrap();
        let start = both.transformed(symmetry).unwrap().shifted(x, y).unwrap();
        let universe = evolved(&Pattern::from(&start), on(Engine::StreamLife), generations);
        prop_assert_eq!(cells(&universe), start.evolved(&Rule::life(), generations).unwrap());
    }
}
