//! Decides whether two colliders meet, and what is done when they do.

use crate::base::id::{ColliderId, PairKey, PairMap};
use crate::base::memory::footprint;
use crate::base::reuse::clone_by_field;
use crate::state::body::BodyType;
use crate::state::collider::{Collider, Colliders, FilterReason, LayerMatrix};
use core::ops::BitOr;
use std::collections::BTreeSet;
use std::sync::Arc;

/// What is done for a pair of colliders.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct PairFlags(u8);

impl PairFlags {
    /// Nothing.
    pub const NONE: Self = Self(0);
    /// Its contacts push.
    pub const SOLVE: Self = Self(1);
    /// It gives begin and end events, or enter and exit events for a trigger.
    pub const REPORT: Self = Self(2);
    /// It gives stay events too.
    pub const REPORT_STAY: Self = Self(4);
    /// Its contacts go through the contact modifier.
    pub const MODIFY: Self = Self(8);
    /// It is swept when its bodies' modes and speeds call for that.
    pub const SWEEP: Self = Self(16);
    /// All of these.
    pub const ALL: Self = Self(31);

    /// Whether every one of `flags` is set.
    #[inline(always)]
    pub const fn contains(self, flags: Self) -> bool {
        self.0 & flags.0 == flags.0
    }

    /// These flags, less `flags`.
    pub const fn without(self, flags: Self) -> Self {
        Self(self.0 & !flags.0)
    }

    pub(crate) const fn from_bits(bits: u32) -> Self {
        Self(bits as u8 & Self::ALL.0)
    }

    pub(crate) const fn bits(self) -> u32 {
        self.0 as u32
    }

    fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::NONE }
    }
}

impl BitOr for PairFlags {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// One collider of a pair, as a filter shader sees it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct FilterSide {
    pub collider: ColliderId,
    pub data: [u32; 4],
    pub layer: u32,
    pub body_type: BodyType,
    pub is_trigger: bool,
}

/// A filter shader's answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FilterVerdict {
    /// Treat the pair as these flags say.
    Keep(PairFlags),
    /// Ignore the pair until its bounds part, or either collider's filter changes.
    Suppress,
    /// Ignore the pair until its bounds part, or the shader is set again.
    Kill,
}

/// Judges a pair that layers, groups and ignored pairs have let through, given the flags that it would have.
/// It runs on the thread that steps, and its answer must follow from its arguments alone.
pub type FilterShader = Arc<dyn Fn(&[FilterSide; 2], PairFlags) -> FilterVerdict + Send + Sync>;

#[derive(Default)]
pub(crate) struct Rules {
    pub matrix: LayerMatrix,
    /// Pairs of colliders, each listed both ways round.
    ignored: BTreeSet<[u32; 2]>,
    /// For pairs of bodies: how many joints keep them from colliding.
    jointed: PairMap,
    pub shader: Option<FilterShader>,
}

footprint!(Rules { ignored, jointed });

clone_by_field!(Rules { matrix, jointed, shader } seldom { ignored });

impl Rules {
    /// What keeps the pair apart, the shader aside.
    #[inline]
    pub fn objection(&self, colliders: &Colliders, pair: [u32; 2]) -> Option<FilterReason> {
        let (a, b) = (&colliders[pair[0]], &colliders[pair[1]]);
        let counts = |side: &Collider| match a.def.is_trigger || b.def.is_trigger {
            true => side.body_type != BodyType::Static,
            false => side.filtered_type() == BodyType::Dynamic,
        };
        if a.body == b.body {
            return Some(FilterReason::SameBody);
        }
        if !counts(a) && !counts(b) {
            return Some(FilterReason::NeitherMoves);
        }
        self.objection_of_host(colliders, pair)
    }

    /// The part of that which the host has asked for.
    #[inline]
    pub fn objection_of_host(&self, colliders: &Colliders, pair: [u32; 2]) -> Option<FilterReason> {
        let (a, b) = (&colliders[pair[0]], &colliders[pair[1]]);
        (self.matrix.objection(&a.def.filter, &b.def.filter))
            .or_else(|| self.is_ignored(pair).then_some(FilterReason::Ignored))
            .or_else(|| self.jointed.contains_key(&PairKey::of([a.body, b.body])).then_some(FilterReason::Jointed))
    }

    /// What is done for a pair that nothing objects to. This runs the shader.
    pub fn verdict(&self, colliders: &Colliders, pair: [u32; 2]) -> FilterVerdict {
        let (a, b) = (&colliders[pair[0]].def, &colliders[pair[1]].def);
        let stays = a.stay_events || b.stay_events;
        let flags = match a.is_trigger || b.is_trigger {
            true => PairFlags::REPORT | PairFlags::SWEEP,
            false => {
                (PairFlags::SOLVE | PairFlags::SWEEP)
                    | PairFlags::REPORT.when(stays || a.contact_events || b.contact_events)
                    | PairFlags::REPORT_STAY.when(stays)
                    | PairFlags::MODIFY.when(a.modify_contacts || b.modify_contacts)
            }
        };
        let side = |index: u32| {
            let (def, body_type) = (&colliders[index].def, colliders[index].filtered_type());
            let (collider, data, layer) = (colliders.items.handle(index), def.filter.data, def.filter.layer);
            FilterSide { collider, data, layer, body_type, is_trigger: def.is_trigger }
        };
        // What a character's moves have met of the scenery is only reported.
        let is_reported_only = !(a.is_trigger || b.is_trigger)
            && pair.iter().all(|&index| colliders[index].filtered_type() != BodyType::Dynamic);
        match &self.shader {
            _ if is_reported_only => {
                FilterVerdict::Keep(flags.without(PairFlags::SOLVE | PairFlags::SWEEP | PairFlags::MODIFY))
            }
            Some(shader) => shader(&pair.map(side), flags),
            None => FilterVerdict::Keep(flags),
        }
    }

    pub fn is_ignored(&self, pair: [u32; 2]) -> bool {
        self.ignored.contains(&pair)
    }

    pub fn set_ignored(&mut self, [a, b]: [u32; 2], ignored: bool) {
        for pair in [[a, b], [b, a]] {
            if ignored {
                self.ignored.insert(pair);
            } else {
                self.ignored.remove(&pair);
            }
        }
    }

    pub fn ignored_by(&self, collider: u32) -> impl Iterator<Item = u32> {
        self.ignored.range([collider, 0]..=[collider, u32::MAX]).map(|pair| pair[1])
    }

    pub fn forget_collider(&mut self, collider: u32) {
        while let Some(other) = { self.ignored_by(collider).next() } {
            self.set_ignored([collider, other], false);
        }
    }

    /// Counts one more, or one fewer, joint that keeps two bodies from colliding. Returns whether it is the only one.
    pub fn set_jointed(&mut self, bodies: [u32; 2], jointed: bool) -> bool {
        let count = self.jointed.entry(PairKey::of(bodies)).or_default();
        *count = if jointed { *count + 1 } else { *count - 1 };
        let is_only = *count == u32::from(jointed);
        if *count == 0 {
            self.jointed.remove(&PairKey::of(bodies));
        }
        is_only
    }

    pub fn trim(&mut self) {
        self.jointed.shrink_to_fit();
    }
}
