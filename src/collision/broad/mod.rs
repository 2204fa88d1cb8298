//! Finds the pairs of boxes that overlap.
//!
//! Queries need trees, so every kind of broad phase keeps one for each [`BoxClass`]. The kinds differ in how they
//! pair up the moving boxes that have moved lately; the trees pair those with all that rests.

mod collect;
mod grid;
mod member;
mod moved;
mod multi_box;
#[cfg(test)]
mod tests;

use crate::base::error::{Result, check};
use crate::base::id::BitSet;
use crate::base::id::Journaled;
use crate::base::math::{Aabb, Position};
use crate::base::memory::footprint;
use crate::base::parallel::Workers;
use crate::base::simd::{Backend, with_lanes};
use crate::geometry::tree::{DynamicTree, SeekerTargets};
use collect::Collector;
use moved::MovedBoxes;

/// Packets of seekers in one task: about ten microseconds of work.
const PACKETS_PER_TASK: usize = 16;

/// How a world finds the pairs of colliders that may touch. Every kind gives the same pairs and the same simulation.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum BroadPhaseKind {
    /// An 8-wide bounding tree. It suits any mix of sizes and spacings.
    #[default]
    Tree,
    /// Sorts what moves along one axis, and sweeps along it.
    SweepAndPrune,
    /// Sweeps each of several regions by itself. What lies outside them all still collides.
    MultiBox {
        /// At most 256 boxes, which may overlap. With none, they are chosen at each step.
        regions: Vec<Aabb>,
    },
    /// A hashed grid, for swarms of bodies of about one size.
    Grid {
        /// In metres. With zero, it is chosen at each step.
        cell_size: f32,
    },
}

impl BroadPhaseKind {
    pub(crate) fn validate(&self) -> Result<()> {
        match self {
            Self::Tree | Self::SweepAndPrune => Ok(()),
            Self::MultiBox { regions } => multi_box::validate(regions),
            Self::Grid { cell_size } => check::non_negative("cell_size", *cell_size).map(drop),
        }
    }
}

/// Which boxes a box is paired with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum BoxClass {
    /// All but its own class.
    #[default]
    Static,
    /// All.
    Moving,
    /// All but its own class, so that a crowd in one place makes no pairs.
    Character,
}

/// The boxes of one class.
#[derive(Default)]
struct BoxSet {
    tree: DynamicTree,
    /// What has been inserted, updated or touched since pairs were last found.
    changed: BitSet,
    /// During a search: the packets with a mark, and those with a seeker.
    marked: BitSet,
    packets: Vec<u32>,
}

footprint!(BoxSet { tree, changed, marked, packets });

impl BoxSet {
    /// Makes seekers of what has changed, and covers the `others` too.
    fn mark(&mut self, others: impl Iterator<Item = u32>) {
        let BoxSet { tree, changed, marked, packets } = self;
        tree.settle();
        changed.iter().for_each(|id| _ = marked.insert(tree.mark(id, true)));
        marked.list_into(packets);
        others.for_each(|id| _ = marked.insert(tree.mark(id, false)));
    }

    fn unmark(&mut self) {
        self.marked.iter().for_each(|packet| self.tree.unmark(packet));
        self.marked.clear();
    }

    fn seek(&self, among: &[SeekerTargets], collector: &Collector, backend: Backend) {
        collector.gather(self.packets.len(), PACKETS_PER_TASK, &|packets, sink| {
            with_lanes!(backend, F => self.tree.seek::<F>(&self.packets[packets], among, sink));
        });
    }

    fn copy_from(&mut self, source: &BoxSet) {
        self.tree.clone_from(&source.tree);
        self.changed.clone_from(&source.changed);
    }
}

/// Finite boxes with small ids. They are floats, so they are measured from an origin that the world keeps near them.
#[derive(Default)]
pub(crate) struct BroadPhase {
    kind: BroadPhaseKind,
    origin: Position,
    bounds: Journaled<Aabb>,
    /// Each box as the last search saw it, or an empty one if the next is to report all its pairs.
    searched: Journaled<Aabb>,
    classes: Journaled<BoxClass>,
    statics: BoxSet,
    moving: BoxSet,
    characters: BoxSet,
    moved: MovedBoxes,
}

footprint!(BroadPhase { bounds, searched, classes, statics, moving, characters, moved });

impl BroadPhase {
    /// The kind must have passed [`BroadPhaseKind::validate`].
    pub fn new(kind: BroadPhaseKind) -> Self {
        Self { kind, ..Self::default() }
    }

    #[inline(always)]
    pub fn origin(&self) -> Position {
        self.origin
    }

    /// Every box must then be updated.
    pub fn set_origin(&mut self, origin: Position) {
        self.origin = origin;
    }

    /// A box around a point of the world, as it is measured here.
    #[inline(always)]
    pub fn place(&self, bounds: &Aabb, at: Position) -> Aabb {
        bounds.placed_at(at - self.origin)
    }

    pub fn insert(&mut self, id: u32, bounds: Aabb, class: BoxClass) {
        self.enlist(id, bounds, class);
        self.side(id).tree.insert(id, bounds);
    }

    /// Inserts static boxes in the arrangement of `layout`, whose leaves are their places in the list.
    pub fn graft(&mut self, layout: &DynamicTree, boxes: &[(u32, Aabb)]) {
        boxes.iter().rev().for_each(|&(id, bounds)| self.enlist(id, bounds, BoxClass::Static));
        self.statics.tree.graft(layout, boxes);
    }

    #[inline(always)]
    fn enlist(&mut self, id: u32, bounds: Aabb, class: BoxClass) {
        if id as usize >= self.bounds.len() {
            self.bounds.resize(id as usize + 1, Aabb::EMPTY);
            self.searched.resize(id as usize + 1, Aabb::EMPTY);
            self.classes.resize(id as usize + 1, BoxClass::default());
        }
        (self.bounds[id as usize], self.classes[id as usize]) = (bounds, class);
        self.touch(id);
    }

    pub fn remove(&mut self, id: u32) {
        self.side(id).tree.remove(id);
        self.delist(id);
    }

    /// For one of many that lie together: it leaves the tree around them as it is, since that is about to go too.
    pub fn uproot(&mut self, id: u32) {
        self.side(id).tree.detach(id);
        self.delist(id);
    }

    fn delist(&mut self, id: u32) {
        self.side(id).changed.remove(id);
        self.moved.remove(id);
        self.bounds[id as usize] = Aabb::EMPTY;
    }

    pub fn update(&mut self, id: u32, bounds: Aabb) {
        self.bounds[id as usize] = bounds;
        self.side(id).tree.update(id, bounds);
        self.touch(id);
    }

    /// Updates any number of boxes, at much less cost each than [`BroadPhase::update`]. If that is a box's only change
    /// before the next search, the pairs that it had in the last are not reported again.
    pub fn update_many(&mut self, moves: &[(u32, Aabb)]) {
        for &(id, bounds) in moves {
            self.bounds[id as usize] = bounds;
            if !self.side(id).changed.insert(id) {
                self.touch(id);
            }
        }
        let Self { classes, statics, moving, characters, .. } = self;
        for (side, class) in
            [(statics, BoxClass::Static), (moving, BoxClass::Moving), (characters, BoxClass::Character)]
        {
            if side.changed.iter().next().is_some() {
                side.tree.update_many(moves.iter().copied().filter(|&(id, _)| classes[id as usize] == class));
            }
        }
    }

    /// Has the next search report all this box's pairs.
    pub fn touch(&mut self, id: u32) {
        self.searched[id as usize] = Aabb::EMPTY;
        self.side(id).changed.insert(id);
    }

    #[inline(always)]
    pub fn bounds(&self, id: u32) -> &Aabb {
        &self.bounds[id as usize]
    }

    pub fn kind(&self) -> &BroadPhaseKind {
        &self.kind
    }

    /// Whether the next search will look for this box's pairs.
    pub fn has_changed(&self, id: u32) -> bool {
        [&self.statics, &self.moving, &self.characters][self.classes[id as usize] as usize].changed.contains(id)
    }

    pub fn set_changed(&mut self, id: u32, has_changed: bool) {
        _ = if has_changed { self.side(id).changed.insert(id) } else { self.side(id).changed.remove(id) };
    }

    /// In the order of [`BoxClass`].
    #[inline(always)]
    pub fn trees(&self) -> [&DynamicTree; 3] {
        [&self.statics.tree, &self.moving.tree, &self.characters.tree]
    }

    #[inline(always)]
    pub fn tree(&self, class: BoxClass) -> &DynamicTree {
        self.trees()[class as usize]
    }

    /// How many of its boxes are not static.
    pub fn movable(&self) -> usize {
        self.moving.tree.len() + self.characters.tree.len()
    }

    /// Visits the boxes that overlap `bounds`.
    pub fn for_each_overlap(&self, backend: Backend, bounds: &Aabb, visit: &mut dyn FnMut(u32)) {
        Self::visit_overlaps(&self.trees(), backend, bounds, visit);
    }

    /// The same, for those that are not static.
    pub fn for_each_movable(&self, backend: Backend, bounds: &Aabb, visit: &mut dyn FnMut(u32)) {
        Self::visit_overlaps(&self.trees()[1..], backend, bounds, visit);
    }

    fn visit_overlaps(trees: &[&DynamicTree], backend: Backend, bounds: &Aabb, visit: &mut dyn FnMut(u32)) {
        for tree in trees.iter().filter(|tree| tree.len() > 0) {
            with_lanes!(backend, F => tree.overlap::<F>(bounds, |id| {
                visit(id);
                true
            }));
        }
    }

    /// Builds its trees afresh.
    pub fn optimize(&mut self) {
        self.statics.tree.optimize();
        self.moving.tree.optimize();
        self.characters.tree.optimize();
    }

    /// Gives back the memory that it does not need now. No id is as great as `end`.
    pub fn trim(&mut self, end: usize) {
        self.bounds.trim(end);
        self.searched.trim(end);
        self.classes.trim(end);
        self.moved = MovedBoxes::default();
        [&mut self.statics, &mut self.moving, &mut self.characters].into_iter().for_each(|side| side.tree.trim(end));
    }

    /// How many boxes have changed since pairs were last found.
    pub fn changes(&self) -> usize {
        self.statics.changed.count() + self.moving.changed.count() + self.characters.changed.count()
    }

    /// Replaces `out` with the accepted pairs that overlap, whose classes meet, and that have a box that has changed
    /// since the last search that succeeded; but see [`BroadPhase::update_many`]. They are sorted, each with its lower
    /// id first, as `accept` gets them.
    ///
    /// With more than `limit` of them it fails, and the next search finds them again.
    pub fn find_pairs(
        &mut self,
        workers: &Workers,
        backend: Backend,
        accept: &(dyn Fn(u32, u32) -> bool + Sync),
        limit: usize,
        out: &mut Vec<[u32; 2]>,
    ) -> Result<()> {
        let collector = Collector::new(workers, &self.searched, accept, limit, out);
        let is_tree = self.kind == BroadPhaseKind::Tree;
        if !is_tree {
            self.moved.enlist(&self.moving.changed, &self.bounds);
        }
        self.statics.mark(core::iter::empty());
        self.moving.mark(self.moved.unchanged());
        self.moved.find_pairs((&self.kind, self.origin), &self.moving.tree, &collector, backend);
        let moving = if is_tree { SeekerTargets::Themselves } else { SeekerTargets::Uncovered(&self.moving.tree) };
        self.moving.seek(&[moving, SeekerTargets::Uncovered(&self.statics.tree)], &collector, backend);
        self.statics.seek(&[SeekerTargets::All(&self.moving.tree)], &collector, backend);
        if self.characters.tree.len() > 0 {
            self.characters.mark(core::iter::empty());
            let others = [&self.moving.tree, &self.statics.tree].map(SeekerTargets::All);
            self.characters.seek(&others, &collector, backend);
            for others in [&self.moving, &self.statics] {
                others.seek(&[SeekerTargets::Uncovered(&self.characters.tree)], &collector, backend);
            }
            self.characters.unmark();
        }
        self.statics.unmark();
        self.moving.unmark();
        collector.finish()?;
        for BoxSet { changed, .. } in [&mut self.statics, &mut self.moving, &mut self.characters] {
            changed.iter().for_each(|id| self.searched[id as usize] = self.bounds[id as usize]);
            changed.clear();
        }
        Ok(())
    }

    fn side(&mut self, id: u32) -> &mut BoxSet {
        match self.classes[id as usize] {
            BoxClass::Static => &mut self.statics,
            BoxClass::Moving => &mut self.moving,
            BoxClass::Character => &mut self.characters,
        }
    }
}

impl Clone for BroadPhase {
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, source: &Self) {
        if self.kind != source.kind {
            self.kind = source.kind.clone();
        }
        self.origin = source.origin;
        self.bounds.clone_from(&source.bounds);
        self.searched.clone_from(&source.searched);
        self.classes.clone_from(&source.classes);
        self.statics.copy_from(&source.statics);
        self.moving.copy_from(&source.moving);
        self.characters.copy_from(&source.characters);
        self.moved.disband();
    }
}
