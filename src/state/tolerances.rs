//! Every tuned number of keeping contacts and of finding times of impact. A number without a unit is a ratio.

// Recycling

/// Points are kept for a travel of this share of the room between resting and first contact: less than all of it, so
/// that no new one is missed.
pub(crate) const RECYCLED_SHARE_OF_ROOM: f32 = 0.5;
/// And for no more than this share of the thinner body's thickness, which bounds the error in normals and arms.
pub(crate) const RECYCLED_SHARE_OF_THICKNESS: f32 = 0.05;
/// In radii of the smaller shape: the most travel for which a pair that is apart is left alone.
pub(crate) const FARTHEST_SPARE: f32 = 8.0;
/// In radians: how far two bodies may turn together and keep the normal of their common face.
pub(crate) const RECYCLED_TURN: f32 = 0.02;
/// The share of that for four points that stand for a wider face. As the body starts to tip they are chosen again, with
/// one on the lowest point of the rim, before it has gathered the speed to go over.
pub(crate) const PARTIAL_RECYCLED_SHARE: f32 = 0.1;
/// The least share of its recycle distance that a pair which rocks is left with.
pub(crate) const LEAST_RECYCLED_SHARE: f32 = 0.03;
/// The cosine of the angle within which a new manifold takes over an old one's forces.
pub(crate) const INHERITING_COSINE: f32 = 0.9;

// Curves

/// In seconds: how long a curve is remembered, since the facets that make it up are met unevenly.
pub(crate) const CURVE_MEMORY: f32 = 0.05;
/// The share of a manifold's last change that is made up for: a half, and some to spare for a rocking that is too quick
/// to follow.
pub(crate) const MADE_UP_SHARE: f32 = 0.6;
/// As a share of the body's reach, and in radians: a greater change is a jump to another feature.
pub(crate) const SMOOTH_CHANGE: f32 = 0.25;
/// Friction for more than this share of the same is not left on a pair that may come to rest.
pub(crate) const LASTING_CHANGE: f32 = 0.01;
/// The square of the phase of a rocking that passes in a manifold's life: too little to matter, and too much to let
/// pass.
pub(crate) const ROCKING_PHASES: [f32; 2] = [1e-3, 0.02];

// Fast pairs

/// A body counts as no longer than this many times its thickness.
pub(crate) const MOST_SLENDER: f32 = 16.0;
/// A blow to one end of a uniform rod sends the other on (3 + e) / 2 times as fast, with a restitution of e.
pub(crate) const BLOW_GAIN: f32 = 2.0;
/// How far a fast pair that is apart measures its clearance, in steps of its travel.
pub(crate) const STEPS_FORESEEN: f32 = 2.5;
/// A shape that is not this share of its thickness deep cannot cross a surface in one step without being swept.
pub(crate) const BURIED_SHARE: f32 = 0.4;

// Times of impact

/// The share of its thickness that a body may sink by, however small it is.
pub(crate) const THIN_SHARE: f32 = 0.25;
/// Of the allowed penetration: how much deeper than they start two bodies may go.
pub(crate) const FURTHER_SHARE: f32 = 0.25;
/// Of the allowed penetration: how exactly a depth is found.
pub(crate) const TOLERANCE_SHARE: f32 = 0.05;
/// In radians. Over this much turning, a separation is near enough linear that no dip hides between its ends.
pub(crate) const SAMPLE_ANGLE: f32 = 0.25;
