//! What must hold between any two calls. The property test and the fuzz targets check it after each.

use super::World;
use crate::base::error::{Error, ErrorKind, Result, check};
use crate::base::id::NONE;
use crate::base::math::{Aabb, Vec3};
use crate::base::simd::portable::Portable;
use crate::state::body::Body;
use crate::state::collider::Collider;

/// Names the condition that fails, and the item that it fails for.
macro_rules! require {
    ($noun:literal $index:ident: $($condition:expr),+ $(,)?) => {$(
        let holds: bool = $condition;
        if !holds {
            return Err(Error::new(ErrorKind::Internal, format!("{} {} breaks `{}`", $noun, $index, stringify!($condition))));
        }
    )+};
}

impl World {
    /// Checks every invariant, in time that grows with the whole world.
    #[doc(hidden)]
    pub fn validate(&self) -> Result<()> {
        self.bodies.items.iter().try_for_each(|(index, body)| self.validate_body(index, body))?;
        self.colliders.items.iter().try_for_each(|(index, collider)| self.validate_collider(index, collider))?;
        self.joints.defs.iter().try_for_each(|(index, _)| self.validate_joint(index))?;
        self.validate_totals()
    }

    fn validate_body(&self, index: u32, body: &Body) -> Result<()> {
        let (state, is_awake) = (body.def.state, self.bodies.awake.contains(index));
        let summary = self.bodies.summaries[index as usize];
        require! { "body" index:
            check::pose("pose", state.pose).is_ok(),
            (state.pose.rotation.dot(state.pose.rotation) - 1.0).abs() < 1e-4,
            state.linear_velocity.is_finite() && state.angular_velocity.is_finite(),
            !is_awake || (body.def.enabled && !body.is_static()),
            body.spindle == state.pose.rotation.rotate(self.colliders.spindle_of(body)),
            (summary.mass > 0.0) == body.is_dynamic(),
            summary.mass.is_finite() && summary.travel.is_finite(),
            self.colliders.of(body).all(|own| self.colliders.items.contains(own) && self.colliders[own].body == index),
        }
        Ok(())
    }

    fn validate_collider(&self, index: u32, collider: &Collider) -> Result<()> {
        let body = &self.bodies[collider.body];
        require! { "collider" index:
            self.bodies.items.contains(collider.body),
            self.colliders.of(body).any(|own| own == index),
            collider.body_type == body.def.body_type,
            self.colliders.awake.contains(index) == self.bodies.awake.contains(collider.body),
            body.def.enabled || collider.first_pair == NONE,
            !body.def.enabled || self.is_in_its_tree(index, collider),
            !body.def.enabled || collider.pose == body.place(&collider.def.transform),
        }
        self.contacts.of(&self.colliders, index).try_for_each(|(pair, side)| self.validate_pair(pair, side, index))
    }

    fn is_in_its_tree(&self, index: u32, collider: &Collider) -> bool {
        let (bounds, mut is_found): (&Aabb, _) = (self.broad.bounds(index), false);
        self.broad.tree(collider.box_class()).overlap::<Portable>(bounds, |id| {
            is_found |= id == index;
            !is_found
        });
        is_found && bounds.min.is_finite() && bounds.max.is_finite()
    }

    fn validate_pair(&self, index: u32, side: usize, collider: u32) -> Result<()> {
        let (header, contact) = (&self.contacts.headers[index as usize], &self.contacts.items[index as usize]);
        let is_unit = |normal: Vec3| (normal.length_squared() - 1.0).abs() < 1e-2;
        require! { "pair" index:
            contact.colliders[side] == collider,
            self.contacts.find(contact.colliders) == Some(index),
            header.bodies[side] == self.colliders[collider].body,
            header.body_types[side] == self.colliders[collider].body_type,
            usize::from(header.manifolds) == contact.manifolds.len(),
            contact.manifolds.iter().all(|manifold| manifold.points().len() <= header.points.into()),
            header.is_watched() || !(contact.is_open || contact.is_over_threshold),
            !self.bodies.awake.contains(header.bodies[side]) || self.contacts.active.contains(index),
            contact.manifolds.iter().all(|manifold| is_unit(manifold.face.normal)),
        }
        Ok(())
    }

    fn validate_joint(&self, index: u32) -> Result<()> {
        let header = &self.joints.headers[index as usize];
        for body in header.bodies.into_iter().filter(|&body| body != NONE) {
            require! { "joint" index:
                self.bodies.items.contains(body),
                self.joints.of(body, 0).any(|joint| joint == index),
                !header.is_live || self.bodies[body].def.enabled,
                !header.is_live || !self.bodies.awake.contains(body) || self.joints.active.contains(index),
            }
        }
        Ok(())
    }

    fn validate_totals(&self) -> Result<()> {
        let (colliders, tag) = (|| self.colliders.items.iter(), self.tag.value());
        let pair_ends = colliders().map(|(index, _)| self.contacts.of(&self.colliders, index).count());
        let enabled = colliders().filter(|(_, collider)| self.bodies[collider.body].def.enabled);
        require! { "world" tag:
            pair_ends.sum::<usize>() == 2 * self.contacts.len(),
            enabled.count() == self.broad.trees().iter().map(|tree| tree.len()).sum::<usize>(),
            colliders().filter(|(_, collider)| collider.def.is_trigger).count() == self.colliders.triggers,
            self.bodies.awake.iter().all(|body| self.bodies.items.contains(body)),
            self.colliders.awake.iter().all(|collider| self.colliders.items.contains(collider)),
            self.joints.active.iter().all(|joint| self.joints.defs.contains(joint)),
            self.contacts.active.iter().all(|pair| self.contacts.find(self.contacts.items[pair as usize].colliders) == Some(pair)),
        }
        Ok(())
    }
}
