//! Windows as JSON, CSV and NumPy files.

use std::io::{BufWriter, Write};

use super::Window;
use crate::{Error, Result};

impl Window {
    /// Writes the heights as a JSON matrix of exact integers, on one line.
    pub fn write_json(&self, out: impl Write) -> Result<()> {
        self.write_text(out, ["[[", "],[", "]]\n"])
    }

    /// Writes the heights as comma-separated values, a row to a line, with no header.
    pub fn write_csv(&self, out: impl Write) -> Result<()> {
        self.write_text(out, ["", "\n", "\n"])
    }

    fn write_text(&self, out: impl Write, [start, between_rows, end]: [&str; 3]) -> Result<()> {
        let (mut out, mut digits) = (BufWriter::with_capacity(1 << 16, out), itoa::Buffer::new());
        for (y, row) in self.rows().enumerate() {
            out.write_all(if y == 0 { start } else { between_rows }.as_bytes())?;
            for (x, height) in row.enumerate() {
                if x > 0 {
                    out.write_all(b",")?;
                }
                out.write_all(digits.format(height).as_bytes())?;
            }
        }
        out.write_all(end.as_bytes())?;
        Ok(out.flush()?)
    }

    /// Writes the heights as a NumPy array of shape (rows, columns), in the first of `int32`, `int64` and
    /// `uint64` that holds them. Fails, before writing anything, if none does.
    pub fn write_npy(&self, out: impl Write) -> Result<()> {
        match self.peak().height {
            top if top < 1 << 31 => self.write_array::<4>(out, "<i4"),
            top if top < 1 << 63 => self.write_array::<8>(out, "<i8"),
            top if top < 1 << 64 => self.write_array::<8>(out, "<u8"),
            top => Err(Error::TooLarge(format!("no NumPy integer holds the height {top}; use JSON or CSV"))),
        }
    }

    /// Version 1.0 of the format: a header padded to a multiple of 64 bytes, then the entries row by row.
    fn write_array<const BYTES: usize>(&self, out: impl Write, dtype: &str) -> Result<()> {
        let (rows, columns) = (self.rect().height(), self.rect().width());
        let header = format!("{{'descr': '{dtype}', 'fortran_order': False, 'shape': ({rows}, {columns}), }}");
        let header = format!("{header:117}\n");
        let mut out = BufWriter::with_capacity(1 << 16, out);
        out.write_all(&[b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes()].concat())?;
        self.rows().flatten().try_for_each(|height| out.write_all(&height.to_le_bytes()[..BYTES]))?;
        Ok(out.flush()?)
    }
}
