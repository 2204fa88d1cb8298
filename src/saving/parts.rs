//! Parts of worlds: prefabs, and a level's tiles. A part is stored as a world that has nothing else.

use super::load::open_world;
use super::save::ShapeStorage;
use crate::base::error::{Error, Result, check};
use crate::base::id::{BodyId, ColliderId, Handle, JointId};
use crate::base::math::{Pose, Position};
use crate::base::simd::StandardFloats;
use crate::geometry::shape::{Shape, ShapeLibrary};
use crate::state::mechanism::{MechanismDef, MechanismKind, Path};
use crate::systems::rig::{Bone, Rig, RigPart};
use crate::systems::water::WaterSurface;
use crate::world::World;
use std::collections::BTreeMap;

impl World {
    /// Writes some bodies, with their colliders and buoyancy, and the joints, mechanisms, vehicles, characters and rigs
    /// that need no other body. Contacts and fluids are left out.
    pub fn part_to_bytes(&self, bodies: &[BodyId], storage: ShapeStorage) -> Result<Vec<u8>> {
        let (_floats, mut part) = (StandardFloats::enter(), self.twin());
        part.settings = self.settings;
        Copier::new(self, &mut part, Pose::IDENTITY).copy(bodies)?;
        part.to_bytes(storage)
    }

    /// Adds a copy of a part, or of all that [`World::part_to_bytes`] would take of a whole saved world, with its
    /// origin at `pose`. Returns the new bodies, in the order in which they were listed.
    pub fn add_part(&mut self, bytes: &[u8], shapes: &[Shape], pose: &Pose) -> Result<Vec<BodyId>> {
        let _floats = StandardFloats::enter();
        let part = &mut self.twin();
        part.read(&open_world(bytes)?.tables, ShapeLibrary::of(shapes), &mut core::iter::repeat(WaterSurface::FLAT))?;
        let (pose, bodies) = (check::pose("pose", *pose)?, part.bodies().collect::<Vec<_>>());
        // Whatever would be refused half way is refused in a rehearsal.
        Copier::new(part, &mut self.twin(), pose).copy(&bodies)?;
        self.bodies.items.reserve(bodies.len()).and(self.colliders.items.reserve(part.colliders.items.len()))?;
        self.joints.defs.reserve(part.joints.defs.len()).and(self.mechanisms.reserve(part.mechanisms.len()))?;
        self.vehicles.reserve(part.vehicles.len()).and(self.characters.reserve(part.characters.len()))?;
        self.rigs.reserve(part.rigs.len())?;
        Copier::new(part, self, pose).copy(&bodies)
    }
}

struct Copier<'a> {
    from: &'a World,
    to: &'a mut World,
    pose: Pose,
    /// The copy of each handle.
    copies: BTreeMap<u64, u64>,
}

impl<'a> Copier<'a> {
    fn new(from: &'a World, to: &'a mut World, pose: Pose) -> Self {
        Self { from, to, pose, copies: BTreeMap::from([(0, 0)]) }
    }

    fn copy_of<H: Handle>(&self, handle: H) -> Option<H> {
        self.copies.get(&handle.bits()).map(|&bits| H::with_bits(bits))
    }

    /// Unless one was not copied, or all are null.
    fn copies_of<H: Handle, const N: usize>(&self, handles: [H; N]) -> Option<[H; N]> {
        let are_copied =
            handles.iter().all(|&it| self.copy_of(it).is_some()) && handles.iter().any(|it| it.bits() != 0);
        are_copied.then(|| handles.map(|it| self.copy_of(it).unwrap_or(it)))
    }

    fn point(&self, point: Position) -> Position {
        self.pose.position + self.pose.rotation.to_unit_f64().rotate(point)
    }

    fn placed(&self, pose: Pose) -> Pose {
        Pose::new(self.point(pose.position), self.pose.rotation * pose.rotation)
    }

    /// A frame that is within no body moves with the part.
    fn frames(&self, bodies: [BodyId; 2], frames: [Pose; 2]) -> [Pose; 2] {
        [0, 1].map(|side| if bodies[side] == BodyId::NONE { self.placed(frames[side]) } else { frames[side] })
    }

    fn copy(mut self, bodies: &[BodyId]) -> Result<Vec<BodyId>> {
        let copy = |(slot, &body)| self.body(body).map_err(|error| error.at("bodies", slot));
        let copies = bodies.iter().enumerate().map(copy).collect::<Result<Vec<_>>>()?;
        for &body in bodies {
            self.from.joints_of(body)?.try_for_each(|joint| self.joint(joint))?;
            self.from.colliders_of(body)?.try_for_each(|collider| self.ignore_alike(collider))?;
        }
        self.from.mechanisms().try_for_each(|mechanism| self.mechanism(self.from.mechanism(mechanism)?))?;
        self.vehicles()?;
        self.from.rigs.iter().try_for_each(|(_, rig)| self.rig(rig))?;
        Ok(copies)
    }

    fn body(&mut self, body: BodyId) -> Result<BodyId> {
        let (from, index, mut def) = (self.from, self.from.bodies.items.resolve(body)?, self.from.body(body)?);
        let (state, turn, mut colliders) =
            (&mut def.state, self.pose.rotation, from.colliders_of(body)?.collect::<Vec<_>>());
        (state.pose, state.linear_velocity, state.angular_velocity) =
            (self.placed(state.pose), turn.rotate(state.linear_velocity), turn.rotate(state.angular_velocity));
        let copy = if from.bodies[index].is_character() {
            let original = &from.characters[from.bodies[index].character];
            let mut own = original.def;
            (own.position, own.up) = (self.point(own.position), turn.rotate(own.up));
            let made = self.to.create_character(&own).and_then(|character| self.to.character_state(character))?;
            let capsule = from.colliders.items.handle(original.collider);
            colliders.retain(|&collider| collider != capsule);
            self.to.set_collider(made.collider, &from.collider(capsule)?)?;
            self.copies.insert(capsule.bits(), made.collider.bits());
            let index = self.to.bodies.items.resolve(made.body)?;
            self.to.bodies[index].def.user_data = def.user_data;
            made.body
        } else {
            self.to.create_body(&def)?
        };
        if self.copies.insert(body.bits(), copy.bits()).is_some() {
            return Err(Error::invalid("it is listed twice"));
        }
        for collider in colliders.into_iter().rev() {
            let original = &from.colliders[from.colliders.items.resolve(collider)?];
            let mut made = self.to.checked_collider(copy, original.source(), &original.def)?;
            (made.materials, made.kept_mass) = (original.materials.clone(), original.kept_mass.clone());
            self.to.colliders.items.reserve(1)?;
            self.copies.insert(collider.bits(), self.to.add_collider(made).bits());
        }
        if from.water.floats.len() > index as usize {
            self.to.set_buoyancy(copy, &from.buoyancy(body)?)?;
        }
        Ok(copy)
    }

    fn ignore_alike(&mut self, collider: ColliderId) -> Result<()> {
        let colliders = &self.from.colliders.items;
        for other in self.from.rules.ignored_by(colliders.resolve(collider)?) {
            if let Some([a, b]) = self.copies_of([collider, colliders.handle(other)]) {
                self.to.set_pair_ignored(a, b, true)?;
            }
        }
        Ok(())
    }

    fn joint(&mut self, joint: JointId) -> Result<()> {
        let mut def = self.from.joint(joint)?;
        if let Some(bodies) = self.copies_of(def.bodies).filter(|_| self.copy_of(joint).is_none()) {
            (def.bodies, def.frames) = (bodies, self.frames(bodies, def.frames));
            let copy = self.to.create_joint(&def)?;
            self.copies.insert(joint.bits(), copy.bits());
            let (original, index) = (
                &self.from.joints.items[self.from.joints.defs.resolve(joint)? as usize],
                self.to.joints.defs.resolve(copy)?,
            );
            let made = &mut self.to.joints.items[index as usize];
            (made.twist, made.has_moving_targets) = (original.twist, original.has_moving_targets);
        }
        Ok(())
    }

    fn mechanism(&mut self, mut def: MechanismDef) -> Result<()> {
        if matches!(def.kind, MechanismKind::Gear | MechanismKind::RackAndPinion) {
            let Some(joints) = self.copies_of(def.joints) else { return Ok(()) };
            return self.to.create_mechanism(&MechanismDef { joints, ..def }).map(drop);
        }
        let first = if def.kind == MechanismKind::Path { BodyId::NONE } else { def.bodies[0] };
        let Some([a, b, carrier]) = self.copies_of([first, def.bodies[1], def.carrier]) else { return Ok(()) };
        (def.bodies, def.carrier, def.anchors) = ([a, b], carrier, self.frames([a, b], def.anchors));
        if carrier == BodyId::NONE {
            def.pulleys = def.pulleys.map(|pulley| self.point(pulley));
            let placed = |path: Path| {
                let normals: Vec<_> = path.banks().map(|normal| self.pose.rotation.rotate(normal)).collect();
                Path::new(&path.points().map(|point| self.point(point)).collect::<Vec<_>>(), &normals, path.is_closed())
            };
            def.path = def.path.map(placed).transpose()?;
        }
        self.to.create_mechanism(&def).map(drop)
    }

    fn vehicles(&mut self) -> Result<()> {
        for (_, original) in self.from.vehicles.iter() {
            if let Some([chassis]) = self.copies_of([original.def.chassis]) {
                self.to.vehicles.reserve(1)?;
                let index = self.to.vehicles.insert(original.clone());
                let (handle, vehicle) = (self.to.vehicles.handle(index), &mut self.to.vehicles[index]);
                (vehicle.def.chassis, vehicle.input.vehicle) = (chassis, handle);
                vehicle.wheels.iter_mut().for_each(|wheel| wheel.contact = None);
                let chassis = self.to.bodies.items.resolve(chassis)?;
                self.to.rouse(chassis);
            }
        }
        Ok(())
    }

    fn rig(&mut self, original: &Rig) -> Result<()> {
        let mut bodies = original
            .bones
            .iter()
            .map(|bone| bone.part.body)
            .filter(|&body| self.from.bodies.items.find(body).is_some());
        if bodies.clone().next().is_none() || !bodies.all(|body| self.copy_of(body).is_some()) {
            return Ok(());
        }
        let bone = |bone: &Bone| {
            let RigPart { body, collider, joint } = bone.part;
            let (body, collider) = (self.copy_of(body).unwrap_or_default(), self.copy_of(collider).unwrap_or_default());
            Bone { part: RigPart { body, collider, joint: self.copy_of(joint).unwrap_or_default() }, ..*bone }
        };
        let mut rig = Rig { bones: original.bones.iter().map(bone).collect(), ..original.clone() };
        rig.drive.pose = self.placed(rig.drive.pose);
        rig.drive.checked()?;
        rig.animation.iter_mut().for_each(|bone| bone.targets = bone.targets.map(|target| self.placed(target)));
        self.to.rigs.reserve(1)?;
        let index = self.to.rigs.insert(rig);
        self.to.rigs[index].drive.rig = self.to.rigs.handle(index);
        Ok(())
    }
}
