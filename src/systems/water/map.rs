//! Finds the fluids near a body, at a cost that does not follow how many others there are.

use super::fluid::{Environment, Fluid};
use crate::base::id::{Arena, FluidId};
use crate::base::math::{Aabb, Position, Transform, Vec3};
use crate::base::memory::footprint;
use crate::base::simd::with_lanes;
use crate::geometry::tree::DynamicTree;
use smallvec::SmallVec;

/// In metres: what a boundless fluid is cut to, since a tree's boxes are finite. No body is so far from any fluid.
const VAST: f32 = 1e11;
/// Relative: covers the roundings of turning a box and a point.
const ROUNDING: f32 = 8.0 * f32::EPSILON;

/// The fluids' boxes, in upright axes.
#[derive(Default)]
pub(super) struct FluidMap {
    /// By slot.
    boxes: Vec<Option<Aabb>>,
    tree: DynamicTree,
}

footprint!(FluidMap { boxes, tree });

impl FluidMap {
    pub fn update(&mut self, fluids: &Arena<FluidId, Fluid>, env: &Environment) {
        self.boxes.resize(self.boxes.len().max(fluids.slots().len()), None);
        for (slot, known) in (0..).zip(&mut self.boxes) {
            let bounds = fluids.contains(slot).then(|| upright_bounds(&fluids[slot], env));
            match (core::mem::replace(known, bounds), bounds) {
                (None, Some(bounds)) => self.tree.insert(slot, bounds),
                (Some(old), Some(bounds)) if old != bounds => self.tree.update(slot, bounds),
                (Some(_), None) => self.tree.remove(slot),
                _ => {}
            }
        }
    }

    /// At least those that can touch a ball, in no order.
    pub fn near(&self, env: &Environment, center: Position, radius: f32) -> SmallVec<[u32; 16]> {
        // A fluid tests the ball's box in its own axes, whose corners lie farther out.
        let (bounds, mut near) = (Aabb::around(Vec3::ZERO, Vec3::splat(2.0 * radius)), SmallVec::new());
        let bounds = bounds.placed_at(env.upright.to_unit_f64().unrotate(center));
        with_lanes!(env.backend, F => self.tree.overlap::<F>(&bounds, |slot| {
            near.push(slot);
            true
        }));
        near
    }
}

fn upright_bounds(fluid: &Fluid, env: &Environment) -> Aabb {
    let region = fluid.region();
    let [min, max] = [region.min, region.max].map(|corner| corner.max(Vec3::splat(-VAST)).min(Vec3::splat(VAST)));
    // The heading leaves heights alone, so a pool without a floor is still narrow.
    let plan = Aabb::new(Vec3 { y: 0.0, ..min }, Vec3 { y: 0.0, ..max });
    let margin = ROUNDING * plan.min.abs().max(plan.max.abs()).greatest();
    let plan = plan.transformed(&Transform::new(Vec3::ZERO, fluid.heading)).inflated(margin);
    let heights = Aabb::new(min.min(max), max).inflated(margin);
    let bounds = Aabb::new(Vec3 { y: heights.min.y, ..plan.min }, Vec3 { y: heights.max.y, ..plan.max });
    bounds.placed_at(env.upright.to_unit_f64().unrotate(fluid.def.position))
}
