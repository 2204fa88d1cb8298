//! Bodies and colliders as they are stored.

use super::tables::{Table, Tables};
use super::water::FloatRecord;
use crate::base::error::{Error, ErrorKind, Result, check};
use crate::base::id::NONE;
use crate::base::math::{Aabb, Pose, Position, Vec3};
use crate::base::simd::Real;
use crate::base::stored::{records, require, stored_enums, stored_structs};
use crate::geometry::shape::{MassProperties, Shape, ShapeKind, ShapeLibrary};
use crate::state::body::{Body, BodyDef, BodySummary, BodyType, DemandHistory, Extent, MASS_RANGE, Mass, Trend};
use crate::state::collider::{Collider, ColliderDef, Material, Stretch};
use crate::world::World;
use std::collections::BTreeMap;
use std::sync::Arc;

stored_enums!(Stretch { None = 0, Swept = 1, Projectile = 2 });

stored_structs! {
    Mass { value, center, axes, moments }
    Extent { reach, swing, thickness }
    Trend { mean, size }
    DemandHistory { recent, settled, held, bodies }
}

records! {
    struct BodyRecord {
        def: BodyDef,
        center: Position,
        previous: Pose,
        mass: Mass,
        extent: Extent,
        force: Vec3,
        torque: Vec3,
        rest_time: f32,
        trend: Trend,
        travel: f64,
        ahead: f32,
        altitude: f32,
        history: DemandHistory,
        is_new: bool,
        is_edited: bool,
        follows_target: bool,
        float: Option<FloatRecord>,
    }

    struct ColliderRecord {
        body: u32,
        def: ColliderDef,
        shape: u128,
        materials: Vec<Material>,
        kept_mass: Option<MassProperties>,
        skin: f32,
        ignored: Vec<u32>,
        /// The next on its body.
        next: u32,
        stretch: Stretch,
        /// If its body is enabled: its box, and whether that has changed since pairs were last found.
        bounds: Option<(Aabb, bool)>,
        first_pair: u32,
        scenery_pair: u32,
    }
}

/// In metres: more than a plane has, however it is placed.
const GREATEST_REACH: f32 = 1e11;
/// In bytes: about the most that scaling makes for one hull or child, besides its vertices, and for each of those.
const SCALED_COSTS: [usize; 2] = [1500, 400];
/// In bytes: what scaled shapes may take, and how many more for each byte of the colliders and shapes.
const SCALING_ALLOWANCE: [usize; 2] = [64 << 20, 256];

impl BodyRecord {
    pub fn of(world: &World, index: u32, body: &Body) -> Self {
        let Body {
            center,
            extent,
            def,
            previous,
            mass,
            force,
            torque,
            rest_time,
            trend,
            is_new,
            follows_target,
            spindle: _,
            own_spindle: _,
            character: _,
            first_collider: _,
            fluid_load: _,
        } = *body;
        let BodySummary { travel, ahead, history, altitude, mass: _ } = world.bodies.summaries[index as usize];
        let (def, is_edited) =
            (BodyDef { awake: world.bodies.awake.contains(index), ..def }, world.bodies.edited.contains(index));
        let float = world.water.floats.get(index as usize).and_then(FloatRecord::of);
        Self {
            def,
            center,
            previous,
            mass,
            extent,
            force,
            torque,
            rest_time,
            trend,
            travel,
            ahead,
            altitude,
            history,
            is_new,
            is_edited,
            follows_target,
            float,
        }
    }

    fn check(&self) -> Result<()> {
        let Self { def, mass, extent, history, .. } = self;
        // A step may leave it faster than the host can make it.
        BodyDef { state: Default::default(), ..*def }.checked()?;
        check::pose("def.state.pose", def.state.pose).and(check::pose("previous", self.previous))?;
        check::between("mass.value", mass.value, MASS_RANGE[0], MASS_RANGE[1])?;
        let amounts = [
            extent.reach,
            extent.swing,
            extent.thickness,
            self.ahead,
            history.recent,
            history.settled,
            history.held,
            history.bodies,
        ];
        require(amounts.iter().all(|&amount| amount >= 0.0), "its size or history is negative")?;
        require(
            def.state.linear_velocity.is_finite() && def.state.angular_velocity.is_finite() && self.travel.is_finite(),
            "its motion is not finite",
        )?;
        require(
            mass.center.is_finite() && mass.moments.is_finite() && mass.moments.least() > 0.0,
            "its inertia is wrong",
        )?;
        check::between("extent", extent.reach.at_least(extent.swing), 0.0, GREATEST_REACH)?;
        let slack = 1e-4 * f64::from(mass.center.length()) + 1e-6;
        require(
            (def.state.pose.apply(mass.center) - self.center).length() <= slack,
            "its centre is not where its pose puts it",
        )?;
        require(!def.awake || def.enabled && def.body_type != BodyType::Static, "it is awake, but cannot move")
    }
}

impl ColliderRecord {
    pub fn of(world: &World, index: u32, collider: &Collider) -> Self {
        Self {
            body: collider.body,
            def: collider.def,
            shape: collider.source().content_hash(),
            materials: collider.materials.as_deref().unwrap_or_default().to_vec(),
            kept_mass: collider.kept_mass.as_deref().copied(),
            skin: collider.skin,
            ignored: world.rules.ignored_by(index).collect(),
            next: world.colliders.after(index),
            stretch: collider.stretch,
            bounds: world.bodies[collider.body]
                .def
                .enabled
                .then(|| (*world.broad.bounds(index), world.broad.has_changed(index))),
            first_pair: collider.first_pair,
            scenery_pair: world.contacts.scenery_pair(index),
        }
    }
}

/// Makes each scale of a shape once, and no more of them than the size of the bytes warrants.
struct Scaler {
    made: BTreeMap<(u128, [u32; 3]), Shape>,
    allowance: usize,
}

impl Scaler {
    fn scaled(&mut self, shape: &Shape, scale: Vec3) -> Result<Shape> {
        let key = (shape.content_hash(), scale.to_array().map(f32::to_bits));
        if let Some(made) = self.made.get(&key).or((scale == Vec3::ONE).then_some(shape)) {
            return Ok(made.clone());
        }
        let cost = |part: &Shape| {
            let vertices =
                part.as_hull().filter(|_| part.kind() == ShapeKind::Hull).map_or(0, |hull| hull.vertices.len());
            SCALED_COSTS[0] + SCALED_COSTS[1] * vertices
        };
        let cost = cost(shape) + shape.children().map(|child| cost(child.0)).sum::<usize>();
        let refusal =
            || Error::new(ErrorKind::LimitExceeded, "its scaled shapes would take far more memory than the bytes do");
        self.allowance = self.allowance.checked_sub(cost).ok_or_else(refusal)?;
        check::room(cost)?;
        Ok(self.made.entry(key).or_insert(shape.scaled(scale)?).clone())
    }
}

impl World {
    pub(super) fn read_bodies(&mut self, tables: &Tables, shapes: &ShapeLibrary) -> Result<()> {
        let (bodies, water, mut unedited) = (&mut self.bodies, &mut self.water, Vec::new());
        tables.read_arena(Table::Bodies, &mut bodies.items, |index, record: BodyRecord| {
            record.check()?;
            let BodyRecord {
                def,
                center,
                previous,
                mass,
                extent,
                force,
                torque,
                rest_time,
                trend,
                travel,
                ahead,
                altitude,
                history,
                is_new,
                is_edited,
                follows_target,
                float,
            } = record;
            bodies.summaries.resize(index as usize, BodySummary::default());
            bodies.summaries.push(BodySummary { travel, ahead, history, altitude, mass: 0.0 });
            def.awake.then(|| bodies.awake.insert(index));
            unedited.push((index, is_edited));
            if let Some(float) = float {
                float.restore(water.float_mut(index), shapes)?;
            }
            let (character, first_collider, fluid_load) = (NONE, NONE, NONE);
            Ok(Body {
                center,
                extent,
                def,
                previous,
                mass,
                force,
                torque,
                rest_time,
                trend,
                is_new,
                follows_target,
                spindle: Vec3::ZERO,
                own_spindle: Vec3::ZERO,
                character,
                first_collider,
                fluid_load,
            })
        })?;
        bodies.summaries.resize(bodies.items.slots().len(), BodySummary::default());
        for (index, is_edited) in unedited {
            bodies.summarize(index);
            _ = if is_edited { bodies.edited.insert(index) } else { bodies.edited.remove(index) };
        }
        Ok(())
    }

    /// Characters come before them, and pairs after.
    pub(super) fn read_colliders(&mut self, tables: &Tables, shapes: &ShapeLibrary) -> Result<()> {
        let size = [Table::Shapes, Table::Colliders]
            .iter()
            .flat_map(|&table| &tables.records[table as usize])
            .map(|it| it.len());
        let allowance = SCALING_ALLOWANCE[0].saturating_add(size.sum::<usize>().saturating_mul(SCALING_ALLOWANCE[1]));
        let (mut scaler, mut nexts) =
            (Scaler { made: BTreeMap::new(), allowance }, vec![NONE; tables.len(Table::Colliders)]);
        let Self { bodies, colliders, broad, rules, contacts, .. } = self;
        let mut ignored = Vec::new();
        tables.read_arena(Table::Colliders, &mut colliders.items, |index, record: ColliderRecord| {
            require(bodies.items.contains(record.body), "its body does not exist")?;
            let (body, def, source) = (&bodies[record.body], record.def, shapes.get(record.shape)?);
            def.checked().and(check::between("skin", record.skin, 0.0, 1e6))?;
            check::count("the count of materials", record.materials.len(), 1 << 16)?;
            record.materials.iter().try_for_each(Material::check)?;
            let scaled = scaler.scaled(&source, def.scale)?;
            let mut collider = Collider::new(record.body, body.def.body_type, def, source, scaled);
            require(collider.fits(body.shown_type()), "its shape cannot be dynamic")?;
            require(record.skin == 0.0 || body.is_character(), "it has a skin, but is on no character")?;
            (collider.pose, collider.skin, collider.stretch) =
                (body.place(&def.transform), record.skin, record.stretch);
            collider.materials = (!record.materials.is_empty()).then(|| record.materials.into());
            (collider.kept_mass, collider.first_pair) = (record.kept_mass.map(Arc::new), record.first_pair);
            let is_sound = |(bounds, _): (Aabb, bool)| {
                bounds.min.abs().max(bounds.max.abs()).greatest() <= 1e18 && bounds.overlaps(&bounds)
            };
            require(
                record.bounds.map_or(!body.def.enabled, |it| body.def.enabled && is_sound(it)),
                "its box is wrong",
            )?;
            if let Some((bounds, has_changed)) = record.bounds {
                broad.insert(index, bounds, collider.box_class());
                broad.set_changed(index, has_changed);
            }
            contacts.set_scenery_pair(index, record.scenery_pair);
            body.def.awake.then(|| colliders.awake.insert(index));
            colliders.triggers += usize::from(def.is_trigger);
            ignored.extend(record.ignored.iter().map(|&other| [index, other]));
            nexts[index as usize] = record.next;
            Ok(collider)
        })?;
        for pair in ignored {
            Table::Colliders
                .at(pair[0], require(colliders.items.contains(pair[1]), "it ignores one that does not exist"))?;
            rules.set_ignored(pair, true);
        }
        self.link_colliders(&nexts)
    }

    /// Makes each body's list, from its last collider back.
    fn link_colliders(&mut self, nexts: &[u32]) -> Result<()> {
        let (mut before, mut linked) = (vec![NONE; nexts.len()], 0);
        for (index, collider) in self.colliders.items.iter().filter(|&(index, _)| nexts[index as usize] != NONE) {
            let next = nexts[index as usize];
            let is_sound = self.colliders.items.contains(next)
                && self.colliders[next].body == collider.body
                && core::mem::replace(&mut before[next as usize], index) == NONE;
            Table::Colliders.at(index, require(is_sound, "the next on its body is wrong"))?;
        }
        for last in 0..nexts.len() as u32 {
            if self.colliders.items.contains(last) && nexts[last as usize] == NONE {
                let body = &mut self.bodies[self.colliders[last].body];
                Table::Colliders.at(last, require(body.first_collider == NONE, "its body has two lists"))?;
                for index in
                    core::iter::successors(Some(last), |&at| Some(before[at as usize]).filter(|&it| it != NONE))
                {
                    self.colliders.link(body, index);
                    linked += 1;
                }
                body.set_spindle(self.colliders.spindle_of(body));
            }
        }
        require(linked == self.colliders.items.len(), "a body's colliders go round in a circle")
    }
}
