//! Draws a world's layers.

use super::drawing::{Color, DrawLayers, DrawOptions, Drawing, PrimitiveSink};
use super::pen::Pen;
use super::{Activity, palette};
use crate::base::error::Result;
use crate::base::math::{Pose, Transform, Vec3};
use crate::base::simd::{Real, StandardFloats, with_lanes};
use crate::geometry::shape::Shape;
use crate::world::World;

/// In metres at a length scale of one: the size of marks and of normals.
const MARK: f32 = 0.03;
const NORMAL: f32 = 0.15;
/// An impulse is drawn as the speed that it gives the lighter body, times this many seconds, up to this many metres.
const IMPULSE_TIME: f32 = 1.0;
const LONGEST_IMPULSE: f32 = 1.0;

type DrawLayer = fn(&mut DrawnView);

impl World {
    /// Replaces `drawing` with the chosen layers of the world.
    pub fn draw(&self, options: &DrawOptions, drawing: &mut Drawing) -> Result<()> {
        options.validate()?;
        self.draw_on(options, drawing.cleared())
    }

    pub(crate) fn draw_on(&self, options: &DrawOptions, paper: &mut dyn PrimitiveSink) -> Result<()> {
        let _floats = StandardFloats::enter();
        options.validate()?;
        let pen = Pen::new(options, paper);
        let mut view =
            DrawnView { world: self, colliders: colliders_near(self, &pen), pen, unit: self.settings.length_scale };
        let layers: [(DrawLayers, DrawLayer); _] = [
            (DrawLayers::SHAPES, |view| view.shapes(Pen::solid)),
            (DrawLayers::OUTLINES, |view| view.shapes(Pen::outline)),
            (DrawLayers::BOUNDS, |view| view.bounds()),
            (DrawLayers::TREE, |view| view.tree()),
            (DrawLayers::PAIRS, |view| view.pairs()),
            (DrawLayers::CONTACTS, |view| view.contacts()),
            (DrawLayers::JOINTS, |view| view.joints()),
            (DrawLayers::JOINTS, |view| view.mechanisms()),
            (DrawLayers::JOINTS, |view| view.wheels()),
            (DrawLayers::BUOYANCY, |view| view.buoyancy()),
            (DrawLayers::WATER, |view| view.water()),
            (DrawLayers::CHARACTERS, |view| view.characters()),
            (DrawLayers::CHARACTERS, |view| view.rigs()),
            (DrawLayers::CASTS, |view| view.casts()),
            (DrawLayers::CENTERS_OF_MASS, |view| view.centers_of_mass()),
        ];
        layers.iter().filter(|(layer, _)| options.layers.contains(*layer)).for_each(|(_, draw)| draw(&mut view));
        Ok(())
    }
}

fn colliders_near(world: &World, pen: &Pen) -> Vec<u32> {
    let (region, mut found) = (pen.bounds_from(world.broad.origin()), Vec::new());
    for tree in world.broad.trees() {
        with_lanes!(world.backend, F => tree.overlap::<F>(&region, |collider| {
            found.push(collider);
            true
        }));
    }
    found.sort_unstable();
    found
}

/// The part of a world that is being drawn.
pub(super) struct DrawnView<'a> {
    pub world: &'a World,
    pub pen: Pen<'a>,
    /// Those whose boxes reach into the bounds, in rising order.
    pub colliders: Vec<u32>,
    /// The length scale.
    pub unit: f32,
}

impl<'a> DrawnView<'a> {
    pub fn mark(&mut self, point: Vec3, color: Color) {
        self.pen.cross(point, MARK * self.unit, color);
    }

    pub fn touch(&mut self, point: Vec3, normal: Vec3, color: Color) {
        self.mark(point, color);
        self.pen.ray(point, normal * (NORMAL * self.unit), palette::NORMAL);
    }

    /// The bodies of the colliders in view.
    pub fn bodies(&self) -> Vec<u32> {
        once_each(self.colliders.iter().map(|&collider| self.world.colliders[collider].body))
    }

    fn pairs_in_view(&self) -> Vec<u32> {
        let pairs_of = |&collider: &u32| self.world.contacts.of(&self.world.colliders, collider).map(|(pair, _)| pair);
        once_each(self.colliders.iter().flat_map(pairs_of))
    }

    fn shapes(&mut self, draw: fn(&mut Pen<'a>, &Shape, &Transform, Color)) {
        for &index in &self.colliders {
            let collider = &self.world.colliders[index];
            let (frame, activity) = (self.pen.frame(&collider.pose), Activity::of_collider(self.world, index));
            draw(&mut self.pen, collider.shape(), &frame, palette::ACTIVITIES[activity as usize]);
        }
    }

    fn bounds(&mut self) {
        let broad = &self.world.broad;
        self.colliders
            .iter()
            .for_each(|&index| self.pen.world_box(broad.bounds(index), broad.origin(), palette::BOUNDS));
    }

    fn tree(&mut self) {
        let origin = self.world.broad.origin();
        for tree in self.world.broad.trees() {
            tree.for_each_node(&self.pen.bounds_from(origin), |bounds, depth| {
                self.pen.world_box(bounds, origin, palette::SEQUENCE[(depth - 1) % palette::SEQUENCE.len()]);
            });
        }
    }

    /// Each line runs from the smaller collider to the larger, or to the nearest point of a static one's box.
    fn pairs(&mut self) {
        let World { contacts, colliders, bodies, broad, .. } = self.world;
        for pair in self.pairs_in_view() {
            let [small, large] = contacts.items[pair as usize].colliders;
            let center = |index: u32| self.pen.point(colliders[index].pose.apply(colliders[index].shape().centroid()));
            let [min, max] =
                [broad.bounds(large).min, broad.bounds(large).max].map(|v| self.pen.point(broad.origin().offset(v)));
            let end =
                if bodies[colliders[large].body].is_static() { center(small).max(min).min(max) } else { center(large) };
            let color = if contacts.headers[pair as usize].manifolds > 0 {
                palette::PAIR_TOUCHING
            } else {
                palette::PAIR_APART
            };
            self.pen.line(center(small), end, color);
        }
    }

    /// Normals and impulses point into the first body, which has the smaller collider.
    fn contacts(&mut self) {
        let World { contacts, bodies, settings, .. } = self.world;
        for pair in self.pairs_in_view() {
            let ends = contacts.headers[pair as usize].bodies.map(|body| &bodies[body]);
            let lighter =
                ends.iter().filter(|body| body.is_dynamic()).fold(f32::MAX, |m, body| m.at_most(body.mass.value));
            for manifold in &contacts.items[pair as usize].manifolds {
                for point in manifold.points() {
                    let (at, normal) = (self.pen.point(ends[0].center.offset(point.anchor)), -manifold.face.normal);
                    let is_touching = point.impulse > 0.0 || point.separation <= settings.slop * self.unit;
                    self.touch(
                        at,
                        normal,
                        if is_touching { palette::CONTACT_TOUCHING } else { palette::CONTACT_AHEAD },
                    );
                    if point.impulse > 0.0 {
                        let push = normal * point.impulse
                            - manifold.tally.friction_impulse * (point.impulse / manifold.impulse());
                        let push = (push * (IMPULSE_TIME / lighter)).capped(LONGEST_IMPULSE * self.unit);
                        self.pen.ray(at, push, palette::IMPULSE);
                    }
                }
            }
        }
    }

    fn centers_of_mass(&mut self) {
        for body in self.bodies().into_iter().map(|index| &self.world.bodies[index]).filter(|body| body.is_dynamic()) {
            let frame = self.pen.frame(&Pose::new(body.center, body.pose().rotation));
            self.pen.axes(&frame, 0.5 * body.extent.reach);
        }
    }
}

fn once_each(indices: impl Iterator<Item = u32>) -> Vec<u32> {
    let mut indices: Vec<u32> = indices.collect();
    indices.sort_unstable();
    indices.dedup();
    indices
}
