//! Multi-box pruning: a sweep for each region, so that boxes far apart across the sweep's axis never meet.

use super::collect::Collector;
use super::member::{Member, sorted_sample};
use crate::base::error::{Error, Result, check};
use crate::base::math::Position;
use crate::base::math::{Aabb, Vec3};
use crate::base::memory::footprint;
use crate::base::parallel::first_n;
use crate::base::simd::{Backend, LANES, Lanes, set_bits, with_lanes};
use crate::geometry::kernel::refit::Aabb8;
use crate::geometry::kernel::sweep::Sweep;

const MAX_REGIONS: usize = 256;
/// Automatic regions aim to hold this many boxes each, in a grid with at most this many a side.
const BOXES_PER_REGION: usize = 600;
const MAX_SIDE: usize = 8;

pub(super) fn validate(regions: &[Aabb]) -> Result<()> {
    check::count("the number of regions", regions.len(), MAX_REGIONS)?;
    let check_one = |&Aabb { min, max }: &Aabb| match (check::vector("max", max)? - check::vector("min", min)?).least()
    {
        0.0.. => Ok(()),
        _ => Err(Error::argument("max", max.to_array(), format_args!("at least min, {:?}", min.to_array()))),
    };
    regions
        .iter()
        .enumerate()
        .try_for_each(|(index, region)| check_one(region).map_err(|error| error.at("regions", index)))
}

#[derive(Default)]
struct SweepRegion {
    /// Indices of members.
    boxes: Vec<u32>,
    sweep: Sweep,
}

footprint!(SweepRegion { boxes, sweep });

#[derive(Default)]
pub(super) struct MultiBox {
    bounds: Vec<Aabb8>,
    /// One more than there are bounds: the last stands for all the space outside the others.
    regions: Vec<SweepRegion>,
    /// For each member, whether it is in several regions.
    is_shared: Vec<bool>,
}

footprint!(MultiBox { bounds, is_shared } each { regions });

impl MultiBox {
    pub fn find_pairs(
        &mut self,
        (given, origin): (&[Aabb], Position),
        members: &[Member],
        collector: &Collector,
        backend: Backend,
    ) {
        self.bounds.clear();
        for (index, region) in given.iter().enumerate() {
            let [min, max] = [region.min, region.max].map(|corner| corner.to_f64().relative_to(origin));
            self.set_bounds(index, Aabb::new(min, max));
        }
        let outside = if given.is_empty() { self.choose_regions(members) } else { given.len() };
        with_lanes!(backend, F => self.assign::<F>(members, outside, !given.is_empty()));
        collector.workers.for_each_mut(&mut self.regions[..=outside], |_, SweepRegion { boxes, sweep }| {
            sweep.sort_by(boxes.len(), |index| members[boxes[index] as usize].bounds);
        });
        collector.gather(outside + 1, 1, &|range, sink| {
            let SweepRegion { boxes, sweep } = &self.regions[range.start];
            sweep.visit_pairs(backend, 0..boxes.len(), &mut |a, b| {
                let [a, b] = [a, b].map(|index| boxes[index as usize] as usize);
                let owner = || self.first_holding(members[a].bounds.min.max(members[b].bounds.min), backend);
                let is_theirs = self.is_shared[a] && self.is_shared[b] && owner().unwrap_or(outside) != range.start;
                is_theirs || members[a].meet(&members[b], sink)
            });
        });
    }

    fn set_bounds(&mut self, index: usize, bounds: Aabb) {
        self.bounds.resize(index / LANES + 1, Aabb8::EMPTY);
        self.bounds[index / LANES].set_lane(index % LANES, bounds);
    }

    /// Cuts all space along the two axes where the boxes spread most, into strips of equal count. Returns how many.
    fn choose_regions(&mut self, members: &[Member]) -> usize {
        let side = (members.len() / BOXES_PER_REGION).isqrt().clamp(1, MAX_SIDE);
        let samples = [0, 1, 2].map(|axis| sorted_sample(members, |bounds| bounds.center()[axis]));
        let uncut = Vec3::from(samples.map(|s| s[s.len() / 8] - s[s.len() * 7 / 8])).greatest_axis();
        let cut = |axis: usize, strip: usize| match strip {
            0 => f32::MIN,
            _ => *samples[axis].get(strip * samples[axis].len() / side).unwrap_or(&f32::MAX),
        };
        for index in 0..side * side {
            let mut bounds = Aabb::new(Vec3::splat(f32::MIN), Vec3::splat(f32::MAX));
            for (axis, strip) in [((uncut + 1) % 3, index / side), ((uncut + 2) % 3, index % side)] {
                (bounds.min[axis], bounds.max[axis]) = (cut(axis, strip), cut(axis, strip + 1));
            }
            self.set_bounds(index, bounds);
        }
        side * side
    }

    #[inline(always)]
    fn assign<F: Lanes>(&mut self, members: &[Member], outside: usize, has_gaps: bool) {
        let regions = first_n(&mut self.regions, outside + 1);
        regions.iter_mut().for_each(|region| region.boxes.clear());
        self.is_shared.clear();
        for (index, member) in (0..).zip(members) {
            let (mut homes, mut is_inside) = (0, !has_gaps);
            for (number, block) in self.bounds.iter().enumerate() {
                for lane in set_bits(block.overlaps::<F>(&member.bounds)) {
                    regions[number * LANES + lane].boxes.push(index);
                    is_inside = is_inside || block.lane(lane).contains(&member.bounds);
                    homes += 1;
                }
            }
            if !is_inside {
                regions[outside].boxes.push(index);
                homes += 1;
            }
            self.is_shared.push(homes > 1);
        }
    }

    /// Of the regions that share a pair, the first that holds the lowest corner of their overlap reports it.
    fn first_holding(&self, point: Vec3, backend: Backend) -> Option<usize> {
        with_lanes!(backend, F => {
            for (number, block) in self.bounds.iter().enumerate() {
                if let Some(lane) = set_bits(block.overlaps::<F>(&Aabb::new(point, point))).next() {
                    return Some(number * LANES + lane);
                }
            }
            None
        })
    }
}
