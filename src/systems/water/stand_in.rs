//! Stretches a cheap stand-in so that it floats as the true shape does.
//!
//! No box has a hull's hydrostatics at every draft, but one can have them at the draft where the body floats. So both
//! have their hydrostatic curves taken, with each axis up. At the share of its volume that the body's mass displaces,
//! the stand-in is given the true centre of buoyancy, depth of that centre, and moments of the waterplane. The
//! metacentric heights follow from those.

use super::displacement::Displacement;
use super::pressure::{Placement, WetVertices};
use super::settings::WaterDetail;
use super::statics::Statics;
use crate::base::math::{Mat3, Sym3, Vec3};
use crate::base::simd::{Backend, Real};

/// The curves are taken at so many drafts.
const DRAFTS: usize = 64;
/// A fit is made within these shares of the volume. Nearer to the keel or the top, it would be a needle.
const SHARES: [f32; 2] = [0.02, 0.98];
/// An axis whose say in the fit is less than this has none: it is within 6° of level.
const LEAST_SAY: f32 = 1e-4;
/// So much of the stand-in's own waterplane is mixed into the true one, which may be all but a line.
const LEAST_SPREAD: f32 = 1e-4;

/// What makes a stand-in fit.
#[derive(Clone, Copy)]
pub(super) struct Likeness {
    /// From the shape's frame to itself.
    pub stretch: Placement,
    /// The volume that each of its stretched cubic metres counts for. The whole is then the true one.
    pub weight: f32,
}

/// How a shape floats at one draft, with y up and its centroid at the origin.
struct Flotation {
    center: Vec3,
    /// Of that centre.
    depth: f32,
    /// The second moments of the waterplane about its own centre, over the volume: the metacentric radii. `yy` is
    /// unused.
    radii: Sym3,
}

impl Likeness {
    pub const NONE: Self = Self { stretch: Placement::IDENTITY, weight: 1.0 };

    /// `up` is in the shape's frame. As `afloat` falls from 1 to 0 the stretch fades, which leaves the true centroid.
    pub fn new(backend: Backend, body: &Displacement, detail: WaterDetail, up: Vec3, share: f32, afloat: f32) -> Self {
        let (squares, share) = (up.scaled(up), share.within(SHARES[0], SHARES[1]));
        let says = squares.scaled(squares) * (afloat / squares.length_squared());
        let (mut axes, mut shift) = (Placement::IDENTITY.axes, Vec3::ZERO);
        for axis in (0..3).filter(|&axis| says[axis] > LEAST_SAY) {
            let side = 2 * axis + usize::from(up[axis] < 0.0);
            let [truth, own] =
                [WaterDetail::Exact, detail].map(|detail| Flotation::of(backend, body, detail, side, share));
            let (stretch, upright) = (own.stretch_to(&truth), upright(side));
            let Mat3 { x, y, z } = upright.transposed() * stretch * upright;
            axes.x += (x - Vec3::X) * says[axis];
            axes.y += (y - Vec3::Y) * says[axis];
            axes.z += (z - Vec3::Z) * says[axis];
            shift += upright.transposed() * (truth.center - stretch * own.center) * says[axis];
        }
        let origin = body.centroid + shift - axes * body.centroid;
        Self { stretch: Placement { axes, origin }, weight: 1.0 / axes.x.dot(axes.y.cross(axes.z)) }
    }
}

/// The turn that brings a side of the shape's frame to the top.
fn upright(side: usize) -> Mat3 {
    let unit = |axis: usize| [Vec3::X, Vec3::Y, Vec3::Z][axis % 3];
    let (ahead, up) = (unit(side / 2 + 1), unit(side / 2) * [1.0, -1.0][side % 2]);
    Mat3 { x: ahead, y: up, z: ahead.cross(up) }.transposed()
}

impl Flotation {
    fn of(backend: Backend, body: &Displacement, detail: WaterDetail, side: usize, share: f32) -> Self {
        let curves =
            body.curves[detail.skin_slot()][side].get_or_init(|| hydrostatic_curves(backend, body, detail, side));
        let volume = share * body.volume;
        let above = curves.partition_point(|statics| statics.volume < volume).clamp(1, DRAFTS);
        let (low, high) = (curves[above - 1], curves[above]);
        let along = (volume - low.volume) * (high.volume - low.volume).recip_or_zero();
        let Statics { moment, potential, waterplane: plane, .. } = low * (1.0 - along) + high * along;
        let first = Vec3::new(plane.xz, 0.0, -plane.xy);
        let second = Sym3 { xx: plane.zz, zz: plane.yy, xz: -plane.yz, ..Sym3::default() };
        let radii = (second - Sym3::outer(first) * plane.xx.recip_or_zero()) * (1.0 / volume);
        let reach = if detail == WaterDetail::Probes { probes_reach(share) } else { 1.0 };
        Self { center: moment / volume, depth: potential as f32 / volume, radii: radii * reach }
    }

    /// A stretch by s across and by h upward multiplies a metacentric radius by s² / h.
    fn stretch_to(&self, truth: &Self) -> Mat3 {
        let height = truth.depth / self.depth;
        let wanted = (truth.radii + (self.radii - truth.radii) * LEAST_SPREAD) * height;
        let (root, inverse) = (level_root(wanted), level_root(self.radii).inverse());
        let [x, z] = [Vec3::X, Vec3::Z].map(|axis| root * (inverse * axis));
        let stretch = Mat3 { x, y: Vec3::Y * height, z };
        if x.dot(stretch.y.cross(z)).is_normal() { stretch } else { Placement::IDENTITY.axes }
    }
}

/// The metacentric radii of eight probes, over those of their box. Each acts at its middle, and shifts as it tilts.
fn probes_reach(share: f32) -> f32 {
    let filled = (2.0 * share).fract();
    0.75 * (1.0 + 2.0 * filled * (1.0 - filled))
}

/// The square root of the part of a matrix that is in x and z, with 1 for y.
fn level_root(Sym3 { xx, zz, xz, .. }: Sym3) -> Sym3 {
    let determinant = (xx * zz - xz * xz).at_least(0.0).sqrt();
    let scale = (xx + zz + 2.0 * determinant).sqrt().recip_or_zero();
    Sym3 {
        xz: xz * scale,
        ..Sym3::from_diagonal(Vec3::new((xx + determinant) * scale, 1.0, (zz + determinant) * scale))
    }
}

/// The statics at even drafts from the keel to the top, with a side up.
fn hydrostatic_curves(backend: Backend, body: &Displacement, detail: WaterDetail, side: usize) -> Box<[Statics]> {
    let (skin, axes, mut vertices) = (body.skin(detail, f32::INFINITY), upright(side), WetVertices::default());
    let placement = Placement { axes, origin: -(axes * body.centroid) };
    let bounds = placement.bounds(&skin.bounds);
    let at_draft = |step: usize| {
        let level = bounds.min.y + (bounds.max.y - bounds.min.y) * (step as f32 / DRAFTS as f32);
        vertices.place(backend, &skin.vertices, &placement, &[], level);
        let [faceted, rounded] =
            [&skin.faceted, &skin.rounded].map(|part| vertices.integrate(backend, part, 1.0, None, &mut Vec::new()));
        faceted + rounded
    };
    (0..=DRAFTS).map(at_draft).collect()
}
