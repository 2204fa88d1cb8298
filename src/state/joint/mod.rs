//! Joints as they are stored.

mod def;
mod measure;
mod preset;
mod rows;
mod target;

pub use def::{Drive, JointAxis, JointDef, JointMotion, JointState, SlerpDrive, Spring, SpringMode};
pub(crate) use measure::{Coordinate, Gauge, Posture};
pub(crate) use preset::Fit;
pub use preset::JointKind;
pub(crate) use rows::{Pattern, RowDef};
pub use target::JointTarget;

use crate::base::id::Journaled;
use crate::base::id::{Arena, BitSet, BodyId, JointId, NONE, WorldTag};
use crate::base::math::{Pose, Vec3};
use crate::base::memory::Footprint;
use crate::base::reuse::clone_by_field;
use crate::base::simd::Real;
use crate::state::body::{Bodies, Body};
use core::f32::consts::TAU;
use std::collections::BTreeSet;
use std::sync::Arc;

/// The little that finding islands reads of a joint.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct JointHeader {
    /// `NONE` is the world.
    pub bodies: [u32; 2],
    pub pattern: Pattern,
    /// Whether it and its bodies are enabled.
    pub is_live: bool,
    /// Whether a drive has a velocity to keep up, however slow, so that its bodies must not sleep.
    pub is_running: bool,
    pub is_breakable: bool,
    /// Whether it gave way in this step.
    pub has_broken: bool,
}

/// What the solver reads and writes of a joint.
#[derive(Debug, Default)]
pub(crate) struct Joint {
    pub frames: [Pose; 2],
    pub has_point_constraint: bool,
    /// Whether its drives' targets are where they will be at the end of the step, having come at their velocities.
    pub has_moving_targets: bool,
    /// The force and the torque that break it.
    pub strength: [f32; 2],
    /// The point constraint's force on the second body at the end of the last step.
    pub point_force: Vec3,
    /// How far the point constraint's spring was stretched then, times the square of the multiplier.
    pub shown_gap: f32,
    /// Everything on the second body, as a mean over the last step.
    pub force: Vec3,
    pub torque: Vec3,
    /// The twist is read as the angle nearest to this.
    pub twist: f32,
    /// How far pushing out had still to move it in the last step, and for how many seconds that has not been falling.
    pub displacement: f32,
    pub stalled_time: f32,
    pub rows: Vec<RowDef>,
    /// What its rows are measured by. A joint that has never had any has none.
    pub gauge: Option<Box<Gauge>>,
}

clone_by_field!(Joint {
    frames,
    has_point_constraint,
    has_moving_targets,
    strength,
    point_force,
    shown_gap,
    force,
    torque,
    twist,
    displacement,
    stalled_time,
    rows,
    gauge
});

impl Joint {
    fn is_running(&self) -> bool {
        self.rows.iter().any(|row| row.speed != 0.0 && row.damping > 0.0 && row.max_force > 0.0)
    }

    /// Closing by less than this share of what is left, in a second, is no progress.
    const LEAST_PROGRESS: f32 = 0.01;

    #[inline(always)]
    pub fn note_displacement(&mut self, displacement: f32, dt: f32) {
        let is_stalled = displacement > self.displacement * (1.0 - Self::LEAST_PROGRESS * dt);
        // A joint that shakes between two demands comes nearer in every other step, so progress counts for less.
        let time = self.stalled_time + if is_stalled { dt } else { -0.25 * dt };
        (self.displacement, self.stalled_time) = (displacement, time.at_least(0.0).masked(displacement > 0.0));
    }
}

/// A description, less its frames, which are in the [`Joint`].
#[derive(Clone, Debug, Default)]
pub(crate) struct Described {
    bodies: [BodyId; 2],
    enabled: bool,
    pub user_data: u64,
    /// All the rest. It is large, and the joints of a chain or a net have the same, so neighbours share it.
    settings: Option<Arc<JointDef>>,
}

#[derive(Debug)]
pub(crate) struct Joints {
    pub defs: Arena<JointId, Described>,
    pub headers: Journaled<JointHeader>,
    pub items: Journaled<Joint>,
    /// At least every live joint with an awake body.
    pub active: BitSet,
    /// A body and a joint, for each end of each joint.
    ends: BTreeSet<[u32; 2]>,
}

clone_by_field!(Joints { defs, headers, items, active } seldom { ends });

impl Joints {
    pub fn new(world: &WorldTag) -> Self {
        let (headers, items, active, ends) = Default::default();
        Self { defs: Arena::new(world), headers, items, active, ends }
    }

    /// Adds a joint that does nothing until it is described.
    pub fn insert(&mut self) -> u32 {
        let index = self.defs.insert(Described::default());
        self.headers.resize(self.defs.slots().len(), JointHeader::default());
        self.items.resize_with(self.defs.slots().len(), Joint::default);
        self.headers[index as usize].bodies = [NONE; 2];
        index
    }

    pub fn remove(&mut self, index: u32) {
        self.attach(index, [NONE; 2]);
        self.active.remove(index);
        self.defs.remove(index);
        self.headers[index as usize] = JointHeader::default();
    }

    /// Moves a joint to other bodies, and forgets its history.
    pub fn attach(&mut self, index: u32, bodies: [u32; 2]) {
        for body in self.headers[index as usize].bodies {
            self.ends.remove(&[body, index]);
        }
        self.ends.extend(bodies.into_iter().filter(|&body| body != NONE).map(|body| [body, index]));
        self.headers[index as usize] = JointHeader { bodies, ..JointHeader::default() };
        self.items[index as usize] = Joint::default();
    }

    /// Gives a joint a description. The rows that it had before keep their forces.
    pub fn describe(&mut self, index: u32, def: &JointDef, bodies: &Bodies) {
        let (header, joint) = (&mut self.headers[index as usize], &mut self.items[index as usize]);
        let (layout, old) = (rows::Layout::new(def), header.pattern);
        let mut before = [None; u32::BITS as usize];
        old.rows().zip(&joint.rows).for_each(|((bit, _), row)| before[bit] = Some(*row));
        joint.rows.clear();
        for (bit, _) in layout.pattern.rows() {
            joint.rows.push(before[bit].map_or(layout.row(bit), |old| layout.row(bit).after(&old)));
        }
        if !joint.rows.is_empty() {
            **joint.gauge.get_or_insert_default() = layout.gauge;
        }
        (joint.frames, joint.has_point_constraint) = (def.frames, layout.has_point_constraint);
        joint.point_force = joint.point_force.masked(joint.has_point_constraint);
        header.pattern = layout.pattern;
        header.is_running = joint.is_running();
        joint.strength = [def.break_force, def.break_torque];
        header.is_breakable = def.break_force.is_finite() || def.break_torque.is_finite();
        self.keep(index, def);
        if !(old.counts_turns() && layout.pattern.counts_turns()) {
            self.start_twist(index, bodies);
        }
    }

    /// Changes a joint's slerp drive, at far less cost than describing it. Returns whether that was another.
    pub fn set_slerp(&mut self, index: u32, slerp: &SlerpDrive, bodies: &Bodies) -> bool {
        let Some(settings) = self.defs[index].settings.as_mut().filter(|it| it.slerp != *slerp) else { return false };
        let (header, joint) = (&mut self.headers[index as usize], &mut self.items[index as usize]);
        match &mut joint.gauge {
            Some(gauge) if settings.slerp.spring.acts() && slerp.spring.acts() => {
                Arc::make_mut(settings).slerp = *slerp;
                gauge.aim(slerp);
                for ((_, coordinate), row) in header.pattern.rows().zip(&mut joint.rows) {
                    if let Coordinate::Slerp(axis) = coordinate {
                        *row = RowDef::slerp(slerp, axis.into()).after(row);
                    }
                }
                header.is_running = joint.is_running();
            }
            _ => self.describe(index, &JointDef { slerp: *slerp, ..self.def(index) }, bodies),
        }
        true
    }

    fn keep(&mut self, index: u32, def: &JointDef) {
        let JointDef { bodies, enabled, user_data, .. } = *def;
        let wanted =
            JointDef { bodies: Default::default(), frames: Default::default(), enabled: true, user_data: 0, ..*def };
        let mut settings = self.defs[index].settings.take();
        if settings.as_deref() != Some(&wanted) {
            let neighbor = index.checked_sub(1).and_then(|before| self.defs[before].settings.as_ref());
            match (settings.as_mut().and_then(Arc::get_mut), neighbor) {
                (Some(own), _) => *own = wanted,
                (None, Some(neighbor)) if **neighbor == wanted => settings = Some(neighbor.clone()),
                _ => settings = Some(Arc::new(wanted)),
            }
        }
        self.defs[index] = Described { bodies, enabled, user_data, settings };
    }

    pub fn def(&self, index: u32) -> JointDef {
        let Described { bodies, enabled, user_data, ref settings } = self.defs[index];
        let frames = self.items[index as usize].frames;
        JointDef { bodies, frames, enabled, user_data, ..settings.as_deref().copied().unwrap_or_default() }
    }

    /// Chooses among the twists that differ by whole turns: the least, unless another is nearer to the limits.
    fn start_twist(&mut self, index: u32, bodies: &Bodies) {
        let (axis, counts_turns) = (self.def(index).angular[0], self.headers[index as usize].pattern.counts_turns());
        self.items[index as usize].twist = 0.0;
        if axis.motion != JointMotion::Limited {
            return;
        }
        let least = self.posture(index, bodies).1.angles[0].value;
        let allowed = |twist: f32| twist.within(axis.min, axis.max);
        let nearest = least + TAU * ((allowed(least) - least) / TAU).round();
        let outside = |twist: f32| (twist - allowed(twist)).abs();
        let start =
            [nearest, nearest + TAU, nearest - TAU].into_iter().min_by(|a, b| outside(*a).total_cmp(&outside(*b)));
        let middle = 0.5 * (allowed(-TAU) + allowed(TAU));
        self.items[index as usize].twist = start.filter(|_| counts_turns).unwrap_or(middle);
    }

    /// Drops a joint's forces, for when it stops acting.
    pub fn unload(&mut self, index: u32) {
        let joint = &mut self.items[index as usize];
        (joint.point_force, joint.force, joint.torque) = Default::default();
        (joint.shown_gap, joint.displacement, joint.stalled_time) = Default::default();
        joint.rows.iter_mut().for_each(|row| (row.force, row.curvature, row.shown, row.tightened) = Default::default());
        joint.twist = joint.twist.masked(joint.twist.is_finite());
        self.headers[index as usize].has_broken = false;
    }

    /// A body's joints from index `from` on.
    #[inline]
    pub fn of(&self, body: u32, from: u32) -> impl Iterator<Item = u32> {
        self.ends.range([body, from]..=[body, NONE]).map(|end| end[1])
    }

    fn posture(&self, index: u32, bodies: &Bodies) -> ([Pose; 2], Posture<f32>) {
        let (header, joint) = (&self.headers[index as usize], &self.items[index as usize]);
        let frames = [0, 1].map(|side| place(body_at(bodies, header.bodies[side]), &joint.frames[side]));
        let relative = frames[1].relative_to(&frames[0]);
        (frames, Posture::new(relative.translation, relative.rotation, joint.twist))
    }

    fn distance_axes(&self, index: u32) -> Vec3 {
        self.defs[index].settings.as_ref().map_or(Vec3::ONE, |settings| settings.distance_axes.map(f32::from).into())
    }

    pub fn state(&self, index: u32, bodies: &Bodies) -> JointState {
        let (header, joint) = (&self.headers[index as usize], &self.items[index as usize]);
        let (frames, posture) = self.posture(index, bodies);
        let [first, second] = header.bodies.map(|body| {
            let moving = |body: &Body| [body.velocity_at(frames[1].position), body.def.state.angular_velocity];
            body_at(bodies, body).map_or([Vec3::ZERO; 2], moving)
        });
        let [velocity, spin] = [0, 1].map(|kind| frames[0].rotation.unrotate(second[kind] - first[kind]));
        let gauge =
            Gauge { distance_axes: self.distance_axes(index), ..joint.gauge.as_deref().copied().unwrap_or_default() };
        let mut squares = [posture.offset.length_squared().masked(joint.has_point_constraint), 0.0];
        for ((_, coordinate), row) in header.pattern.rows().zip(&joint.rows) {
            let value = posture.read(coordinate, &gauge).value;
            let outside = value - value.within(row.stops[0], row.stops[1]);
            squares[usize::from(coordinate.is_angular())] += outside * outside;
        }
        JointState {
            frames,
            linear: posture.offset,
            angular: posture.angles.map(|angle| angle.value).into(),
            distance: posture.read(Coordinate::Distance, &gauge).value,
            linear_velocity: velocity,
            angular_velocity: posture.angles.map(|angle| angle.direction.dot(spin)).into(),
            force: joint.force,
            torque: joint.torque,
            linear_error: squares[0].sqrt(),
            angular_error: squares[1].sqrt(),
        }
    }

    pub fn trim(&mut self) {
        let end = self.defs.trim();
        self.headers.trim(end);
        self.items.trim(end);
    }
}

impl Footprint for Joints {
    fn bytes(&self) -> usize {
        let rows = self.items.iter().map(|joint| joint.rows.bytes() + joint.gauge.bytes());
        let shared = |settings: &Arc<JointDef>| size_of::<JointDef>() / Arc::strong_count(settings);
        let settings = self.defs.iter().filter_map(|(_, described)| described.settings.as_ref().map(shared));
        let lists = self.defs.bytes() + self.headers.bytes() + self.items.bytes() + self.active.bytes();
        lists + self.ends.bytes() + rows.chain(settings).sum::<usize>()
    }
}

/// The share of an impulse that a joint can give, if it has given `total` in this step and breaks past `budget`.
#[inline(always)]
pub(crate) fn share_borne<T: Real>(total: Vec3<T>, impulse: Vec3<T>, budget: T) -> T {
    let share = ((budget - total.length()) * impulse.length().recip_or_zero()).within(T::zero(), T::one());
    T::select((total + impulse).length().is_gt(budget), share, T::one())
}

/// The body at one end of a joint, unless that is the world.
#[inline(always)]
pub(crate) fn body_at(bodies: &Bodies, index: u32) -> Option<&Body> {
    bodies.items.slots().get(index as usize)
}

/// A joint's frame in the world.
fn place(body: Option<&Body>, frame: &Pose) -> Pose {
    body.map_or(*frame, |body| *body.pose() * frame.seen_from(Vec3::zero()))
}
