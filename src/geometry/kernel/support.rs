//! Support functions: the point of a convex shape that lies farthest along a direction, which may have any length.

use super::column::{Allowed, ColumnCheck, TILE};
use crate::base::error::{Error, Result, check};
use crate::base::math::Vec3;
use crate::base::simd::{Backend, F8, LANES, Lanes, Real, StandardFloats, with_lanes};
use core::ops::Range;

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
    Cuboids {
        half_extents: Vec3<&'a [f32]>,
    },
}

/// Writes the point of each shape that lies farthest along its direction. A zero direction gives some point within.
pub fn support_points(
    backend: Backend,
    shapes: &Primitives,
    directions: Vec3<&[f32]>,
    points: Vec3<&mut [f32]>,
) -> Result<()> {
    let _floats = StandardFloats::enter();
    let batch = ColumnCheck { backend, count: points.x.len() };
    let mut points = batch.results("points", points)?;
    let directions = batch.vectors("directions", directions, Allowed::Finite)?;
    match *shapes {
        Primitives::Spheres { radius } => {
            let radius = batch.column("radius", "", radius, Allowed::Size)?;
            with_lanes!(backend, F => for tile in 0..batch.tiles() {
                let (radius, directions, mut points) = (radius.tile(tile), directions.tile(tile), points.tile(tile));
                for i in 0..TILE {
                    points.set(i, sphere_support(F::load(&radius[i]), directions.block(i)));
                }
            });
        }
        Primitives::Capsules { radius, half_height } => {
            let radius = batch.column("radius", "", radius, Allowed::Size)?;
            let half_height = batch.column("half_height", "", half_height, Allowed::Size)?;
            with_lanes!(backend, F => for tile in 0..batch.tiles() {
                let (radius, half_height) = (radius.tile(tile), half_height.tile(tile));
                let (directions, mut points) = (directions.tile(tile), points.tile(tile));
                for i in 0..TILE {
                    points.set(i, capsule_support(F::load(&radius[i]), F::load(&half_height[i]), directions.block(i)));
                }
            });
        }
        Primitives::Cuboids { half_extents } => {
            let half_extents = batch.vectors("half_extents", half_extents, Allowed::Size)?;
            with_lanes!(backend, F => for tile in 0..batch.tiles() {
                let half = half_extents.tile(tile);
                let (directions, mut points) = (directions.tile(tile), points.tile(tile));
                for i in 0..TILE {
                    points.set(i, box_support::<F>(half.block(i), directions.block(i)));
                }
            });
        }
    }
    Ok(())
}

/// For one hull and many directions, writes the index of the farthest vertex: the lowest on a tie.
pub fn support_indices(
    backend: Backend,
    vertices: Vec3<&[f32]>,
    directions: Vec3<&[f32]>,
    indices: &mut [u32],
) -> Result<()> {
    let _floats = StandardFloats::enter();
    let count = check_vertices(backend, vertices)?;
    check::between("the number of vertices", count, 1, MAX_VERTICES)?;
    let directions =
        ColumnCheck { backend, count: indices.len() }.vectors("directions", directions, Allowed::Finite)?;
    // Each vertex is read once for this many blocks of directions, whose comparisons then overlap in time.
    const TOGETHER: usize = 4;
    with_lanes!(backend, F => for (group, indices) in indices.chunks_mut(TOGETHER * LANES).enumerate() {
        let mut searches = [FarthestVertex::<F>::new(Vec3::zero()); TOGETHER];
        for i in 0..TOGETHER {
            let block = group * TOGETHER + i;
            searches[i].direction = directions.tile(block / TILE).block(block % TILE);
        }
        for vertex in 0..count {
            let (point, index) = (Vec3::broadcast(vertex_at(vertices, vertex)), F::splat(vertex as f32));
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

/// Many checked hulls, to be asked any number of times.
#[derive(Clone, Copy, Debug)]
pub struct Hulls<'a> {
    backend: Backend,
    vertices: Vec3<&'a [f32]>,
    starts: &'a [u32],
}

impl<'a> Hulls<'a> {
    /// Hull `i` has the vertices from `starts[i]` up to `starts[i + 1]`, so there is one more start than there are
    /// hulls.
    pub fn new(backend: Backend, vertices: Vec3<&'a [f32]>, starts: &'a [u32]) -> Result<Self> {
        let _floats = StandardFloats::enter();
        let count = check_vertices(backend, vertices)?;
        if let Some(i) = (1..starts.len()).find(|&i| starts[i] <= starts[i - 1] || starts[i] as usize > count) {
            let allowed = format_args!("above the start before it, and at most {count}");
            return Err(Error::argument(&format!("starts[{i}]"), starts[i], allowed));
        }
        Ok(Self { backend, vertices, starts })
    }

    /// For each hull and its direction, writes the farthest vertex's index among all: the lowest on a tie.
    pub fn support(&self, directions: Vec3<&[f32]>, indices: &mut [u32]) -> Result<()> {
        let _floats = StandardFloats::enter();
        let (Self { backend, vertices, starts }, count) = (*self, self.starts.len().saturating_sub(1));
        if indices.len() != count {
            return Err(Error::argument("the length of indices", indices.len(), count));
        }
        let directions = ColumnCheck { backend, count }.vectors("directions", directions, Allowed::Finite)?;
        with_lanes!(backend, F => for (block, indices) in indices.chunks_mut(LANES).enumerate() {
            let (ways, starts) = (directions.tile(block / TILE), &starts[block * LANES..]);
            let (mut farthest, mut best) = ([[0.0; LANES]; LANES], [[0.0; LANES]; LANES]);
            for (hull, ends) in starts.windows(2).take(LANES).enumerate() {
                let way = Vec3::new(ways.x[block % TILE][hull], ways.y[block % TILE][hull], ways.z[block % TILE][hull]);
                let search = search_among::<F>(vertices, ends[0] as usize..ends[1] as usize, way);
                (farthest[hull], best[hull]) = (search.farthest.store().0, search.best.store().0);
            }
            // The lanes of eight hulls are folded at once.
            let greatest = F::extremes::<false>(&farthest).store();
            for hull in 0..LANES {
                let ties = F::load(&farthest[hull]).is_eq(F::splat(greatest.0[hull]));
                best[hull] = F::select(ties, F::load(&best[hull]), F::splat(f32::INFINITY)).store().0;
            }
            indices.iter_mut().zip(F::extremes::<true>(&best).store().0).for_each(|(index, best)| *index = best as u32);
        });
        Ok(())
    }
}

#[inline(always)]
fn vertex_at(vertices: Vec3<&[f32]>, index: usize) -> Vec3 {
    Vec3::new(vertices.x[index], vertices.y[index], vertices.z[index])
}

#[inline(always)]
fn search_among<F: Lanes>(vertices: Vec3<&[f32]>, range: Range<usize>, direction: Vec3) -> FarthestVertex<F> {
    let mut search = FarthestVertex::new(Vec3::broadcast(direction));
    let (x, y, z) = (&vertices.x[range.clone()], &vertices.y[range.clone()], &vertices.z[range.clone()]);
    let (Some(last_x), Some(last_y), Some(last_z)) = (x.last_chunk(), y.last_chunk(), z.last_chunk()) else {
        for index in range {
            search.consider(Vec3::broadcast(vertex_at(vertices, index)), F::splat(index as f32));
        }
        return search;
    };
    let mut index = F::splat(range.start as f32) + F::lane_numbers();
    // The last block ends where the hull does, and may overlap the one before it.
    for ((x, y), z) in x[..x.len() - 1].as_chunks().0.iter().zip(y.as_chunks().0).zip(z.as_chunks().0) {
        search.consider(Vec3::new(F::load(x), F::load(y), F::load(z)), index);
        index += F::splat(LANES as f32);
    }
    let last = Vec3::new(F::load(last_x), F::load(last_y), F::load(last_z));
    search.consider(last, F::splat((range.end - LANES) as f32) + F::lane_numbers());
    search
}

/// Returns how many there are.
fn check_vertices(backend: Backend, vertices: Vec3<&[f32]>) -> Result<usize> {
    let batch = ColumnCheck { backend, count: check::count("the number of vertices", vertices.x.len(), MAX_VERTICES)? };
    batch.lengths("vertices", vertices)?;
    batch.vectors("vertices", vertices, Allowed::Finite).map(|_| batch.count)
}

/// The farthest vertex so far, in each lane.
#[derive(Clone, Copy)]
struct FarthestVertex<F> {
    direction: Vec3<F>,
    farthest: F,
    best: F,
}

impl<F: Lanes> FarthestVertex<F> {
    #[inline(always)]
    fn new(direction: Vec3<F>) -> Self {
        Self { direction, farthest: F::splat(f32::NEG_INFINITY), best: F::zero() }
    }

    /// Indices only rise, so a maximum does the work of a blend.
    #[inline(always)]
    fn consider(&mut self, vertex: Vec3<F>, index: F) {
        let reach = vertex.dot(self.direction);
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
    let (mut search, mut index) = (FarthestVertex::new(Vec3::broadcast(direction)), F::lane_numbers());
    for block in vertices {
        search.consider(block.load(), index);
        index += F::splat(LANES as f32);
    }
    search.best_of_all_lanes() as usize
}
