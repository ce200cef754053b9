//! Macrocell: a quadtree, one square a line, numbered from 1 with children before their parents.
//!
//! A line is a picture of 8 x 8 cells, or `level nw ne sw se` with 0 for an empty quarter. In files
//! with more states, level 1 lists four states. The last square is the root.

use num_traits::Zero;

use super::input::Input;
use super::notes::{Notes, eat_tag};
use super::output::Output;
use super::sniff::eat_markup;
use crate::hash::HashMap;
use crate::tree::{Builder, Id, LEAF_LEVEL, Leaf, MAX_LEVEL, Tree, Y_OFFSET};
use crate::{Cell, Error, Pattern, Result};

/// Up to 8 x 8 cells: bit x of byte y is the cell in column x and row y.
type Block = u64;

const BLOCK_LEVEL: u32 = 3;

/// A line of the file. Up to [`BLOCK_LEVEL`] its cells are in `block`; above, it is the square `id`.
#[derive(Clone, Copy, Default)]
struct Square {
    level: u32,
    id: Id,
    block: Block,
}

pub(super) fn read(input: &mut Input, notes: &mut Notes, budget: usize) -> Result<Tree> {
    input.skip_space();
    input.skip_line();
    let (mut builder, mut squares) = (Builder::default(), vec![Square::default()]);
    while let Some(byte) = input.skip_space() {
        let square = match byte {
            b'0'..=b'9' => read_node(input, notes, &squares, &mut builder)?,
            b'.' | b'*' | b'$' => Square { level: BLOCK_LEVEL, block: read_block(input)?, id: Id::EMPTY },
            b'#' => {
                hash_line(input, notes)?;
                continue;
            }
            _ if eat_markup(input) => continue,
            _ => return Err(input.expected("a picture of `.`, `*` and `$`, or a level and four quarters")),
        };
        input.expect_line_end()?;
        squares.push(square);
        let left = budget.saturating_sub(size_of_val(squares.as_slice()));
        builder.check(left).map_err(|_| Error::OutOfMemory { budget })?;
    }

    let Square { level, id, block } = squares[squares.len() - 1];
    drop(squares);
    if level > LEAF_LEVEL && !id.is_empty() {
        return Ok(builder.finish(id, level));
    }
    // A root no larger than a leaf lies across four of ours.
    let leaf = if level == LEAF_LEVEL { *builder.squares().leaf(id) } else { join([block, 0, 0, 0]) };
    let half = 1 << level.min(LEAF_LEVEL) >> 1;
    let cells = (0..16).flat_map(|y| (0..16).map(move |x| (x, y))).filter(|&(x, y)| leaf[y as usize] >> x & 1 == 1);
    Ok(cells.map(|(x, y)| Cell::new(x - half, y - half + Y_OFFSET as i64)).collect())
}

fn hash_line(input: &mut Input, notes: &mut Notes) -> Result<()> {
    if eat_tag(input, "#R") {
        input.parse_line(|rule| notes.set_rule(rule))?;
    } else if eat_tag(input, "#G") {
        input.parse_line(|generation| notes.set_generation(generation))?;
    } else if eat_tag(input, "#FRAMES") || eat_tag(input, "#FRAME") {
        input.skip_line();
    } else {
        notes.tagged_comment(input);
    }
    Ok(())
}

fn read_block(input: &mut Input) -> Result<Block> {
    /// Eight full rows, and one byte to tell that there is more.
    const LONGEST: usize = 8 * 9 + 1;
    let (mut block, mut x, mut y, mut length) = (0, 0u32, 0u32, 0);
    for &byte in input.window(LONGEST) {
        let (is_alive, is_row_end) = (byte == b'*', byte == b'$');
        if !(is_alive | is_row_end | (byte == b'.')) {
            break;
        }
        if is_alive & ((x | y) >= 8) {
            input.advance(length);
            return Err(input.error("this cell lies outside its square of 8 x 8"));
        }
        block |= Block::from(is_alive).wrapping_shl(8 * y + x);
        (x, y, length) = ((x + 1) * u32::from(!is_row_end), y + u32::from(is_row_end), length + 1);
    }
    input.advance(length);
    Ok(block)
}

fn read_node(input: &mut Input, notes: &mut Notes, squares: &[Square], builder: &mut Builder) -> Result<Square> {
    let (level, length) = input.peek_number("a level")?;
    let Some(level @ 1..=MAX_LEVEL) = u32::try_from(level).ok() else {
        return Err(input.error(format!("level {level} is outside the limits, 1 to {MAX_LEVEL}")));
    };
    input.advance(length);
    let mut quarters = [Square::default(); 4];
    for quarter in &mut quarters {
        input.skip_blanks();
        let (number, length) = input.peek_number("the number of a quarter")?;
        *quarter = match usize::try_from(number).ok().and_then(|number| squares.get(number)) {
            _ if level == 1 => match notes.is_alive(number) {
                Some(alive) => Square { block: alive.into(), ..Square::default() },
                None => return Err(input.error(format!("the file's rule, {}, has no state {number}", notes.rule))),
            },
            Some(&square) if (square.level == level - 1) | (number == 0) => square,
            Some(square) => {
                let (found, wanted) = (square.level, level - 1);
                return Err(
                    input.error(format!("square {number} is of level {found}, but this quarter needs {wanted}"))
                );
            }
            None => return Err(input.error(format!("square {number} has not been defined yet"))),
        };
        input.advance(length);
    }
    let (blocks, mut square) = (quarters.map(|quarter| quarter.block), Square { level, ..Square::default() });
    match level {
        ..=BLOCK_LEVEL => {
            let ([nw, ne, sw, se], half) = (blocks, 1 << (level - 1));
            square.block = nw | ne << half | (sw | se << half) << (8 * half);
        }
        LEAF_LEVEL => square.id = builder.leaf(join(blocks)),
        _ => square.id = builder.node(quarters.map(|quarter| quarter.id)),
    }
    Ok(square)
}

fn join(quarters: [Block; 4]) -> Leaf {
    let rows = quarters.map(Block::to_le_bytes);
    std::array::from_fn(|y| u16::from_le_bytes([rows[y / 8 * 2][y % 8], rows[y / 8 * 2 + 1][y % 8]]))
}

fn split(leaf: &Leaf) -> [Block; 4] {
    std::array::from_fn(|q| Block::from_le_bytes(std::array::from_fn(|y| leaf[q / 2 * 8 + y].to_le_bytes()[q % 2])))
}

pub(super) fn write(pattern: &Pattern, out: &mut Output) -> Result<()> {
    out.text(&format!("[M2] (sparselife)\n#R {}\n", pattern.rule()));
    if !pattern.generation().is_zero() {
        out.text(&format!("#G {}\n", pattern.generation()));
    }
    out.tagged_comments(pattern)?;

    // The root is never a lone picture, whose cells older versions of Golly lose.
    let tree = pattern.tree();
    let (mut lines, mut blocks) = (Lines { out, count: 0 }, HashMap::<Block, u32>::default());
    let mut leaf_lines = vec![0; tree.leaves().len()];
    for (leaf, line) in tree.leaves().iter().zip(&mut leaf_lines).skip(1) {
        // Sharing pictures only makes the file smaller, so forgetting them bounds the memory.
        if blocks.len() >= Lines::MAX_SHARED_BLOCKS {
            blocks.clear();
        }
        let mut quarters = [0; 4];
        for (quarter, block) in quarters.iter_mut().zip(split(leaf)).filter(|&(_, block)| block != 0) {
            *quarter = *blocks.entry(block).or_insert_with(|| lines.block(block));
        }
        *line = lines.node(LEAF_LEVEL, quarters)?;
    }

    // Nodes follow the leaves in their own order, and a node's level is one above its children's.
    let before_nodes = lines.count;
    let mut levels = vec![0u16; tree.nodes().len()];
    for (index, children) in tree.nodes().iter().enumerate().skip(1) {
        let level_of = |id: &Id| if id.is_leaf() { LEAF_LEVEL as u16 } else { levels[id.index()] };
        levels[index] = 1 + children.iter().map(level_of).fold(0, u16::max);
        let line_of = |id: Id| match id.index() {
            0 => 0,
            index if id.is_leaf() => leaf_lines[index],
            index => before_nodes + index as u32,
        };
        lines.node(levels[index].into(), children.map(line_of))?;
    }
    Ok(())
}

/// Writes squares, and gives each its number.
struct Lines<'a, 'b> {
    out: &'a mut Output<'b>,
    count: u32,
}

impl Lines<'_, '_> {
    const MAX_SHARED_BLOCKS: usize = 200_000;

    fn block(&mut self, mut block: Block) -> u32 {
        while block != 0 {
            let row = block as u8;
            for x in 0..8 - row.leading_zeros() {
                self.out.byte(if row >> x & 1 == 1 { b'*' } else { b'.' });
            }
            self.out.byte(b'$');
            block >>= 8;
        }
        self.out.byte(b'\n');
        self.count += 1;
        self.count
    }

    fn node(&mut self, level: u32, quarters: [u32; 4]) -> Result<u32> {
        self.out.number(level.into());
        for quarter in quarters {
            self.out.byte(b' ');
            self.out.number(quarter.into());
        }
        self.out.end_line()?;
        self.count += 1;
        Ok(self.count)
    }
}
