//! Plaintext: `!` comments, then a picture with `.` for dead cells and `O` for live ones.

use super::input::{Input, blank_length};
use super::notes::Notes;
use super::output::{Output, picture_size};
use super::raster::Raster;
use super::runs;
use super::sniff::{is_comment, lines_ahead, unindented};
use crate::tree::Tree;
use crate::{Pattern, Result};

/// Whether a character of a picture is a live cell, if it is a cell.
#[inline]
pub(super) fn cell(byte: u8) -> Option<bool> {
    static KINDS: [Option<bool>; 256] = {
        let mut kinds = [None; 256];
        kinds[b'.' as usize] = Some(false);
        kinds[b'O' as usize] = Some(true);
        kinds[b'o' as usize] = Some(true);
        kinds[b'*' as usize] = Some(true);
        kinds[b'X' as usize] = Some(true);
        kinds[b'x' as usize] = Some(true);
        kinds
    };
    KINDS[usize::from(byte)]
}

pub(super) fn read(input: &mut Input, notes: &mut Notes, budget: usize) -> Result<Tree> {
    let margin = margin_of_blank_picture(input);
    let (mut raster, mut blanks) = (Raster::new(0.into(), 0.into(), budget), 0);
    let (mut at_line_start, mut has_rows) = (true, false);
    while let Some(byte) = input.peek() {
        match byte {
            b'\n' => {
                raster.down(1)?;
                input.advance(1);
            }
            b'!' if at_line_start => {
                input.advance(1);
                notes.comment(input, "");
            }
            // Among the rows, `#` is more likely meant as a cell.
            b'#' if !has_rows => notes.tagged_comment(input),
            _ if let length @ 1.. = blank_length(input.window(3)) => {
                blanks += 1;
                raster.run(false, margin.is_some_and(|margin| blanks > margin).into())?;
                input.advance(length);
                continue;
            }
            _ => {
                read_cells(input, &mut raster)?;
                (at_line_start, has_rows) = (false, true);
                continue;
            }
        }
        (at_line_start, blanks) = (true, 0);
    }
    raster.finish()
}

/// In a picture without dots, blanks are the dead cells, but for those that indent every row.
fn margin_of_blank_picture(input: &mut Input) -> Option<usize> {
    let rows = lines_ahead(input).filter(|line| !unindented(line).is_empty() && !is_comment(unindented(line)));
    if rows.clone().any(|row| row.contains(&b'.')) {
        return None;
    }
    rows.map(|row| String::from_utf8_lossy(&row[..row.len() - unindented(row).len()]).chars().count()).min()
}

fn read_cells(input: &mut Input, raster: &mut Raster) -> Result<()> {
    let mut length = 0;
    let cells = input.window(1).iter().map_while(|&byte| cell(byte)).inspect(|_| length += 1);
    raster.extend(cells.map(|alive| (alive.into(), 1)))?;
    input.advance(length);
    if length > 0 || input.eat_markup() {
        return Ok(());
    }
    // The older dblife format is the same, with counts.
    let (count, length) = input.peek_number("`.` or `O`")?;
    let Some(alive) = input.window(length + 1).get(length).copied().and_then(cell).filter(|_| count > 1) else {
        return Err(input.expected("`.` or `O`"));
    };
    input.advance(length + 1);
    raster.run(alive, count)
}

pub(super) fn write(pattern: &Pattern, out: &mut Output) -> Result<()> {
    let (width, height) = picture_size("plaintext", pattern)?;
    runs::check("plaintext", pattern.tree())?;
    pattern.comments().iter().try_for_each(|comment| out.comment("!", comment))?;
    if pattern.is_empty() {
        out.text(".\n");
    }
    runs::for_each_in_box(pattern.tree(), (width, height), |run, alive| {
        out.repeat(if alive { "O" } else { "." }, run.length)?;
        if run.x + run.length == width { out.end_line() } else { Ok(()) }
    })
}
