//! Finds where a surface passes through itself, so that space counts twice, or less than not at all.
//!
//! Parts that overlap each other are joined, but nothing can tell what one tangled part was meant to be. Lines through
//! the solid measure how much is in doubt.

use super::Solid;
use crate::geometry::{Bounds, area_vector, range};
use keel::Position;

const LINES_A_SIDE: usize = 128;
/// Where a line lies in its cell. Neither is a round number, so lines meet no edges.
const WITHIN_CELL: [f64; 2] = [0.414_213_562, 0.732_050_807];
/// Less than this share of a volume is as little as cracks and cuts change it.
const NEGLIGIBLE: f64 = 1e-4;

/// Stretches of line, each with the volume that is miscounted around it.
pub struct Tangles(Vec<([Position; 2], f64)>);

impl Tangles {
    pub fn of(solid: &Solid) -> Self {
        let bounds = Bounds::of(solid.surface.as_flattened().iter().copied());
        let cell = bounds.size() / LINES_A_SIDE as f64;
        let in_cells = |point: Position, axis: usize| (point[axis] - bounds.min[axis]) / cell[axis] - WITHIN_CELL[axis];
        let foot = |line: usize| {
            let [x, y] = [line % LINES_A_SIDE, line / LINES_A_SIDE].map(|step| step as f64);
            Position::new(
                bounds.min.x + (x + WITHIN_CELL[0]) * cell.x,
                bounds.min.y + (y + WITHIN_CELL[1]) * cell.y,
                0.0,
            )
        };

        // The lines run along z. Each gets the places where it enters, as 1, and leaves, as -1.
        let mut lines = vec![Vec::new(); LINES_A_SIDE * LINES_A_SIDE];
        for &triangle @ [a, b, c] in &solid.surface {
            let [columns, rows] = [0, 1].map(|axis| {
                let [low, high] = range(triangle.map(|corner| in_cells(corner, axis)));
                low.ceil() as usize..(high.ceil() as usize).min(LINES_A_SIDE)
            });
            let facing = area_vector(triangle).z;
            for line in rows.flat_map(|row| columns.clone().map(move |column| row * LINES_A_SIDE + column)) {
                let weights = [[b, c], [c, a], [a, b]].map(|[from, to]| area_vector([foot(line), from, to]).z / facing);
                if weights.iter().all(|weight| (0.0..=1.0).contains(weight)) {
                    lines[line].push((Position::from(weights).dot([a.z, b.z, c.z].into()), -facing.signum()));
                }
            }
        }

        let mut tangles = Vec::new();
        for (line, crossings) in lines.iter_mut().enumerate() {
            // One that slipped through a cut tells nothing.
            if crossings.iter().map(|(_, change)| change).sum::<f64>() != 0.0 {
                continue;
            }
            crossings.sort_by(|a, b| a.0.total_cmp(&b.0));
            let mut winding = 0.0;
            for (&(from, change), &(to, _)) in crossings.iter().zip(crossings.iter().skip(1)) {
                winding += change;
                let excess = f64::max(winding - 1.0, -winding);
                if excess > 0.0 {
                    tangles.push((
                        [from, to].map(|z| Position { z, ..foot(line) }),
                        excess * (to - from) * cell.x * cell.y,
                    ));
                }
            }
        }
        Self(tangles)
    }

    /// The miscounted volume at a negative `height` and a point of it, unless it is nothing beside `volume`.
    pub fn within(&self, height: impl Fn(Position) -> f64, volume: f64) -> Option<(f64, Position)> {
        let shares = self.0.iter().map(|&(ends @ [from, to], excess)| {
            let [low, high] = range(ends.map(&height));
            let share = if low < 0.0 { low / (low - high.max(0.0)) } else { 0.0 };
            (excess * share, (from + to) / 2.0)
        });
        let total: f64 = shares.clone().map(|(excess, _)| excess).sum();
        let (_, place) = shares.max_by(|a, b| a.0.total_cmp(&b.0))?;
        (total > NEGLIGIBLE * volume).then_some((total, place))
    }
}
