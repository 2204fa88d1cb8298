//! The stored fields and codes of what the host describes and is told.

use crate::base::stored::{stored_enums, stored_structs};
use crate::geometry::shape::MassProperties;
use crate::query::Hit;
use crate::state::body::{AxisLocks, BodyDef, BodyState, BodyType, CcdMode, MassOverride};
use crate::state::collider::{ColliderDef, Combine, Filter, Material};
use crate::state::event::{
    BodyEvent, BodyEventKind, ContactEvent, ContactEventKind, ContactPoint, EventSide, Events, JointEvent,
    JointEventKind, TriggerEvent, TriggerEventKind, WaterEvent, WaterEventKind,
};
use crate::state::joint::{Drive, JointAxis, JointDef, JointMotion, SlerpDrive, Spring, SpringMode};
use crate::state::mechanism::{MechanismKind, PathAlignment};
use crate::state::vehicle::{SlipCurve, Track, VehicleDef, VehicleInput, WheelCast, WheelContact, WheelDef};
use crate::systems::character::{CharacterDef, Ground};
use crate::systems::rig::{RigDrive, RigMode, RigPart};
use crate::systems::water::{Hydrodynamics, Immersion, WaterDetail, Wave};
use crate::world::Settings;

stored_enums! {
    BodyType { Static = 0, Kinematic = 1, Dynamic = 2 }
    CcdMode { Discrete = 0, SweptStatic = 1, SweptAll = 2, Speculative = 3 }
    Combine { Average = 0, Minimum = 1, Multiply = 2, Maximum = 3 }
    JointMotion { Free = 0, Limited = 1, Locked = 2 }
    SpringMode { Force = 0, Acceleration = 1, Frequency = 2 }
    MechanismKind { Gear = 0, RackAndPinion = 1, Pulley = 2, Path = 3 }
    PathAlignment { Free = 0, Tangent = 1, Full = 2 }
    WheelCast { Ray = 0, Sphere = 1, Cylinder = 2 }
    Track { None = 0, Left = 1, Right = 2 }
    RigMode { Limp = 0, Powered = 1, Kinematic = 2 }
    WaterDetail { Exact = 0, Simplified = 1, Box = 2, Probes = 3 }
    ContactEventKind { Begin = 0, Stay = 1, End = 2, ForceAbove = 3, ForceBelow = 4 }
    TriggerEventKind { Enter = 0, Exit = 1 }
    BodyEventKind { Sleep = 0, Wake = 1, Fault = 2 }
    JointEventKind { Break = 0 }
    WaterEventKind { Enter = 0, Exit = 1, BadSample = 2 }
}

stored_structs! {
    Settings {
        gravity, substeps, max_substeps, iterations, length_scale, slop, push_out_speed, bounce_threshold, sleep,
        sleep_speed, sleep_time, queries_hit_triggers, parallel_callbacks, memory_budget,
    }

    BodyDef {
        body_type, state, linear_damping, angular_damping, gravity_scale, max_linear_speed, max_angular_speed, locks,
        ccd, gyroscopic, enabled, awake, can_sleep, mass, user_data,
    }
    BodyState { pose, linear_velocity, angular_velocity }
    AxisLocks { linear, angular }
    MassOverride { mass, center, inertia }
    MassProperties { mass, center, inertia }

    ColliderDef {
        filter, is_trigger, contact_events, stay_events, modify_contacts, contact_offset, rest_offset, material,
        transform, scale, density, force_threshold, user_data,
    }
    Filter { layer, group, include_layers, exclude_layers, data }
    Material {
        static_friction, dynamic_friction, restitution, rolling_resistance, surface_velocity, friction_combine,
        restitution_combine,
    }

    JointDef {
        bodies, frames, linear, angular, distance, distance_axes, slerp, break_force, break_torque, collide, enabled,
        user_data,
    }
    JointAxis { motion, min, max, limit_spring, drive, friction }
    Drive { spring, target, target_velocity, max_force }
    SlerpDrive { spring, target, target_velocity, max_torque }
    Spring { mode, stiffness, damping }

    VehicleDef {
        chassis, forward, up, cast, layers, ackermann, anti_lock, drag_area, torque_curve, idle_speed, max_engine_speed,
        engine_inertia, engine_braking, clutch_torque, gear_ratios, reverse_ratio, automatic, shift_speed, shift_time,
        user_data,
    }
    WheelDef {
        position, radius, width, inertia, suspension, bump_travel, droop_travel, max_steering, brake_torque,
        handbrake_torque, drive_share, rolling_resistance, longitudinal, lateral, track, partner, anti_roll,
        locking_torque, locking_share,
    }
    SlipCurve { peak_slip, peak_grip, sliding_grip }
    VehicleInput { vehicle, throttle, brake, handbrake, steering, clutch, gear }
    WheelContact { body, collider, point, normal, material }

    CharacterDef {
        position, up, radius, height, skin_width, slope_limit, step_height, snap_distance, gravity_scale, mass,
        push_force, overlap_recovery, immovable, density,
    }
    Ground { body, collider, point, normal, velocity, material }
    Hit {
        distance, depth, point, normal, face_normal, body, collider, user_data, child, triangle, barycentric, material,
        blocks,
    }
    RigDrive { rig, mode, pose, weight, teleport }
    RigPart { body, collider, joint }

    Wave { amplitude, wavelength, direction, sharpness, phase, period }
    Hydrodynamics { detail, drag, lift, friction, angular_damping, slamming, added_mass }
    Immersion {
        volume, center, wetted_area, waterplane_area, waterline_length, buoyancy, buoyancy_torque, force, torque,
        bad_samples,
    }

    Events { contacts, contact_points, triggers, bodies, joints, water }
    EventSide { collider, body, collider_user_data, body_user_data }
    ContactEvent { kind, sides, normal, impulse, approach_speed, points }
    core::ops::Range<usize> { start, end }
    ContactPoint { position, normal, separation, impulse, approach_speed, parts }
    TriggerEvent { kind, trigger, other }
    BodyEvent { kind, body, user_data }
    JointEvent { kind, joint, mechanism, bodies, user_data, force, torque }
    WaterEvent { kind, body, user_data, fluid, position, speed }
}
