//! Clips a skin's triangles by the depth at each vertex, and integrates the pressure over what is wet.

use super::displacement::TriangleBlock;
use super::sampler::SampleBlock;
use super::statics::Statics;
use crate::base::math::{Aabb, Mat3, Sym3, Vec3};
use crate::base::memory::footprint;
use crate::base::simd::{Backend, F8, LANES, Lanes, Mask, Real, set_bits, with_lanes};
use crate::geometry::kernel::clip::{Tip, WetCorners};

/// The wet parts of eight faces, in upright axes about the centre of mass.
#[derive(Clone, Copy)]
pub(super) struct WetFaces {
    pub center: Vec3<F8>,
    pub normal: Vec3<F8>,
    /// The water's velocity, without the current.
    pub flow: Vec3<F8>,
    /// Its upward acceleration.
    pub heave: F8,
    pub area: F8,
    /// How much of that area was dry a step ago.
    pub fresh_area: F8,
}

impl WetFaces {
    pub fn weigh(&mut self, weight: f32) {
        self.area.0.iter_mut().chain(&mut self.fresh_area.0).for_each(|area| *area *= weight);
    }
}

/// The body's velocities in upright axes, the linear one against the current.
#[derive(Clone, Copy)]
pub(super) struct FlowMotion {
    pub linear: Vec3,
    pub angular: Vec3,
    pub dt: f32,
}

impl FlowMotion {
    /// The velocity of a point of the body through the water.
    #[inline(always)]
    pub fn through<T: Real>(&self, point: Vec3<T>, flow: Vec3<T>) -> Vec3<T> {
        Vec3::broadcast(self.linear) + Vec3::broadcast(self.angular).cross(point) - flow
    }

    /// How far that point has gone under in the last step.
    #[inline(always)]
    pub fn plunge<T: Real>(&self, point: Vec3<T>, flow: Vec3<T>) -> T {
        (self.through(point, flow).y * T::splat(-self.dt)).at_least(T::zero())
    }
}

/// Where the shape's frame lies about the centre of mass, in upright axes.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    pub axes: Mat3,
    pub origin: Vec3,
}

impl Placement {
    pub const IDENTITY: Self = Self { axes: Mat3 { x: Vec3::X, y: Vec3::Y, z: Vec3::Z }, origin: Vec3::ZERO };

    pub fn after(&self, first: &Self) -> Self {
        Self { axes: self.axes * first.axes, origin: self.origin + self.axes * first.origin }
    }

    pub fn bounds(&self, own: &Aabb) -> Aabb {
        Aabb::around(self.origin + self.axes * own.center(), self.axes.abs() * own.half_extents())
    }

    #[inline(always)]
    pub fn apply<F: Lanes>(&self, points: &Vec3<F8>) -> Vec3<F> {
        Mat3::<F>::broadcast(self.axes) * points.load() + Vec3::broadcast(self.origin)
    }
}

/// The vertices of a skin as they lie in one fluid. Each is a record: its place, its depth and the water's motion
/// there.
#[derive(Clone, Default)]
pub(super) struct WetVertices(Vec<[F8; LANES]>);

footprint!(WetVertices { 0 });

#[derive(Clone, Copy)]
struct Corner<F> {
    place: Vec3<F>,
    depth: F,
    flow: Vec3<F>,
    heave: F,
}

impl WetVertices {
    /// `level` is the height of the fluid's position. Without `samples`, that is the surface.
    pub fn place(
        &mut self,
        backend: Backend,
        vertices: &[Vec3<F8>],
        placement: &Placement,
        samples: &[SampleBlock],
        level: f32,
    ) {
        self.0.resize(vertices.len(), Default::default());
        let still = SampleBlock::default();
        with_lanes!(backend, F => for block in 0..vertices.len() {
            let Vec3 { x, y, z } = placement.apply::<F>(&vertices[block]);
            let sample = samples.get(block).unwrap_or(&still);
            let (depth, flow) = (sample.height.load::<F>() + F::splat(level) - y, sample.flow.load());
            self.0[block] = F::scatter([x, y, z, depth, flow.x, flow.y, flow.z, sample.heave.load()]);
        });
    }

    #[inline(always)]
    fn corner<F: Lanes>(&self, indices: &[u32; LANES]) -> Corner<F> {
        let (all, mut records) = (self.0.as_flattened(), [&F8::ZERO; LANES]);
        for lane in 0..LANES {
            records[lane] = &all[indices[lane] as usize];
        }
        let [x, y, z, depth, flow_x, flow_y, flow_z, heave] = F::gather(records);
        Corner { place: Vec3::new(x, y, z), depth, flow: Vec3::new(flow_x, flow_y, flow_z), heave }
    }

    /// The statics of some triangles. With a `motion`, their wet parts are also added to `wet_faces`, with areas times
    /// `weight`.
    pub fn integrate(
        &self,
        backend: Backend,
        triangles: &[TriangleBlock],
        weight: f32,
        motion: Option<&FlowMotion>,
        wet_faces: &mut Vec<WetFaces>,
    ) -> Statics {
        if triangles.is_empty() {
            return Statics::default();
        }
        with_lanes!(backend, F => {
            let mut sums = PressureSums::<F>::new();
            for block in triangles {
                let corners = [self.corner::<F>(&block[0]), self.corner(&block[1]), self.corner(&block[2])];
                let cut = WetCorners::new([corners[0].depth, corners[1].depth, corners[2].depth]);
                if cut.is_wet().any() {
                    let face = sums.add(&corners, &cut);
                    if let Some(motion) = motion {
                        wet_faces.push(face.wet(&corners, weight, motion));
                    }
                }
            }
            sums.total(weight)
        })
    }

    /// Visits each piece of the waterline. They run counter-clockwise, seen from above.
    pub fn waterline(&self, backend: Backend, triangles: &[TriangleBlock], visit: &mut dyn FnMut([Vec3; 2])) {
        with_lanes!(backend, F => for block in triangles {
            let [a, b, c] = [self.corner::<F>(&block[0]), self.corner(&block[1]), self.corner(&block[2])];
            let cut = WetCorners::new([a.depth, b.depth, c.depth]);
            let Tip { sign, ends: [p, q], .. } = cut.tip([a.place, b.place, c.place]);
            let wet_tip = sign.is_gt(F::zero());
            let (from, to) = (Vec3::select(wet_tip, q, p).store(), Vec3::select(wet_tip, p, q).store());
            for lane in set_bits((q - p).length_squared().is_gt(F::zero()).bits()) {
                visit([from.lane(lane), to.lane(lane)]);
            }
        });
    }
}

/// Eight triangles, and the means over each of quantities that are zero where it is dry.
struct WetMeans<F> {
    /// The normal times the whole area.
    outward: Vec3<F>,
    area: F,
    /// The mean of 1.
    share: F,
    /// Three times the mean place.
    place: Vec3<F>,
}

impl<F: Lanes> WetMeans<F> {
    #[inline(always)]
    fn wet(&self, [a, b, c]: &[Corner<F>; 3], weight: f32, motion: &FlowMotion) -> WetFaces {
        let third = F::splat(1.0 / 3.0);
        let (center, flow) = (self.place * (self.share.recip_or_zero() * third), (a.flow + b.flow + c.flow) * third);
        let (plunge, area) = (motion.plunge(center, flow), self.area * F::splat(weight));
        let before = WetCorners::new([a.depth - plunge, b.depth - plunge, c.depth - plunge]);
        let old_share = if before.is_crossed().any() { before.wet_share() } else { F::one().masked(before.is_whole()) };
        WetFaces {
            center: center.store(),
            normal: (self.outward * self.area.recip_or_zero()).store(),
            flow: flow.store(),
            heave: ((a.heave + b.heave + c.heave) * third).store(),
            area: (area * self.share).store(),
            fresh_area: (area * (self.share - old_share).at_least(F::zero())).store(),
        }
    }
}

/// Volumes are sums of the columns of water that stand on the triangles, which needs no plane.
struct PressureSums<F> {
    /// × 3.
    force: Vec3<F>,
    /// × 12, as are the next two.
    torque: Vec3<F>,
    moment: Vec3<F>,
    potential: F,
    wetted_area: F,
    waterline_length: F,
    /// Twice the waterplane's area, its first moments × 6 and its second × 48, laid out as in [`Statics`].
    waterplane: Sym3<F>,
}

impl<F: Lanes> PressureSums<F> {
    #[inline(always)]
    fn new() -> Self {
        let (zero, none) = (F::zero(), Vec3::zero());
        let waterplane = Sym3::uniform(zero);
        Self {
            force: none,
            torque: none,
            moment: none,
            potential: zero,
            wetted_area: zero,
            waterline_length: zero,
            waterplane,
        }
    }

    /// Over a triangle, the mean of the product of two linear functions is `(Σ f g + Σ f Σ g) / 12` at its corners.
    #[inline(always)]
    fn add(&mut self, [a, b, c]: &[Corner<F>; 3], cut: &WetCorners<F>) -> WetMeans<F> {
        let outward = (b.place - a.place).cross(c.place - a.place) * F::splat(0.5);
        let whole = cut.is_whole();
        let (da, db, dc) = (a.depth.masked(whole), b.depth.masked(whole), c.depth.masked(whole));
        let (mut share, mut place, mut depth) =
            (F::one().masked(whole), (a.place + b.place + c.place).masked(whole), da + db + dc);
        let mut depth_place = a.place * da + b.place * db + c.place * dc + place * depth;
        let mut half_square = (da * da + db * db + dc * dc + depth * depth) * F::splat(0.5);
        if cut.is_crossed().any() {
            let tip = cut.tip([a.place, b.place, c.place]);
            let (sum, tip_depth) = (tip.apex + tip.ends[0] + tip.ends[1], tip.apex_depth * tip.share);
            (share, place, depth) = (share + tip.share, place + sum * tip.share, depth + tip_depth);
            depth_place += (tip.apex + sum) * tip_depth;
            half_square += tip.apex_depth * tip_depth;
            self.add_waterline(&tip);
        }
        let area = outward.length();
        self.force -= outward * depth;
        self.torque += outward.cross(depth_place);
        self.moment -= depth_place * outward.y;
        self.potential -= half_square * outward.y;
        self.wetted_area += area * share;
        WetMeans { outward, area, share, place }
    }

    #[inline(always)]
    fn add_waterline(&mut self, tip: &Tip<F>) {
        let [p, q] = tip.ends;
        let (sum, span) = (p + q, q - p);
        let fan = (span.z * p.x - span.x * p.z) * tip.sign;
        let (thrice, plane) = (fan * F::splat(3.0), &mut self.waterplane);
        self.waterline_length += span.length();
        plane.xx += fan;
        plane.xy -= fan * sum.z;
        plane.xz += fan * sum.x;
        plane.yy += thrice * sum.z * sum.z + fan * span.z * span.z;
        plane.zz += thrice * sum.x * sum.x + fan * span.x * span.x;
        plane.yz -= thrice * sum.x * sum.z + fan * span.x * span.z;
    }

    #[inline(always)]
    fn total(&self, weight: f32) -> Statics {
        let (force, potential) = (self.force.sum() / 3.0, self.potential.sum() / 12.0);
        let Sym3 { xx, yy, zz, xy, xz, yz } = self.waterplane.sum();
        Statics {
            volume: force.y,
            // A column's centre lies half its depth above the triangle.
            moment: self.moment.sum() / 12.0 + Vec3::Y * potential,
            force,
            torque: self.torque.sum() / 12.0,
            potential: potential.into(),
            wetted_area: self.wetted_area.sum() * weight,
            waterline_length: self.waterline_length.sum(),
            waterplane: Sym3 { xx: xx / 2.0, xy: xy / 6.0, xz: xz / 6.0, yy: yy / 48.0, zz: zz / 48.0, yz: yz / 48.0 },
        }
    }
}
