//! How the host describes a character, moves it and reads it.

use crate::base::error::{Result, check};
use crate::base::id::{BodyId, CharacterId, ColliderId};
use crate::base::math::{Pose, Position, Quat, Transform, Vec3};
use crate::base::simd::Real;
use crate::geometry::shape::Shape;
use crate::state::body::{AxisLocks, BodyDef, BodyType, MASS_RANGE, MAX_SPEED, MassOverride};

/// Everything that the host chooses about a character. Its filter and user data are those of its collider.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CharacterDef {
    /// Of its feet: the point on the ground that it stands over. The capsule starts one skin width above.
    pub position: Position,
    /// The capsule's axis. It falls the opposite way.
    pub up: Vec3,
    /// Of the capsule.
    pub radius: f32,
    /// Of the whole capsule, at least twice its radius.
    pub height: f32,
    /// The gap that it keeps to everything.
    pub skin_width: f32,
    /// In radians: the steepest ground that it stands on and climbs.
    pub slope_limit: f32,
    /// The highest ledge that it walks onto.
    pub step_height: f32,
    /// The deepest drop that it follows without leaving the ground.
    pub snap_distance: f32,
    /// Multiplies the strength of the world's gravity. With zero, falling is left to the velocity of each move.
    pub gravity_scale: f32,
    /// In kg. With none, nothing pushes it, and it weighs on nothing.
    pub mass: f32,
    /// In N: the hardest that it pushes a dynamic body that is in its way.
    pub push_force: f32,
    /// Whether it moves out of static and kinematic colliders that overlap it, and so is pushed by them.
    pub overlap_recovery: bool,
    /// Whether bodies, joints, forces and water leave it where it is. It still rides platforms, and weighs on them.
    pub immovable: bool,
    /// In kg/m³: how heavy it is for the water that it displaces. By default it floats with a tenth of it dry.
    pub density: f32,
}

impl Default for CharacterDef {
    fn default() -> Self {
        Self::new(Position::ORIGIN)
    }
}

impl CharacterDef {
    /// A person 1.8 m tall, standing at `position`.
    pub fn new(position: Position) -> Self {
        Self {
            position,
            up: Vec3::Y,
            radius: 0.3,
            height: 1.8,
            skin_width: 0.02,
            slope_limit: core::f32::consts::FRAC_PI_4,
            step_height: 0.25,
            snap_distance: 0.3,
            gravity_scale: 1.0,
            mass: 80.0,
            push_force: 500.0,
            overlap_recovery: true,
            immovable: false,
            density: 900.0,
        }
    }

    pub(crate) fn checked(&self) -> Result<Self> {
        const MAX_SIZE: f32 = 1e4;
        check::position("position", self.position)?;
        let radius = check::between("radius", self.radius, 1e-3, MAX_SIZE)?;
        check::between("height", self.height, 2.0 * radius, 2.0 * MAX_SIZE)?;
        check::between("skin_width", self.skin_width, 1e-3 * radius, MAX_SIZE)?;
        check::between("slope_limit", self.slope_limit, 0.0, core::f32::consts::FRAC_PI_2)?;
        check::between("step_height", self.step_height, 0.0, MAX_SIZE)?;
        check::between("snap_distance", self.snap_distance, 0.0, MAX_SIZE)?;
        check::between("gravity_scale", self.gravity_scale, 0.0, 1e6)?;
        check::between("mass", self.mass, 0.0, 1e12)?;
        check::between("density", self.density, 1e-3, 1e12)?;
        check::limit("push_force", self.push_force)?;
        let is_unit = (self.up.length_squared() - 1.0).abs() <= 4.0 * f32::EPSILON;
        Ok(Self { up: if is_unit { self.up } else { check::direction("up", self.up)? }, ..*self })
    }

    pub(crate) fn is_pushable(&self) -> bool {
        self.mass > 0.0 && !self.immovable
    }

    /// Whether falling is left to it, and not to the host.
    pub(crate) fn falls(&self) -> bool {
        self.gravity_scale > 0.0
    }

    /// Whether a velocity over the ground is more than the solver may leave to feet that hold.
    pub(crate) fn is_slipping(&self, slip: Vec3) -> bool {
        /// In radii a second.
        const GRIPPING_SPEED: f32 = 0.1;
        slip.length() > GRIPPING_SPEED * self.radius
    }

    /// Multiplies gravity for its weight, which it has even if the host makes it fall.
    pub(crate) fn weight_scale(&self) -> f32 {
        if self.falls() { self.gravity_scale } else { 1.0 }
    }

    /// How many times as heavy as it is the fluids take it to be. One that does not fall does not float either.
    pub(crate) fn heaviness(&self) -> f32 {
        let volume =
            core::f32::consts::PI * self.radius * self.radius * (2.0 * self.half_height() + self.radius * 4.0 / 3.0);
        self.density * volume / (self.mass * self.gravity_scale)
    }

    /// Its body, with whatever of `chosen` is the host's to choose.
    pub(crate) fn body(&self, chosen: &BodyDef) -> BodyDef {
        let (mass, center) = (self.mass.within(MASS_RANGE[0], MASS_RANGE[1]), Vec3::Y * self.center_height());
        BodyDef {
            body_type: if self.is_pushable() { BodyType::Dynamic } else { BodyType::Kinematic },
            mass: MassOverride { mass: Some(mass), center: Some(center), inertia: None },
            locks: AxisLocks::ROTATION,
            linear_damping: 0.0,
            gravity_scale: 0.0,
            max_linear_speed: f32::INFINITY,
            ..*chosen
        }
    }

    /// Of the capsule's straight part.
    pub(crate) fn half_height(&self) -> f32 {
        (0.5 * self.height - self.radius).at_least(0.0)
    }

    /// From the feet to the capsule's centre.
    pub(crate) fn center_height(&self) -> f32 {
        self.skin_width + 0.5 * self.height
    }

    /// Of its body.
    pub(crate) fn pose(&self) -> Pose {
        Pose::new(self.position, Quat::between(Vec3::Y, self.up))
    }

    /// Its collider's shape, and the place of that on its body.
    pub(crate) fn capsule(&self) -> Result<(Shape, Transform)> {
        Ok((Shape::capsule(self.radius, self.half_height())?, Transform::at(Vec3::Y * self.center_height())))
    }
}

/// What a character tries to do in one move.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct CharacterMove {
    /// Who moves.
    pub character: CharacterId,
    /// Its own velocity. That of its platform, of its fall and of any push are added.
    pub velocity: Vec3,
    /// If positive, it leaps at this speed, whether or not it is on the ground, and gravity slows it from then on.
    pub jump_speed: f32,
}

impl CharacterMove {
    /// A move without a jump.
    pub fn new(character: CharacterId, velocity: Vec3) -> Self {
        Self { character, velocity, jump_speed: 0.0 }
    }

    pub(crate) fn check(&self) -> Result<()> {
        check::between("the length of velocity", self.velocity.length(), 0.0, MAX_SPEED)?;
        check::between("jump_speed", self.jump_speed, 0.0, MAX_SPEED).map(drop)
    }
}

/// What a character stands on.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Ground {
    /// The collider's body.
    pub body: BodyId,
    /// What holds it up.
    pub collider: ColliderId,
    /// Where it is held.
    pub point: Position,
    /// Of the face that it stands on, so the edge of a stair is level.
    pub normal: Vec3,
    /// Of the surface at the point.
    pub velocity: Vec3,
    /// The triangle's index into the collider's materials.
    pub material: u16,
}

/// Where a character is, and how its last move went.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct CharacterState {
    /// Of its feet.
    pub position: Position,
    /// How fast it really moves, with its platform and whatever has pushed it.
    pub velocity: Vec3,
    /// In radians about its up axis: how far its platform turned it. Add this to the way it faces.
    pub turn: f32,
    /// `None` in the air, and while it slides down ground that is too steep.
    pub ground: Option<Ground>,
    /// Whether a wall or a steep slope was in its way.
    pub hit_side: bool,
    /// Whether it hit its head.
    pub hit_ceiling: bool,
    /// Whether something presses into its capsule that it has no room to get away from.
    pub is_crushed: bool,
    /// Whether it is off the ground, and borne by a fluid.
    pub is_swimming: bool,
    /// Its body. Give that a force, an impulse or a velocity to push the character.
    pub body: BodyId,
    /// Its capsule.
    pub collider: ColliderId,
}
