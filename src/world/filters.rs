//! The world's part in what meets what. Every change takes effect at the next step, and wakes what it affects.

use super::World;
use crate::base::error::{Error, Result, check};
use crate::base::id::ColliderId;
use crate::state::collider::LAYERS;
use crate::state::contact::{ContactModifier, FilterShader, PairFlags, PairInterest};

fn check_layer(layer: u32) -> Result<u32> {
    check::between("layer", layer, 0, LAYERS - 1)
}

impl World {
    /// A row of the layer matrix: a bit for each layer that `layer` meets.
    pub fn layer_mask(&self, layer: u32) -> Result<u64> {
        Ok(self.rules.matrix.row(check_layer(layer)?))
    }

    /// Sets a row of the layer matrix, and the column with it.
    pub fn set_layer_mask(&mut self, layer: u32, meets: u64) -> Result<()> {
        if self.layer_mask(layer)? != meets {
            self.rules.matrix.set_row(layer, meets);
            self.for_each_collider(|world, collider| {
                if world.colliders[collider].def.filter.layer == layer {
                    world.refilter(collider);
                }
            });
        }
        Ok(())
    }

    /// Whether two colliders ignore each other.
    pub fn is_pair_ignored(&self, a: ColliderId, b: ColliderId) -> Result<bool> {
        Ok(self.rules.is_ignored([self.colliders.items.resolve(a)?, self.colliders.items.resolve(b)?]))
    }

    /// Has two colliders ignore each other, whatever their filters say, or meet again.
    pub fn set_pair_ignored(&mut self, a: ColliderId, b: ColliderId, ignored: bool) -> Result<()> {
        let pair = [self.colliders.items.resolve(a)?, self.colliders.items.resolve(b)?];
        if a == b {
            return Err(Error::invalid("the two colliders of an ignored pair are the same one"));
        }
        self.rules.set_ignored(pair, ignored);
        self.refilter(pair[0]);
        Ok(())
    }

    /// Sets or clears the filter shader. Every pair is judged again, killed ones too.
    pub fn set_filter_shader(&mut self, shader: Option<FilterShader>) {
        self.rules.shader = shader;
        self.contacts
            .headers
            .write_some(0..self.contacts.items.len() as u32)
            .iter_mut()
            .filter(|header| header.interest == PairInterest::Killed)
            .for_each(|header| header.interest = PairInterest::Usual);
        self.for_each_collider(Self::refilter);
    }

    /// Sets or clears the contact modifier. See [`Settings::parallel_callbacks`](super::Settings::parallel_callbacks).
    pub fn set_contact_modifier(&mut self, modifier: Option<ContactModifier>) {
        self.modifier = modifier;
        for index in 0..self.contacts.headers.len() {
            let header = self.contacts.headers[index];
            if header.flags.contains(PairFlags::MODIFY) {
                header.bodies.into_iter().for_each(|body| self.wake(body));
            }
        }
    }
}
