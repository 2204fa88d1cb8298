//! A copy of what queries read, for threads that ask while the world steps.

use super::World;
use super::memory::refused;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::id::{BodyId, ColliderId};
use crate::base::math::{Pose, Position};
use crate::base::memory::{Footprint, Spare};
use crate::base::profile::zone;
use crate::geometry::shape::{MassProperties, Shape};
use crate::query::{Hit, Landing, Query, QueryMode, Trajectory};
use crate::state::body::{BodyDef, BodyState};
use crate::state::collider::{ColliderDef, Material};

/// A world's bodies and colliders as they once were. It answers as the world did then, with the same handles.
///
/// ```
/// use keel::*;
///
/// let mut world = World::new(&Default::default())?;
/// let ball = world.create_body(&BodyDef::new(BodyType::Dynamic, Position::ORIGIN))?;
/// world.create_collider(ball, &Shape::sphere(0.5)?, &Default::default())?;
///
/// let mut view = world.view()?;
/// let ray = Query::ray(Position::new(0.0, 2.0, 0.0), -Vec3::Y);
/// std::thread::scope(|threads| {
///     threads.spawn(|| world.step(0.1));
///     assert_eq!(view.query(&ray).unwrap().unwrap().distance, 1.5);
/// });
/// world.update_view(&mut view)?;
/// assert!(view.query(&ray)?.unwrap().distance > 1.5);
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug)]
pub struct View(pub(crate) World);

impl World {
    /// A copy to query on other threads while this one goes on.
    pub fn view(&self) -> Result<View> {
        let mut view = View(self.twin());
        self.update_view(&mut view).map(|()| view)
    }

    /// Brings one of its views up to date, at a cost that follows what has changed.
    pub fn update_view(&self, View(view): &mut View) -> Result<()> {
        if view.tag.value() != self.tag.value() {
            return Err(Error::new(ErrorKind::InvalidHandle, "the view is of another world"));
        }
        let lists = |world: &Self| world.bodies.bytes() + world.colliders.bytes() + world.broad.bytes();
        // A copy cannot stop half way. Its buffers grow by doubling.
        let (_zone, needed, reserved) = (zone!("Keel view"), 2 * lists(self), self.provision.reserved);
        if reserved != view.provision.reserved || lists(view) > 2 * needed {
            let bytes = 3 * needed + reserved / 2;
            let reserve = if reserved > 0 { Spare::new(bytes, true) } else { Spare::new(needed, false) };
            let reserve = reserve.ok_or_else(|| refused(bytes))?;
            let _reserve = reserve.lender().enter();
            *view = self.twin();
            view.provision.reserved = reserved;
            *if reserved > 0 { &mut view.provision.reserve } else { &mut view.provision.spare } = reserve;
            view.provision.assured = if reserved > 0 { bytes / 2 } else { needed };
        }
        if needed > view.provision.assured || view.provision.spare.usage()[1] > 0 {
            view.provision.spare = Spare::new(needed, false).ok_or_else(|| refused(needed))?;
            view.provision.assured = needed;
        }
        let _spare = view.provision.lender().enter();
        view.bodies.clone_from(&self.bodies);
        view.colliders.clone_from(&self.colliders);
        view.broad.clone_from(&self.broad);
        (view.settings, view.time) = (self.settings, self.time);
        Ok(())
    }
}

impl View {
    /// As [`World::query`].
    pub fn query(&self, query: &Query) -> Result<Option<Hit>> {
        self.0.query(query)
    }

    /// As [`World::is_hit`].
    pub fn is_hit(&self, query: &Query) -> Result<bool> {
        self.0.is_hit(query)
    }

    /// As [`World::query_all`].
    pub fn query_all(&self, query: &Query, hits: &mut [Hit]) -> Result<usize> {
        self.0.query_all(query, hits)
    }

    /// As [`World::query_batch`], but on the calling thread alone.
    pub fn query_batch(
        &self,
        queries: &[Query],
        mode: QueryMode,
        hits: &mut [Hit],
        counts: &mut [Result<usize>],
    ) -> Result<()> {
        self.0.query_batch(queries, mode, hits, counts)
    }

    /// As [`World::cast_trajectory`].
    pub fn cast_trajectory(&self, trajectory: &Trajectory, path: &mut [Position]) -> Result<Landing> {
        self.0.cast_trajectory(trajectory, path)
    }

    /// As [`World::body_state`].
    pub fn body_state(&self, body: BodyId) -> Result<BodyState> {
        self.0.body_state(body)
    }

    /// As [`World::body`].
    pub fn body(&self, body: BodyId) -> Result<BodyDef> {
        self.0.body(body)
    }

    /// As [`World::body_mass`].
    pub fn body_mass(&self, body: BodyId) -> Result<MassProperties> {
        self.0.body_mass(body)
    }

    /// As [`World::interpolated_pose`].
    pub fn interpolated_pose(&self, body: BodyId, fraction: f32) -> Result<Pose> {
        self.0.interpolated_pose(body, fraction)
    }

    /// As [`World::colliders_of`].
    pub fn colliders_of(&self, body: BodyId) -> Result<impl Iterator<Item = ColliderId>> {
        self.0.colliders_of(body)
    }

    /// As [`World::collider`].
    pub fn collider(&self, collider: ColliderId) -> Result<ColliderDef> {
        self.0.collider(collider)
    }

    /// As [`World::collider_body`].
    pub fn collider_body(&self, collider: ColliderId) -> Result<BodyId> {
        self.0.collider_body(collider)
    }

    /// As [`World::collider_shape`].
    pub fn collider_shape(&self, collider: ColliderId) -> Result<&Shape> {
        self.0.collider_shape(collider)
    }

    /// As [`World::collider_materials`].
    pub fn collider_materials(&self, collider: ColliderId) -> Result<&[Material]> {
        self.0.collider_materials(collider)
    }

    /// The world's time when it was copied.
    pub fn time(&self) -> f64 {
        self.0.time
    }
}
