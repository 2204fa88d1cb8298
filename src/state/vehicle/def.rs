//! How the host describes a vehicle.

use crate::base::error::{Error, Result, check};
use crate::base::id::BodyId;
use crate::base::math::Vec3;
use crate::base::simd::Real;
use crate::state::joint::Spring;

pub(crate) const MAX_WHEELS: usize = 256;
/// The greatest length, torque, stiffness or ratio.
const GREATEST: f32 = 1e9;

/// What a wheel looks for the ground with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum WheelCast {
    /// The cheapest. It meets a kerb only when that is under the hub.
    #[default]
    Ray,
    /// Of the wheel's radius. It rolls over kerbs, but is as wide as it is high.
    Sphere,
    /// The wheel's own shape.
    Cylinder,
}

/// The track that a wheel runs in. The wheels of a track turn as one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum Track {
    #[default]
    None,
    Left,
    Right,
}

/// How a tyre's force follows its slip in one direction: up a parabola to its peak, and then down toward sliding.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SlipCurve {
    /// The speed of slip over the speed of rolling: a slip ratio, or the tangent of a slip angle.
    pub peak_slip: f32,
    /// Each multiplies the ground's static friction.
    pub peak_grip: f32,
    /// Far past the peak.
    pub sliding_grip: f32,
}

impl SlipCurve {
    fn check(&self, name: &str) -> Result<()> {
        let within = |field: &str, value, low, high| {
            check::between(field, value, low, high).map_err(|error| Error::invalid(format!("{name}.{error}")))
        };
        within("peak_slip", self.peak_slip, 1e-3, 1.0)?;
        within("peak_grip", self.peak_grip, 0.0, 1e3)?;
        within("sliding_grip", self.sliding_grip, 0.0, self.peak_grip).map(drop)
    }
}

/// One wheel, with its suspension, brakes and tyre.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WheelDef {
    /// Of its hub on the chassis, when the vehicle stands under its own weight.
    pub position: Vec3,
    /// Of its tyre.
    pub radius: f32,
    /// Of its tyre.
    pub width: f32,
    /// About its axle, in kg·m².
    pub inertia: f32,
    /// A frequency or an acceleration is fitted to its share of the chassis' mass.
    pub suspension: Spring,
    /// How far it can rise to its stop.
    pub bump_travel: f32,
    /// How far it can hang.
    pub droop_travel: f32,
    /// In radians, at full steering. It is negative for a rear wheel that steers.
    pub max_steering: f32,
    /// In N·m, at full brake.
    pub brake_torque: f32,
    /// In N·m, at full handbrake.
    pub handbrake_torque: f32,
    /// Its part of the engine's torque, as open differentials share that out. Only the proportions count.
    pub drive_share: f32,
    /// The force that resists rolling, as a share of its load. The ground's counts if that is greater.
    pub rolling_resistance: f32,
    /// Along its heading.
    pub longitudinal: SlipCurve,
    /// Across it. The two share one ellipse of force.
    pub lateral: SlipCurve,
    /// If it runs in a track.
    pub track: Track,
    /// An earlier wheel, usually the other of its axle. What follows acts between the two.
    pub partner: Option<u32>,
    /// In N for each metre by which their compressions differ.
    pub anti_roll: f32,
    /// In N·m: what a limited-slip differential passes between them under no power.
    pub locking_torque: f32,
    /// And the share of their driving torque that it adds to that.
    pub locking_share: f32,
}

impl Default for WheelDef {
    /// A car's, which is neither steered, braked nor driven.
    fn default() -> Self {
        Self {
            position: Vec3::ZERO,
            radius: 0.33,
            width: 0.22,
            inertia: 1.0,
            suspension: Spring::frequency(1.8, 0.5),
            bump_travel: 0.12,
            droop_travel: 0.12,
            max_steering: 0.0,
            brake_torque: 0.0,
            handbrake_torque: 0.0,
            drive_share: 0.0,
            rolling_resistance: 0.012,
            longitudinal: SlipCurve { peak_slip: 0.1, peak_grip: 1.7, sliding_grip: 1.35 },
            lateral: SlipCurve { peak_slip: 0.12, peak_grip: 1.7, sliding_grip: 1.35 },
            track: Track::None,
            partner: None,
            anti_roll: 0.0,
            locking_torque: 0.0,
            locking_share: 0.0,
        }
    }
}

impl WheelDef {
    /// For the wheel at `index`.
    fn check(&self, index: usize) -> Result<()> {
        check::between("the length of position", self.position.length(), 0.0, 1e6)?;
        for (name, size) in [("radius", self.radius), ("width", self.width)] {
            check::between(name, size, 1e-4, 1e4)?;
        }
        check::between("inertia", self.inertia, 1e-12, GREATEST)?;
        check::between("max_steering", self.max_steering, -1.5, 1.5)?;
        let amounts = [
            ("suspension.stiffness", self.suspension.stiffness),
            ("suspension.damping", self.suspension.damping),
            ("brake_torque", self.brake_torque),
            ("handbrake_torque", self.handbrake_torque),
            ("drive_share", self.drive_share),
            ("rolling_resistance", self.rolling_resistance),
            ("anti_roll", self.anti_roll),
            ("locking_torque", self.locking_torque),
            ("locking_share", self.locking_share),
        ];
        amounts.into_iter().try_for_each(|(name, value)| check::between(name, value, 0.0, GREATEST).map(drop))?;
        check::between("bump_travel", self.bump_travel, 0.0, 1e4)?;
        check::between("droop_travel", self.droop_travel, 0.0, 1e4)?;
        if let Some(partner) = self.partner.filter(|&partner| partner as usize >= index) {
            return Err(Error::argument("partner", partner, "an earlier wheel, or none"));
        }
        self.longitudinal.check("longitudinal").and(self.lateral.check("lateral"))
    }
}

pub(crate) fn check_wheels(wheels: &[WheelDef]) -> Result<()> {
    check::count("the count of wheels", wheels.len(), MAX_WHEELS)?;
    check::count_from("the count of wheels", wheels.len(), 1, MAX_WHEELS)?;
    wheels
        .iter()
        .enumerate()
        .try_for_each(|(index, wheel)| wheel.check(index).map_err(|error| error.at("wheels", index)))
}

/// Everything that the host chooses about a vehicle, but for its wheels. Speeds of turning are in rad/s.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct VehicleDef {
    /// The body that the wheels bear. The vehicle is destroyed with it, and does nothing unless it is dynamic.
    pub chassis: BodyId,
    /// In the chassis' frame.
    pub forward: Vec3,
    /// In the chassis' frame. The wheels travel along it.
    pub up: Vec3,
    /// How the wheels find the ground.
    pub cast: WheelCast,
    /// A bit for each layer that they stand on.
    pub layers: u64,
    /// From 0, with which steered wheels stay parallel, to 1, with which all roll about one centre.
    pub ackermann: f32,
    /// Whether the brakes ease off to keep each tyre at its peak. The handbrake does not.
    pub anti_lock: bool,
    /// In m²: its frontal area times its coefficient of drag, in air of 1.2 kg/m³.
    pub drag_area: f32,
    /// In N·m, at even steps from `idle_speed` to `max_engine_speed`. With all zero there is no engine.
    pub torque_curve: [f32; 8],
    /// The engine never runs slower.
    pub idle_speed: f32,
    /// The engine is cut above this.
    pub max_engine_speed: f32,
    /// In kg·m².
    pub engine_inertia: f32,
    /// In N·m, with a closed throttle at `max_engine_speed`.
    pub engine_braking: f32,
    /// In N·m: the most that the clutch passes. It takes up by itself between idling and twice that speed.
    pub clutch_torque: f32,
    /// The engine's turns for each of the wheels', in the forward gears. Zeros end the list.
    pub gear_ratios: [f32; 12],
    /// The same in reverse, as a positive number.
    pub reverse_ratio: f32,
    /// Whether it chooses its own gear.
    pub automatic: bool,
    /// The engine's speed at which it changes up under full throttle. Under less it does so sooner.
    pub shift_speed: f32,
    /// In seconds: how long the clutch is open for a change.
    pub shift_time: f32,
    /// The host's own.
    pub user_data: u64,
}

impl Default for VehicleDef {
    /// It faces z, with y up, and has no engine.
    fn default() -> Self {
        Self {
            chassis: BodyId::NONE,
            forward: Vec3::Z,
            up: Vec3::Y,
            cast: WheelCast::Ray,
            layers: !0,
            ackermann: 1.0,
            anti_lock: true,
            drag_area: 0.0,
            torque_curve: [0.0; 8],
            idle_speed: 90.0,
            max_engine_speed: 700.0,
            engine_inertia: 0.2,
            engine_braking: 0.0,
            clutch_torque: 0.0,
            gear_ratios: [13.0, 8.2, 5.8, 4.4, 3.5, 2.8, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0],
            reverse_ratio: 12.0,
            automatic: true,
            shift_speed: 650.0,
            shift_time: 0.25,
            user_data: 0,
        }
    }
}

impl VehicleDef {
    pub(crate) fn checked(&self) -> Result<Self> {
        let unit = |name, it: Vec3| {
            if (it.length_squared() - 1.0).abs() <= 4.0 * f32::EPSILON { Ok(it) } else { check::direction(name, it) }
        };
        let (forward, up) = (unit("forward", self.forward)?, unit("up", self.up)?);
        if forward.dot(up).abs() > 1e-3 {
            return Err(Error::argument("forward", self.forward.to_array(), "at right angles to up"));
        }
        check::between("ackermann", self.ackermann, 0.0, 1.0)?;
        let idle_speed = check::between("idle_speed", self.idle_speed, 1e-3, 1e5)?;
        check::between("max_engine_speed", self.max_engine_speed, 1.01 * idle_speed, 1e6)?;
        check::between("engine_inertia", self.engine_inertia, 1e-12, GREATEST)?;
        let amounts = [
            ("drag_area", self.drag_area),
            ("engine_braking", self.engine_braking),
            ("clutch_torque", self.clutch_torque),
            ("shift_speed", self.shift_speed),
            ("shift_time", self.shift_time),
        ];
        let mut amounts =
            amounts.into_iter().chain(self.torque_curve.map(|torque| ("a torque of torque_curve", torque)));
        amounts.try_for_each(|(name, value)| check::between(name, value, 0.0, GREATEST).map(drop))?;
        let mut ratios = self
            .gear_ratios
            .map(|ratio| ("a ratio of gear_ratios", ratio))
            .into_iter()
            .chain([("reverse_ratio", self.reverse_ratio)]);
        ratios.try_for_each(|(name, ratio)| check::between(name, ratio, 0.0, 1e4).map(drop))?;
        Ok(Self { forward, up, ..*self })
    }

    pub(crate) fn top_gear(&self) -> i32 {
        self.gear_ratios.iter().take_while(|&&ratio| ratio > 0.0).count() as i32
    }

    /// It is negative in reverse, and zero in neutral.
    pub(crate) fn ratio(&self, gear: i32) -> f32 {
        match gear {
            ..0 => -self.reverse_ratio,
            0 => 0.0,
            _ => self.gear_ratios[gear as usize - 1],
        }
    }

    /// What the engine gives, less its own friction.
    pub(crate) fn engine_torque(&self, speed: f32, throttle: f32) -> f32 {
        let share = ((speed - self.idle_speed) / (self.max_engine_speed - self.idle_speed)).within(0.0, 1.0);
        let place = share * (self.torque_curve.len() - 1) as f32;
        let index = (place as usize).min(self.torque_curve.len() - 2);
        let (low, high) = (self.torque_curve[index], self.torque_curve[index + 1]);
        throttle * (low + (high - low) * (place - index as f32)) - (1.0 - throttle) * share * self.engine_braking
    }
}
