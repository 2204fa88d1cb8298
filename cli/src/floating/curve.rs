//! The righting arm at each heel.

use super::{Afloat, Hull, Load};
use crate::output::progress;
use anyhow::{Result, ensure};
use keel::Position;
use std::f64::consts::PI;

/// In radians: how finely the angle is found at which an opening goes under.
const FLOODING_ERROR: f64 = 1e-7;
/// In radians: nearer than this to the last point, that angle needs no point of its own.
const SAME_HEEL: f64 = 1e-4;

pub struct CurvePoint {
    pub heel: f64,
    pub arm: f64,
    pub trim: f64,
    pub draft: f64,
}

pub struct Curve {
    pub points: Vec<CurvePoint>,
    /// Whether it ends because an opening reaches the water.
    pub floods: bool,
}

impl Hull {
    /// To starboard, until the hull is upside down or floods.
    pub fn righting_curve(&self, load: &Load, step: f64) -> Result<Curve> {
        ensure!(load.volume > 0.0, "the hull is out of the water, so it has no righting curve");
        let point_at = |heel: f64, afloat: &Afloat| {
            let [_, trim] = self.upright.angles_to(afloat.surface.attitude.up);
            CurvePoint { heel, arm: load.arms(afloat)[0], trim, draft: afloat.surface.draft(&self.solid) }
        };
        let count = (PI / step - 1e-9).ceil() as u64;
        let bar = progress::bar("heeling", Some(count));
        let mut afloat = load.heeled(&self.upright, 0.0, &load.sunk(self.upright, Position::ORIGIN).surface)?;
        ensure!(self.leak(&afloat.surface).is_none(), "the hull is open below the water once it is free to trim");
        let mut points = vec![point_at(0.0, &afloat)];
        for number in 1..=count {
            let (mut dry, mut wet) = ((number - 1) as f64 * step, PI.min(number as f64 * step));
            let next = load.heeled(&self.upright, wet, &afloat.surface)?;
            if self.leak(&next.surface).is_none() {
                points.push(point_at(wet, &next));
                afloat = next;
                bar.inc(1);
                continue;
            }
            while wet - dry > FLOODING_ERROR {
                let heel = (dry + wet) / 2.0;
                match load.heeled(&self.upright, heel, &afloat.surface)? {
                    middle if self.leak(&middle.surface).is_none() => (dry, afloat) = (heel, middle),
                    _ => wet = heel,
                }
            }
            let is_new = points.last().is_none_or(|last| dry - last.heel > SAME_HEEL);
            points.extend(is_new.then(|| point_at(dry, &afloat)));
            return Ok(Curve { points, floods: true });
        }
        Ok(Curve { points, floods: false })
    }
}
