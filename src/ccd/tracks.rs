//! The bodies that take part in a step's sweeps, with the legs that each has travelled.

use super::Scene;
use super::lineup::Lineup;
use crate::body::{Body, is_swept};
use crate::id::NONE;
use crate::math::{Aabb, Vec3};
use crate::solver::Outcome;
use crate::toi::{Leg, balls_meet};
use core::f32::consts::TAU;

#[derive(Clone)]
pub(super) struct Track {
    pub body: u32,
    /// The last leg, which lasts to the end of the step.
    pub leg: Leg,
    /// The leg before it, in [`Tracks::history`], or `NONE`.
    earlier: u32,
    /// The linear and angular velocity at the end of the step.
    pub velocity: [Vec3; 2],
    /// How many times its leg has changed. A hit that was found before the last change is void.
    pub version: u32,
    /// Those in which it was the mover.
    pub impacts: u32,
    /// Whether the smaller bodies in its way have yet to be swept against its last leg.
    pub needs_room: bool,
    /// Whether it is known to meet no other track's last leg.
    pub is_alone: bool,
    /// Whether it stands still for the rest of the step, for the solver to deal with its impact in the next.
    pub is_waiting: bool,
    /// The last round in which it was swept.
    pub round: u32,
}

#[derive(Default)]
pub(super) struct Tracks {
    pub items: Vec<Track>,
    /// Finished legs, each with the one before it.
    history: Vec<(Leg, u32)>,
    /// By body; `NONE` between steps.
    index_of: Vec<u32>,
    /// The space that each track sweeps, kept only while `is_indexed`.
    pub lineup: Lineup,
    pub is_indexed: bool,
    /// How many colliders the tracks' bodies have.
    pub colliders: usize,
}

impl Tracks {
    pub fn clear(&mut self, body_slots: usize) {
        self.items.drain(..).for_each(|track| self.index_of[track.body as usize] = NONE);
        self.index_of.resize(self.index_of.len().max(body_slots), NONE);
        self.history.clear();
        (self.is_indexed, self.colliders) = (false, 0);
    }

    #[inline]
    pub fn find(&self, body: u32) -> Option<usize> {
        Some(self.index_of[body as usize] as usize).filter(|&index| index < self.items.len())
    }

    /// The track of a body that is not static, which is begun if need be.
    pub fn of(&mut self, body: u32, scene: &Scene) -> usize {
        self.find(body).unwrap_or_else(|| {
            let (index, state) = (self.items.len(), &scene.bodies[body].def.state);
            let (leg, velocity) = (scene.solved_leg(body), [state.linear_velocity, state.angular_velocity]);
            self.items.push(Track {
                body,
                leg,
                earlier: NONE,
                velocity,
                version: 0,
                impacts: 0,
                needs_room: false,
                is_alone: false,
                is_waiting: false,
                round: 0,
            });
            self.index_of[body as usize] = index as u32;
            self.colliders += scene.colliders.of(&scene.bodies[body]).count();
            if self.is_indexed {
                self.lineup.add(index as u32, self.items[index].bounds(scene));
            }
            index
        })
    }

    /// Lets the tracks find each other.
    pub fn index(&mut self, scene: &Scene) {
        self.lineup.fill(self.items.iter().map(|track| track.bounds(scene)));
        self.is_indexed = true;
    }

    /// One sweep along the lineup spares most tracks a search of their own. It holds until a leg changes.
    pub fn find_loners(&mut self, scene: &Scene) {
        let Self { items, lineup, .. } = self;
        items.iter_mut().for_each(|track| track.is_alone = true);
        lineup.for_each_pair(scene.tuning.backend, &mut |pair| {
            let [a, b] = pair.map(|track| &items[track as usize]);
            if balls_meet([&scene.bodies[a.body], &scene.bodies[b.body]], [&a.leg, &b.leg], scene.tuning.dt, 0.0) {
                pair.into_iter().for_each(|track| items[track as usize].is_alone = false);
            }
        });
    }

    pub fn redirect(&mut self, index: usize, leg: Leg, velocity: [Vec3; 2], scene: &Scene) {
        let track = &mut self.items[index];
        self.history.push((core::mem::replace(&mut track.leg, leg), track.earlier));
        (track.earlier, track.velocity) = (self.history.len() as u32 - 1, velocity);
        (track.version, track.needs_room) = (track.version + 1, true);
        if self.is_indexed {
            self.lineup.add(index as u32, track.bounds(scene));
        }
    }

    /// A track's legs, last first.
    pub fn legs(&self, index: usize) -> impl Iterator<Item = &Leg> {
        let track = &self.items[index];
        let earlier =
            |&(_, before): &(&Leg, u32)| self.history.get(before as usize).map(|(leg, before)| (leg, *before));
        core::iter::successors(Some((&track.leg, track.earlier)), earlier).map(|(leg, _)| leg)
    }

    /// The last leg of any body.
    #[inline]
    pub fn last_leg(&self, body: u32, scene: &Scene) -> Leg {
        self.find(body).map_or_else(|| scene.solved_leg(body), |index| self.items[index].leg)
    }

    /// One leg for any body that is right at `from` and at the end of the step, and between if it has not turned since.
    pub fn chord(&self, body: u32, from: f32, scene: &Scene) -> Leg {
        let last = self.last_leg(body, scene);
        let then = self
            .find(body)
            .filter(|_| last.time > from)
            .and_then(|index| self.legs(index).find(|leg| leg.time <= from));
        then.map_or(last, |then| Leg::between(&then.at(from), &last.at(scene.tuning.dt)))
    }
}

impl Track {
    /// Holds the body throughout its last leg.
    pub fn bounds(&self, scene: &Scene) -> Aabb {
        self.leg.bounds(&scene.bodies[self.body], scene.tuning.dt)
    }
}

impl Scene<'_> {
    /// How the solver moved a body.
    #[inline]
    pub(super) fn solved_leg(&self, index: u32) -> Leg {
        let body = &self.bodies[index];
        if !self.bodies.awake.contains(index) {
            return Leg::still(body);
        }
        let Outcome { translation, turn, .. } = match body.is_dynamic() {
            true => self.outcomes[self.islands.node_of(index) as usize],
            false => Outcome::of_kinematic(body, self.tuning.dt),
        };
        let (rate, center) = (1.0 / self.tuning.dt, body.center.offset(-translation));
        let turn = if body.mass.is_isotropic() { turn } else { steady_turn(body, turn) };
        Leg { time: 0.0, center, rotation: body.previous.rotation, linear: translation * rate, angular: turn * rate }
    }
}

/// A tumbling body does not turn about one axis. Of the turns that do, and end where it does, this is nearest to `summed`.
fn steady_turn(body: &Body, summed: Vec3) -> Vec3 {
    let shortest = (body.pose().rotation * body.previous.rotation.inverse()).to_rotation_vector();
    let axis = shortest.normalized();
    shortest + axis * (TAU * ((summed - shortest).dot(axis) / TAU).round())
}

/// Whether `mover` is the one that looks for impacts with `target`. Of two dynamic bodies the smaller does, so that a
/// body that many hit is not swept against them all after each; if they are of a size, both do.
#[inline]
pub(super) fn is_swept_against(mover: &Body, target: &Body) -> bool {
    mover.is_dynamic() && is_swept(mover, target) && !(target.is_dynamic() && dwarfs(mover, target))
}

/// Whether `large` leaves it to `small` to find the impacts between them.
#[inline]
pub(super) fn dwarfs(large: &Body, small: &Body) -> bool {
    !large.is_dynamic() || large.extent.reach > 2.0 * small.extent.reach
}
