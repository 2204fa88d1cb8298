//! Turns a hit into impulses and new legs.

use super::impact::{Collision, Party};
use super::path::{Leg, placed};
use super::search::Hit;
use super::toi::Mover;
use super::{Scene, Sweeper};
use crate::body::{Body, Mobility};
use crate::contact::{FilterVerdict, PairFlags, modify, patch_of};
use crate::event::Impact;
use crate::math::{Pose, Vec3};
use crate::narrow::{Manifold, Pair, PairCache};
use crate::simd::Real;
use crate::solver::Tuning;

/// After this many impacts in a step, a body rides out the rest of it where it is.
const MAX_IMPACTS: u32 = 24;
/// In allowances: how far the manifold of an impact looks, and within what band its points act.
const MARGIN: f32 = 2.0;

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
        let parties = [0, 1].map(|side| self.party(tracks[side], &legs[side], scene));
        let Some(parties) = self.collide(hit, parties, &legs, scene) else {
            self.waived.push(hit.colliders);
            return None;
        };

        for side in 0..2 {
            let Some(track) = tracks[side] else { continue };
            let (Party { center, linear, angular, .. }, fall) =
                (parties[side], scene.fall_after(target.time, &scene.bodies[bodies[side]]));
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

    /// A body with a track is pushed. One without keeps to its leg.
    fn party(&self, track: Option<usize>, leg: &Leg, scene: &Scene) -> Party {
        let Some(track) = track.map(|index| &self.tracks.items[index]) else {
            return Party {
                center: leg.center,
                mobility: Mobility::default(),
                linear: leg.linear,
                angular: leg.angular,
            };
        };
        let (body, [linear, angular]) = (&scene.bodies[track.body], track.velocity);
        let linear = linear - scene.fall_after(leg.time, body)[1];
        Party { center: leg.center, mobility: body.mobility_at(leg.rotation, None), linear, angular }
    }

    /// The two bodies after the impact, or nothing if the host lets them pass through each other.
    fn collide(&mut self, hit: &Hit, parties: [Party; 2], legs: &[Leg; 2], scene: &Scene) -> Option<[Party; 2]> {
        let (flags, band) = (
            scene.flags_of(hit.colliders),
            MARGIN * scene.allowance(&scene.bodies[scene.colliders[hit.colliders[0]].body]),
        );
        self.make_patches(hit, legs, band, scene);
        if !Collision::new(parties, &self.patches, band).is_closing() {
            self.add_own_patch(hit, legs, scene);
        }
        if let Some(modifier) = scene.modifier.filter(|_| flags.contains(PairFlags::MODIFY)) {
            for patch in &mut self.patches {
                modify(modifier, patch, hit.colliders, legs[0].center, (scene.bodies, scene.colliders));
            }
            self.patches.retain(|patch| !patch.points().is_empty());
        }

        let mut collision = Collision::new(parties, &self.patches, band);
        let stops = flags.contains(PairFlags::SOLVE | PairFlags::SWEEP) && !self.patches.is_empty();
        if stops {
            collision.resolve(scene.tuning.bounce_threshold);
        }
        let has_threshold = hit.colliders.iter().any(|&side| scene.colliders[side].def.force_threshold.is_finite());
        if flags.contains(PairFlags::SWEEP) && (flags.contains(PairFlags::REPORT) || has_threshold) {
            let colliders = hit.colliders;
            self.impacts.extend(collision.points().map(|(point, friction_impulse)| Impact {
                colliders,
                point,
                friction_impulse,
            }));
        }
        // A contact whose impulse is limited has given what it can, and then gives way.
        if self.patches.iter().any(|patch| patch.face.max_impulse < f32::MAX) {
            self.waived.push(hit.colliders);
        }
        collision.back_off(band / MARGIN);
        stops.then_some(collision.parties)
    }

    fn make_patches(&mut self, hit: &Hit, legs: &[Leg; 2], margin: f32, scene: &Scene) {
        let (colliders, [first, second]) =
            (hit.colliders.map(|collider| &scene.colliders[collider]), poses(hit, legs, scene));
        let (a, b, offset) = (colliders[0].shape(), colliders[1].shape(), second.position - first.position);
        let pair = Pair {
            a,
            b,
            rotation_a: first.rotation,
            rotation_b: second.rotation,
            offset,
            margin,
            cache: PairCache::default(),
        };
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

/// Where the two colliders are.
fn poses(hit: &Hit, legs: &[Leg; 2], scene: &Scene) -> [Pose; 2] {
    [0, 1].map(|side| {
        let collider = &scene.colliders[hit.colliders[side]];
        legs[side].pose() * Mover { collider, body: &scene.bodies[collider.body], leg: legs[side] }.frame()
    })
}
