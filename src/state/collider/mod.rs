//! Colliders as they are stored: shapes on bodies.

mod def;
mod filter;
mod material;
mod refit;
mod tally;

pub use def::ColliderDef;
pub use filter::{Filter, LAYERS};
pub(crate) use filter::{FilterReason, LayerMatrix};
pub use material::{Combine, Material};
pub(crate) use refit::{BoundsMargin, Refit, Stretch, local_bounds};
pub(crate) use tally::TallyTree;

use crate::base::id::{Arena, BitSet, ColliderId, NONE, WorldTag};
use crate::base::math::{Pose, Vec3};
use crate::base::memory::footprint;
use crate::base::reuse::clone_by_field;
use crate::collision::broad::BoxClass;
use crate::geometry::shape::{Geometry, MassProperties, Shape};
use crate::state::body::{Body, BodyType, CcdMode, Extent};
use std::sync::Arc;

#[derive(Default)]
#[repr(C)]
pub(crate) struct Collider {
    /// Scaled. `None` only in a free slot.
    shape: Option<Shape>,
    /// In the world; it follows the body's.
    pub pose: Pose,
    pub body: u32,
    /// These three are the body's, copied so that pairs need not fetch it.
    pub body_type: BodyType,
    pub is_speculative: bool,
    pub is_on_character: bool,
    pub stretch: Stretch,
    pub def: ColliderDef,
    /// The materials that a mesh's or height field's triangles name.
    pub materials: Option<Arc<[Material]>>,
    /// The shape before scaling.
    source: Option<Shape>,
    /// The mass of an earlier shape, kept through a change of detail.
    pub kept_mass: Option<Arc<MassProperties>>,
    /// The gap that a character's capsule keeps. It is zero for any other collider.
    pub skin: f32,
    /// The head of its list of pairs; see `contact::Contacts`.
    pub first_pair: u32,
    next: u32,
    previous: u32,
}

clone_by_field! {
    Collider { pose, body, body_type, is_speculative, is_on_character, stretch, def, skin, first_pair, next, previous }
    shared { shape: Shape::ptr_eq, source: Shape::ptr_eq, materials: Arc::ptr_eq, kept_mass: Arc::ptr_eq }
}

impl Collider {
    pub fn new(body: u32, body_type: BodyType, def: ColliderDef, source: Shape, scaled: Shape) -> Self {
        Self { shape: Some(scaled), source: Some(source), body, body_type, def, first_pair: NONE, ..Default::default() }
    }

    #[inline(always)]
    pub fn shape(&self) -> &Shape {
        self.shape.as_ref().expect("a live collider has a shape")
    }

    pub fn source(&self) -> &Shape {
        self.source.as_ref().expect("a live collider has a shape")
    }

    pub fn set_shape(&mut self, source: Shape, scaled: Shape) {
        (self.source, self.shape) = (Some(source), Some(scaled));
    }

    #[inline(always)]
    pub fn material(&self, index: u16) -> &Material {
        self.materials.as_ref().and_then(|table| table.get(usize::from(index))).unwrap_or(&self.def.material)
    }

    /// The type that filters see. A character finds its own way through the scenery, so to them it is kinematic.
    #[inline(always)]
    pub fn filtered_type(&self) -> BodyType {
        if self.is_on_character { BodyType::Kinematic } else { self.body_type }
    }

    pub fn box_class(&self) -> BoxClass {
        match self.body_type {
            BodyType::Static => BoxClass::Static,
            _ if self.skin > 0.0 => BoxClass::Character,
            _ => BoxClass::Moving,
        }
    }

    /// Its mass in its own frame.
    pub fn mass(&self) -> Option<MassProperties> {
        let has_mass = self.def.density > 0.0 && self.is_solid();
        has_mass.then(|| self.kept_mass.as_deref().copied().unwrap_or(self.shape().mass_properties(self.def.density)))
    }

    pub fn fits(&self, body_type: BodyType) -> bool {
        body_type != BodyType::Dynamic || self.def.is_trigger || self.is_solid()
    }

    fn is_solid(&self) -> bool {
        !self.def.is_trigger && self.shape().check_dynamic().is_ok()
    }

    /// Its sizes about `center`, a point in its body's frame.
    fn extent(&self, center: Vec3) -> Extent {
        let shape = self.shape();
        let offset = (self.def.transform.translation - center).length();
        let reach = offset + shape.outer_radius();
        let swing = match *shape.geometry() {
            Geometry::Sphere { .. } => offset,
            Geometry::Capsule { half_height, .. } => offset + half_height,
            _ => reach,
        };
        Extent { reach, swing, thickness: shape.inner_radius() }
    }
}

pub(crate) struct Colliders {
    pub items: Arena<ColliderId, Collider>,
    /// Those whose bodies are awake.
    pub awake: BitSet,
    pub triggers: usize,
}

footprint!(Colliders { items, awake });

clone_by_field!(Colliders { items, awake, triggers });

impl Colliders {
    pub fn new(world: &WorldTag) -> Self {
        Self { items: Arena::new(world), awake: BitSet::default(), triggers: 0 }
    }

    pub fn insert(&mut self, body: &mut Body, collider: Collider) -> u32 {
        self.triggers += usize::from(collider.def.is_trigger);
        let index = self.items.insert(collider);
        self.link(body, index);
        index
    }

    /// The same for a copy, which it puts on the body with this index.
    #[inline(always)]
    pub fn insert_copy(&mut self, (body_index, body): (u32, &mut Body), collider: &Collider) -> u32 {
        self.triggers += usize::from(collider.def.is_trigger);
        let index = self.items.insert_copy(collider);
        self.items[index].body = body_index;
        self.link(body, index);
        index
    }

    /// Puts a collider at the head of a body's list.
    #[inline]
    pub fn link(&mut self, body: &mut Body, index: u32) {
        let (next, collider) = (core::mem::replace(&mut body.first_collider, index), &mut self.items[index]);
        (collider.next, collider.previous, collider.body_type) = (next, NONE, body.def.body_type);
        (collider.is_speculative, collider.is_on_character) =
            (body.def.ccd == CcdMode::Speculative, body.is_character());
        if next != NONE {
            self.items[next].previous = index;
        }
    }

    pub fn remove(&mut self, body: &mut Body, index: u32) {
        self.unlink(body, index);
        self.triggers -= usize::from(self.items.remove(index).def.is_trigger);
    }

    /// Takes a collider off its body's list.
    pub fn unlink(&mut self, body: &mut Body, index: u32) {
        let Collider { next, previous, .. } = self.items[index];
        self.awake.remove(index);
        if next != NONE {
            self.items[next].previous = previous;
        }
        *if previous == NONE { &mut body.first_collider } else { &mut self.items[previous].next } = next;
    }

    /// A body's colliders, newest first.
    pub fn of(&self, body: &Body) -> impl Iterator<Item = u32> + use<'_> {
        let listed = |index: u32| (index != NONE).then_some(index);
        core::iter::successors(listed(body.first_collider), move |&index| listed(self.items[index].next))
    }

    /// The collider after this one on its body, or `NONE`: for loops that change the world as they go.
    pub fn after(&self, index: u32) -> u32 {
        self.items[index].next
    }
}

impl core::ops::Index<u32> for Colliders {
    type Output = Collider;
    #[inline(always)]
    fn index(&self, index: u32) -> &Collider {
        &self.items[index]
    }
}

impl core::ops::IndexMut<u32> for Colliders {
    #[inline(always)]
    fn index_mut(&mut self, index: u32) -> &mut Collider {
        &mut self.items[index]
    }
}
