//! The records of queries: one that asks, one that filters, and one that answers.

use super::access::call_host;
use super::memory::{Input, Output, choice, flag, known_flags};
use super::shape::SHAPES;
use super::status::KeelStatus;
use super::types::*;
use crate::base::error::{Error, Result};
use crate::base::id::{BodyId, ColliderId};
use crate::base::math::{Pose, Vec3};
use crate::geometry::shape::Shape;
use crate::query::*;
use crate::world::World;
use core::ffi::c_void;
use core::mem::offset_of;

/// What a query asks.
pub type KeelQueryKind = u32;

/// What the shape hits when it moves along `direction`. With no size, it is a ray.
pub const KEEL_QUERY_CAST: KeelQueryKind = 0;
/// What it touches where it stands. The hits name colliders, and have no point or normal.
pub const KEEL_QUERY_OVERLAP: KeelQueryKind = 1;
/// As KEEL_QUERY_OVERLAP, but between the world-aligned boxes around the shape and around each collider.
pub const KEEL_QUERY_BOUNDS: KeelQueryKind = 2;
/// How far it is from each collider within `max_distance`, or how deep in it, with the nearest point.
pub const KEEL_QUERY_DISTANCE: KeelQueryKind = 3;

/// How many hits a query gives.
pub type KeelQueryMode = u32;

/// The nearest. Of hits at one distance, the one with the lowest handle.
pub const KEEL_HITS_CLOSEST: KeelQueryMode = 0;
/// One, the same on every peer. With no room for hits it only counts, and stops at the first, which is quicker.
pub const KEEL_HITS_ANY: KeelQueryMode = 1;
/// All of them from near to far, up to the first that blocks. A full buffer keeps the nearest.
pub const KEEL_HITS_ALL: KeelQueryMode = 2;

pub const KEEL_QUERY_SKIP_STATIC: u32 = 1;
/// Characters are kinematic.
pub const KEEL_QUERY_SKIP_KINEMATIC: u32 = 2;
pub const KEEL_QUERY_SKIP_DYNAMIC: u32 = 4;
/// With neither this nor KEEL_QUERY_HIT_TRIGGERS, the world's settings decide.
pub const KEEL_QUERY_SKIP_TRIGGERS: u32 = 8;
pub const KEEL_QUERY_HIT_TRIGGERS: u32 = 16;
/// Passes over each collider that the shape starts inside, as Unity's casts do.
pub const KEEL_QUERY_SKIP_START_OVERLAPS: u32 = 32;
/// A cast hits the backs of one-sided triangles. Other queries always do.
pub const KEEL_QUERY_BACK_FACES: u32 = 64;
/// KEEL_HITS_ALL gives a hit for each triangle and child, and not one for each collider.
pub const KEEL_QUERY_EACH_PART: u32 = 128;

/// A ray, a cast, an overlap or a search for what is near. The default is a ray that needs only its direction.
///
/// The shape is a point unless you give `radius` (a sphere), that and `half_height` (a capsule along its own y axis),
/// `half_extents` (a box) or `shape`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct KeelQuery {
    pub size: u32,
    pub kind: KeelQueryKind,
    /// Where the shape starts.
    pub position: KeelPosition,
    /// Of a cast. Any length but zero.
    pub direction: KeelVec3,
    /// How far a cast goes or a distance query looks. Infinite by default.
    pub max_distance: f32,
    pub mode: KeelQueryMode,
    /// KEEL_QUERY_SKIP_ bits and the others beside them.
    pub flags: u32,
    /// A bit for each layer that may be hit. All by default.
    pub layers: u64,
    pub radius: f32,
    /// Leaves out the caps.
    pub half_height: f32,
    pub rotation: KeelQuat,
    pub half_extents: KeelVec3,
    pub reserved: u32,
    /// A sphere, capsule, box, cylinder or hull, or 0.
    pub shape: KeelShape,
    /// A body that is not hit, such as the one that asks, or 0.
    pub ignored_body: KeelBody,
}

/// What a callback makes of a collider or a hit. Any other value counts as KEEL_VERDICT_KEEP.
pub type KeelVerdict = u32;

/// Whatever it would be without this callback.
pub const KEEL_VERDICT_KEEP: KeelVerdict = 0;
/// It is not hit.
pub const KEEL_VERDICT_IGNORE: KeelVerdict = 1;
/// It is hit, and the query goes on through it. Only KEEL_HITS_ALL reports it.
pub const KEEL_VERDICT_TOUCH: KeelVerdict = 2;
/// It is hit, and hides what is behind it.
pub const KEEL_VERDICT_BLOCK: KeelVerdict = 3;

/// Is asked about each collider that passes the other filters, before the exact test. `query` is the index in a batch.
pub type KeelQueryBefore = Option<
    unsafe extern "C" fn(
        query: u32,
        collider: KeelCollider,
        body: KeelBody,
        user_data: u64,
        context: *mut c_void,
    ) -> KeelVerdict,
>;

/// Is asked about each hit. If it ignores one triangle or child, the collider's others are still tried.
pub type KeelQueryAfter =
    Option<unsafe extern "C" fn(query: u32, hit: *const KeelHit, context: *mut c_void) -> KeelVerdict>;

/// The less usual filters, which a whole batch shares. The callbacks may read the world and may be asked twice; in a
/// batch they run on the world's threads, several at once.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct KeelQueryFilter {
    pub size: u32,
    pub reserved: u32,
    /// For KEEL_HITS_ALL, a bit for each layer that blocks: nothing behind it is reported.
    pub blocking_layers: u64,
    /// Unless all are zero, some word must share a bit with the same word of the collider's filter data.
    pub filter_data: [u32; 4],
    /// KeelBody.
    pub ignored_bodies: KeelArray,
    pub before: KeelQueryBefore,
    pub after: KeelQueryAfter,
    pub context: *mut c_void,
}

/// The child or triangle of a hit that has none.
pub const KEEL_NO_PART: u32 = 0xFFFFFFFF;
/// The hit ended the query.
pub const KEEL_HIT_BLOCKS: u32 = 1;

/// Where a query met a collider. A buffer for KEEL_HITS_ALL needs the fields up to `triangle`, which it is sorted by.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct KeelHit {
    /// How far a cast travelled, or the gap that a distance query found. Zero if the shape starts inside.
    pub distance: f32,
    /// Positive only if the shape starts inside: moving it this far along `normal` takes it out.
    pub depth: f32,
    pub collider: KeelCollider,
    /// The index in a compound, or KEEL_NO_PART.
    pub child: u32,
    /// Your own index in a mesh, that in a height field, or KEEL_NO_PART.
    pub triangle: u32,
    /// On the collider. For a distance query, the shape's nearest point is point + normal * (distance - depth).
    pub point: KeelPosition,
    /// Of the contact, out of the collider. At an edge it lies between those of the faces.
    pub normal: KeelVec3,
    /// Of the face at the point; at an edge, the one that a cast runs most directly into.
    pub face_normal: KeelVec3,
    pub body: KeelBody,
    /// The collider's.
    pub user_data: u64,
    /// The weights at the point of the triangle's second and third vertex.
    pub barycentric: [f32; 2],
    /// The triangle's index into the collider's materials.
    pub material: u32,
    /// KEEL_HIT_ bits.
    pub flags: u32,
}

/// How one query of a batch went.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct KeelQueryResult {
    /// How many hits there are, which may be more than were written. Zero for a query that was refused.
    pub count: u32,
    pub status: KeelStatus,
}

impl Default for KeelQuery {
    fn default() -> Self {
        // SAFETY: zero is a value of every field.
        let zeroed: Self = unsafe { core::mem::zeroed() };
        Self { max_distance: f32::INFINITY, layers: !0, rotation: KeelQuat::default(), ..zeroed }
    }
}

impl Default for KeelQueryFilter {
    fn default() -> Self {
        // SAFETY: zero is a value of every field.
        unsafe { core::mem::zeroed() }
    }
}

impl From<&Hit> for KeelHit {
    #[inline(always)]
    fn from(hit: &Hit) -> Self {
        Self {
            distance: hit.distance,
            depth: hit.depth,
            collider: hit.collider.to_bits(),
            child: hit.child.unwrap_or(KEEL_NO_PART),
            triangle: hit.triangle.unwrap_or(KEEL_NO_PART),
            point: hit.point.into(),
            normal: hit.normal.into(),
            face_normal: hit.face_normal.into(),
            body: hit.body.to_bits(),
            user_data: hit.user_data,
            barycentric: hit.barycentric,
            material: hit.material.into(),
            flags: flag(KEEL_HIT_BLOCKS, hit.blocks),
        }
    }
}

impl KeelQuery {
    /// Whether the two have the same bits, but for their directions and lengths.
    #[inline(always)]
    pub(super) fn is_like(&self, other: &Self) -> bool {
        // SAFETY: the struct is plain data with no padding.
        let [a, b] = [self, other].map(|it| unsafe { &*core::ptr::from_ref(it).cast::<[u8; size_of::<Self>()]>() });
        let (aim, rest) = (offset_of!(Self, direction), offset_of!(Self, mode));
        a[..aim] == b[..aim] && a[rest..] == b[rest..]
    }

    /// Gives `run` the query in its Rust form, as the query at `index` of a batch.
    #[inline(always)]
    pub(super) fn lend<T>(
        &self,
        (shared, index): (Option<&SharedFilter>, usize),
        run: impl FnOnce(&Query, QueryMode) -> Result<T>,
    ) -> Result<T> {
        let convex = if self.shape == 0 { None } else { Some(SHAPES.get(self.shape)?) };
        let callbacks = shared.map(|shared| Asked(shared, index as u32));
        let ignored = BodyId::from_bits(self.ignored_body);
        let mut query = self.as_rust(convex.as_ref(), &ignored)?;
        if let Some(callbacks @ Asked(SharedFilter { given, .. }, _)) = &callbacks {
            (query.filter.blocking_layers, query.filter.data) = (given.blocking_layers, given.filter_data);
            query.filter.callbacks = Some(callbacks);
        }
        run(&query, choice("mode", self.mode, &[QueryMode::Closest, QueryMode::Any, QueryMode::All])?)
    }

    /// `convex` is the shape that it names, if it names one, and `ignored` the body.
    #[inline(always)]
    pub(super) fn as_rust<'a>(&self, convex: Option<&'a Shape>, ignored: &'a BodyId) -> Result<Query<'a>> {
        use QueryKind::*;
        Ok(Query {
            kind: choice("kind", self.kind, &[Cast, Overlap, Bounds, Distance])?,
            shape: self.query_shape(convex)?,
            pose: Pose::new(self.position.into(), self.rotation.into()),
            direction: self.direction.into(),
            max_distance: self.max_distance,
            filter: self.filter(&core::slice::from_ref(ignored)[..usize::from(self.ignored_body != 0)])?,
        })
    }

    #[inline(always)]
    fn query_shape<'a>(&self, convex: Option<&'a Shape>) -> Result<QueryShape<'a>> {
        let (radius, half_height, half_extents) = (self.radius, self.half_height, Vec3::from(self.half_extents));
        match (convex, half_extents != Vec3::ZERO, radius != 0.0 || half_height != 0.0) {
            (None, false, _) if half_height == 0.0 => Ok(QueryShape::Sphere { radius }),
            (None, false, _) => Ok(QueryShape::Capsule { radius, half_height }),
            (None, true, false) => Ok(QueryShape::Cuboid { half_extents }),
            (Some(convex), false, false) => Ok(QueryShape::Convex(convex)),
            _ => Err(Error::invalid("a query has one shape: give radius and half_height, or half_extents, or shape")),
        }
    }

    #[inline(always)]
    fn filter<'a>(&self, ignored: &'a [BodyId]) -> Result<QueryFilter<'a>> {
        let flags = known_flags("flags", self.flags, 2 * KEEL_QUERY_EACH_PART - 1)?;
        let has = |bit: u32| flags & bit != 0;
        let triggers = match (has(KEEL_QUERY_HIT_TRIGGERS), has(KEEL_QUERY_SKIP_TRIGGERS)) {
            (true, true) => return Err(Error::invalid("flags asks both to hit triggers and to skip them")),
            (hit, skip) => (hit || skip).then_some(hit),
        };
        Ok(QueryFilter {
            layers: self.layers,
            triggers,
            static_bodies: !has(KEEL_QUERY_SKIP_STATIC),
            kinematic_bodies: !has(KEEL_QUERY_SKIP_KINEMATIC),
            dynamic_bodies: !has(KEEL_QUERY_SKIP_DYNAMIC),
            back_faces: has(KEEL_QUERY_BACK_FACES),
            skip_start_overlaps: has(KEEL_QUERY_SKIP_START_OVERLAPS),
            each_part: has(KEEL_QUERY_EACH_PART),
            ignored,
            ..QueryFilter::default()
        })
    }
}

/// A checked [`KeelQueryFilter`].
pub(super) struct SharedFilter {
    given: KeelQueryFilter,
    ignored: Input<KeelBody>,
}

// SAFETY: the header tells the caller that the callbacks, with their context, run on several threads.
unsafe impl Sync for SharedFilter {}

impl SharedFilter {
    #[inline(always)]
    pub unsafe fn read(world: &World, filter: *const KeelQueryFilter) -> Result<Option<Self>> {
        if filter.is_null() {
            return Ok(None);
        }
        let given = super::memory::read_descriptor("filter", filter)?;
        let ignored = Input::whole("ignored_bodies", &given.ignored_bodies)?;
        for (index, body) in ignored.iter().enumerate() {
            world.bodies.items.resolve(BodyId::from_bits(body)).map_err(|error| error.at("ignored_bodies", index))?;
        }
        Ok(Some(Self { given, ignored }))
    }
}

/// The filter as one query of a batch asks it.
struct Asked<'a>(&'a SharedFilter, u32);

fn verdict(answer: Option<KeelVerdict>) -> QueryVerdict {
    let verdicts = [QueryVerdict::Keep, QueryVerdict::Ignore, QueryVerdict::Touch, QueryVerdict::Block];
    answer.and_then(|answer| verdicts.get(answer as usize).copied()).unwrap_or_default()
}

impl QueryCallbacks for Asked<'_> {
    fn before(&self, body: BodyId, collider: ColliderId, user_data: u64) -> QueryVerdict {
        let (Self(SharedFilter { given, ignored }, query), body) = (self, body.to_bits());
        if ignored.iter().any(|ignored| ignored == body) {
            return QueryVerdict::Ignore;
        }
        // SAFETY: the host gave the function and its context together.
        verdict(
            given
                .before
                .map(|ask| call_host(|| unsafe { ask(*query, collider.to_bits(), body, user_data, given.context) })),
        )
    }

    fn after(&self, hit: &Hit) -> QueryVerdict {
        let Self(SharedFilter { given, .. }, query) = self;
        // SAFETY: the host gave the function and its context together.
        verdict(given.after.map(|ask| call_host(|| unsafe { ask(*query, &KeelHit::from(hit), given.context) })))
    }
}

/// One query's run of the caller's hits.
pub(super) struct HitRun<'a> {
    pub hits: &'a Output<KeelHit>,
    pub first: usize,
    pub capacity: usize,
}

impl HitRun<'_> {
    #[inline(always)]
    pub fn check_sortable(&self, mode: QueryMode) -> Result<()> {
        let (size, least) = (self.hits.record_size(), offset_of!(KeelHit, point));
        if mode == QueryMode::All && self.capacity > 0 && size < least {
            return Err(Error::argument("hits.record_size", size, format_args!("at least {least}, to sort all hits")));
        }
        Ok(())
    }
}

impl HitBuffer for HitRun<'_> {
    #[inline(always)]
    fn capacity(&self) -> usize {
        self.capacity
    }

    #[inline(always)]
    fn set(&mut self, index: usize, hit: &Hit) {
        self.hits.set(self.first + index, hit.into());
    }

    fn rank(&self, index: usize) -> Rank {
        let hit = self.hits.get(self.first + index);
        Rank(hit.distance - hit.depth, ColliderId::from_bits(hit.collider), hit.child, hit.triangle)
    }

    fn swap(&mut self, a: usize, b: usize) {
        let (a, b) = (self.first + a, self.first + b);
        let held = self.hits.get(a);
        self.hits.set(a, self.hits.get(b));
        self.hits.set(b, held);
    }
}
