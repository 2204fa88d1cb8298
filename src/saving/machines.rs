//! Joints, mechanisms and vehicles as they are stored.

use super::tables::{Table, Tables};
use crate::base::error::{Result, check};
use crate::base::id::{BodyId, JointId, NONE};
use crate::base::math::{Pose, Position, Vec3};
use crate::base::stored::{records, require, stored_structs};
use crate::geometry::shape::MassProperties;
use crate::state::joint::{Described, Joint, JointAxis, JointDef, JointHeader};
use crate::state::mechanism::{Mechanism, MechanismDef, MechanismKind, MechanismMotion, Path, PathAlignment};
use crate::state::vehicle::{
    DrivetrainMotion, FittedWheel, Vehicle, VehicleDef, VehicleInput, Wheel, WheelDef, WheelMotion, check_wheels,
};
use crate::world::World;

stored_structs! {
    MechanismMotion { progress, forces, curvatures, force, torque, has_broken }
    Wheel { torque, steering, angle, turn, contact, motion, force }
    WheelMotion { spin, compression, last_force, mean_force, brake_force, locking_torque, slips, slip }
    DrivetrainMotion { engine_speed, clutch_torques }
}

records! {
    struct JointRecord {
        def: JointDef,
        has_moving_targets: bool,
        is_active: bool,
        twist: f32,
        point_force: Vec3,
        shown_gap: f32,
        force: Vec3,
        torque: Vec3,
        displacement: f32,
        stalled_time: f32,
        rows: Vec<RowRecord>,
    }

    struct RowRecord {
        force: f32,
        curvature: f32,
        tightened: [f32; 2],
        shown: f32,
    }

    struct MechanismRecord {
        kind: MechanismKind,
        joints: [JointId; 2],
        bodies: [BodyId; 2],
        anchors: [Pose; 2],
        carrier: BodyId,
        pulleys: [Position; 2],
        path: Option<PathRecord>,
        alignment: PathAlignment,
        ratio: f32,
        axis: JointAxis,
        break_force: f32,
        break_torque: f32,
        enabled: bool,
        user_data: u64,
        origin: f64,
        motion: MechanismMotion,
    }

    #[derive(PartialEq)]
    struct PathRecord {
        points: Vec<Position>,
        normals: Vec<Vec3>,
        is_closed: bool,
    }

    struct VehicleRecord {
        def: VehicleDef,
        wheels: Vec<WheelRecord>,
        input: VehicleInput,
        gear: i32,
        shift_left: f32,
        drivetrain: DrivetrainMotion,
    }

    struct WheelRecord {
        def: WheelDef,
        /// As they were fitted to the chassis.
        preload: f32,
        stiffness: f32,
        damping: f32,
        state: Wheel,
    }
}

impl JointRecord {
    pub fn of(world: &World, index: u32) -> Self {
        let joint = &world.joints.items[index as usize];
        let Joint {
            has_moving_targets, twist, point_force, shown_gap, force, torque, displacement, stalled_time, ..
        } = *joint;
        let rows = joint.rows.iter().map(|row| RowRecord {
            force: row.force,
            curvature: row.curvature,
            tightened: row.tightened,
            shown: row.shown,
        });
        let (def, is_active, rows) = (world.joints.def(index), world.joints.active.contains(index), rows.collect());
        Self {
            def,
            has_moving_targets,
            is_active,
            twist,
            point_force,
            shown_gap,
            force,
            torque,
            displacement,
            stalled_time,
            rows,
        }
    }
}

impl PathRecord {
    fn of(path: &Path) -> Self {
        Self { points: path.points().collect(), normals: path.normals().to_vec(), is_closed: path.is_closed() }
    }
}

impl MechanismRecord {
    pub fn of(&Mechanism { ref def, origin, motion }: &Mechanism) -> Self {
        let MechanismDef {
            kind,
            joints,
            bodies,
            anchors,
            carrier,
            pulleys,
            ref path,
            alignment,
            ratio,
            axis,
            break_force,
            break_torque,
            enabled,
            user_data,
        } = *def;
        let path = path.as_ref().map(PathRecord::of);
        Self {
            kind,
            joints,
            bodies,
            anchors,
            carrier,
            pulleys,
            path,
            alignment,
            ratio,
            axis,
            break_force,
            break_torque,
            enabled,
            user_data,
            origin,
            motion,
        }
    }

    /// It shares the `last` path if its own is the same.
    fn restore(self, last: &mut Option<Path>) -> Result<Mechanism> {
        let Self {
            kind,
            joints,
            bodies,
            anchors,
            carrier,
            pulleys,
            path,
            alignment,
            ratio,
            axis,
            break_force,
            break_torque,
            enabled,
            user_data,
            origin,
            motion,
        } = self;
        if let Some(path) = path.as_ref().filter(|&path| last.as_ref().is_none_or(|last| PathRecord::of(last) != *path))
        {
            *last = Some(Path::new(&path.points, &path.normals, path.is_closed)?);
        }
        let path = path.and_then(|_| last.clone());
        let def = MechanismDef {
            kind,
            joints,
            bodies,
            anchors,
            carrier,
            pulleys,
            path,
            alignment,
            ratio,
            axis,
            break_force,
            break_torque,
            enabled,
            user_data,
        };
        def.checked()?;
        require(
            [origin, motion.progress[0], motion.progress[1]].iter().all(|it| it.is_finite()),
            "its position is not finite",
        )?;
        Ok(Mechanism { def, origin, motion })
    }
}

impl VehicleRecord {
    pub fn of(&Vehicle { def, ref fitted, ref wheels, input, gear, shift_left, drivetrain }: &Vehicle) -> Self {
        let wheel = |(&FittedWheel { def, preload, stiffness, damping, .. }, &state)| WheelRecord {
            def,
            preload,
            stiffness,
            damping,
            state,
        };
        Self { def, wheels: fitted.iter().zip(wheels).map(wheel).collect(), input, gear, shift_left, drivetrain }
    }

    fn restore(self) -> Result<Vehicle> {
        let Self { def, wheels, input, gear, shift_left, drivetrain } = self;
        let defs: Vec<WheelDef> = wheels.iter().map(|wheel| wheel.def).collect();
        require(def.checked()? == def, "its axes are not of unit length")?;
        check_wheels(&defs)?;
        // Gears may have been taken away since either was chosen.
        let any_gear = VehicleDef { gear_ratios: def.gear_ratios.map(|_| 1.0), ..def };
        input.check(&any_gear).and(check::between("gear", gear, -1, any_gear.top_gear()))?;
        check::finite("drivetrain.engine_speed", drivetrain.engine_speed)?;
        let mut fitted = FittedWheel::all(&def, &defs, &MassProperties::default(), 0.0);
        for (fitted, wheel) in fitted.iter_mut().zip(&wheels) {
            (fitted.preload, fitted.stiffness, fitted.damping) = (wheel.preload, wheel.stiffness, wheel.damping);
        }
        let wheels = wheels.iter().map(|wheel| wheel.state).collect();
        Ok(Vehicle { def, fitted: fitted.into(), wheels, input, gear, shift_left, drivetrain })
    }
}

impl World {
    pub(super) fn read_machines(&mut self, tables: &Tables) -> Result<()> {
        let count = tables.len(Table::Joints);
        check::room(count.saturating_mul(size_of::<Joint>() + size_of::<JointHeader>()))?;
        let mut records = Vec::new();
        tables.read_arena(Table::Joints, &mut self.joints.defs, |index, record| {
            records.push((index, record));
            Ok(Described::default())
        })?;
        self.joints.headers.resize(count, JointHeader::default());
        self.joints.items.resize_with(count, Joint::default);
        records.into_iter().try_for_each(|(index, record)| Table::Joints.at(index, self.read_joint(index, record)))?;

        let mut last_path = None;
        tables.read_arena(Table::Mechanisms, &mut self.mechanisms, |_, record: MechanismRecord| {
            record.restore(&mut last_path)
        })?;
        tables.read_arena(Table::Vehicles, &mut self.vehicles, |_, record: VehicleRecord| record.restore())
    }

    fn read_joint(&mut self, index: u32, record: JointRecord) -> Result<()> {
        let (def, bodies) = (record.def, self.check_joint(&record.def)?.1);
        self.joints.attach(index, bodies);
        self.joints.items[index as usize].has_moving_targets = record.has_moving_targets;
        self.joints.describe(index, &def, &self.bodies);
        def.keeps_apart().then(|| self.rules.set_jointed(bodies, true));

        let mut ends = bodies.into_iter().filter(|&body| body != NONE);
        let is_live = def.enabled && ends.clone().all(|body| self.bodies[body].def.enabled);
        let is_due = is_live && ends.any(|body| self.bodies.awake.contains(body));
        require(if record.is_active { is_live } else { !is_due }, "it does not agree with its bodies")?;
        self.joints.headers[index as usize].is_live = is_live;
        record.is_active.then(|| self.joints.active.insert(index));

        let joint = &mut self.joints.items[index as usize];
        require(joint.rows.len() == record.rows.len(), "it has a wrong number of rows")?;
        for (row, RowRecord { force, curvature, tightened, shown }) in joint.rows.iter_mut().zip(record.rows) {
            (row.force, row.curvature, row.tightened, row.shown) = (force, curvature, tightened, shown);
        }
        (joint.twist, joint.point_force, joint.shown_gap) = (record.twist, record.point_force, record.shown_gap);
        (joint.force, joint.torque) = (record.force, record.torque);
        (joint.displacement, joint.stalled_time) = (record.displacement, record.stalled_time);
        Ok(())
    }
}
