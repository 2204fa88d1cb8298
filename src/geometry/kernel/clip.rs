//! Cuts triangles where a depth passes zero, and measures the part of a mesh that lies below a plane.

use super::column::{Allowed, Column, ColumnCheck, TILE, item_count};
use crate::base::error::{Result, check};
use crate::base::math::{Plane, Position, Sym3, Vec3};
use crate::base::simd::{Backend, LANES, Lanes, Mask, Real, StandardFloats, with_lanes};
use core::ops::Range;

/// Sums move from floats to doubles after this many tiles, so that a large mesh is as accurate as a small one.
const TILES_PER_SUM: usize = 16;

/// The surface parts one corner of a triangle, the apex, from the other two. The wet part is then the tip at that
/// corner, or the whole less the tip: the same sum with a sign, so lanes need no branch.
#[derive(Clone, Copy)]
pub(crate) struct Tip<T> {
    /// The tip's share of the triangle's area: negative if the tip is dry, and zero if nothing is cut.
    pub share: T,
    /// 1 if the tip is wet, -1 if it is dry, and zero if nothing is cut.
    pub sign: T,
    pub apex: Vec3<T>,
    pub apex_depth: T,
    /// The tip's other corners, in the triangle's own winding: a piece of the waterline.
    pub ends: [Vec3<T>; 2],
}

/// Which corners of a triangle are wet. One that lies on the surface is dry.
#[derive(Clone, Copy)]
pub(crate) struct WetCorners<T: Real> {
    depths: [T; 3],
    wet: [T::Mask; 3],
}

impl<T: Real> WetCorners<T> {
    #[inline(always)]
    pub fn new(depths: [T; 3]) -> Self {
        let [a, b, c] = depths;
        Self { depths, wet: [a.is_gt(T::zero()), b.is_gt(T::zero()), c.is_gt(T::zero())] }
    }

    #[inline(always)]
    pub fn is_wet(&self) -> T::Mask {
        self.wet[0] | self.wet[1] | self.wet[2]
    }

    #[inline(always)]
    pub fn is_crossed(&self) -> T::Mask {
        (self.wet[0] ^ self.wet[1]) | (self.wet[0] ^ self.wet[2])
    }

    /// Whether the whole triangle counts, before its tip is added or taken away.
    #[inline(always)]
    pub fn is_whole(&self) -> T::Mask {
        let [a, b, c] = self.wet;
        (a & b) | (c & (a | b))
    }

    #[inline(always)]
    pub fn tip(&self, [a, b, c]: [Vec3<T>; 3]) -> Tip<T> {
        let [x, y, z] =
            [self.apex_first([a.x, b.x, c.x]), self.apex_first([a.y, b.y, c.y]), self.apex_first([a.z, b.z, c.z])];
        let (apex, next, last) =
            (Vec3::new(x[0], y[0], z[0]), Vec3::new(x[1], y[1], z[1]), Vec3::new(x[2], y[2], z[2]));
        let [depth, next_depth, last_depth] = self.apex_first(self.depths);
        let crossed = self.is_crossed();
        let (s, t) = ((depth / (depth - next_depth)).masked(crossed), (depth / (depth - last_depth)).masked(crossed));
        let sign = T::select(self.is_whole(), -T::one(), T::one()).masked(crossed);
        Tip { share: sign * s * t, sign, apex, apex_depth: depth, ends: [apex.lerp(next, s), apex.lerp(last, t)] }
    }

    /// The share of the area that is wet.
    #[inline(always)]
    pub fn wet_share(&self) -> T {
        T::one().masked(self.is_whole()) + self.tip([Vec3::zero(); 3]).share
    }

    #[inline(always)]
    fn apex_first(&self, [a, b, c]: [T; 3]) -> [T; 3] {
        let (not_a, not_b) = (self.wet[1] ^ self.wet[2], self.wet[0] ^ self.wet[2]);
        [
            T::select(not_a, T::select(not_b, c, b), a),
            T::select(not_a, T::select(not_b, a, c), b),
            T::select(not_a, T::select(not_b, b, a), c),
        ]
    }
}

/// The part of a solid that lies below a plane.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Clipped {
    /// Negative if the triangles face inward.
    pub volume: f32,
    /// The centre of that volume; zero if there is none.
    pub centroid: Vec3,
    /// The area of the triangles below the plane.
    pub wetted_area: f32,
    /// The area of the plane within the solid.
    pub waterplane_area: f32,
    /// The centre of that area; zero if there is none.
    pub waterplane_center: Vec3,
    /// The integral of `r rᵀ` over that area, with `r` from its centre. Divided by the volume, its value across a hull
    /// is the metacentric radius.
    pub waterplane_moments: Sym3,
}

/// Checked triangles, counter-clockwise from outside, to be clipped by any number of planes.
#[derive(Clone, Copy, Debug)]
pub struct Triangles<'a> {
    batch: ColumnCheck,
    corners: [Vec3<Column<'a>>; 3],
}

impl<'a> Triangles<'a> {
    /// `corners[k]` has corner `k` of every triangle.
    pub fn new(backend: Backend, corners: [Vec3<&'a [f32]>; 3]) -> Result<Self> {
        let batch = ColumnCheck { backend, count: item_count(corners[0]) };
        let corner = |name, k: usize| batch.vectors(name, corners[k], Allowed::Finite);
        Ok(Self { batch, corners: [corner("corners[0]", 0)?, corner("corners[1]", 1)?, corner("corners[2]", 2)?] })
    }

    /// Measures what lies below `plane`. The mesh must be closed there; above the plane it may be open.
    ///
    /// Each wet triangle spans a signed tetrahedron with a point on the plane, so the cut itself needs no lid.
    pub fn clip(&self, plane: &Plane) -> Result<Clipped> {
        let _floats = StandardFloats::enter();
        let up = check::direction("plane.normal", plane.normal)?;
        let level = f64::from(check::finite("plane.offset", plane.offset)?) / plane.normal.to_f64().length();
        let depth_of = |point: Vec3| level - plane.normal.to_f64().normalized().dot(point.to_f64());
        let first = self.corners[0].item(0);
        let mut origin = (first.to_f64() + up.to_f64() * depth_of(first)).to_f32();
        let mut sums = self.sums(origin, up, depth_of(origin) as f32);
        let sunk = depth_of(first);
        if sums.plane_area == 0.0 && sunk > 0.0 && sunk * sunk > sums.wetted_area {
            // Far below the plane the tetrahedra are long, and their sum is all rounding.
            origin = first;
            sums = self.sums(origin, up, sunk as f32);
        }
        Ok(sums.finish(origin.to_f64(), up.to_f64(), depth_of(origin)))
    }

    fn sums(&self, origin: Vec3, up: Vec3, origin_depth: f32) -> VolumeSums<f64> {
        let mut total = VolumeSums::zero();
        for first in (0..self.batch.tiles()).step_by(TILES_PER_SUM) {
            let tiles = first..self.batch.tiles().min(first + TILES_PER_SUM);
            with_lanes!(self.batch.backend, F => total.add_lanes(self.sum_tiles::<F>(tiles, origin, up, origin_depth)));
        }
        total
    }

    #[inline(always)]
    fn sum_tiles<F: Lanes>(&self, tiles: Range<usize>, origin: Vec3, up: Vec3, origin_depth: f32) -> VolumeSums<F> {
        let (origin, up, level) = (Vec3::<F>::broadcast(origin), Vec3::<F>::broadcast(up), F::splat(origin_depth));
        let mut sums = VolumeSums::zero();
        for tile in tiles {
            let [a, b, c] = [self.corners[0].tile(tile), self.corners[1].tile(tile), self.corners[2].tile(tile)];
            for block in 0..TILE.min(self.batch.blocks() - tile * TILE) {
                let (a, b, c) = (a.block(block) - origin, b.block(block) - origin, c.block(block) - origin);
                let mut depths = [level - up.dot(a), level - up.dot(b), level - up.dot(c)];
                let left = self.batch.count - (tile * TILE + block) * LANES;
                if left < LANES {
                    let used = F::lane_numbers().is_lt(F::splat(left as f32));
                    depths = [depths[0].masked(used), depths[1].masked(used), depths[2].masked(used)];
                }
                sums.add_triangles([a, b, c], WetCorners::new(depths), up);
            }
        }
        sums
    }
}

/// Integrals about the tetrahedra's common corner, without their constant factors.
#[derive(Clone, Copy)]
struct VolumeSums<T> {
    /// × 6.
    volume: T,
    /// × 24.
    moment: Vec3<T>,
    /// × 2.
    wetted_area: T,
    /// × 2.
    plane_area: T,
    /// × 6.
    plane_moment: Vec3<T>,
    /// × 48.
    plane_moments: Sym3<T>,
}

impl<T: Real> VolumeSums<T> {
    #[inline(always)]
    fn zero() -> Self {
        let (zero, none) = (T::zero(), Vec3::zero());
        let plane_moments = Sym3::uniform(zero);
        Self { volume: zero, moment: none, wetted_area: zero, plane_area: zero, plane_moment: none, plane_moments }
    }

    #[inline(always)]
    fn add_triangles(&mut self, [a, b, c]: [Vec3<T>; 3], cut: WetCorners<T>, up: Vec3<T>) {
        if !cut.is_wet().any() {
            return;
        }
        let normal = (b - a).cross(c - a);
        let (volume, area) = (normal.dot(a), normal.length());
        let whole = volume.masked(cut.is_whole());
        self.volume += whole;
        self.moment += (a + b + c) * whole;
        self.wetted_area += area.masked(cut.is_whole());
        if !cut.is_crossed().any() {
            return;
        }
        let Tip { share, sign, apex, ends: [p, q], .. } = cut.tip([a, b, c]);
        let (sum, span) = (p + q, q - p);
        self.volume += volume * share;
        self.moment += (apex + sum) * (volume * share);
        self.wetted_area += area * share;
        // The waterplane's outline runs against the wet side's.
        let fan = up.dot(span.cross(p)) * sign;
        self.plane_area += fan;
        self.plane_moment += sum * fan;
        self.plane_moments = self.plane_moments + Sym3::outer(sum) * (fan * T::splat(3.0)) + Sym3::outer(span) * fan;
    }
}

impl VolumeSums<f64> {
    #[inline(always)]
    fn add_lanes<F: Lanes>(&mut self, lanes: VolumeSums<F>) {
        self.volume += f64::from(lanes.volume.sum());
        self.moment += lanes.moment.sum().to_f64();
        self.wetted_area += f64::from(lanes.wetted_area.sum());
        self.plane_area += f64::from(lanes.plane_area.sum());
        self.plane_moment += lanes.plane_moment.sum().to_f64();
        self.plane_moments = self.plane_moments + lanes.plane_moments.sum().to_f64();
    }

    /// Rounding leaves `origin` a little `depth` off the plane, which matters far from zero.
    fn finish(self, origin: Position, up: Position, depth: f64) -> Clipped {
        let area = self.plane_area / 2.0;
        // The fan's triangles meet at the origin, not at the point of the plane above it.
        let center = if area == 0.0 { -origin } else { self.plane_moment / (6.0 * area) + up * (depth / 3.0) };
        let moments = self.plane_moments * (1.0 / 48.0) - Sym3::outer(center) * area;
        let lid = area * depth / 3.0;
        let (volume, moment) = (self.volume / 6.0 + lid, self.moment / 24.0 + center * (0.75 * lid));
        let centroid = if volume == 0.0 { -origin } else { moment / volume };
        Clipped {
            volume: volume as f32,
            centroid: (origin + centroid).to_f32(),
            wetted_area: (self.wetted_area / 2.0) as f32,
            waterplane_area: area as f32,
            waterplane_center: (origin + center).to_f32(),
            waterplane_moments: moments.to_f32(),
        }
    }
}
