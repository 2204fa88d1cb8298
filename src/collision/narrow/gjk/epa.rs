//! The expanding polytope algorithm (van den Bergen, 2001): how deep two overlapping cores are in each other.

use super::simplex::{Simplex, SupportPoint};
use super::{Closest, Difference};
use crate::base::math::Position;
use crate::base::simd::Real;
use crate::geometry::shape::area_vector;
use smallvec::SmallVec;

/// Polytopes need far fewer. A cylinder that uses them all is within a thousandth of its radius.
const MAX_CORNERS: usize = 96;
const MAX_FACES: usize = 2 * MAX_CORNERS;
/// Relative to the size of the difference: a face that can be pushed out no farther than this is its surface.
const CONVERGED: f64 = 2e-11;
/// Relative to the same: a corner this near to a face's plane lies in it.
const COPLANAR: f64 = 1e-12;

#[derive(Clone, Copy)]
struct EpaFace {
    corners: [u8; 3],
    normal: Position,
    offset: f64,
}

/// Both lists stay within their inline room, so nothing is allocated.
struct EpaPolytope {
    corners: SmallVec<[SupportPoint; MAX_CORNERS]>,
    faces: SmallVec<[EpaFace; MAX_FACES]>,
    size: f64,
}

/// The shortest way out, given a simplex that touches or encloses the origin. The radii are left out.
#[inline(never)]
pub(super) fn penetration(difference: &Difference, mut simplex: Simplex, guess: Position) -> Closest<f64> {
    let on_surface = simplex.witness();
    let mut size = simplex.corners().iter().fold(0.0, greater_size);
    while simplex.corners().len() < 4 {
        let normal = perpendicular(simplex.corners(), guess);
        let corner = difference.support(normal);
        size = greater_size(size, &corner);
        if (corner.point - simplex.corners()[0].point).dot(normal) <= CONVERGED * size {
            return Closest::from_a(on_surface, normal, 0.0);
        }
        simplex.push(corner);
    }
    let mut polytope = EpaPolytope { corners: SmallVec::from_slice(simplex.corners()), faces: SmallVec::new(), size };
    match polytope.close() {
        Some(()) => polytope.expand(difference),
        None => Closest::from_a(on_surface, guess, -difference.support(guess).point.dot(guess)),
    }
}

fn greater_size(size: f64, corner: &SupportPoint) -> f64 {
    corner.point.abs().greatest().at_least(size)
}

/// A unit vector at right angles to a point, line or triangle, on the side of `guess`.
fn perpendicular(corners: &[SupportPoint], guess: Position) -> Position {
    let normal = match corners {
        [a, b] => (b.point - a.point).normalized().tangents()[0],
        [a, b, c] => (b.point - a.point).cross(c.point - a.point).normalized(),
        _ => guess,
    };
    match normal.dot(guess) {
        _ if normal == Position::ORIGIN => guess,
        agreement if agreement < 0.0 => -normal,
        _ => normal,
    }
}

impl EpaPolytope {
    /// Gives the first four corners their faces.
    fn close(&mut self) -> Option<()> {
        let [a, b, c, d] = [0, 1, 2, 3].map(|i| self.corners[i].point);
        if area_vector([a, b, c]).dot(d - a) > 0.0 {
            self.corners.swap(1, 2);
        }
        for corners in [[0, 1, 2], [0, 3, 1], [1, 3, 2], [2, 3, 0]] {
            self.faces.push(self.face(corners)?);
        }
        Some(())
    }

    fn face(&self, corners: [u8; 3]) -> Option<EpaFace> {
        let [a, b, c] = corners.map(|i| self.corners[usize::from(i)].point);
        let normal = area_vector([a, b, c]);
        let square = normal.length_squared();
        let normal = normal * (1.0 / square.sqrt());
        square.is_normal().then(|| EpaFace { corners, normal, offset: normal.dot(a) })
    }

    fn expand(&mut self, difference: &Difference) -> Closest<f64> {
        // Every support plane is a way out, so the best so far is a safe answer if the search ends early.
        let (mut depth, mut normal) = (f64::INFINITY, self.faces[0].normal);
        loop {
            let face =
                *self.faces.iter().reduce(|a, b| if b.offset < a.offset { b } else { a }).unwrap_or(&self.faces[0]);
            let corner = difference.support(face.normal);
            let reach = corner.point.dot(face.normal);
            self.size = greater_size(self.size, &corner);
            let has_converged = reach - face.offset <= CONVERGED * self.size;
            if reach < depth || has_converged {
                (depth, normal) = (reach, face.normal);
            }
            if has_converged || self.add(corner).is_none() {
                return Closest::from_a(self.witness(normal, depth.at_least(face.offset)), normal, -depth);
            }
        }
    }

    /// Replaces the faces that see `corner` with a fan around it. If it cannot, the faces stay as they were.
    fn add(&mut self, corner: SupportPoint) -> Option<()> {
        let margin = COPLANAR * self.size;
        let sees = |face: &EpaFace| face.normal.dot(corner.point) - face.offset > margin;
        let mut horizon = SmallVec::<[[u8; 2]; 3 * MAX_FACES]>::new();
        let mut kept = self.faces.len();
        for &EpaFace { corners: [a, b, c], .. } in self.faces.iter().filter(|face| sees(face)) {
            kept -= 1;
            for [from, to] in [[a, b], [b, c], [c, a]] {
                match horizon.iter().position(|&edge| edge == [to, from]) {
                    Some(twin) => drop(horizon.swap_remove(twin)),
                    None => horizon.push([from, to]),
                }
            }
        }
        if self.corners.len() == MAX_CORNERS || horizon.len() < 3 || kept + horizon.len() > MAX_FACES {
            return None;
        }
        let apex = self.corners.len() as u8;
        self.corners.push(corner);
        let mut fan = SmallVec::<[EpaFace; MAX_FACES]>::new();
        for &[from, to] in &horizon {
            fan.push(self.face([from, to, apex])?);
        }
        self.faces.retain(|face| !sees(face));
        self.faces.extend_from_slice(&fan);
        Some(())
    }

    /// The point of a at the way out. Several faces may share its plane, so each near one is tried.
    fn witness(&self, normal: Position, depth: f64) -> Position {
        let (mut best, mut least) = (Position::ORIGIN, f64::INFINITY);
        for face in self.faces.iter().filter(|face| face.offset <= depth + 2.0 * CONVERGED * self.size) {
            let mut triangle = Simplex::default();
            face.corners.iter().for_each(|&i| triangle.push(self.corners[usize::from(i)]));
            let miss = triangle.reduce(normal * depth).length_squared();
            if miss < least {
                (best, least) = (triangle.witness(), miss);
            }
        }
        best
    }
}
