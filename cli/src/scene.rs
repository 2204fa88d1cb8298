//! A world that holds one mesh, to be asked from both sides.

use anyhow::Result;
use keel::{Hit, Pose, Position, Query, QueryShape, Shape, World};

pub struct Scene(pub World);

impl Scene {
    pub fn of(shape: &Shape) -> Result<Self> {
        let mut world = World::new(&Default::default())?;
        let body = world.create_body(&Default::default())?;
        world.create_collider(body, shape, &Default::default())?;
        Ok(Self(world))
    }

    /// A hit on each triangle, from near to far. `hits` grows to hold them.
    pub fn all_hits<'a>(&self, mut query: Query, hits: &'a mut Vec<Hit>) -> Result<&'a [Hit]> {
        query.filter.each_part = true;
        let count = self.0.query_all(&query, hits)?;
        if count > hits.len() {
            hits.resize(2 * count, Hit::default());
            self.0.query_all(&query, hits)?;
        }
        Ok(&hits[..count])
    }
}

pub fn distance_from(point: Position) -> Query<'static> {
    Query::distance(QueryShape::POINT, Pose::at(point))
}
