//! Which routine serves which two shapes.

use super::clip::Clipper;
use super::{ConvexResult, ResultSink, ShapePair, cuboids, general, hulls, round, round_hull};
use crate::geometry::shape::ShapeKind;

/// Beyond this ratio of sizes, the rounding of the larger shape's floats would show on the smaller.
const VAST: f32 = 4096.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Route {
    /// Spheres and capsules.
    Rounds,
    SphereCuboid,
    Cuboids,
    SphereHull,
    CapsuleHull,
    Hulls,
    /// Any two convex shapes.
    General,
}

impl Route {
    pub const ALL: [Self; 7] = [
        Self::Rounds,
        Self::SphereCuboid,
        Self::Cuboids,
        Self::SphereHull,
        Self::CapsuleHull,
        Self::Hulls,
        Self::General,
    ];

    #[inline(always)]
    pub fn of(pair: &ShapePair) -> Self {
        use ShapeKind::{Capsule, Cuboid, Hull, Sphere};
        /// Room for every kind, and for those that are yet to be added.
        const KINDS: usize = 16;
        let route = const {
            let mut routes = [[Self::General; KINDS]; KINDS];
            let served = [
                (Sphere, Sphere, Self::Rounds),
                (Sphere, Capsule, Self::Rounds),
                (Capsule, Capsule, Self::Rounds),
                (Sphere, Cuboid, Self::SphereCuboid),
                (Cuboid, Cuboid, Self::Cuboids),
                (Sphere, Hull, Self::SphereHull),
                (Capsule, Cuboid, Self::CapsuleHull),
                (Capsule, Hull, Self::CapsuleHull),
                (Cuboid, Hull, Self::Hulls),
                (Hull, Hull, Self::Hulls),
            ];
            let mut i = 0;
            while i < served.len() {
                let (a, b, route) = served[i];
                (routes[a as usize][b as usize], routes[b as usize][a as usize]) = (route, route);
                i += 1;
            }
            routes
        }[pair.a.kind() as usize][pair.b.kind() as usize];
        if pair.b.outer_radius() > VAST * pair.a.outer_radius() { Self::General } else { route }
    }

    /// Collides some of `pairs`, all of which take this route.
    pub fn collide(
        self,
        clipper: &mut Clipper,
        pairs: &mut [ShapePair],
        chosen: &[u32],
        results: &mut impl ResultSink,
    ) {
        let one_pair: fn(&mut Clipper, &mut ShapePair) -> ConvexResult = match self {
            Self::Rounds => return round::rounds(clipper.backend, pairs, chosen, results),
            Self::SphereCuboid => return round::sphere_cuboid(clipper.backend, pairs, chosen, results),
            Self::Cuboids => return cuboids::collide(clipper.backend, pairs, chosen, results),
            Self::SphereHull | Self::CapsuleHull => round_hull::collide,
            Self::Hulls => hulls::collide,
            Self::General => general::collide,
        };
        for &index in chosen {
            results.record(index, one_pair(clipper, &mut pairs[index as usize]));
        }
    }
}
