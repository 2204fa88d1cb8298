//! Turns a hit into impulses and new legs.

use super::search::Hit;
use super::tracks::Track;
use super::{Scene, Sweeper};
use crate::body::{Body, BodyType, Mobility};
use crate::contact::{FilterVerdict, PairFlags, Patch, modify, pair_at, patch_of};
use crate::event::{Impact, points_of};
use crate::id::NONE;
use crate::math::{Pose, Position, Vec3};
use crate::narrow::{Manifold, Pair};
use crate::simd::Real;
use crate::solver::{Party, Tuning};
use crate::toi::{Leg, Mover, placed};

/// After this many impacts in a step, a body rides out the rest of it where it is.
const MAX_IMPACTS: u32 = 24;
/// The share of a step that bodies must have moved for to wait on a pair that the solver had, or they might wait for ever.
const LEAST_PROGRESS: f32 = 0.1;
/// In slops: how far the manifold of an impact looks.
const MARGIN: f32 = 2.0;

/// What is done about a hit.
pub(super) enum Remedy {
    Deflect,
    Wait,
    Ride,
    Leave,
}

impl Scene<'_> {
    fn flags_of(&self, pair: [u32; 2]) -> PairFlags {
        let known = self.rules.shader.as_ref().and_then(|_| self.contacts.find(pair));
        known.map(|index| self.contacts.links[index as usize].flags).unwrap_or_else(|| {
            match self.rules.verdict(self.colliders, pair) {
                FilterVerdict::Keep(flags) => flags,
                _ => PairFlags::NONE,
            }
        })
    }

    /// The bodies that a body is jointed to, and the body itself for a joint to the world.
    fn partners(&self, body: u32) -> impl Iterator<Item = u32> {
        let links = self.joints.of(body, 0).map(|joint| &self.joints.links[joint as usize]).filter(|link| link.is_live);
        links.map(move |link| link.bodies.into_iter().find(|&other| other != body && other != NONE).unwrap_or(body))
    }

    /// What gravity adds to a body's true velocity at `time` to give its mean over the rest of the step, and to give its
    /// stored one at the end, which lags the true one by half a substep.
    fn fall_after(&self, time: f32, body: &Body) -> [Vec3; 2] {
        let Tuning { gravity, dt, substeps, .. } = *self.tuning;
        let acceleration = gravity.scaled(body.def.locks.freedom()[0]) * body.def.gravity_scale;
        [0.5 * (dt - time), dt - time - 0.5 * dt / substeps as f32].map(|duration| acceleration * duration)
    }
}

impl Sweeper {
    /// Returns the target's track if its leg has changed. With `is_last_round`, one that dwarfs the mover is not pushed.
    pub(super) fn resolve(&mut self, hit: &Hit, scene: &Scene, is_last_round: bool) -> Option<usize> {
        let bodies = hit.colliders.map(|collider| scene.colliders[collider].body);
        // A large target may have been hit since. The mover then meets it in the same way, but later.
        let target_leg = self.tracks.last_leg(bodies[1], scene);
        let target = target_leg.at(hit.touch.time.at_least(target_leg.time));
        let Pose { position: center, rotation } = placed(&hit.place, &target.pose());
        let legs = [Leg { center, rotation, ..target }, target];

        let moves_target = scene.bodies[bodies[1]].is_dynamic() && !(is_last_round && hit.target_version.is_none());
        let tracks = [Some(hit.track), moves_target.then(|| self.tracks.of(bodies[1], scene))];
        let mut parties = [0, 1].map(|side| self.party(tracks[side], &legs[side], &scene.bodies[bodies[side]], scene));
        let Some(center) = self.collide(hit, &mut parties, &legs, scene) else {
            self.waived.push(hit.colliders);
            return None;
        };

        for side in 0..2 {
            let Some(track) = tracks[side] else { continue };
            let Party { body, linear, angular, .. } = parties[side];
            let (center, fall) = ([center, target.center][side], scene.fall_after(target.time, body));
            self.tracks.redirect(
                track,
                Leg { center, linear: linear + fall[0], angular, ..legs[side] },
                [linear + fall[1], angular],
                scene,
            );
        }
        self.tracks.items[hit.track].impacts += 1;
        if self.tracks.items[hit.track].impacts >= MAX_IMPACTS {
            let end = self.tracks.last_leg(bodies[1], scene).at(scene.tuning.dt);
            let (Pose { position: center, rotation }, velocity) =
                (placed(&hit.place, &end.pose()), self.tracks.items[hit.track].velocity);
            self.tracks.redirect(hit.track, Leg { center, rotation, ..end }, velocity, scene);
        }
        tracks[1]
    }

    /// An impact that is resolved here would tear a joint, or shove a body into what it rests on. So it waits for the
    /// solver, unless that has dealt with it.
    pub(super) fn remedy(&self, hit: &Hit, scene: &Scene) -> Remedy {
        let (bodies, flags) =
            (hit.colliders.map(|collider| scene.colliders[collider].body), scene.flags_of(hit.colliders));
        let is_jointed = |&body: &u32| scene.bodies[body].is_dynamic() && scene.partners(body).next().is_some();
        let is_plain = flags.contains(PairFlags::SOLVE | PairFlags::SWEEP) && !flags.contains(PairFlags::MODIFY);
        if !(is_plain && bodies.iter().any(is_jointed)) {
            let mass = |side: usize| scene.bodies.summaries[bodies[side] as usize].mass;
            let is_shoved = |side: usize| scene.islands.is_tied(bodies[side]) && mass(side) <= mass(1 - side);
            return if is_plain && (0..2).any(is_shoved) { Remedy::Ride } else { Remedy::Deflect };
        }
        let was_tracked = scene.contacts.find(hit.colliders).is_some_and(|pair| scene.islands.tracked.contains(pair));
        match (scene.bodies[bodies[1]].def.body_type, was_tracked) {
            (BodyType::Dynamic, true) => Remedy::Leave,
            (BodyType::Dynamic | BodyType::Static, false) => Remedy::Wait,
            (BodyType::Static, true) if hit.touch.time > LEAST_PROGRESS * scene.tuning.dt => Remedy::Wait,
            // Nothing else would keep it in the world.
            _ => Remedy::Deflect,
        }
    }

    /// Stops both bodies, and all that is jointed to them, where they are at the time of a hit. They keep their
    /// velocities, so the next step solves the impact. Their tracks are added to `changed`.
    pub(super) fn wait(&mut self, hit: &Hit, scene: &Scene) {
        let mut next = self.changed.len();
        hit.colliders.iter().for_each(|&collider| self.halt(scene.colliders[collider].body, hit.touch.time, scene));
        while let Some(&track) = self.changed.get(next) {
            scene.partners(self.tracks.items[track].body).for_each(|body| self.halt(body, hit.touch.time, scene));
            next += 1;
        }
    }

    /// Has the faster body of a hit go on with the other as they then touch. It keeps its velocity, so the next step
    /// solves the impact. Returns its track.
    pub(super) fn ride(&mut self, hit: &Hit, scene: &Scene) -> usize {
        let bodies = hit.colliders.map(|collider| scene.colliders[collider].body);
        let legs = bodies.map(|body| self.tracks.last_leg(body, scene));
        let time = hit.touch.time.at_least(legs[0].time).at_least(legs[1].time);
        let side = usize::from(legs[1].linear.length_squared() > legs[0].linear.length_squared());
        let (index, start, carrier) = (self.tracks.of(bodies[side], scene), legs[side].at(time), legs[1 - side]);
        let spin = self.party(Some(index), &start, &scene.bodies[bodies[side]], scene).angular;
        let leg = Leg { linear: carrier.linear, angular: Vec3::ZERO, ..start };
        self.tracks.redirect(index, leg, [self.tracks.items[index].velocity[0], spin], scene);
        index
    }

    fn halt(&mut self, body: u32, time: f32, scene: &Scene) {
        if scene.bodies[body].is_dynamic() && scene.bodies.awake.contains(body) {
            let index = self.tracks.of(body, scene);
            let Track { leg, velocity: [linear, _], is_waiting, .. } = self.tracks.items[index];
            if !is_waiting {
                let then = leg.at(time.at_least(leg.time));
                let spin = self.party(Some(index), &then, &scene.bodies[body], scene).angular;
                self.tracks.redirect(
                    index,
                    Leg { linear: Vec3::ZERO, angular: Vec3::ZERO, ..then },
                    [linear, spin],
                    scene,
                );
                self.tracks.items[index].is_waiting = true;
                self.changed.push(index);
            }
        }
    }

    /// A body with a track is pushed. One without keeps to its leg.
    fn party<'a>(&self, track: Option<usize>, leg: &Leg, body: &'a Body, scene: &Scene) -> Party<'a> {
        let Some(track) = track.map(|index| &self.tracks.items[index]) else {
            return Party { body, mobility: Mobility::default(), linear: leg.linear, angular: leg.angular };
        };
        let [linear, mut angular] = track.velocity;
        if body.def.gyroscopic && !body.mass.is_isotropic() && track.version == 0 {
            // Its spin is that at the end of the step. As the body itself sees it, it has the same energy at any time.
            angular = leg.rotation.rotate(body.pose().rotation.unrotate(angular));
        }
        let linear = linear - scene.fall_after(leg.time, body)[1];
        Party { body, mobility: body.mobility_at(leg.rotation, None), linear, angular }
    }

    /// Gives the parties their new velocities. Returns where the first goes on from, or nothing if the host lets them
    /// pass through each other.
    fn collide(&mut self, hit: &Hit, parties: &mut [Party; 2], legs: &[Leg; 2], scene: &Scene) -> Option<Position> {
        let (flags, allowance) = (scene.flags_of(hit.colliders), scene.allowance(parties[0].body));
        self.make_patches(hit, legs, MARGIN * allowance, scene);
        if !self.patches.iter().any(|patch| is_closing(patch, parties)) {
            self.add_own_patch(hit, legs, scene);
        }
        if let Some(modifier) = scene.modifier.filter(|_| flags.contains(PairFlags::MODIFY)) {
            for patch in &mut self.patches {
                modify(modifier, patch, hit.colliders, legs[0].center, (scene.bodies, scene.colliders));
            }
            self.patches.retain(|patch| !patch.points().is_empty());
        }

        let stops = flags.contains(PairFlags::SOLVE | PairFlags::SWEEP) && !self.patches.is_empty();
        if stops {
            self.solver.resolve(parties, &mut self.patches, scene.tuning);
        }
        let has_threshold = hit.colliders.iter().any(|&side| scene.colliders[side].def.force_threshold.is_finite());
        if flags.contains(PairFlags::SWEEP) && (flags.contains(PairFlags::REPORT) || has_threshold) {
            for patch in &self.patches {
                let mut friction = patch.tally.friction_impulse;
                self.impacts.extend(points_of(patch, legs[0].center).map(|mut point| {
                    point.separation = point.separation.at_most(0.0);
                    Impact { colliders: hit.colliders, point, friction_impulse: core::mem::take(&mut friction) }
                }));
            }
        }
        // A contact whose impulse is limited has given what it can, and then gives way.
        if self.patches.iter().any(|patch| patch.face.max_impulse < f32::MAX) {
            self.waived.push(hit.colliders);
        }
        // It backs out of overlap a little, so that a run of impacts cannot work it ever deeper.
        let deepest = self.patches.iter().min_by(|a, b| a.least_separation().total_cmp(&b.least_separation()))?;
        let mobility = parties[0].mobility.linear;
        let free = mobility * deepest.face.normal * mobility.diagonal().greatest().recip_or_zero();
        stops.then(|| legs[0].center.offset(free * deepest.least_separation().within(-allowance, 0.0)))
    }

    fn make_patches(&mut self, hit: &Hit, legs: &[Leg; 2], margin: f32, scene: &Scene) {
        let (colliders, [first, second]) =
            (hit.colliders.map(|collider| &scene.colliders[collider]), poses(hit, legs, scene));
        let pair = Pair { margin, ..pair_at(colliders, [&first, &second], scene.length_scale) };
        self.collisions.collide(scene.tuning.backend, &mut [pair]);
        let patch =
            |manifold| patch_of(manifold, colliders, [&first, &second], legs.map(|leg| leg.center), scene.length_scale);
        self.patches.clear();
        self.patches.extend(self.collisions.manifolds(0).iter().map(patch));
    }

    /// Adds the one point that the sweep found, for when the manifold has missed it.
    fn add_own_patch(&mut self, hit: &Hit, legs: &[Leg; 2], scene: &Scene) {
        let (colliders, [first, second]) =
            (hit.colliders.map(|collider| &scene.colliders[collider]), poses(hit, legs, scene));
        let mut manifold =
            Manifold { normal: -legs[1].rotation.rotate(hit.touch.normal), count: 1, ..Manifold::default() };
        manifold.points[0].point = legs[1]
            .pose()
            .apply(hit.touch.point)
            .relative_to(first.position)
            .capped(colliders[0].shape().outer_radius());
        self.patches.push(patch_of(
            &manifold,
            colliders,
            [&first, &second],
            legs.map(|leg| leg.center),
            scene.length_scale,
        ));
    }
}

fn is_closing(patch: &Patch, [a, b]: &[Party; 2]) -> bool {
    patch.points().iter().any(|point| {
        let first = a.linear + a.angular.cross(point.anchor);
        patch.face.normal.dot(b.linear + b.angular.cross(point.anchor - patch.face.offset) - first) < 0.0
    })
}

/// Where the two colliders are.
fn poses(hit: &Hit, legs: &[Leg; 2], scene: &Scene) -> [Pose; 2] {
    [0, 1].map(|side| {
        let collider = &scene.colliders[hit.colliders[side]];
        legs[side].pose() * Mover { collider, body: &scene.bodies[collider.body], leg: legs[side] }.frame()
    })
}
