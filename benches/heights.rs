//! Times the height-map jobs, and spot-checks each answer: `cargo bench --bench heights`.

use std::time::Instant;

use sparselife::height::HeightMap;
use sparselife::{Cell, Rect};

const MILLION: usize = 1_000_000;
const FAR: i64 = 1_000_000_000_000;

/// Uniformly random cells in a square, by the SplitMix64 generator.
fn scatter(cells: usize, side: i64, mut state: u64) -> Vec<Cell> {
    let mut next = || {
        state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (state ^ state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ mixed >> 31) % side as u64) as i64
    };
    (0..cells).map(|_| Cell::new(next(), next())).collect()
}

fn by_definition(water: &[Cell], cell: Cell) -> u128 {
    water.iter().map(|w| u128::from(w.x.abs_diff(cell.x) + w.y.abs_diff(cell.y))).min().unwrap()
}

/// Prints the median time of five runs, each of which builds the map anew, and returns that and an answer.
fn time<T>(name: &str, water: &[Cell], job: impl Fn(HeightMap) -> T) -> (f64, T) {
    let run = || job(HeightMap::new(water.iter().copied()).unwrap());
    let mut seconds = [(); 5].map(|()| {
        let start = Instant::now();
        drop(std::hint::black_box(run()));
        start.elapsed().as_secs_f64()
    });
    seconds.sort_by(f64::total_cmp);
    println!("{:8.3} s  {name}", seconds[2]);
    (seconds[2], run())
}

fn time_peak(name: &str, water: &[Cell]) -> f64 {
    let (seconds, peak) = time(&format!("peak of 10^12 x 10^12, {name}"), water, |map| map.peak(square(FAR)));
    assert_eq!(peak.height, by_definition(water, peak.cell));
    seconds
}

fn square(side: i64) -> Rect {
    Rect::from_corners((0, 0), (side - 1, side - 1))
}

fn main() {
    let water = scatter(10_000, 8192, 1);
    let name = "all heights of 8192 x 8192 with 10,000 water cells";
    let (_, window) = time(name, &water, |map| map.window(square(8192)).unwrap());
    assert!(scatter(1000, 8192, 2).into_iter().all(|cell| window.get(cell) == Some(by_definition(&water, cell))));
    drop(window);

    let (water, cells) = (scatter(MILLION, 1_000_000_000, 3), scatter(MILLION, 1_000_000_000, 4));
    let name = "a million water cells in 10^9 x 10^9, built and asked a million heights";
    let (_, heights) = time(name, &water, |map| map.heights(&cells));
    assert!((0..MILLION).step_by(10_007).all(|i| heights[i] == by_definition(&water, cells[i])));

    let fewer = time_peak("100,000 random water cells", &scatter(MILLION / 10, FAR, 5));
    let more = time_peak("a million random water cells", &scatter(MILLION, FAR, 6));
    println!("{:8.1} times as long for ten times the water", more / fewer);

    let layout = |place: fn(i64) -> (i64, i64)| Vec::from_iter((0..MILLION as i64).map(place).map(Cell::from));
    time_peak("a lattice of a million", &layout(|i| (i % 1000 * (FAR / 999), i / 1000 * (FAR / 999))));
    time_peak(
        "a million on two diagonals",
        &layout(|i| (i * 500_000 + i % 2 * FAR / 2, i * 500_000 + (1 - i % 2) * FAR / 2)),
    );
    time_peak("a million in a row far outside", &layout(|i| (i * 1_000_000, -1000 * FAR)));
}
