//! Which colliders a query may hit, and which of them end it.

use super::Hit;
use crate::base::id::{BodyId, ColliderId};
use crate::state::body::BodyType;
use crate::state::collider::Collider;

/// Decides what a query hits. A collider must pass every test.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct QueryFilter<'a> {
    /// A bit for each layer that may be hit.
    pub layers: u64,
    /// In a query for all hits, a bit for each layer that blocks: nothing behind it is reported.
    pub blocking_layers: u64,
    /// Unless all are zero, some word must share a bit with the same word of the collider's filter data.
    pub data: [u32; 4],
    /// Whether triggers are hit. `None` leaves it to the world's settings.
    pub triggers: Option<bool>,
    /// Whether static bodies are hit.
    pub static_bodies: bool,
    /// Whether kinematic bodies, characters among them, are hit.
    pub kinematic_bodies: bool,
    /// Whether dynamic bodies are hit.
    pub dynamic_bodies: bool,
    /// Whether a cast hits the backs of one-sided triangles.
    pub back_faces: bool,
    /// Whether to pass over each collider that the shape starts inside, as Unity's casts do.
    pub skip_start_overlaps: bool,
    /// Whether a query for all hits gives one for each triangle and child, and not one for each collider.
    pub each_part: bool,
    /// Bodies that are not hit.
    pub ignored: &'a [BodyId],
    /// The host's own tests.
    pub callbacks: Option<&'a dyn QueryCallbacks>,
}

impl Default for QueryFilter<'_> {
    #[inline]
    fn default() -> Self {
        Self {
            layers: !0,
            blocking_layers: 0,
            data: [0; 4],
            triggers: None,
            static_bodies: true,
            kinematic_bodies: true,
            dynamic_bodies: true,
            back_faces: false,
            skip_start_overlaps: false,
            each_part: false,
            ignored: &[],
            callbacks: None,
        }
    }
}

impl QueryFilter<'_> {
    /// Whether a single hit is the same with either, if neither has callbacks.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        let rules = |it: &Self| {
            let kinds = [it.static_bodies, it.kinematic_bodies, it.dynamic_bodies];
            (it.layers, it.data, it.triggers, kinds, it.back_faces, it.skip_start_overlaps)
        };
        rules(self) == rules(other) && self.ignored == other.ignored
    }

    /// The tests that need only the collider.
    #[inline(always)]
    pub(super) fn admits(&self, collider: &Collider, hits_triggers: bool) -> bool {
        let (own, data) = (&collider.def.filter, self.data);
        let has_wanted_type = match collider.filtered_type() {
            BodyType::Static => self.static_bodies,
            BodyType::Kinematic => self.kinematic_bodies,
            BodyType::Dynamic => self.dynamic_bodies,
        };
        has_wanted_type
            && self.layers & own.layer_bit() != 0
            && (!collider.def.is_trigger || self.triggers.unwrap_or(hits_triggers))
            && (data == [0; 4] || (0..4).any(|word| data[word] & own.data[word] != 0))
    }
}

/// What a callback makes of a collider or a hit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum QueryVerdict {
    /// Whatever it would be without this callback.
    #[default]
    Keep,
    /// It is not hit.
    Ignore,
    /// It is hit, and the query goes on through it. Only a query for all hits reports it.
    Touch,
    /// It is hit, and hides what is behind it.
    Block,
}

impl QueryVerdict {
    #[inline(always)]
    pub(super) fn or(self, earlier: Self) -> Self {
        if self == Self::Keep { earlier } else { self }
    }
}

/// Tests that the host adds to a query. They may be asked twice, and in a batch on several threads at once.
#[allow(unused_variables)]
pub trait QueryCallbacks: Sync {
    /// Is asked about each collider that passes the filter, before the exact test.
    fn before(&self, body: BodyId, collider: ColliderId, user_data: u64) -> QueryVerdict {
        QueryVerdict::Keep
    }

    /// Is asked about each hit. If it ignores one triangle or child, the collider's others are still tried.
    fn after(&self, hit: &Hit) -> QueryVerdict {
        QueryVerdict::Keep
    }
}

impl core::fmt::Debug for dyn QueryCallbacks + '_ {
    fn fmt(&self, f: &mut core::fmt::Formatter) -> core::fmt::Result {
        f.debug_struct("QueryCallbacks").finish_non_exhaustive()
    }
}
