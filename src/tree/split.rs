//! Divides boxes in two by the surface area heuristic, evaluated on bins (Wald, 2007).

use crate::math::{Aabb, Vec3};
use crate::simd::Real;
use wide::f32x4;

const BINS: usize = 16;
/// After x, y and z, boxes can be divided by size. That parts a floor from what stands on it.
const SIZE_AXIS: usize = 3;
/// In metres. Added to every side, so that boxes along a line still differ in area.
const LEAST_SIDE: f32 = 1e-6;

/// A box to be placed in a tree, or the union of several.
#[derive(Clone, Copy)]
pub(super) struct Item {
    /// The fourth number is the length of the longest side.
    min: f32x4,
    /// The fourth number holds the bits of the id.
    max: f32x4,
}

impl Item {
    const EMPTY: Item =
        Item { min: f32x4::from_array([f32::INFINITY; 4]), max: f32x4::from_array([f32::NEG_INFINITY; 4]) };

    #[inline(always)]
    pub fn new(id: u32, Aabb { min, max }: Aabb) -> Item {
        let size = (max - min).greatest();
        Item {
            min: f32x4::from_array([min.x, min.y, min.z, size]),
            max: f32x4::from_array([max.x, max.y, max.z, f32::from_bits(id)]),
        }
    }

    #[inline(always)]
    pub fn id(&self) -> u32 {
        self.max.to_array()[3].to_bits()
    }

    #[inline(always)]
    pub fn bounds(&self) -> Aabb {
        let ([a, b, c, _], [x, y, z, _]) = (self.min.to_array(), self.max.to_array());
        Aabb::new(Vec3::new(a, b, c), Vec3::new(x, y, z))
    }

    #[inline(always)]
    pub fn enclosing(items: &[Item]) -> Item {
        items.iter().fold(Item::EMPTY, |union, item| union.union(item))
    }

    #[inline(always)]
    pub fn union(&self, other: &Item) -> Item {
        Item { min: self.min.fast_min(other.min), max: self.max.fast_max(other.max) }
    }

    #[inline(always)]
    pub fn area(&self) -> f32 {
        let [x, y, z, _] = (self.max_without_id() - self.min + f32x4::splat(LEAST_SIDE)).to_array();
        x * (y + z) + y * z
    }

    /// The place along each axis: twice the centre, then the size.
    #[inline(always)]
    fn key(&self) -> f32x4 {
        self.min + self.max_without_id()
    }

    #[inline(always)]
    fn max_without_id(&self) -> f32x4 {
        self.max & bytemuck::cast::<[u32; 4], f32x4>([!0, !0, !0, 0])
    }
}

/// Maps keys to bins.
struct Ruler {
    low: f32x4,
    span: Vec3,
    scale: f32x4,
    /// Whether some box is long for the space that the centres take.
    has_giant: bool,
}

impl Ruler {
    fn new(items: &[Item]) -> Ruler {
        let keys = items.iter().fold(Item::EMPTY, |keys, item| keys.union(&Item { min: item.key(), max: item.key() }));
        let [x, y, z, size] = (keys.max - keys.min).to_array();
        let (span, scale) =
            (Vec3::new(x, y, z), |span: f32| (BINS as f32 - 0.01) * (span + LEAST_SIDE).recip_or_zero());
        let scale = f32x4::from_array([scale(x), scale(y), scale(z), scale(size)]);
        Ruler { low: keys.min, span, scale, has_giant: 4.0 * size > span.greatest() }
    }

    #[inline(always)]
    fn bins(&self, item: &Item) -> [usize; 4] {
        let [x, y, z, size] = ((item.key() - self.low) * self.scale).fast_trunc_int().to_array();
        [x as usize % BINS, y as usize % BINS, z as usize % BINS, size as usize % BINS]
    }
}

struct Bins {
    bounds: [Item; BINS],
    counts: [u32; BINS],
}

impl Bins {
    const EMPTY: Bins = Bins { bounds: [Item::EMPTY; BINS], counts: [0; BINS] };

    #[inline(always)]
    fn add(&mut self, bin: usize, item: &Item) {
        self.bounds[bin] = self.bounds[bin].union(item);
        self.counts[bin] += 1;
    }

    /// The cost of the cheapest cut, and the first bin above it. Items are paid for by whole groups.
    fn best_cut(&self, group: usize) -> (f32, usize) {
        let per_group = 1.0 / group as f32;
        let cost = |bounds: &Item, count: u32| bounds.area() * ((count as f32 - 0.5) * per_group + 1.0) as i32 as f32;
        let (mut above, mut bounds, mut count) = ([f32::INFINITY; BINS], Item::EMPTY, 0);
        for bin in (1..BINS).rev() {
            (bounds, count) = (bounds.union(&self.bounds[bin]), count + self.counts[bin]);
            above[bin] = cost(&bounds, count);
        }
        // An empty side costs infinity times zero, which is never less than the best.
        let (mut best, mut bounds, mut count) = ((f32::INFINITY, 0), Item::EMPTY, 0);
        for bin in 1..BINS {
            (bounds, count) = (bounds.union(&self.bounds[bin - 1]), count + self.counts[bin - 1]);
            let total = cost(&bounds, count) + above[bin];
            best = if total < best.0 { (total, bin) } else { best };
        }
        best
    }
}

/// Reorders two or more items into two parts that fill groups of `group` well. Returns the length of the first.
pub(super) fn by_area(items: &mut [Item], group: usize) -> usize {
    let ruler = Ruler::new(items);
    let mut axes = [Bins::EMPTY; 4];
    for item in items.iter() {
        let bins = ruler.bins(item);
        for axis in 0..3 {
            axes[axis].add(bins[axis], item);
        }
        if ruler.has_giant {
            axes[SIZE_AXIS].add(bins[SIZE_AXIS], item);
        }
    }
    let mut best = (f32::INFINITY, 0, 0);
    for axis in (0..3 + usize::from(ruler.has_giant)).rev() {
        let (cost, cut) = axes[axis].best_cut(group);
        best = if cost < best.0 { (cost, axis, cut) } else { best };
    }
    match best {
        (f32::INFINITY, ..) => in_half(items, group),
        (_, axis, cut) => partition(items, |item| ruler.bins(item)[axis] < cut),
    }
}

/// As [`by_area`], but gives each part half of the groups.
pub(super) fn in_half(items: &mut [Item], group: usize) -> usize {
    let axis = Ruler::new(items).span.greatest_axis();
    let key = |item: &Item| item.key().to_array()[axis] + 0.0;
    items.sort_unstable_by(|a, b| key(a).total_cmp(&key(b)).then(a.id().cmp(&b.id())));
    items.len().div_ceil(group) / 2 * group
}

/// Swaps every item, since a branch here would be mispredicted half the time.
#[inline(always)]
fn partition(items: &mut [Item], goes_first: impl Fn(&Item) -> bool) -> usize {
    let mut first = 0;
    for index in 0..items.len() {
        let advance = goes_first(&items[index]);
        items.swap(first, index);
        first += usize::from(advance);
    }
    first
}
