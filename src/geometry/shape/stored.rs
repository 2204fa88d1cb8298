//! Shapes as they are stored. Each is one record, whose digest is its name, and names the shapes that it is made of.

use super::field::FieldDef;
use super::{Compound, CompoundChild, DistanceGrid, Geometry, HeightFieldDef, Hull, Mesh, Shape};
use crate::base::error::{Error, Result, check};
use crate::base::math::{Aabb, Transform, Vec3};
use crate::base::simd::StandardFloats;
use crate::base::stored::{FileKind, FileWriter, Reader, Stored, StoredFile, digest, fault, put_list, require, within};
use crate::geometry::tree::PackedTree;
use std::collections::{BTreeMap, BTreeSet};

// The first byte of a record.
const SPHERE: u8 = 0;
const CAPSULE: u8 = 1;
const CUBOID: u8 = 2;
const CYLINDER: u8 = 3;
const HULL: u8 = 4;
const PLANE: u8 = 5;
const MESH: u8 = 6;
const HEIGHT_FIELD: u8 = 7;
const COMPOUND: u8 = 8;
const FIELD: u8 = 9;
/// A mesh or a field at another scale, which shares its data.
const SCALED: u8 = 10;

/// Reading a shape takes at most about this many times its size.
const READING_FACTOR: usize = 4;

/// What a shape works out when it is first stored.
pub(super) struct Identity {
    name: u128,
    unscaled: Option<Shape>,
}

impl Shape {
    /// The shape as it has been cooked, in the stored format.
    ///
    /// ```
    /// let shape = keel::Shape::capsule(0.3, 0.5)?;
    /// assert_eq!(keel::Shape::from_bytes(&shape.to_bytes()?)?.content_hash(), shape.content_hash());
    /// # Ok::<(), keel::Error>(())
    /// ```
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let (_floats, mut list) = (StandardFloats::enter(), ShapeList::default());
        list.add(self);
        let mut file = FileWriter::new(FileKind::Shape, list.size())?;
        list.write(&mut file);
        Ok(file.finish())
    }

    /// Reads what [`Shape::to_bytes`] wrote, in this version or an earlier one.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let (_floats, file) = (StandardFloats::enter(), StoredFile::open(bytes, FileKind::Shape, 1)?);
        ShapeLibrary::default().read(&file.tables[0])?.ok_or_else(|| Error::invalid("the bytes hold no shape"))
    }

    /// A hash of its geometry, by which a saved world can name it. It is the same on every platform, and after loading.
    pub fn content_hash(&self) -> u128 {
        self.identity().name
    }

    fn identity(&self) -> &Identity {
        self.0.identity.get_or_init(|| {
            let (_floats, mut record) = (StandardFloats::enter(), Vec::new());
            let unscaled = match self.geometry() {
                Geometry::Mesh(mesh) if mesh.scale().factors != Vec3::ONE => Some(Geometry::Mesh(mesh.unscaled())),
                Geometry::Field(field) if field.scale().factors != Vec3::ONE => Some(Geometry::Field(field.unscaled())),
                _ => None,
            };
            let unscaled = unscaled.map(Self::new);
            self.put_record(unscaled.as_ref(), &mut record);
            Identity { name: digest(&record), unscaled }
        })
    }

    fn put_record(&self, unscaled: Option<&Shape>, bytes: &mut Vec<u8>) {
        match (self.geometry(), unscaled) {
            (Geometry::Mesh(mesh), Some(base)) => (SCALED, (base.content_hash(), mesh.scale().factors)).put(bytes),
            (Geometry::Field(field), Some(base)) => (SCALED, (base.content_hash(), field.scale().factors)).put(bytes),
            (&Geometry::Sphere { radius }, _) => (SPHERE, radius).put(bytes),
            (&Geometry::Capsule { radius, half_height }, _) => (CAPSULE, [radius, half_height]).put(bytes),
            (&Geometry::Cuboid { half_extents }, _) => (CUBOID, half_extents).put(bytes),
            (&Geometry::Cylinder { radius, half_height }, _) => (CYLINDER, [radius, half_height]).put(bytes),
            (Geometry::Plane, _) => PLANE.put(bytes),
            (Geometry::Hull(hull), _) => {
                let faces: Vec<Vec<u8>> = (0..hull.planes.len()).map(|face| hull.face(face).to_vec()).collect();
                (HULL, (hull.vertices.clone(), faces)).put(bytes);
            }
            (Geometry::Mesh(mesh), None) => {
                MESH.put(bytes);
                mesh.put(bytes);
            }
            (Geometry::HeightField(field), _) => {
                (HEIGHT_FIELD, (field.scale().factors, field.contents())).put(bytes);
                field.put_tree(bytes);
            }
            (Geometry::Compound(compound), _) => {
                (COMPOUND, self.children().map(|(shape, place)| (shape.content_hash(), *place)).collect::<Vec<_>>())
                    .put(bytes);
                compound.put_tree(bytes);
            }
            (Geometry::Field(field), None) => {
                let DistanceGrid { origin, cell_size, counts, values } = field.grid();
                (FIELD, (counts.map(|count| count as u32), (*origin, *cell_size))).put(bytes);
                put_list(values, bytes);
                field.put_tree(bytes);
            }
        }
    }
}

/// The shapes that are to be written, each once, and after those that it names.
#[derive(Default)]
pub(crate) struct ShapeList {
    shapes: Vec<Shape>,
    names: BTreeSet<u128>,
}

impl ShapeList {
    pub fn add(&mut self, shape: &Shape) {
        if self.names.insert(shape.content_hash()) {
            shape
                .identity()
                .unscaled
                .iter()
                .chain(shape.children().map(|child| child.0))
                .for_each(|part| self.add(part));
            self.shapes.push(shape.clone());
        }
    }

    /// Those so far will not be written, as the reader has them.
    pub fn leave_out(&mut self) -> Vec<Shape> {
        core::mem::take(&mut self.shapes)
    }

    /// About how many bytes they take.
    pub fn size(&self) -> usize {
        const EACH_TRIANGLE: usize = 28;
        let size = |shape: &Shape| match shape.geometry() {
            Geometry::Mesh(_) => shape.mesh_report().map_or(0, |report| EACH_TRIANGLE * report.triangles as usize),
            Geometry::HeightField(field) => 3 * field.triangle_count(),
            Geometry::Field(field) => size_of_val(&field.grid().values[..]),
            _ => 0,
        };
        self.shapes.iter().filter(|shape| shape.identity().unscaled.is_none()).map(size).sum()
    }

    pub fn write(&self, file: &mut FileWriter) {
        file.table(&self.shapes, |shape, bytes| shape.put_record(shape.identity().unscaled.as_ref(), bytes));
    }
}

/// The shapes that records can name.
#[derive(Default)]
pub(crate) struct ShapeLibrary(BTreeMap<u128, Shape>);

impl ShapeLibrary {
    pub fn of(shapes: &[Shape]) -> Self {
        Self(shapes.iter().map(|shape| (shape.content_hash(), shape.clone())).collect())
    }

    pub fn get(&self, name: u128) -> Result<Shape> {
        let missing = || Error::invalid(format!("the shape {name:032x} is named, but was neither saved nor given"));
        self.0.get(&name).cloned().ok_or_else(missing)
    }

    /// Takes in those that it lacks, and returns the last.
    pub fn read(&mut self, records: &[&[u8]]) -> Result<Option<Shape>> {
        let mut last = None;
        for (index, record) in records.iter().enumerate() {
            let name = digest(record);
            if !self.0.contains_key(&name) {
                check::room(record.len().saturating_mul(READING_FACTOR))?;
                let (shape, unscaled) = Reader::whole(record, 0, |from| self.take(from))
                    .map_err(|error| within(error, format_args!("shape {index}")))?;
                shape.0.identity.get_or_init(|| Identity { name, unscaled });
                self.0.insert(name, shape);
            }
            last = self.0.get(&name).cloned();
        }
        Ok(last)
    }

    /// Also returns the shape that it is a scaled copy of.
    fn take(&self, from: &mut Reader) -> Result<(Shape, Option<Shape>)> {
        let shape = match from.take()? {
            SPHERE => Shape::sphere(from.take()?)?,
            CAPSULE => Shape::capsule(from.take()?, from.take()?)?,
            CUBOID => Shape::cuboid(from.take()?)?,
            CYLINDER => Shape::cylinder(from.take()?, from.take()?)?,
            HULL => Hull::with_faces(from.field("vertices")?, &from.field::<Vec<Vec<u8>>>("faces")?)?,
            PLANE => Shape::plane()?,
            MESH => Shape::new(Geometry::Mesh(Mesh::take(from)?)),
            HEIGHT_FIELD => {
                let ((scale, samples), heights, materials): (_, Vec<f32>, Vec<u16>) =
                    (from.take()?, from.take()?, from.take()?);
                let def = HeightFieldDef { samples, spacing: [1.0; 2], heights: &heights, materials: &materials };
                Shape::height_field_under(&def, &mut stored_tree(from))?.scaled(scale)?
            }
            COMPOUND => self.compound(from)?,
            FIELD => {
                let ((samples, (origin, cell_size)), distances): (_, Vec<f32>) = from.take()?;
                Shape::field_under(&FieldDef::new(samples, origin, cell_size, &distances), &mut stored_tree(from))?
            }
            SCALED => {
                let (base, scale): (_, Vec3) = (self.get(from.take()?)?, from.take()?);
                let is_shared = matches!(base.geometry(), Geometry::Mesh(_) | Geometry::Field(_));
                require(
                    is_shared && base.identity().unscaled.is_none() && scale != Vec3::ONE,
                    "it scales a wrong shape",
                )?;
                return Ok((base.scaled(scale)?, Some(base)));
            }
            code => return Err(fault(format_args!("{code} is no kind of shape"))),
        };
        Ok((shape, None))
    }

    fn compound(&self, from: &mut Reader) -> Result<Shape> {
        let children: Vec<(u128, Transform)> = from.field("children")?;
        check::between("the number of children", children.len(), 1, Shape::MAX_CHILDREN)?;
        let child = |(name, transform)| {
            let child = CompoundChild { shape: self.get(name)?, transform };
            let is_simple = !matches!(child.shape.geometry(), Geometry::Compound(_) | Geometry::Plane);
            require(is_simple, "a child is a compound or a plane").and_then(|()| child.check()).map(|()| child)
        };
        Compound::build(children.into_iter().map(child).collect::<Result<_>>()?, &mut stored_tree(from))
    }
}

fn stored_tree(from: &mut Reader) -> impl FnMut(&[Aabb], usize) -> Result<(PackedTree, Vec<u32>)> {
    |bounds, max_leaf| PackedTree::take_over(from, bounds, max_leaf)
}
