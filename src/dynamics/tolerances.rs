//! Every tuned number of the solver, the islands and the sweeps. A number without a unit is a ratio.
//!
//! The *slop* is the overlap that is left alone: 5 mm by default. A *tolerance* is the error that one constraint may
//! have; see `solver::error`.

// Contacts

/// Far above critical, so that overlap closes slowly and stacks do not ring.
pub(crate) const CONTACT_DAMPING_RATIO: f32 = 10.0;
/// The share of a body's thickness at which its spring against the scenery bottoms out. No load presses it through a
/// floor.
pub(crate) const DEEPEST_IN_SCENERY: f32 = 0.25;
/// Four points of a face have three ways to move, so their matrix is singular. This share of its diagonal is added to
/// it, which of all the solutions picks the nearest.
pub(crate) const BLOCK_REGULARIZATION: f32 = 1e-4;
/// The weight that the points' nearness has beside their forces, in placing a manifold's centre.
pub(crate) const NEARNESS_SHARE: f32 = 0.02;
/// Added to friction's response as a share of its trace, so that it has an inverse where locks or a single point leave
/// a direction out.
pub(crate) const FRICTION_REGULARIZATION: f32 = 1e-5;
/// A share of the bounce threshold: a change of speed that is not worth another pass.
pub(crate) const SETTLED_BOUNCE: f32 = 0.02;
/// The most passes of each kind for the bounces of one substep. Each strike hands a blow on by two bodies or so.
pub(crate) const MOST_STRIKES: usize = 32;
/// The same for holding the bounces against everything else.
pub(crate) const MOST_SUSTAINS: usize = 8;
/// For one swept impact. Friction can turn a point back into the surface, and one manifold can into another's.
pub(crate) const MOST_IMPACT_PASSES: usize = 12;
/// The cosine of the angle within which a manifold ahead only repeats one that is there already.
pub(crate) const SAME_MANIFOLD_COSINE: f32 = 0.999;

// Pushing out of overlap

/// Each corrects half of what is left, so two leave a quarter for the next step.
pub(crate) const PUSH_PASSES: u32 = 2;
/// Pushing out aims at this share of the slop, so that it does arrive within it.
pub(crate) const PUSH_TARGET: f32 = 0.5;
/// The share of its error that a point corrects in one pass, since a body may be pushed by several manifolds.
pub(crate) const PUSH_SHARE: f32 = 0.5;
/// In slops: dynamic bodies this deep in each other are parted without lifting either, or a heap would rise into a
/// tower.
pub(crate) const BURIED_DEPTH: f32 = 4.0;
/// The share of a slanting push's lift that is left out between bodies that rest on something.
pub(crate) const LIFT_LEFT_OUT: f32 = 0.9;
/// A push this near to the vertical has no way out but up, and keeps its lift.
pub(crate) const UPRIGHT_COSINE: f32 = 0.98;

// Joints

/// A joint's spring is this much faster than a contact's: a quarter of a cycle in each substep.
pub(crate) const JOINT_STIFFENING: f32 = 2.0;
/// Above critical, so that a chain of locks does not ring.
pub(crate) const JOINT_DAMPING_RATIO: f32 = 2.0;
/// The most for a spring's h² k / m. Past about 2, passes that are warm started do not settle along a chain.
pub(crate) const STIFFEST_SPRING: f32 = 1.5;
/// The most for its h c / m, where a float can no longer tell it from a rigid motor.
pub(crate) const MOST_SPRING_DAMPING: f32 = 1e6;
/// The h c / m that a spring too stiff for the substep is given, as a lock has. Without it a chain of them would ring.
pub(crate) const RIGID_DAMPING: f32 = 6.0;
/// Added to a response, as a share of its scale, so that a direction in which nothing can move has a finite mass.
pub(crate) const JOINT_REGULARIZATION: f32 = 1e-6;
/// In radians: the range of a row's `stride`. Within the greater, its direction holds for the substep.
pub(crate) const ROW_STRIDES: [f32; 2] = [0.04, 0.25];
/// In radians: a row whose direction turns more in one substep has met a corner, and not a curve.
pub(crate) const SHARPEST_TURN: f32 = 0.5;
/// The square of the angle within which a load lies along an arm, and makes no plane with it.
pub(crate) const ALIGNED_ANGLE_SQUARED: f32 = 1e-7;
/// In m/s: how fast a spring takes up a gap that it did not make. That lifts a load which is too heavy for pushing out.
pub(crate) const TAKE_UP_SPEED: f32 = 0.02;
/// In seconds: after this long without progress, a gap is one that cannot be closed.
pub(crate) const STALL_TIME: f32 = 0.25;
/// The share of the slop by which a joint must be out of place to be pushed.
pub(crate) const NOTICED_DISPLACEMENT: f32 = 0.1;

// Vehicles

/// The share of its travel past its stop that a wheel takes back in a substep.
pub(crate) const STOP_RATE: f32 = 0.1;
/// In m/s: below this, brakes may lock.
pub(crate) const ANTI_LOCK_SPEED: f32 = 0.3;
/// In m/s: no tyre counts as rolling slower, where its slip is wanted as a ratio.
pub(crate) const CREEPING_SPEED: f32 = 0.1;
/// A wheel resists rolling as if it bore at least this share of its usual load, so that it stops in the air.
pub(crate) const BEARING_LOAD: f32 = 0.5;

// The measure of error

/// The share of its thickness that a body may sink by, up to the slop.
pub(crate) const SAG_SHARE: f32 = 0.125;
/// The share of its length that a joint may open by, up to twice the slop.
pub(crate) const STRETCH_SHARE: f32 = 0.006;
/// The same for a moment, up to the slop.
pub(crate) const BLOW_STRETCH_SHARE: f32 = 0.016;
/// In radians: how far a joint may then pass a lock or a limit.
pub(crate) const BLOW_TURN: f32 = 0.013;
/// How many times that a joint may open in the largest crowd.
pub(crate) const CROWDED_BLOW: f32 = 3.0;
/// A column of height H, of bodies of width w and height t, buckles once each contact gives about 4 w² t / H², by
/// Greenhill's formula. This stands for the 4, with room to spare.
pub(crate) const BUCKLING: f32 = 2.0;
/// Likewise for the 7.8 of a column of welds.
pub(crate) const WELDED_BUCKLING: f32 = 3.0;
/// A load that rings may fall to its mean over this.
pub(crate) const LOAD_SWING: f32 = 2.0;
/// In radians: a body that turns this far in a substep draws its joint's push halfway to its own anchor.
pub(crate) const WHIRLING_TURN: f32 = 0.2;
/// In radians: how far a jointed body may turn in a substep.
pub(crate) const JOINTED_TURN: f32 = 2.0;
/// In radians: how far it may turn before its fast contacts are looked at. Its joints push it by its inertia as that
/// now lies, and a contact that pushed it by another would pump energy into it.
pub(crate) const STALEST_TURN: f32 = 0.5;
/// In radians: how far a gear's teeth may give.
pub(crate) const TOOTH_GIVE: f32 = 5e-4;
/// A load that grows by no more than this factor in a step is no blow.
pub(crate) const LOAD_GROWTH: f32 = 2.0;
/// In m/s: a warm start that changes a constraint's own bodies by no more is soon put right, if it is wrong.
pub(crate) const HARMLESS_SPEED: f32 = 1.0;
/// The share of its island's weight from which a joint is never excused.
pub(crate) const MAINSTAY_SHARE: f32 = 0.1;
/// Errors below this many tolerances are not worth telling of.
pub(crate) const NOTED_ERROR: f32 = 0.2;
/// No joint counts as shorter than this share of the length scale.
pub(crate) const SHORTEST_JOINT: f32 = 0.1;
/// A load lags the gap while the substep multiplier rises, so a gap counts up to this many times what its load
/// explains.
pub(crate) const LOAD_LAG: f32 = 2.0;
/// In tolerances: what the passes, and the direct solver, are left to close.
pub(crate) const CLOSED_GAPS: [f32; 2] = [8.0, 1.5];

// Effort

/// Every body of an island pays for its worst constraint. With this many it is a *crowd*, and is judged more leniently.
pub(crate) const CROWD: f32 = 32.0;
/// In tolerances: an error that is not let stand.
pub(crate) const REJECTED_ERROR: f32 = 4.0;
/// A lasting error counts this many times toward that.
pub(crate) const LASTING_WEIGHT: f32 = 3.0;
/// Or once for each so many bodies, if that is more, since the gaps of a chain add up.
pub(crate) const LINKS_IN_TOLERANCE: f32 = 8.0;
/// The last try stands, whatever its error.
pub(crate) const MOST_TRIES: u32 = 3;
/// The most that is remembered: that of 32 times the usual substeps.
pub(crate) const MOST_DEMAND: f32 = 1024.0;
/// In seconds: how fast a recent demand fades.
pub(crate) const RECENT_FADE: f32 = 0.04;
/// In seconds: how fast a settled demand rises. It rises sooner in a small island, where effort costs less.
pub(crate) const SETTLED_RISE: f32 = 0.25;
/// In seconds: how fast a settled demand fades.
pub(crate) const SETTLED_FADE: f32 = 0.8;
/// What a settled demand rises from.
pub(crate) const LEAST_SETTLED: f32 = 0.25;
/// The multiplier is held until that has faded by this factor. A multiplier that followed a swinging load would pump
/// the swing.
pub(crate) const HELD_SLACK: f32 = 3.0;
/// Past this substep multiplier springs ring under their load, so an island with joints is solved directly, if it is
/// *narrow*: sparse enough to factor cheaply.
pub(crate) const DIRECT_MULTIPLIER: f32 = 3.4;
/// Past this, any narrow island is, since that costs less. A crowd that tumbles waits for longer.
pub(crate) const DIRECT_MULTIPLIER_UNJOINTED: f32 = 8.0;

// The direct solver

/// In radians: how far a body may turn in a substep of the direct solver.
pub(crate) const DIRECT_TURN: f32 = 0.12;
/// At this many times that, it starts again.
pub(crate) const OUTSPUN: u32 = 3;
/// A rigid row weighs this many times its island, which leaves it a few microns of error in a step under the whole
/// weight.
pub(crate) const RIGIDITY: f64 = 150.0;
/// Friction goes on from its last impulse, and weighs only this many times the island, so that it settles in few
/// rounds.
pub(crate) const STICKING_WEIGHT: f64 = 2.0;
/// The share of its last impulse that a lock gives for nothing. A damper alone would creep, and a taut bridge would
/// show it. With all of it, locks that repeat each other would keep any stress that they once had.
pub(crate) const KEPT_IMPULSE_SHARE: f64 = 0.9;
/// In slops: a stop that is this near may be reached within the substep.
pub(crate) const NEAR_STOP: f32 = 4.0;
/// In slops: a gap that counts as none. The points of a face then agree, and share its load.
pub(crate) const TOUCHING_GAP: f32 = 0.05;
/// Choices may go round in a circle. After this many rounds points and friction only let go, so none is left pulling.
pub(crate) const FREE_ROUNDS: usize = 4;
/// A blow reaches a limb's stops one after another, and no later pass mends one that is passed. So they engage for
/// longer.
pub(crate) const STOPPING_ROUNDS: usize = 9;
/// It bounds the cost of a substep whose choices never settle.
pub(crate) const MOST_ROUNDS: usize = 12;
/// That may leave a point sinking, so the scenery then has the last word, as it has in the passes.
pub(crate) const SCENERY_PASSES: usize = 4;
/// In m/s: a contact that is out by less than this keeps its law.
pub(crate) const NEGLIGIBLE_SPEED: f64 = 1e-3;
/// Friction between these shares of its bound needs no other round, since the next substep goes on from it.
pub(crate) const SETTLED_FRICTION: [f64; 2] = [0.6, 1.15];
/// Nor do points that pull by this share of what the others push.
pub(crate) const SETTLED_PULL: f64 = 0.2;
/// In m/s: nor does an error this small.
pub(crate) const SETTLED_SPEED: f64 = 0.02;
/// The share of a taut link's added inertia that acts as damping, so that it does not flutter for long.
pub(crate) const LINK_DAMPED_SHARE: f64 = 0.03;
/// The share of a rope's added mass that acts as damping. It is more than a body's, to outweigh what a change of it
/// brings.
pub(crate) const ROPE_DAMPED_SHARE: f64 = 0.15;
/// The inertia added to each body while pushing out, for each unit of its island's mass and the length scale squared.
/// A light body is not to be whirled about to spare a heavy one a small move.
pub(crate) const PUSH_INERTIA: f64 = 0.01;
/// The same for its mass.
pub(crate) const PUSH_MASS: f64 = 0.03;
/// A pivot is kept above this share of what it began as. Anything less is rounding.
pub(crate) const LEAST_PIVOT: f64 = 1e-15;

// Sleep

/// In 1/s: times the sleep speed, an acceleration that keeps a body awake. By default a ball rolls down a tenth of a
/// degree.
pub(crate) const WAKEFUL_ACCELERATION: f32 = 0.2;
/// The share of the sleep time over which acceleration is averaged.
pub(crate) const TREND_SHARE: f32 = 0.25;
/// An acceleration whose mean is less than this share of its mean size is only jitter.
pub(crate) const STEADY_SHARE: f32 = 0.8;

// Sweeps

/// After this many impacts in a step, a body rides out the rest of it where it is.
pub(crate) const MAX_IMPACTS: u32 = 24;
/// The share of a step that bodies must have moved for to wait on a pair that the solver had, or they might wait for
/// ever.
pub(crate) const LEAST_PROGRESS: f32 = 0.1;
/// In slops: how far waiting may open a joint.
pub(crate) const WAITING_GAP: f32 = 2.0;
/// In slops: how far the manifold of an impact looks.
pub(crate) const IMPACT_MARGIN: f32 = 2.0;
/// The sweep takes a body as free, so one that the solver held is left to it unless it sinks by this share of its
/// thickness. Against scenery, which cannot give way, that holds until its first impact, or a run of them would work it
/// through.
pub(crate) const HELD_SHARE: f32 = 0.75;
/// Of the slop: how deep a body must go into a trigger, so that one that has just left does not enter again.
pub(crate) const TRIGGER_SHARE: f32 = 0.02;
/// The share of its thickness by which the middle is kept in front, so that rounding cannot put it behind.
pub(crate) const CLEARANCE_SHARE: f32 = 0.01;
