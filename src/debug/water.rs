//! Draws the surfaces of fluids, and how bodies lie in them.

use super::draw::DrawnView;
use super::palette;
use crate::base::math::{Aabb, Pose, Quat, Transform, Vec3};
use crate::base::simd::Real;
use crate::systems::water::{FluidDef, Water, WaterSample, WaterSurface};

/// A surface is a grid with this many even cells a side over what floats, and rings of ever wider cells around them.
const EVEN_CELLS: i32 = 32;
const RINGS: i32 = 12;
const RING_GROWTH: f32 = 1.5;
/// In metres at a length scale of one: how far the even cells reach past what floats.
const MARGIN: f32 = 8.0;

impl DrawnView<'_> {
    pub(super) fn water(&mut self) {
        for (_, fluid) in self.world.water.fluids.iter() {
            self.surface(&fluid.def);
        }
    }

    fn surface(&mut self, fluid: &FluidDef) {
        let turn = self.world.environment(0.0, 1).upright * Quat::from_axis_angle(Vec3::Y, fluid.heading);
        let frame = self.pen.frame(&Pose::new(fluid.position, turn));
        let (seen, focus) = (self.pen.bounds.transformed(&frame.inverse()), self.focus(&frame, fluid));
        let [xs, zs] = [0, 2].map(|axis| {
            let walls =
                [fluid.bounds.min[axis].at_least(seen.min[axis]), fluid.bounds.max[axis].at_most(seen.max[axis])];
            grid_lines([focus.min[axis], focus.max[axis]], walls, fluid.surface == WaterSurface::FLAT)
        });
        let mut points: Vec<_> =
            xs.iter().flat_map(|&x| zs.iter().map(move |&z| frame.apply(Vec3::new(x, 0.0, z)))).collect();
        let positions: Vec<_> = points.iter().map(|&point| self.pen.position(point)).collect();
        let mut samples = vec![WaterSample::default(); points.len()];
        // It is refused only at the very edge of space, and the surface is then drawn flat.
        let _ = Water::default().sample(&self.world.water_step(), fluid, &positions, &mut samples);
        for (point, sample) in points.iter_mut().zip(&samples) {
            *point += turn.rotate(Vec3::Y * sample.height);
        }
        for (x, z) in (1..xs.len()).flat_map(|x| (1..zs.len()).map(move |z| (x, z))) {
            let [a, b, c, d] = [(x - 1, z - 1), (x - 1, z), (x, z), (x, z - 1)].map(|(x, z)| points[x * zs.len() + z]);
            self.pen.triangle([a, b, c], palette::WATER);
            self.pen.triangle([a, c, d], palette::WATER);
        }
    }

    /// In the fluid's frame: the part of it where the bodies in view move, or else the part nearest the view's middle.
    fn focus(&self, frame: &Transform, fluid: &FluidDef) -> Aabb {
        let moving = self.bodies().into_iter().map(|body| &self.world.bodies[body]).filter(|body| !body.is_static());
        let mut points: Vec<_> = moving.map(|body| self.pen.point(body.center)).collect();
        if points.is_empty() {
            points.push(self.pen.bounds.center());
        }
        let inside = |point: Vec3| frame.unapply(point).max(fluid.bounds.min).min(fluid.bounds.max);
        Aabb::enclosing(points.into_iter().map(inside)).inflated(MARGIN * self.unit)
    }

    /// Waterlines, centres of buoyancy with a line to the centre of mass, and hulls that are not colliders.
    pub(super) fn buoyancy(&mut self) {
        let world = self.world;
        for index in self.bodies() {
            let (Some(float), body) = (world.water.floats.get(index as usize), &world.bodies[index]) else { continue };
            if let Some(shape) = &float.def.shape {
                self.pen.solid(shape, &self.pen.frame(body.pose()), palette::HULL);
            }
            if float.immersion.volume > 0.0 {
                let center = self.pen.point(float.immersion.center);
                self.pen.cross(center, 0.1 * body.extent.reach, palette::BUOYANCY);
                self.pen.line(center, self.pen.point(body.center), palette::BUOYANCY);
                let line = &mut |[from, to]: [_; 2]| {
                    self.pen.line(self.pen.point(from), self.pen.point(to), palette::WATERLINE)
                };
                world.water.waterline(index, (&world.bodies, &world.colliders), &world.environment(0.0, 1), line);
            }
        }
    }
}

/// Where the grid's lines cross one axis, in rising order and between the walls.
fn grid_lines([low, high]: [f32; 2], [first, last]: [f32; 2], is_flat: bool) -> Vec<f32> {
    let cell = (high - low) / EVEN_CELLS as f32;
    let beyond = |rings: i32| (1..=rings).fold(0.0, |width, _| (width + cell) * RING_GROWTH);
    let place = |line: i32| low + cell * line.clamp(0, EVEN_CELLS) as f32 + beyond(line - EVEN_CELLS) - beyond(-line);
    let stride = if is_flat { EVEN_CELLS + 2 * RINGS } else { 1 };
    let mut lines: Vec<_> =
        (-RINGS..=EVEN_CELLS + RINGS).step_by(stride as usize).map(|line| place(line).within(first, last)).collect();
    lines.dedup();
    lines
}
