//! Takes surfaces off a soup of triangles, in whatever order those are listed.
//!
//! The highest triangle is seen from above, which tells its outside. From there a surface spreads across edges. Where
//! several triangles meet, it turns about the edge and takes the first that it comes to (Attene, 2014).

use super::SKEW;
use super::sheets::{EdgeUse, FOLDED};
use crate::base::math::{Position, Vec3};
use core::f64::consts::{PI, TAU};
use core::ops::Range;
use smallvec::SmallVec;

/// A triangle looks for its partner among so many on each side of it round an edge, which bounds the work.
const NEIGHBOURS: usize = 32;

/// Which way a surface turns at an edge.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Bend {
    /// It finds one part.
    ThroughSolid,
    /// It finds the skin of all parts that meet.
    ThroughAir,
}

/// A surface with two triangles at most at each edge, unless it touches itself there.
pub(super) struct Peel {
    pub triangles: Vec<usize>,
    pub is_closed: bool,
}

/// How firmly an edge shows a triangle's partner. The firmest edges are crossed first, and settle most of the others.
#[derive(Clone, Copy)]
enum Evidence {
    NoChoice,
    Nearest,
    Conflicting,
}

#[derive(Clone, Copy, PartialEq)]
enum Standing {
    Free,
    /// On the surface that is spreading. Its corners are clockwise from outside if it `is_turned`.
    Taken {
        is_turned: bool,
    },
    Spent,
}

/// A triangle at an edge.
struct Fin {
    at: EdgeUse,
    /// About the edge, in radians. It grows towards the front of a triangle in which the edge rises.
    angle: f64,
    /// The fins of the same edge, which are in the order of their angles.
    edge: Range<usize>,
}

/// A triangle that a surface could go on to.
#[derive(Clone, Copy)]
struct Partner {
    triangle: usize,
    /// How far the surface would turn, in radians.
    wedge: f64,
    standing: Standing,
    /// As it would have to be.
    is_turned: bool,
}

struct Peeler {
    bend: Bend,
    fins: Vec<Fin>,
    fins_of: Vec<SmallVec<[usize; 3]>>,
    standings: Vec<Standing>,
}

/// From the highest down. `uses` are the sorted edges of all triangles.
pub(super) fn peels(vertices: &[Vec3], uses: &[EdgeUse], bend: Bend) -> Vec<Peel> {
    let mut peeler = Peeler::new(vertices, uses, bend);
    let mut seeds: Vec<_> = uses.iter().map(|at| (prominence(vertices, at), at)).collect();
    seeds.sort_by(|(a, _), (b, _)| b[0].total_cmp(&a[0]).then(b[1].total_cmp(&a[1])).then(b[2].total_cmp(&a[2])));
    let peel = |(_, at): (_, &EdgeUse)| {
        let is_turned = (at.normal(vertices).dot(SKEW) > 0.0) != at.rises;
        (peeler.standings[at.triangle] == Standing::Free).then(|| peeler.spread(at.triangle, is_turned))
    };
    seeds.into_iter().filter_map(peel).collect()
}

/// Greatest at the highest vertex, on its most level edge, in that edge's most level triangle. Nothing covers that one.
fn prominence(vertices: &[Vec3], at: &EdgeUse) -> [f64; 3] {
    let [from, to] = at.ends.map(|end| vertices[end as usize].to_f64());
    let slope = (to - from).normalized().dot(SKEW);
    [(if slope > 0.0 { to } else { from }).dot(SKEW), -slope.abs(), at.normal(vertices).dot(SKEW).abs()]
}

impl Peeler {
    fn new(vertices: &[Vec3], uses: &[EdgeUse], bend: Bend) -> Self {
        let (mut fins, count) = (Vec::with_capacity(uses.len()), uses.len() / 3);
        for uses in uses.chunk_by(|a, b| a.ends == b.ends) {
            let [from, to] = uses[0].ends.map(|end| vertices[end as usize].to_f64());
            let (zero, edge) = (uses[0].normal(vertices), fins.len()..fins.len() + uses.len());
            let quarter = (to - from).normalized().cross(zero);
            let angle = |normal: Position| libm::atan2(normal.dot(quarter), normal.dot(zero));
            fins.extend(uses.iter().map(|&at| Fin { at, angle: angle(at.normal(vertices)), edge: edge.clone() }));
            fins[edge].sort_by(|a, b| a.angle.total_cmp(&b.angle));
        }
        let mut fins_of = vec![SmallVec::new(); count];
        fins.iter().enumerate().for_each(|(number, fin)| fins_of[fin.at.triangle].push(number));
        Self { bend, fins, fins_of, standings: vec![Standing::Free; count] }
    }

    /// Spends the surface that a free triangle lies on.
    fn spread(&mut self, seed: usize, is_turned: bool) -> Peel {
        let (mut peel, mut turned) = (Peel { triangles: Vec::new(), is_closed: true }, 0);
        let (mut next, mut pending) = (Some((seed, is_turned)), <[Vec<usize>; 3]>::default());
        loop {
            if let Some((triangle, is_turned)) = next.take() {
                self.standings[triangle] = Standing::Taken { is_turned };
                peel.triangles.push(triangle);
                turned += usize::from(is_turned);
                pending[0].extend(&self.fins_of[triangle]);
            }
            let Some((waited, fin)) = (0..3).find_map(|rank| Some((rank, pending[rank].pop()?))) else { break };
            match self.partner(fin, 2 * turned > peel.triangles.len()) {
                None => peel.is_closed = false,
                Some((_, partner)) if partner.standing != Standing::Free => {}
                Some((evidence, _)) if evidence as usize > waited => pending[evidence as usize].push(fin),
                Some((_, partner)) => next = Some((partner.triangle, partner.is_turned)),
            }
        }
        peel.triangles.iter().for_each(|&triangle| self.standings[triangle] = Standing::Spent);
        peel
    }

    /// The triangle that carries a surface on past a fin of it. Most of a surface that `is_mirrored` is turned.
    fn partner(&self, fin: usize, is_mirrored: bool) -> Option<(Evidence, Partner)> {
        let Fin { at: own, angle, edge } = &self.fins[fin];
        let rises = own.rises != (self.standings[own.triangle] == Standing::Taken { is_turned: true });
        let (fold, sense) = (libm::acos(FOLDED), if rises == (self.bend == Bend::ThroughAir) { 1.0 } else { -1.0 });
        let steps = (1..edge.len()).take(NEIGHBOURS).chain((NEIGHBOURS + 1..edge.len()).rev().take(NEIGHBOURS));
        let mut candidates = SmallVec::<[Partner; 8]>::new();
        // Of triangles that run along the edge as this one does, over those that run back.
        let mut surplus = 1;
        for other in steps.map(|step| &self.fins[edge.start + (fin - edge.start + step) % edge.len()]) {
            let wedge = (sense * (other.angle - angle)).rem_euclid(TAU);
            let (standing, is_turned) = (self.standings[other.at.triangle], other.at.rises == rises);
            if standing == Standing::Free {
                surplus += if is_turned == is_mirrored { -1 } else { 1 };
            }
            if standing != Standing::Spent && wedge > fold && wedge < TAU - fold {
                candidates.push(Partner { triangle: other.at.triangle, wedge, standing, is_turned });
            }
        }
        candidates.sort_by(|a, b| a.wedge.total_cmp(&b.wedge));
        if self.bend == Bend::ThroughAir {
            let first = candidates.first()?.wedge;
            candidates.retain(|other| other.wedge < first + fold);
        }
        if let Some(&own) =
            candidates.iter().find(|other| other.standing == Standing::Taken { is_turned: other.is_turned })
        {
            return Some((Evidence::NoChoice, own));
        }
        candidates.retain(|other| other.standing == Standing::Free);
        let (&nearest, alike) =
            (candidates.first()?, candidates.iter().copied().find(|other| other.is_turned == is_mirrored));
        // Copies of a face may be cut up differently, so one is finished before another can be begun.
        let is_flat = candidates.iter().all(|other| (other.wedge - PI).abs() < fold);
        Some(match alike {
            _ if edge.len() == 2 || is_flat => (Evidence::NoChoice, alike.unwrap_or(nearest)),
            Some(alike) if alike.wedge < nearest.wedge + fold => (Evidence::Nearest, alike),
            _ if self.bend == Bend::ThroughAir => (Evidence::Nearest, nearest),
            // None is flipped, so the nearer ones are of a part within this one.
            Some(alike) if surplus == 0 => (Evidence::Conflicting, alike),
            // A flipped triangle makes a surplus of two, and a missing one of one.
            None if surplus % 2 != 0 => return None,
            _ => (Evidence::Conflicting, nearest),
        })
    }
}
