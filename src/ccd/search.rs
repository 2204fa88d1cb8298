//! Finds a track's next impact, and the triggers that it passes through.

use super::Scene;
use super::tracks::{Tracks, dwarfs, is_swept_against};
use crate::body::Body;
use crate::contact::PairFlags;
use crate::math::{Pose, Vec3};
use crate::simd::{Real, with_lanes};
use crate::toi::{Approach, Leg, Mover, Touch, balls_meet, relative};
use crate::tree::{Cast, Nodes};
use smallvec::SmallVec;

/// The sweep takes a body as free, so one that the solver held is left to it unless it sinks by this share of its thickness.
const HELD_SHARE: f32 = 0.75;
/// Of the slop: how deep a body must go into a trigger, so that one that has just left does not enter again.
const TRIGGER_SHARE: f32 = 0.02;

#[derive(Clone, Copy)]
pub(super) struct Hit {
    pub track: usize,
    /// The mover's and the target's.
    pub colliders: [u32; 2],
    pub touch: Touch,
    /// The mover's centre of mass and axes at the touch, as seen from the target's.
    pub place: Pose,
    /// Of the mover's track, and of the target's unless that dwarfs it.
    pub version: u32,
    pub target_version: Option<u32>,
}

pub(super) type Near = SmallVec<[u32; 12]>;

/// Where a search looks.
#[derive(Clone, Copy)]
pub(super) struct Among {
    pub statics: bool,
    /// The other bodies that have no track.
    pub untracked: bool,
    pub tracks: bool,
}

impl Among {
    pub const ALL: Self = Self { statics: true, untracked: true, tracks: true };
}

pub(super) struct Search<'a> {
    pub scene: &'a Scene<'a>,
    pub tracks: &'a Tracks,
    /// Pairs of colliders that the shader or the modifier has let pass in this step.
    pub waived: &'a [[u32; 2]],
}

impl Scene<'_> {
    pub(super) fn allowance(&self, mover: &Body) -> f32 {
        self.tuning.slop_within(mover.extent.thickness)
    }

    /// Whether the solver had the pair among its constraints.
    fn was_solved(&self, pair: [u32; 2]) -> bool {
        let pushes = |index: u32| self.contacts.links[index as usize].pushes();
        self.contacts.find(pair).is_some_and(|index| self.islands.tracked.contains(index) || pushes(index))
    }

    pub(super) fn passes_a_static(&self, body: u32) -> bool {
        let mut passes = false;
        self.visit_along(self.broad.trees()[0], body, &self.solved_leg(body), self.tuning.dt, &mut |_| passes = true);
        passes
    }

    /// Visits the leaves whose boxes a body may touch on its leg.
    fn visit_along(&self, tree: &Nodes, body: u32, leg: &Leg, until: f32, visit: &mut dyn FnMut(u32)) {
        let origin = leg.center.to_f32();
        let radius = self.bodies[body].extent.reach + 2.0 * f32::EPSILON * origin.abs().greatest();
        let cast = Cast { origin, direction: leg.linear, half_extents: Vec3::splat(radius) };
        with_lanes!(self.tuning.backend, F => tree.cast::<F>(&cast, until - leg.time, |id, limit| {
            visit(id);
            limit
        }));
    }
}

impl Search<'_> {
    /// The colliders near a body's leg, by rising index so that no tree's layout reaches a result.
    pub fn near(&self, body: u32, leg: &Leg, until: f32, among: Among) -> Near {
        let (scene, mut near) = (self.scene, Near::new());
        let [fixed, others] = scene.broad.trees();
        if among.statics {
            scene.visit_along(fixed, body, leg, until, &mut |collider| near.push(collider));
        }
        if among.untracked && others.len() > self.tracks.colliders {
            scene.visit_along(others, body, leg, until, &mut |collider| {
                near.extend(self.tracks.find(scene.colliders[collider].body).is_none().then_some(collider));
            });
        }
        if among.tracks {
            let bounds = leg.bounds(&scene.bodies[body], until);
            self.tracks.lineup.for_each_overlap(scene.tuning.backend, &bounds, &mut |track| {
                let other = self.tracks.items[track as usize].body;
                if other != body {
                    scene.colliders.of(&scene.bodies[other]).for_each(|collider| near.push(collider));
                }
            });
        }
        if near.len() > 1 {
            near.sort_unstable();
            near.dedup();
        }
        near
    }

    /// With `is_alone`, the track is known to meet no other.
    pub fn next_hit(&self, index: usize, is_alone: bool) -> Option<Hit> {
        let (scene, track) = (self.scene, &self.tracks.items[index]);
        let (body, mut first) = (&scene.bodies[track.body], None::<Hit>);
        if !body.is_dynamic() {
            return None;
        }
        let moving = self.tracks.is_indexed;
        let among = Among { statics: true, untracked: moving, tracks: moving && !is_alone };
        for &other in &self.near(track.body, &track.leg, scene.tuning.dt, among) {
            let (collider, target) = (&scene.colliders[other], &scene.bodies[scene.colliders[other].body]);
            if collider.def.is_trigger || !is_swept_against(body, target) {
                continue;
            }
            // A target of like size looks after the time before its own last leg.
            let is_dwarfed = dwarfs(target, body);
            let leg = if is_dwarfed {
                self.tracks.chord(collider.body, track.leg.time, scene)
            } else {
                self.tracks.last_leg(collider.body, scene)
            };
            if !target.is_static() && !balls_meet([body, target], [&track.leg, &leg], scene.tuning.dt, 0.0) {
                continue;
            }
            // Taken as free, one that the solver has weighed against all that holds it would be pressed into its supports.
            let is_as_solved = target.is_dynamic() && track.version == 0 && self.tracks.version_of(collider.body) == 0;
            let is_solved = |own: u32| is_as_solved && scene.was_solved([own, other]);
            for own in scene.colliders.of(body).filter(|&own| !is_solved(own) && self.can_hit([own, other])) {
                let approach = self.approach([own, other], [track.leg, leg], scene.tuning.dt, false);
                let is_gentle = !body.extent.is_fast(approach.speed_bound() * (approach.until - approach.from));
                let Some(touch) = (!is_gentle).then(|| approach.first_touch()).flatten() else { continue };
                if first.is_none_or(|first| touch.time < first.touch.time) {
                    let place = relative(&track.leg.at(touch.time).pose(), &leg.at(touch.time).pose());
                    let target_version = (!is_dwarfed).then(|| self.tracks.version_of(collider.body));
                    let touch = approach.target.in_body_axes(touch, &leg);
                    first = Some(Hit {
                        track: index,
                        colliders: [own, other],
                        touch,
                        place,
                        version: track.version,
                        target_version,
                    });
                }
            }
        }
        first
    }

    fn can_hit(&self, pair: [u32; 2]) -> bool {
        let scene = self.scene;
        let is_allowed = |index: u32| scene.contacts.links[index as usize].flags.contains(PairFlags::SWEEP);
        // The modifier has had its say on such a pair, and may have let it give way.
        let is_settled = |index: u32| {
            scene.islands.tracked.contains(index)
                && scene.contacts.links[index as usize].flags.contains(PairFlags::MODIFY)
        };
        !scene.colliders[pair[0]].def.is_trigger
            && (scene.modifier.is_none() || !scene.contacts.find(pair).is_some_and(is_settled))
            && scene.rules.objection(scene.colliders, pair).is_none()
            && !self.waived.contains(&pair)
            && (scene.rules.shader.is_none() || scene.contacts.find(pair).is_none_or(is_allowed))
    }

    fn approach(&self, pair: [u32; 2], legs: [Leg; 2], until: f32, is_sensing: bool) -> Approach<'_> {
        let [mover, target] = [0, 1].map(|side| {
            let collider = &self.scene.colliders[pair[side]];
            let body = &self.scene.bodies[collider.body];
            Mover { collider, body, leg: legs[side].outline(body) }
        });
        let (slop, thickness) = (self.scene.allowance(mover.body), mover.body.extent.thickness);
        let allowance = match (is_sensing, self.scene.islands.is_tied(mover.collider.body)) {
            (true, _) => TRIGGER_SHARE * slop,
            (false, true) => slop.at_least(HELD_SHARE * thickness),
            (false, false) => slop,
        };
        let (backend, from) = (self.scene.tuning.backend, legs[0].time.at_least(legs[1].time));
        Approach { backend, mover, target, from, until, allowance, is_sensing }
    }

    /// Adds each pair of a trigger and a collider, one of them the track's, that overlap at some time in the step.
    pub fn find_crossings(&self, index: usize, crossings: &mut Vec<[u32; 2]>) {
        let (scene, body) = (self.scene, self.tracks.items[index].body);
        let mut until = scene.tuning.dt;
        for leg in self.tracks.legs(index) {
            for other in self.near(body, leg, until, Among::ALL) {
                for own in scene.colliders.of(&scene.bodies[body]) {
                    let pair = [own, other];
                    let is_open =
                        || scene.contacts.find(pair).is_some_and(|index| scene.contacts.items[index as usize].is_open);
                    if pair.iter().any(|&side| scene.colliders[side].def.is_trigger)
                        && scene.rules.objection(scene.colliders, pair).is_none()
                        && !is_open()
                    {
                        let legs = [*leg, self.tracks.chord(scene.colliders[other].body, leg.time, scene)];
                        crossings.extend(self.approach(pair, legs, until, true).first_touch().map(|_| pair));
                    }
                }
            }
            until = leg.time;
        }
    }
}

impl Tracks {
    pub fn version_of(&self, body: u32) -> u32 {
        self.find(body).map_or(0, |index| self.items[index].version)
    }
}

impl Mover<'_> {
    /// A touch that was found on the outline's leg, in the axes that the body really has then.
    fn in_body_axes(&self, touch: Touch, true_leg: &Leg) -> Touch {
        if self.leg.angular == true_leg.angular {
            return touch;
        }
        let turn = true_leg.at(touch.time).rotation.inverse() * self.leg.rotation;
        Touch { point: turn.rotate(touch.point), normal: turn.rotate(touch.normal), ..touch }
    }
}
