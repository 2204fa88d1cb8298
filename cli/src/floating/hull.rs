//! A mesh as a hull, and the checks that its figures can be trusted.

use super::{Afloat, Attitude, Immersion, Surface};
use crate::model::{Frame, Model};
use crate::output::Report;
use crate::solid::{Moments, Solid, Tangles};
use anyhow::{Result, bail, ensure};
use keel::{Cavities, Position};

/// As a share of the mesh's size: an edge no deeper than this is at the surface, as that of a hull cut off there is.
const AWASH: f64 = 1e-6;
/// A basin of less than this share of the displacement is not worth a word.
const LEAST_BASIN: f64 = 1e-3;
/// In percent of the displacement. A part that passes through itself by less gets a warning, and by more an error.
const WORST_TANGLE: f64 = 1.0;

pub struct Hull {
    /// What keeps water out.
    pub solid: Solid,
    /// The same without its cavities: what has mass.
    pub material: Moments,
    pub upright: Attitude,
    pub frame: Frame,
    has_lids: bool,
}

impl Hull {
    pub fn new(model: &Model, up: usize, has_lids: bool) -> Result<Self> {
        let hollow = Solid::of(model, Cavities::Hollow)?;
        ensure!(!hollow.is_empty(), "the mesh is flat, and encloses nothing");
        let (material, has_cavities) = (hollow.moments(), hollow.enclosure.parts.iter().any(|part| part.is_cavity));
        let solid = if has_cavities { Solid::of(model, Cavities::Filled)? } else { hollow };
        Ok(Self { upright: Attitude::lengthwise(&solid, up), frame: solid.frame, solid, material, has_lids })
    }

    pub fn is_open(&self) -> bool {
        !self.solid.open_edges.is_empty()
    }

    /// The deepest point at which water comes in.
    pub fn leak(&self, surface: &Surface) -> Option<Position> {
        let rim = self.solid.open_edges.iter().flat_map(|edge| edge.ends);
        let deepest = rim.min_by(|&a, &b| surface.height(a).total_cmp(&surface.height(b)))?;
        (!self.has_lids && surface.height(deepest) < -AWASH * self.frame.size).then_some(deepest)
    }

    pub fn check_watertight(&self, Afloat { surface, immersion }: &Afloat, report: &mut Report) -> Result<()> {
        let (place, height) = (|point| self.frame.point(point).spelled(), |point| surface.height(point));
        if let Some(leak) = self.leak(surface) {
            let [heel, trim] = self.upright.angles_to(surface.attitude.up).map(f64::to_degrees);
            let is_tilted = heel.abs().max(trim.abs()) >= 0.05;
            let tilt = format!(" once it has come to {heel:.1} degrees of heel and {trim:.1} of trim");
            bail!(
                "the hull is open below the water{}, as at ({}), which is {} m under. Check --up; pass --mirror if this \
                 is half of a hull, or --close-holes to put a lid on each hole",
                if is_tilted { &tilt } else { "" },
                place(leak),
                self.frame.length(-height(leak)).spelled()
            );
        }
        if let Some((volume, point)) = Tangles::of(&self.solid).within(height, immersion.volume) {
            let share = 100.0 * volume / immersion.volume;
            let fault = format!("a part passes through itself below the water, as at ({})", place(point));
            ensure!(share < WORST_TANGLE, "{fault}, so {share:.1}% of the volume is in doubt; make it separate parts");
            report.warn(format!("{fault}, so the volume may be {share:.2}% out"));
        }
        let basins = self.solid.basins(height, |triangle| Immersion::volume_under(triangle, surface));
        if basins > LEAST_BASIN * immersion.volume {
            report.warn(format!(
                "a hollow of {basins:.3} m3 lies below the water, and counts as flooded; for a boat that is dry inside, \
                 give only its outer skin"
            ));
        }
        let (vertices, sheets) = (&self.solid.enclosure.vertices, &self.solid.enclosure.sheets);
        let mut corners = sheets.iter().flatten().flatten().map(|&corner| vertices[corner as usize].to_f64());
        if let Some(corner) = corners.find(|&corner| height(corner) < 0.0) {
            report.warn(format!("a flat sheet at ({}) encloses nothing, and is left out", place(corner)));
        }
        Ok(())
    }
}
