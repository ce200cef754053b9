//! A JSON matrix of 0 and 1, read as it streams by, since a parsed one takes hundreds of bits a cell.
//!
//! What Python and NumPy print is read too: `True`, `1.`, and commas that are missing or trail.

use super::input::Input;
use super::notes::Notes;
use super::output::{Output, picture_size};
use super::raster::Raster;
use super::runs;
use crate::rule::quoted;
use crate::tree::Tree;
use crate::{Pattern, Rect, Result};

pub(super) fn read(input: &mut Input, notes: &mut Notes, budget: usize) -> Result<Tree> {
    let mut raster = Raster::new(0.into(), 0.into(), budget);
    let (mut width, mut height) = (None, 0u64);
    input.skip_space();
    input.eat("[");
    while input.skip_space() != Some(b']') {
        if !input.eat("[") {
            return Err(input.expected("`[` to open a row of the matrix, or `]`"));
        }
        let length = read_row(input, &mut raster)?;
        let width = *width.get_or_insert(length);
        height += 1;
        if length != width {
            return Err(input.error(format!("row {height} has length {length}, but the first row has length {width}")));
        }
        input.advance(1);
        raster.down(1)?;
        eat_comma(input);
    }
    input.advance(1);
    while input.skip_space().is_some() {
        if !input.eat_markup() {
            return Err(input.expected("nothing after the matrix"));
        }
    }
    notes.extent = Rect::new(0, 0, width.unwrap_or(0).into(), height.into()).ok();
    raster.finish()
}

/// Reads up to the row's `]`, and gives its length.
fn read_row(input: &mut Input, raster: &mut Raster) -> Result<u64> {
    let mut length = 0;
    while input.skip_space() != Some(b']') {
        // Nearly every entry is a digit, a comma and perhaps a blank.
        let (mut rest, before) = (input.window(2), length);
        let available = rest.len();
        raster.extend(std::iter::from_fn(|| {
            let (&[digit @ (b'0' | b'1'), b',', b' ', ref after @ ..] | &[digit @ (b'0' | b'1'), b',', ref after @ ..]) =
                rest
            else {
                return None;
            };
            (rest, length) = (after, length + 1);
            Some((u64::from(digit - b'0'), 1))
        }))?;
        let consumed = available - rest.len();
        input.advance(consumed);
        if length == before {
            raster.run(read_entry(input)?, 1)?;
            length += 1;
            eat_comma(input);
        }
    }
    Ok(length)
}

fn read_entry(input: &mut Input) -> Result<bool> {
    const LONGEST: usize = 40;
    let text = input.window(LONGEST);
    let is_in_word = |byte: &&u8| byte.is_ascii_alphanumeric() || b".+-\"'".contains(byte);
    let length = text.iter().take(LONGEST).take_while(is_in_word).count();
    let word = str::from_utf8(&text[..length]).unwrap_or_default();
    let alive = match word.trim_matches(['"', '\'']) {
        _ if length == 0 => return Err(input.expected("0, 1 or `]`")),
        "0" | "false" | "False" | "FALSE" => Some(false),
        "1" | "true" | "True" | "TRUE" => Some(true),
        number if number.contains(['.', 'e', 'E', '-']) && length < LONGEST => {
            number.parse::<f64>().ok().filter(|&value| value == 0.0 || value == 1.0).map(|value| value == 1.0)
        }
        _ => None,
    };
    let Some(alive) = alive else {
        let message = format!("a matrix holds only 0 and 1, not {}", quoted(word));
        return Err(input.error(message));
    };
    input.advance(length);
    Ok(alive)
}

fn eat_comma(input: &mut Input) {
    input.skip_space();
    input.eat(",");
}

pub(super) fn write(pattern: &Pattern, out: &mut Output) -> Result<()> {
    let (width, height) = picture_size("a JSON matrix", pattern)?;
    runs::check("a JSON matrix", pattern.tree())?;
    out.text("[");
    runs::for_each_in_box(pattern.tree(), (width, height), |run, alive| {
        let (entry, ends_row) = (if alive { "1," } else { "0," }, run.x + run.length == width);
        if run.x == 0 {
            out.text(if run.y == 0 { "[" } else { ",\n [" });
        }
        out.repeat(entry, run.length - u64::from(ends_row))?;
        out.repeat(if alive { "1]" } else { "0]" }, ends_row.into())
    })?;
    out.text("]");
    out.end_line()
}
