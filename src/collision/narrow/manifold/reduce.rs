//! Chooses the four points that best hold a body up.

use super::{MAX_POINTS, Manifold, ManifoldPoint};
use crate::base::math::Vec3;
use crate::base::simd::Real;

/// The slope below which points count as level, and the first is chosen by its place, which rounding does not change.
const LEVEL: f32 = 2e-5;
/// Relative to the manifold's width: a point that hovers this high counts for half. Above that, the least tilt wins.
const HALVING_HEIGHT: f32 = 3e-5;
/// Relative to the square of the manifold's width: a point that adds less area than this adds nothing.
const LEAST_AREA: f32 = 1e-3;
/// The share of the way to the farthest point that the chosen ones must reach.
const LEAST_SPAN: f32 = 0.9;

/// The manifold of at least one point.
#[inline(always)]
pub(super) fn reduce(normal: Vec3, points: &[ManifoldPoint]) -> Manifold {
    if points.len() > MAX_POINTS {
        return widest(normal, points);
    }
    let mut manifold = Manifold { normal, ..Manifold::default() };
    points.iter().for_each(|&point| manifold.push(point));
    manifold
}

/// The deepest point, and up to three that span the most area with it. Points that touch go before ones that hover.
pub(super) fn widest(normal: Vec3, points: &[ManifoldPoint]) -> Manifold {
    if let [first, .., last] | [first @ last] = points
        && points.len() <= 2
    {
        let mut manifold = Manifold::single(normal, *first);
        (manifold.points[1], manifold.count) = (*last, 1 + u8::from(first.point != last.point));
        return manifold;
    }
    let [u, v] = normal.tangents();
    // The sides of a box seldom run at right angles to this direction.
    let lean = (u * 0.8 + v * 0.6) * LEVEL;
    let (first, _) = best(points, |point| point.point.dot(lean) - point.separation);
    let mut manifold = Manifold::single(normal, first);
    let (farthest, width_squared) = best(points, |point| (point.point - first.point).length_squared());
    let (halving, level) = (HALVING_HEIGHT * width_squared.sqrt(), first.separation.at_least(0.0));
    let worth = |point: &ManifoldPoint| halving / (halving + (point.separation - level).at_least(0.0));
    let (second, reach) = best(points, |point| (point.point - first.point).length_squared() * worth(point));
    if reach <= 0.0 {
        return manifold;
    }
    manifold.push(second);
    let least_area = LEAST_AREA * width_squared;
    let outside = |from: &ManifoldPoint, to: &ManifoldPoint, turn: Vec3| {
        let (outward, origin) = ((to.point - from.point).cross(turn), from.point);
        move |point: &ManifoldPoint| outward.dot(point.point - origin)
    };
    let beside = outside(&first, &second, normal);
    let (third, _) = best(points, |point| (beside(point).abs() - least_area) * worth(point));
    if beside(&third).abs() <= least_area {
        // They are in a line, as under a log across ridges, and the deepest need not be at its end.
        let behind = |point: &ManifoldPoint| (first.point - point.point).dot(second.point - first.point);
        let (third, gain) = best(points, |point| (behind(point) - least_area) * worth(point));
        if gain > 0.0 {
            manifold.push(third);
        }
        return manifold;
    }
    manifold.push(third);
    let turn = normal * -1f32.copysign(beside(&third));
    let sides = [outside(&first, &second, turn), outside(&second, &third, turn), outside(&third, &first, turn)];
    let added = |point: &ManifoldPoint| sides[0](point).at_least(sides[1](point)).at_least(sides[2](point));
    let (fourth, gain) = best(points, |point| (added(point) - least_area) * worth(point));
    // Where all that touches lies to one side, the body may come down on the other before it is next collided.
    let stops_short = |point: &ManifoldPoint| {
        (point.point - first.point).dot(farthest.point - first.point) < LEAST_SPAN * width_squared
    };
    if gain > 0.0 {
        manifold.push(if [second, third, fourth].iter().all(stops_short) { farthest } else { fourth });
        let has_points_beyond = |side: &_| points.iter().map(side).any(|area: f32| area > least_area);
        manifold.is_partial =
            points.len() > MAX_POINTS && sides.iter().filter(|side| has_points_beyond(*side)).count() > 1;
    }
    manifold
}

/// Keeps the points that lie farther outside a manifold of them than it is wide.
pub(super) fn retain_outlying(points: &mut Vec<ManifoldPoint>, manifold: &Manifold) {
    let [first, second, _, _] = manifold.points() else { return points.clear() };
    let along = second.point - first.point;
    let ranges = [along, along.cross(manifold.normal)].map(|axis| {
        let places = manifold.points.map(|it| axis.dot(it.point));
        let [low, high] = [f32::at_most, f32::at_least].map(|pick| places.into_iter().fold(places[0], pick));
        (axis, 2.0 * low - high..=2.0 * high - low)
    });
    points.retain(|it| ranges.iter().any(|(axis, range)| !range.contains(&axis.dot(it.point))));
}

#[inline(always)]
fn best(points: &[ManifoldPoint], score: impl Fn(&ManifoldPoint) -> f32) -> (ManifoldPoint, f32) {
    let (mut winner, mut highest) = (0, f32::NEG_INFINITY);
    for (i, point) in points.iter().enumerate() {
        let score = score(point);
        winner = core::hint::select_unpredictable(score > highest, i, winner);
        highest = score.at_least(highest);
    }
    (points[winner], highest)
}
