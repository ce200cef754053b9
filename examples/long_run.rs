//! A run that keeps a checkpoint, is cancelled on the way, and is resumed from the file.

use std::path::Path;
use std::time::{Duration, Instant};

use sparselife::{BigUint, CancelHandle, Error, Options, Pattern, Result, Universe, format};

const CHECKPOINT_EVERY: Duration = Duration::from_millis(100);

/// Advances the pattern in `file` to `goal`, or until cancelled, and leaves its progress in `file`.
fn run(file: &Path, goal: &BigUint, cancel: CancelHandle) -> Result<Universe> {
    let options = Options::new().memory(256 << 20).cancel_handle(cancel).step_time(CHECKPOINT_EVERY);
    let mut universe = Universe::with_options(Pattern::open(file)?, options)?;
    println!("starting at generation {}", universe.generation());

    let mut saved = Instant::now();
    let outcome = universe.advance_to_with(goal, |universe| {
        if saved.elapsed() >= CHECKPOINT_EVERY {
            universe.pattern().save(file)?;
            println!("  saved generation {}", universe.generation());
            saved = Instant::now();
        }
        Ok(())
    });

    // However the run ended, the universe holds a complete generation.
    universe.pattern().save(file)?;
    match outcome {
        Ok(()) | Err(Error::Cancelled) => Ok(universe),
        Err(error) => Err(error),
    }
}

fn main() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("checkpoint.mc");
    // Under the rule Seeds the acorn explodes into chaos, so there is no short cut to the goal.
    format::builtin("acorn").expect("the acorn is built in").with_rule("B2/S".parse()?).save(&file)?;
    let goal = BigUint::from(5000u32);

    let cancel = CancelHandle::new();
    let timer = cancel.clone();
    std::thread::spawn(move || {
        std::thread::sleep(CHECKPOINT_EVERY * 2);
        timer.cancel();
    });
    println!("stopped at generation {}", run(&file, &goal, cancel)?.generation());

    let universe = run(&file, &goal, CancelHandle::new())?;
    println!("generation {} has {} cells", universe.generation(), universe.population());
    Ok(())
}
