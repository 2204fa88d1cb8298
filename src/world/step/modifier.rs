//! Shows the new contacts to the host's modifier.

use crate::base::parallel::Workers;
use crate::state::contact::{Contacts, PairNews, modify};
use crate::world::World;

const MODIFY_CHUNK: usize = 64;

impl World {
    pub(super) fn modify_contacts(&mut self) {
        let Some(modifier) = &self.modifier else { return };
        let (Contacts { headers, items, .. }, scratch) = (&mut self.contacts, &mut self.scratch);
        scratch.indices.clear();
        scratch.indices.extend(scratch.update.news().of(PairNews::Modified));
        let workers = if self.settings.parallel_callbacks { &self.workers } else { Workers::SERIAL };
        let (bodies, colliders) = (&self.bodies, &self.colliders);
        workers.for_each_selection(
            items.write_some(scratch.indices.iter().copied()),
            &scratch.indices,
            MODIFY_CHUNK,
            &mut scratch.units,
            |own, mut items, ()| {
                for &index in own {
                    let (contact, center) = (&mut items[index], bodies[headers[index as usize].bodies[0]].center);
                    for manifold in &mut contact.manifolds {
                        modify(modifier, manifold, contact.colliders, center, (bodies, colliders));
                    }
                    contact.manifolds.retain(|manifold| !manifold.points().is_empty());
                }
            },
        );
        for &index in &scratch.indices {
            headers[index as usize].manifolds = items[index as usize].manifolds.len() as u16;
        }
    }
}
