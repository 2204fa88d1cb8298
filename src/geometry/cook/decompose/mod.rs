//! Convex decomposition: cuts the mesh with planes until every piece's hull lies close to it, then joins pieces again.
//!
//! The triangles themselves are cut, as in CoACD (Wei et al., 2022), so flat faces stay exactly where they were.

mod cut;
mod piece;

use super::bounding::tightest_frame;
use super::mesh_distance::MeshDistance;
use super::simplify::simplify;
use super::source;
use crate::base::error::{Result, check};
use crate::base::math::Transform;
use crate::base::simd::{Real, StandardFloats};
use crate::geometry::shape::{MAX_SIZE, Shape};
use cut::MeshRegion;
use piece::{HullPiece, Target};

/// The default tolerance and the least, as fractions of the longest side.
const DEFAULT_TOLERANCE: f32 = 0.02;
const LEAST_TOLERANCE: f32 = 0.002;
/// A finer mesh is simplified first: hulls could not show its detail.
const MAX_TRIANGLES: usize = 8000;
/// Cutting goes on to this many times the limit on parts, since joining chooses better than cutting does.
const OVERCUT: usize = 3;

/// How finely [`Shape::decomposed`] works.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DecompositionDef {
    /// From 1 to 256. It overrides the tolerance. The default is 32.
    pub max_parts: usize,
    /// Of each part, from 4 to 255. The default is 32.
    pub max_vertices: usize,
    /// In metres: about how far a part may stand out from the mesh. `None` is 2% of the longest side, and the least is
    /// 0.2%.
    pub tolerance: Option<f32>,
}

impl Default for DecompositionDef {
    fn default() -> Self {
        Self { max_parts: 32, max_vertices: 32, tolerance: None }
    }
}

impl Shape {
    /// A compound of hulls that follows this shape and can be dynamic. A mesh may be open or overlap itself.
    pub fn decomposed(&self, settings: &DecompositionDef) -> Result<Self> {
        let _floats = StandardFloats::enter();
        check::between("max_parts", settings.max_parts, 1, 256)?;
        check::between("max_vertices", settings.max_vertices, 4, Self::MAX_HULL_VERTICES)?;
        check::between("tolerance", settings.tolerance.unwrap_or(0.0), 0.0, MAX_SIZE)?;
        let (vertices, triangles) = source(self)?;
        // Cuts run along the axes of the tightest box, which for most furniture and buildings are those of its faces.
        let frame = Transform::new(self.bounds().center(), tightest_frame(&vertices));
        let vertices: Vec<_> = vertices.into_iter().map(|vertex| frame.unapply(vertex)).collect();
        let (vertices, triangles, _) = simplify(&vertices, triangles, &[], MAX_TRIANGLES);
        let mesh_distance = MeshDistance::new(&vertices, &triangles)?;
        let size = 2.0 * mesh_distance.bounds().half_extents().greatest();
        let tolerance = settings.tolerance.unwrap_or(DEFAULT_TOLERANCE * size).within(LEAST_TOLERANCE * size, size);
        let target = Target::new(mesh_distance, size, tolerance);

        let whole = MeshRegion::whole(&target)?;
        let pieces = join(&target, cut_up(&target, whole, OVERCUT * settings.max_parts)?, settings.max_parts)?;
        let part = |piece: &HullPiece| {
            let points: Vec<_> = piece
                .hull
                .vertices
                .iter()
                .map(|&vertex| frame.rotation.rotate(vertex - piece.bounds.center()))
                .collect();
            Ok((
                Self::hull_with_limit(&points, settings.max_vertices)?,
                Transform::at(frame.apply(piece.bounds.center())),
            ))
        };
        Self::compound(&pieces.iter().map(part).collect::<Result<Vec<_>>>()?)
    }
}

/// Cuts whichever piece stands out most.
fn cut_up(target: &Target, whole: MeshRegion, max_pieces: usize) -> Result<Vec<HullPiece>> {
    let (mut regions, mut finished) = (vec![whole], Vec::new());
    while regions.len() + finished.len() < max_pieces {
        regions.sort_by(|a, b| a.bulge.height.total_cmp(&b.bulge.height));
        let Some(worst) = regions.pop_if(|region| region.bulge.height > target.tolerance) else { break };
        match worst.cut(target)? {
            Some(halves) => regions.extend(halves),
            None => finished.push(worst.piece),
        }
    }
    finished.extend(regions.into_iter().map(|region| region.piece));
    Ok(finished)
}

/// Two pieces, and the piece that they would make.
struct Join {
    pair: [usize; 2],
    joined: HullPiece,
    added_volume: f32,
    /// False once it is known to exceed the tolerance.
    may_be_free: bool,
}

/// Makes every join that stays within the tolerance, then as many others as needed; always that which adds least.
fn join(target: &Target, pieces: Vec<HullPiece>, max_parts: usize) -> Result<Vec<HullPiece>> {
    let mut joiner = Joiner { target, pieces: Vec::new(), joins: Vec::new(), reach: target.tolerance };
    pieces.into_iter().try_for_each(|piece| joiner.add(piece))?;
    loop {
        let is_forced = joiner.pieces.iter().flatten().count() > max_parts;
        match joiner.cheapest_free().or_else(|| joiner.cheapest(|_| is_forced)) {
            Some(index) => joiner.make(index)?,
            None if is_forced => {
                joiner.reach *= 4.0;
                core::mem::take(&mut joiner.pieces).into_iter().flatten().try_for_each(|piece| joiner.add(piece))?;
            }
            None => return Ok(joiner.pieces.into_iter().flatten().collect()),
        }
    }
}

struct Joiner<'a> {
    target: &'a Target,
    /// A piece that has been joined leaves a gap.
    pieces: Vec<Option<HullPiece>>,
    joins: Vec<Join>,
    /// Pieces farther apart than this are not considered.
    reach: f32,
}

impl Joiner<'_> {
    fn add(&mut self, piece: HullPiece) -> Result<()> {
        let surroundings = piece.bounds.inflated(self.reach);
        for (index, other) in self.pieces.iter().enumerate() {
            if let Some(other) = other.as_ref().filter(|other| other.bounds.overlaps(&surroundings)) {
                let joined =
                    HullPiece::around(&[&piece.hull.vertices[..], &other.hull.vertices].concat(), self.target)?;
                let added_volume = joined.volume - piece.volume - other.volume;
                // A hull that swallowed other pieces would stand out nowhere, but would count their mass twice.
                let may_be_free = added_volume <= 0.25 * self.target.tolerance * joined.area;
                self.joins.push(Join { pair: [index, self.pieces.len()], joined, added_volume, may_be_free });
            }
        }
        self.pieces.push(Some(piece));
        Ok(())
    }

    fn cheapest(&self, is_allowed: impl Fn(&Join) -> bool) -> Option<usize> {
        let allowed = self.joins.iter().enumerate().filter(|(_, join)| is_allowed(join));
        allowed.min_by(|a, b| a.1.added_volume.total_cmp(&b.1.added_volume)).map(|(index, _)| index)
    }

    fn cheapest_free(&mut self) -> Option<usize> {
        while let Some(index) = self.cheapest(|join| join.may_be_free) {
            if self.joins[index].joined.bulge(self.target, self.target.tolerance).height <= self.target.tolerance {
                return Some(index);
            }
            self.joins[index].may_be_free = false;
        }
        None
    }

    fn make(&mut self, index: usize) -> Result<()> {
        let Join { pair, joined, .. } = self.joins.swap_remove(index);
        self.joins.retain(|join| !join.pair.iter().any(|piece| pair.contains(piece)));
        pair.into_iter().for_each(|piece| self.pieces[piece] = None);
        self.add(joined)
    }
}
