//! What queries find, and how the nearest are kept in the caller's buffer.

use crate::base::id::{BodyId, ColliderId, NONE};
use crate::base::math::{Position, Vec3};
use crate::base::simd::Real;
use crate::collision::narrow::shape_query::QueryTouch;

/// Where a query met a collider.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// How far a cast travelled, or the gap that a distance query found. Zero if the shape starts inside.
    pub distance: f32,
    /// Positive only if the shape starts inside: moving it this far along the normal takes it out.
    pub depth: f32,
    /// On the collider's surface.
    pub point: Position,
    /// Of the contact, out of the collider. At an edge it lies between those of the faces.
    pub normal: Vec3,
    /// Of the face at the point; at an edge, the one that a cast runs most directly into.
    pub face_normal: Vec3,
    /// The collider's body.
    pub body: BodyId,
    /// What was hit.
    pub collider: ColliderId,
    /// The collider's.
    pub user_data: u64,
    /// The index in a compound.
    pub child: Option<u32>,
    /// The host's own index in a mesh, or that in a height field.
    pub triangle: Option<u32>,
    /// The weights at the point of the triangle's second and third vertex.
    pub barycentric: [f32; 2],
    /// The triangle's index into the collider's materials.
    pub material: u16,
    /// Whether it ended the query.
    pub blocks: bool,
}

impl Hit {
    /// Whether the shape overlapped the collider where it started.
    pub fn starts_inside(&self) -> bool {
        self.depth > 0.0
    }

    /// A hit that names no collider yet.
    #[inline(always)]
    pub(crate) fn new(touch: &QueryTouch) -> Self {
        let index = |index: u32| (index != NONE).then_some(index);
        Self {
            distance: (touch.distance as f32).at_least(0.0),
            depth: (-touch.distance as f32).at_least(0.0),
            point: touch.point,
            normal: touch.normal,
            face_normal: touch.face_normal,
            child: index(touch.child),
            triangle: index(touch.triangle),
            barycentric: touch.barycentric,
            material: touch.material,
            ..Self::default()
        }
    }

    #[inline(always)]
    pub(crate) fn rank(&self) -> Rank {
        Rank(self.distance - self.depth, self.collider, self.child.unwrap_or(NONE), self.triangle.unwrap_or(NONE))
    }

    #[inline(always)]
    pub(super) fn comes_before(&self, blocker: &Option<Hit>) -> bool {
        blocker.as_ref().is_none_or(|blocker| self.rank() < blocker.rank())
    }
}

/// Orders hits by signed distance, collider, child and triangle, so that no order depends on a tree.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(crate) struct Rank(pub f32, pub ColliderId, pub u32, pub u32);

/// The caller's room for hits.
pub(crate) trait HitBuffer {
    fn capacity(&self) -> usize;
    fn set(&mut self, index: usize, hit: &Hit);
    fn rank(&self, index: usize) -> Rank;
    fn swap(&mut self, a: usize, b: usize);

    /// Writes the hit of a query that has one at most, if there is room, and returns the count.
    #[inline(always)]
    fn set_only(&mut self, hit: &Option<Hit>) -> usize {
        if let Some(hit) = hit.as_ref().filter(|_| self.capacity() > 0) {
            self.set(0, hit);
        }
        hit.is_some().into()
    }
}

impl HitBuffer for &mut [Hit] {
    fn capacity(&self) -> usize {
        self.len()
    }

    fn set(&mut self, index: usize, hit: &Hit) {
        self[index] = *hit;
    }

    fn rank(&self, index: usize) -> Rank {
        self[index].rank()
    }

    fn swap(&mut self, a: usize, b: usize) {
        <[Hit]>::swap(self, a, b);
    }
}

/// The nearest of the hits offered, as a heap with the farthest on top.
pub(super) struct NearestHits<'a> {
    buffer: &'a mut dyn HitBuffer,
    capacity: usize,
    len: usize,
    offered: usize,
}

impl<'a> NearestHits<'a> {
    pub fn new(buffer: &'a mut dyn HitBuffer) -> Self {
        Self { capacity: buffer.capacity(), buffer, len: 0, offered: 0 }
    }

    #[inline]
    pub fn offer(&mut self, hit: &Hit) {
        self.offered += 1;
        if self.len < self.capacity {
            self.buffer.set(self.len, hit);
            self.len += 1;
            self.sift_up(self.len - 1);
        } else if self.len > 0 && hit.rank() < self.buffer.rank(0) {
            self.buffer.set(0, hit);
            self.sift_down();
        }
    }

    /// Forgets the hits past `last`. Fails if some were not kept, since their number is then unknown.
    pub fn cut_after(&mut self, last: Rank) -> Option<()> {
        (self.offered == self.len).then_some(())?;
        while self.len > 0 && self.buffer.rank(0) > last {
            self.pop();
        }
        self.offered = self.len;
        Some(())
    }

    pub fn clear(&mut self) {
        (self.len, self.offered) = (0, 0);
    }

    /// Sorts the buffer, and returns how many hits there were.
    pub fn finish(mut self) -> usize {
        while self.len > 1 {
            self.pop();
        }
        self.offered
    }

    /// Moves the farthest to just past the heap.
    fn pop(&mut self) {
        self.len -= 1;
        self.buffer.swap(0, self.len);
        self.sift_down();
    }

    fn sift_up(&mut self, mut index: usize) {
        while index > 0 && self.buffer.rank(index) > self.buffer.rank((index - 1) / 2) {
            self.buffer.swap(index, (index - 1) / 2);
            index = (index - 1) / 2;
        }
    }

    fn sift_down(&mut self) {
        let (mut index, mut child) = (0, 1);
        while child < self.len {
            child += usize::from(child + 1 < self.len && self.buffer.rank(child + 1) > self.buffer.rank(child));
            if self.buffer.rank(child) <= self.buffer.rank(index) {
                break;
            }
            self.buffer.swap(index, child);
            (index, child) = (child, 2 * child + 1);
        }
    }
}
