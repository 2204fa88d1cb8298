//! Signed distance fields: solids of any form that can be dynamic.

mod grid;

pub(crate) use grid::DistanceGrid;

use super::mass::Solid;
use super::primitive::check_size;
use super::summary::ShapeSummary;
use super::{Geometry, Scale, Shape, check_points, try_collect};
use crate::base::error::{Error, Result, check};
use crate::base::math::{Aabb, Vec3};
use crate::base::simd::portable::Portable;
use crate::base::simd::{LANES, Lanes, Real, StandardFloats};
use crate::geometry::tree::{PackedTree, TreeSource};
use grid::Net;
use std::sync::Arc;

/// The input of [`Shape::field`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct FieldDef<'a> {
    /// The number of samples along x, y and z.
    pub samples: [u32; 3],
    /// Where the first sample lies.
    pub origin: Vec3,
    /// In metres, between samples.
    pub cell_size: f32,
    /// In metres, negative inside, with x running fastest, then y. None on the grid's border is negative.
    pub distances: &'a [f32],
}

impl<'a> FieldDef<'a> {
    /// A field from its grid.
    pub fn new(samples: [u32; 3], origin: Vec3, cell_size: f32, distances: &'a [f32]) -> Self {
        Self { samples, origin, cell_size, distances }
    }
}

pub(crate) struct DistanceField {
    cooked: Arc<CookedField>,
    scale: Scale,
}

/// What every scale of a field shares.
struct CookedField {
    grid: DistanceGrid,
    net: Net,
    /// Over the net's points.
    tree: PackedTree,
    order: Vec<u32>,
    solid: Solid,
}

impl Shape {
    /// A solid given by its signed distance at the points of a grid, and interpolated between them.
    pub fn field(def: &FieldDef) -> Result<Self> {
        let _floats = StandardFloats::enter();
        Self::field_under(def, &mut PackedTree::build)
    }

    pub(super) fn field_under(def: &FieldDef, tree_over: TreeSource) -> Result<Self> {
        for (count, name) in def.samples.into_iter().zip(["x", "y", "z"]) {
            check::count_from(&format!("the number of samples along {name}"), count as usize, 3, 1 << 16)?;
        }
        let counts = def.samples.map(|count| count as usize);
        let count = check::count("the number of samples", counts.iter().product(), Self::MAX_SAMPLES)?;
        if def.distances.len() != count {
            return Err(Error::argument("the number of distances", def.distances.len(), count));
        }
        let cell_size = check_size("cell_size", def.cell_size)?;
        let values = try_collect(def.distances.iter().copied())?;
        DistanceField::build_under(DistanceGrid { origin: def.origin, cell_size, counts, values }, tree_over)
    }
}

impl DistanceField {
    pub fn build(grid: DistanceGrid) -> Result<Shape> {
        Self::build_under(grid, &mut PackedTree::build)
    }

    pub(super) fn put_tree(&self, bytes: &mut Vec<u8>) {
        self.cooked.tree.put_with_order(&self.cooked.order, bytes);
    }

    fn build_under(grid: DistanceGrid, tree_over: TreeSource) -> Result<Shape> {
        check_grid(&grid)?;
        let net = grid.net()?;
        let corners = grid.triangles(&net).map(|triangle| triangle.map(|point| net.points[point as usize]));
        let solid = Solid::enclosed(net.bounds.center(), corners);
        if net.points.is_empty() || solid.volume <= 0.0 {
            return Err(Error::invalid("no distance is clearly negative; a field needs an inside"));
        }
        let (tree, order) = tree_over(&try_collect(net.points.iter().map(|&point| Aabb::new(point, point)))?, LANES)?;
        let cooked = Arc::new(CookedField { grid, net, tree, order, solid });
        Ok(Shape::new(Geometry::Field(Self { cooked, scale: Scale::new(Vec3::ONE) })))
    }

    /// The signed distance at any point, and the unit direction in which it grows.
    ///
    /// Under a scale that is not uniform, the distance is right only near the surface, and its sign everywhere.
    #[inline]
    pub fn sample(&self, point: Vec3) -> (f32, Vec3) {
        self.sample_within(point)
            .unwrap_or_else(|| self.rescale(self.cooked.extrapolate(point.scaled(self.scale.inverse))))
    }

    /// As [`DistanceField::sample`], but gives up on a point outside the grid, which is outside the solid and costs far
    /// more.
    #[inline(always)]
    pub fn sample_within(&self, point: Vec3) -> Option<(f32, Vec3)> {
        let (stored, grid) = (point.scaled(self.scale.inverse), &self.cooked.grid);
        grid.bounds().contains(&Aabb::new(stored, stored)).then(|| self.rescale(grid.interpolate(stored)))
    }

    #[inline(always)]
    fn rescale(&self, (distance, gradient): (f32, Vec3)) -> (f32, Vec3) {
        let gradient = gradient.try_normalized().unwrap_or(Vec3::Y).scaled(self.scale.inverse);
        let stretch = gradient.length().recip_or_zero();
        (distance * stretch, gradient * stretch)
    }

    #[inline(always)]
    pub fn scale(&self) -> &Scale {
        &self.scale
    }

    /// The longest side of a cell, which is about the spacing of the surface points.
    #[inline(always)]
    pub fn cell_size(&self) -> f32 {
        self.cooked.grid.cell_size * self.scale.factors.abs().greatest()
    }

    /// One point on the surface in each cell that it crosses.
    pub fn surface_points(&self) -> impl ExactSizeIterator<Item = Vec3> {
        self.cooked.net.points.iter().map(|point| point.scaled(self.scale.factors))
    }

    /// Visits each surface point within `bounds`, with its place in [`DistanceField::surface_points`].
    #[inline(always)]
    pub fn for_each_surface_point<F: Lanes>(&self, bounds: &Aabb, mut visit: impl FnMut(u32, Vec3)) {
        let CookedField { net, tree, order, .. } = &*self.cooked;
        tree.overlap::<F>(
            &self.scale.stored_bounds(bounds),
            #[inline(always)]
            |leaf| {
                for &index in &order[tree.leaf_range(leaf)] {
                    let point = net.points[index as usize].scaled(self.scale.factors);
                    if bounds.contains(&Aabb::new(point, point)) {
                        visit(index, point);
                    }
                }
                true
            },
        );
    }

    /// About how many triangles its tessellation has.
    pub(super) fn triangle_count(&self) -> usize {
        2 * self.cooked.net.points.len()
    }

    pub(super) fn tessellate(&self) -> (Vec<Vec3>, Vec<[u32; 3]>) {
        let triangles = self.cooked.grid.triangles(&self.cooked.net);
        let wound = triangles.map(|[a, b, c]| if self.scale.mirrors { [a, c, b] } else { [a, b, c] });
        (self.surface_points().collect(), wound.collect())
    }

    pub(super) fn scaled(&self, scale: Vec3) -> Self {
        Self { cooked: self.cooked.clone(), scale: self.scale.then(scale) }
    }

    pub(super) fn unscaled(&self) -> Self {
        Self { cooked: self.cooked.clone(), scale: Scale::new(Vec3::ONE) }
    }

    pub(super) fn grid(&self) -> &DistanceGrid {
        &self.cooked.grid
    }

    pub(super) fn summary(&self) -> ShapeSummary {
        let CookedField { grid, net, solid, .. } = &*self.cooked;
        let bounds = net.bounds.union(&self.cooked.tree.bounds());
        let depth = -grid.interpolate(solid.centroid.max(bounds.min).min(bounds.max)).0;
        ShapeSummary {
            // The centroid may lie outside, as a chair's does, but no part is much thinner than a cell.
            inner_radius: depth.at_least(grid.cell_size) * self.scale.factors.abs().least(),
            ..ShapeSummary::boxed(self.scale.bounds(&bounds), solid.scaled(self.scale.factors))
        }
    }
}

impl CookedField {
    /// Carries the distance on from where the line to the nearest surface point enters the grid.
    #[inline(never)]
    fn extrapolate(&self, point: Vec3) -> (f32, Vec3) {
        let (mut nearest, mut least) = (self.net.points[0], f32::INFINITY);
        self.tree.nearest::<Portable>(point, least, |leaf, _| {
            for candidate in self.order[self.tree.leaf_range(leaf)].iter().map(|&index| self.net.points[index as usize])
            {
                let distance = (point - candidate).length();
                (nearest, least) = if distance < least { (candidate, distance) } else { (nearest, least) };
            }
            least
        });
        let (Aabb { min, max }, way) = (self.grid.bounds(), point - nearest);
        let room =
            |axis: usize| ((if way[axis] > 0.0 { max } else { min })[axis] - nearest[axis]).abs() / way[axis].abs();
        let entry = nearest + way * room(0).at_most(room(1).at_most(room(2).at_most(1.0)));
        let (distance, gradient) = self.grid.interpolate(entry);
        let normal = gradient.normalized();
        let carried = distance + normal.dot(point - entry);
        // Far from a curved surface the tangent plane falls short, and the nearest point is the better guide.
        let squared_spacing = self.grid.cell_size * self.grid.cell_size;
        let is_close = carried > 0.0 && least * least - carried * carried <= squared_spacing;
        if is_close { (carried, normal) } else { (least, way) }
    }
}

fn check_grid(grid: &DistanceGrid) -> Result<()> {
    check_points("the grid's corners", &[grid.origin, grid.bounds().max])?;
    let is_on_border =
        |index| grid.place(index).into_iter().zip(grid.counts).any(|(at, count)| at == 0 || at == count - 1);
    for (index, &value) in grid.values.iter().enumerate() {
        let allowed = match value {
            _ if !(-1e9..=1e9).contains(&value) => "finite, within ±1e9 m",
            ..0.0 if is_on_border(index) => "zero or more, as it is on the border and the grid must enclose the solid",
            _ => continue,
        };
        return Err(Error::argument(&format!("distances[{index}]"), value, allowed));
    }
    Ok(())
}
