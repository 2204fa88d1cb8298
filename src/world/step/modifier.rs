//! Shows the new contacts to the host's modifier.

use crate::base::parallel::Workers;
use crate::state::contact::{Change, Contacts, PairFlags, modify};
use crate::world::World;

const MODIFY_CHUNK: usize = 64;

impl World {
    pub(super) fn modify_contacts(&mut self) {
        let Some(modifier) = &self.modifier else { return };
        let (Contacts { headers, items, .. }, scratch) = (&mut self.contacts, &mut self.scratch);
        let is_modified = |&(index, change): &(u32, Change)| {
            headers[index as usize].flags.contains(PairFlags::MODIFY)
                && matches!(change, Change::Collided { manifolds: 1.., .. })
        };
        scratch.indices.clear();
        scratch
            .indices
            .extend(scratch.update.changes.iter().filter(|change| is_modified(change)).map(|change| change.0));
        scratch.indices.sort_unstable();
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
        for change in scratch.update.changes.iter_mut().filter(|change| is_modified(change)) {
            if let (index, Change::Collided { manifolds, .. }) = change {
                *manifolds = items[*index as usize].manifolds.len() as u16;
            }
        }
    }
}
