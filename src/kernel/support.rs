//! Support functions: the point of a convex shape that lies farthest along a direction, which may have any length.

use super::column::{Batch, Column, FINITE, SIZE, item_count, store};
use crate::error::{Error, Result, check};
use crate::math::Vec3;
use crate::simd::{Backend, F8, LANES, Lanes, Real, with_lanes};

/// Indices travel in lanes as floats, which count exactly up to here.
const MAX_VERTICES: usize = 1 << 24;

/// Shapes of one kind, each about the origin.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Primitives<'a> {
    Spheres {
        radius: &'a [f32],
    },
    /// Along y. `half_height` is that of the straight part.
    Capsules {
        radius: &'a [f32],
        half_height: &'a [f32],
    },
    Boxes {
        half_extents: Vec3<&'a [f32]>,
    },
}

/// Writes the point of each shape that lies farthest along its direction. A zero direction gives some point within.
pub fn support_points(
    backend: Backend,
    shapes: &Primitives,
    directions: Vec3<&[f32]>,
    mut points: Vec3<&mut [f32]>,
) -> Result<()> {
    let batch = Batch { backend, count: points.x.len() };
    batch.output("points", &points)?;
    let directions = batch.vectors("directions", directions, FINITE)?;
    match *shapes {
        Primitives::Spheres { radius } => {
            let radius = batch.column("radius", "", radius, SIZE)?;
            with_lanes!(backend, F => for i in 0..batch.blocks() {
                store(&mut points, i, sphere_support::<F>(radius.load(i), directions.block(i)));
            });
        }
        Primitives::Capsules { radius, half_height } => {
            let radius = batch.column("radius", "", radius, SIZE)?;
            let half_height = batch.column("half_height", "", half_height, SIZE)?;
            with_lanes!(backend, F => for i in 0..batch.blocks() {
                store(&mut points, i, capsule_support::<F>(radius.load(i), half_height.load(i), directions.block(i)));
            });
        }
        Primitives::Boxes { half_extents } => {
            let half_extents = batch.vectors("half_extents", half_extents, SIZE)?;
            with_lanes!(backend, F => for i in 0..batch.blocks() {
                store(&mut points, i, box_support::<F>(half_extents.block(i), directions.block(i)));
            });
        }
    }
    Ok(())
}

/// For one hull and many directions, writes the index of the farthest vertex: the lowest on a tie.
pub fn support_of_hull(
    backend: Backend,
    vertices: Vec3<&[f32]>,
    directions: Vec3<&[f32]>,
    indices: &mut [u32],
) -> Result<()> {
    let (count, vertices) = checked_vertices(backend, vertices)?;
    check::between("the number of vertices", count, 1, MAX_VERTICES)?;
    let directions = Batch { backend, count: indices.len() }.vectors("directions", directions, FINITE)?;
    // Each vertex is read once for this many blocks of directions, whose comparisons then overlap in time.
    const TOGETHER: usize = 4;
    with_lanes!(backend, F => for (group, indices) in indices.chunks_mut(TOGETHER * LANES).enumerate() {
        let mut searches = [Search::<F>::new(Vec3::zero()); TOGETHER];
        for i in 0..TOGETHER {
            searches[i].direction = directions.block(group * TOGETHER + i);
        }
        for vertex in 0..count {
            let (point, index) = (Vec3::broadcast(vertices.item(vertex)), F::splat(vertex as f32));
            for search in &mut searches {
                search.consider(point, index);
            }
        }
        for (search, indices) in searches.iter().zip(indices.chunks_mut(LANES)) {
            indices.iter_mut().zip(search.best.store().0).for_each(|(index, best)| *index = best as u32);
        }
    });
    Ok(())
}

/// For many hulls with a direction each, writes the index in `vertices` of the farthest vertex: the lowest on a tie.
/// Hull `i` has the vertices from `starts[i]` up to `starts[i + 1]`, so there is one more start than there are hulls.
pub fn support_of_hulls(
    backend: Backend,
    vertices: Vec3<&[f32]>,
    starts: &[u32],
    directions: Vec3<&[f32]>,
    indices: &mut [u32],
) -> Result<()> {
    let (count, vertices) = checked_vertices(backend, vertices)?;
    check_starts(starts, indices.len(), count)?;
    let directions = Batch { backend, count: indices.len() }.vectors("directions", directions, FINITE)?;
    with_lanes!(backend, F => for (hull, index) in indices.iter_mut().enumerate() {
        // Hulls share the blocks at their ends, where each disregards the other's lanes.
        let (start, end) = (starts[hull] as usize, starts[hull + 1] as usize);
        let (first, last) = (F::splat(start as f32), F::splat((end - 1) as f32));
        let mut search = Search::new(Vec3::broadcast(directions.item(hull)));
        for block in start / LANES..end.div_ceil(LANES) {
            let numbers = F::splat((block * LANES) as f32) + F::lane_numbers();
            let reach = vertices.block::<F>(block).dot(search.direction);
            let own = numbers.is_ge(first) & numbers.is_le(last);
            search.consider_reach(F::select(own, reach, F::splat(f32::NEG_INFINITY)), numbers);
        }
        *index = search.best_of_all_lanes();
    });
    Ok(())
}

fn checked_vertices(backend: Backend, vertices: Vec3<&[f32]>) -> Result<(usize, Vec3<Column<'_>>)> {
    let count = check::count("the number of vertices", item_count(vertices), MAX_VERTICES)?;
    Ok((count, Batch { backend, count }.vectors("vertices", vertices, FINITE)?))
}

fn check_starts(starts: &[u32], hulls: usize, vertices: usize) -> Result<()> {
    if starts.len() != hulls + 1 {
        return Err(Error::argument("the length of starts", starts.len(), hulls + 1));
    }
    match (1..=hulls).find(|&i| starts[i] <= starts[i - 1] || starts[i] as usize > vertices) {
        Some(i) => {
            let allowed = format_args!("above the start before it, and at most {vertices}");
            Err(Error::argument(&format!("starts[{i}]"), starts[i], allowed))
        }
        None => Ok(()),
    }
}

/// The farthest vertex so far, in each lane.
#[derive(Clone, Copy)]
struct Search<F> {
    direction: Vec3<F>,
    farthest: F,
    best: F,
}

impl<F: Lanes> Search<F> {
    #[inline(always)]
    fn new(direction: Vec3<F>) -> Self {
        Self { direction, farthest: F::splat(f32::NEG_INFINITY), best: F::zero() }
    }

    #[inline(always)]
    fn consider(&mut self, vertex: Vec3<F>, index: F) {
        self.consider_reach(vertex.dot(self.direction), index);
    }

    /// Indices only rise, so a maximum does the work of a blend.
    #[inline(always)]
    fn consider_reach(&mut self, reach: F, index: F) {
        self.best = self.best.at_least(index.masked(reach.is_gt(self.farthest)));
        self.farthest = reach.at_least(self.farthest);
    }

    #[inline(always)]
    fn best_of_all_lanes(self) -> u32 {
        let ties = self.farthest.is_eq(F::splat(self.farthest.greatest()));
        F::select(ties, self.best, F::splat(f32::INFINITY)).least() as u32
    }
}

#[inline(always)]
pub(crate) fn sphere_support<T: Real>(radius: T, direction: Vec3<T>) -> Vec3<T> {
    direction * (radius * direction.length().recip_or_zero())
}

/// The capsule lies along y.
#[inline(always)]
pub(crate) fn capsule_support<T: Real>(radius: T, half_height: T, direction: Vec3<T>) -> Vec3<T> {
    let mut point = sphere_support(radius, direction);
    point.y += half_height.copysign(direction.y);
    point
}

#[inline(always)]
pub(crate) fn box_support<T: Real>(half_extents: Vec3<T>, direction: Vec3<T>) -> Vec3<T> {
    half_extents.copysign(direction)
}

/// The index of the farthest vertex, and the lowest on a tie. The last block is padded by repeating the last vertex.
#[inline(always)]
pub(crate) fn hull_support<F: Lanes>(vertices: &[Vec3<F8>], direction: Vec3) -> usize {
    let (mut search, mut index) = (Search::new(Vec3::broadcast(direction)), F::lane_numbers());
    for block in vertices {
        search.consider(block.load(), index);
        index += F::splat(LANES as f32);
    }
    search.best_of_all_lanes() as usize
}
