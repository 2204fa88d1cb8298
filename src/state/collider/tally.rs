//! Sums a body's colliders into its mass and sizes.
//!
//! A body with many keeps partial sums in a tree, so that an edit adds up only those above it. The tree is keyed by
//! the colliders' indices, which makes every sum the same whatever edits led to it.

use super::{Collider, Colliders};
use crate::base::math::{Aabb, Vec3};
use crate::base::simd::Real;
use crate::geometry::shape::{Geometry, MassProperties};
use crate::state::body::{Body, Extent, Mass};
use std::collections::BTreeMap;

/// Up to this many colliders are summed afresh each time.
const FEW: usize = 32;
/// Each node has up to this many bits of children, so that the levels take in any index.
const BRANCH_BITS: u32 = 3;
const LEVELS: u32 = 8;
/// The share of a radius that is only the rounding of a centre of mass.
const ON_AXIS: f32 = 1e-5;

#[derive(Clone, Copy)]
struct Tally {
    mass: Option<MassProperties>,
    /// At a density of 1, for a body that has a mass of its own and colliders without.
    volume: Option<MassProperties>,
    /// Around the colliders' origins.
    origins: Aabb,
    /// The greatest reach and swing of any about its own origin, and the least thickness.
    extent: Extent,
}

impl Tally {
    const EMPTY: Self = Self { mass: None, volume: None, origins: Aabb::EMPTY, extent: Extent::EMPTY };

    fn of(collider: &Collider) -> Self {
        let (place, volume) = (&collider.def.transform, || collider.shape().mass_properties(1.0));
        let mass = collider.mass().map(|mass| mass.transformed(place));
        Self {
            mass,
            volume: (mass.is_none() && collider.is_solid()).then(|| volume().transformed(place)),
            origins: Aabb::new(place.translation, place.translation),
            extent: collider.extent(place.translation),
        }
    }

    fn join(self, other: Self) -> Self {
        let sum = |a: Option<MassProperties>, b: Option<MassProperties>| a.zip(b).map(|(a, b)| a + b).or(a).or(b);
        Self {
            mass: sum(self.mass, other.mass),
            volume: sum(self.volume, other.volume),
            origins: self.origins.union(&other.origins),
            extent: widest(self.extent, other.extent),
        }
    }

    fn mass_of(&self, body: &Body) -> Mass {
        Mass::new(self.mass.or(body.def.mass.mass.and(self.volume)), &body.def.mass)
    }
}

fn widest(a: Extent, b: Extent) -> Extent {
    Extent {
        reach: a.reach.at_least(b.reach),
        swing: a.swing.at_least(b.swing),
        thickness: a.thickness.at_most(b.thickness),
    }
}

/// The partial sums of one body, by level and by the bits of an index that are left at that level.
pub(crate) struct TallyTree(BTreeMap<[u32; 2], Tally>);

impl TallyTree {
    pub fn new(colliders: &Colliders, body: &Body) -> Self {
        let mut tree = Self(colliders.of(body).map(|index| ([0, index], Tally::of(&colliders[index]))).collect());
        for level in 1..=LEVELS {
            let mut keys: Vec<u32> = tree.0.range([level - 1, 0]..).map(|(key, _)| key[1] >> BRANCH_BITS).collect();
            keys.dedup();
            keys.into_iter().for_each(|key| tree.sum(level, key));
        }
        tree
    }

    /// For a collider of its body that has come, changed or gone.
    pub fn update(&mut self, colliders: &Colliders, index: u32) {
        self.set([0, index], colliders.items.contains(index).then(|| Tally::of(&colliders[index])));
        (1..=LEVELS).for_each(|level| self.sum(level, index >> (level * BRANCH_BITS)));
    }

    fn sum(&mut self, level: u32, key: u32) {
        let children = self.0.range([level - 1, key << BRANCH_BITS]..[level - 1, (key + 1) << BRANCH_BITS]);
        self.set([level, key], children.map(|(_, &tally)| tally).reduce(Tally::join));
    }

    fn set(&mut self, key: [u32; 2], tally: Option<Tally>) {
        match tally {
            Some(tally) => self.0.insert(key, tally),
            None => self.0.remove(&key),
        };
    }

    /// The sizes are bounds, from the farthest corner that an origin could be at.
    pub fn measure(&self, body: &Body) -> (Mass, Extent) {
        let all = self.0.get(&[LEVELS, 0]).unwrap_or(&Tally::EMPTY);
        let mass = all.mass_of(body);
        let offset = Vec3::max(all.origins.max - mass.center, mass.center - all.origins.min).length();
        (mass, Extent { reach: offset + all.extent.reach, swing: offset + all.extent.swing, ..all.extent })
    }
}

impl Colliders {
    /// Whether a body is to be measured by a [`TallyTree`].
    pub fn are_many_on(&self, body: &Body) -> bool {
        self.of(body).nth(FEW).is_some()
    }

    /// See [`Body::own_spindle`]. A lone capsule has one, if its axis passes through the centre of mass.
    pub fn spindle_of(&self, body: &Body) -> Vec3 {
        let mut all = self.of(body).map(|index| &self[index]);
        let (Some(only), None, false) = (all.next(), all.next(), body.is_static()) else { return Vec3::ZERO };
        let Geometry::Capsule { radius, .. } = *only.shape().geometry() else { return Vec3::ZERO };
        let (place, axis) = (&only.def.transform, only.def.transform.rotation.rotate(Vec3::Y));
        axis.masked((body.mass.center - place.translation).cross(axis).length() <= ON_AXIS * radius)
    }

    /// A body's mass and sizes.
    pub fn measure(&self, body: &Body) -> (Mass, Extent) {
        if self.are_many_on(body) {
            return TallyTree::new(self, body).measure(body);
        }
        let mass = self.of(body).map(|index| Tally::of(&self[index])).fold(Tally::EMPTY, Tally::join).mass_of(body);
        (mass, self.of(body).map(|index| self[index].extent(mass.center)).fold(Extent::EMPTY, widest))
    }
}
