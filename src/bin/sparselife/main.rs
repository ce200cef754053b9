//! The command-line program: one file for each subcommand, and a few that they share.

mod args;
mod checkpoint;
mod completions;
mod convert;
mod files;
mod grid;
mod heights;
mod identify;
mod peak;
mod plot;
mod progress;
mod render;
mod run;
mod signals;
mod view;
mod water;

use std::io::{self, ErrorKind};
use std::process::ExitCode;

use clap::Parser;
use sparselife::Error;

const EXAMPLES: &str = "\
Examples:
  sparselife run gosper-gun -g 3000
  sparselife run soup.rle -g 1e9 --checkpoint soup.mc -o ash.rle
  sparselife view gosper-gun
  sparselife identify acorn
  sparselife convert ash.rle ash.mc.gz
  sparselife peak ash.rle

`sparselife COMMAND --help` tells more.";

/// Conway's Game of Life on sparse, infinite boards
#[derive(Parser)]
#[command(name = "sparselife", version, after_help = EXAMPLES)]
enum Command {
    Run(run::Args),
    View(view::Args),
    Render(render::Args),
    Identify(identify::Args),
    Convert(convert::Args),
    Grid(grid::Args),
    Heights(heights::Args),
    Peak(peak::Args),
    Completions(completions::Args),
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Run(args) => run::run(args),
        Command::View(args) => view::run(args),
        Command::Render(args) => render::run(args),
        Command::Identify(args) => identify::run(args),
        Command::Convert(args) => convert::run(args),
        Command::Grid(args) => grid::run(args),
        Command::Heights(args) => heights::run(args),
        Command::Peak(args) => peak::run(args),
        Command::Completions(args) => completions::run(args),
    };
    outcome.map_or_else(|error| fail(&error), |()| ExitCode::SUCCESS)
}

/// Explains an error, and picks the exit status for it.
fn fail(error: &anyhow::Error) -> ExitCode {
    if let Some(usage) = error.downcast_ref::<clap::Error>() {
        usage.exit();
    }
    if let Some(interrupted) = error.downcast_ref::<signals::Interrupted>() {
        interrupted.message.iter().for_each(files::tell);
        return interrupted.status.into();
    }
    if is_closed_pipe(error) {
        return ExitCode::SUCCESS;
    }
    // Editors jump to `FILE:LINE:COLUMN:` only at the start of a line.
    let prefix = if let Some(Error::File { .. }) = error.downcast_ref() { "" } else { "error: " };
    files::tell(format_args!("{prefix}{error:#}"));
    ExitCode::FAILURE
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let io_error = match error.downcast_ref().map(files::cause) {
        Some(Error::Io(error)) => Some(error),
        _ => error.downcast_ref::<io::Error>(),
    };
    io_error.is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
}
