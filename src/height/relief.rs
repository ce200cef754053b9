//! Windows as relief maps.

use std::io::{self, Write};

use super::Window;
use crate::Result;

/// A small window is enlarged by a whole factor, up to this many pixels on its longer side.
const TARGET_SIDE: usize = 800;

type Colour = [u8; 3];

const WATER: Colour = [30, 100, 220];
const MARK: Colour = [220, 20, 30];

/// From the lowest land of the window to the highest.
const LAND: [Colour; 5] = [[52, 130, 80], [150, 190, 105], [232, 214, 142], [170, 122, 84], [250, 248, 245]];

/// The palette holds water, the mark, and then each tint of land in each light.
const WATER_INDEX: u8 = 0;
const MARK_INDEX: u8 = 1;
const TINTS: usize = 84;

/// The brightness of slopes that face away from the light, across it, and towards it.
const LIGHTS: [f32; 3] = [0.8, 0.91, 1.0];

impl Window {
    /// Writes a relief map: water in blue, land from green through brown to white, lit from the top left,
    /// and a red ring around the peak.
    ///
    /// A cell is a square of whole pixels, as large as fits in 800 x 800 and at least one.
    pub fn write_png(&self, out: impl Write) -> Result<()> {
        let (columns, rows) = (self.width(), self.rows().len());
        let scale = (TARGET_SIDE / columns.max(rows)).max(1);
        let mut encoder = png::Encoder::new(out, (columns * scale) as u32, (rows * scale) as u32);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(palette().concat());
        let mut writer = encoder.write_header().map_err(io::Error::from)?;
        let mut stream = writer.stream_writer().map_err(io::Error::from)?;

        let (peak, corner) = (self.peak(), self.rect().top_left());
        let lowest = self.rows().flatten().fold(peak.height, u128::min).max(1);
        let tints_per_step = (TINTS - 1) as f32 / peak.height.saturating_sub(lowest).max(1) as f32;
        let centre = |cells: i64| cells as usize * scale + scale / 2;
        let ring = Ring::new(centre(peak.cell.x - corner.x), centre(peak.cell.y - corner.y), columns.max(rows) * scale);

        let (mut cells, mut pixels) = (vec![0; columns], vec![0; columns * scale]);
        let above = self.rows().take(1).chain(self.rows());
        for (y, (row, above)) in self.rows().zip(above).enumerate() {
            let mut left = None;
            for ((index, height), above) in cells.iter_mut().zip(row).zip(above) {
                let slope = height.cmp(&left.replace(height).unwrap_or(height)) as i8 + height.cmp(&above) as i8;
                let tint = (height.saturating_sub(lowest) as u32 as f32 * tints_per_step).round() as u8;
                *index = if height == 0 { WATER_INDEX } else { 2 + tint * 3 + (slope.signum() + 1) as u8 };
            }
            for pixel_row in y * scale..(y + 1) * scale {
                pixels.chunks_mut(scale).zip(&cells).for_each(|(pixels, &index)| pixels.fill(index));
                ring.draw(&mut pixels, pixel_row);
                stream.write_all(&pixels)?;
            }
        }
        stream.finish().map_err(io::Error::from)?;
        Ok(writer.finish().map_err(io::Error::from)?)
    }
}

fn palette() -> Vec<Colour> {
    let land = (0..TINTS).flat_map(|tint| {
        let place = (tint * (LAND.len() - 1)) as f32 / TINTS as f32;
        let (from, to) = (LAND[place as usize].map(f32::from), LAND[place as usize + 1].map(f32::from));
        LIGHTS.map(|light| std::array::from_fn(|i| ((from[i] + (to[i] - from[i]) * place.fract()) * light) as u8))
    });
    [WATER, MARK].into_iter().chain(land).collect()
}

/// The mark on the peak, in pixels: a ring with a dot at its centre.
struct Ring {
    x: usize,
    y: usize,
    radius: usize,
}

impl Ring {
    /// It grows with the picture, to stay visible when that is shown whole.
    fn new(x: usize, y: usize, picture_side: usize) -> Ring {
        Ring { x, y, radius: (picture_side / 64).clamp(8, 256) }
    }

    fn draw(&self, pixels: &mut [u8], y: usize) {
        let (dy, radius) = (y.abs_diff(self.y), self.radius);
        if dy > radius {
            return;
        }
        for (x, pixel) in pixels.iter_mut().enumerate().take(self.x + radius + 1).skip(self.x.saturating_sub(radius)) {
            let out = (x.abs_diff(self.x) as f32).hypot(dy as f32) / radius as f32;
            if out < 0.25 || (0.72..0.99).contains(&out) {
                *pixel = MARK_INDEX;
            }
        }
    }
}
