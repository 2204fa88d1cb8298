//! Casts a vehicle's wheels at the ground.

use crate::base::id::NONE;
use crate::base::math::{Aabb, Pose, Quat, Vec3};
use crate::base::simd::Real;
use crate::collision::narrow::shape_query::{QueryGoal, QueryTouch, ShapeQuery};
use crate::geometry::shape::Convex;
use crate::query::QueryScene;
use crate::state::body::Body;
use crate::state::contact::Rules;
use crate::state::vehicle::{Vehicle, WheelCast, WheelContact, WheelDef, WheelStep};
use smallvec::SmallVec;

/// Ground whose normal has a lesser cosine with a wheel's travel is a wall, and is left to the chassis.
const LEAST_COSINE: f32 = 0.3;

/// Fills in a step for each wheel. One search of the trees serves them all.
pub(crate) fn find_ground(
    scene: &QueryScene,
    rules: &Rules,
    (vehicle, chassis): (&Vehicle, u32),
    dt: f32,
    steps: &mut [WheelStep],
) {
    let (def, body) = (&vehicle.def, &scene.bodies[chassis]);
    let (pose, state) = (body.pose(), &body.def.state);
    let (up, forward) = (pose.rotation.rotate(def.up), pose.rotation.rotate(def.forward));
    // A wheel in the air looks as far as it may fall within the step.
    let fall = dt
        * ((-state.linear_velocity.dot(up)).at_least(0.0)
            + state.angular_velocity.cross(up).length() * body.extent.reach);
    let top = |wheel: &WheelDef| pose.rotation.rotate(wheel.position) + up * wheel.bump_travel;
    let length = |wheel: &WheelDef| wheel.bump_travel + wheel.droop_travel + fall;
    let reach = |wheel: &WheelDef| {
        Aabb::around(top(wheel), Vec3::splat(wheel.radius + 0.5 * wheel.width)).swept(up * -length(wheel))
    };
    let region = vehicle.fitted.iter().fold(Aabb::EMPTY, |all, wheel| all.union(&reach(&wheel.def)));
    let mut near = SmallVec::<[u32; 32]>::new();
    scene.broad.for_each_overlap(scene.backend, &scene.broad.place(&region, pose.position), &mut |index| {
        let collider = &scene.colliders[index];
        let is_solid =
            collider.body != chassis && !collider.def.is_trigger && collider.def.filter.layer_bit() & def.layers != 0;
        let is_allowed = || {
            scene
                .colliders
                .of(body)
                .next()
                .is_none_or(|own| rules.objection_of_host(scene.colliders, [own, index]).is_none())
        };
        near.extend((is_solid && is_allowed()).then_some(index));
    });
    near.sort_unstable();

    for (step, fitted) in steps.iter_mut().zip(vehicle.fitted.iter()) {
        let (wheel, steering) = (&fitted.def, fitted.steering(vehicle.input.steering, def.ackermann));
        let heading = if steering == 0.0 { forward } else { Quat::from_axis_angle(up, steering).rotate(forward) };
        let (mut probe, lead) = probe(scene, def.cast, wheel, up.cross(heading));
        (probe.pose.position, probe.direction) = (pose.position.offset(top(wheel)), (-up).to_f64().normalized());
        let (mut limit, mut first) = (f64::from(length(wheel) + lead), None);
        let bounds = scene.broad.place(&reach(wheel), pose.position);
        for &index in near.iter().filter(|&&index| scene.broad.bounds(index).overlaps(&bounds)) {
            let collider = &scene.colliders[index];
            let bears = |touch: &QueryTouch| touch.normal.dot(up) >= LEAST_COSINE;
            if let Some(touch) = probe.first_touch(collider.shape(), &collider.pose, limit, bears)
                && first.is_none_or(|(_, first): (u32, QueryTouch)| touch.distance < first.distance)
            {
                (limit, first) = (touch.distance.at_least(0.0), Some((index, touch)));
            }
        }
        *step =
            WheelStep { body: NONE, compression: -wheel.droop_travel, cosine: 1.0, steering, ..WheelStep::default() };
        if let Some((index, touch)) = first {
            stand(step, scene, (body, wheel), (index, &touch), [up, heading], lead);
        }
    }
}

/// What is cast, and how far its lowest point lies short of the tyre's.
fn probe(scene: &QueryScene, cast: WheelCast, wheel: &WheelDef, axle: Vec3) -> (ShapeQuery<'static>, f32) {
    let (radius, half_height) = (wheel.radius, 0.5 * wheel.width);
    let (shape_query, lead) = match cast {
        WheelCast::Ray => (ShapeQuery::ball(scene.backend, 0.0), radius),
        WheelCast::Sphere => (ShapeQuery::ball(scene.backend, radius), 0.0),
        WheelCast::Cylinder => {
            let bounds = Aabb::around(Vec3::ZERO, Vec3::new(radius, half_height, radius));
            let cylinder = ShapeQuery::new(scene.backend, Convex::Cylinder { radius, half_height }, bounds);
            (ShapeQuery { pose: Pose { rotation: Quat::between(Vec3::Y, axle), ..cylinder.pose }, ..cylinder }, 0.0)
        }
    };
    (ShapeQuery { goal: QueryGoal::Cast, back_faces: false, ..shape_query }, lead)
}

fn stand(
    step: &mut WheelStep,
    scene: &QueryScene,
    (chassis, wheel): (&Body, &WheelDef),
    (index, touch): (u32, &QueryTouch),
    [up, heading]: [Vec3; 2],
    lead: f32,
) {
    let (collider, normal, hit) = (&scene.colliders[index], touch.normal, scene.hit(index, touch));
    let (material, cosine, distance) = (collider.material(touch.material), normal.dot(up), touch.distance as f32);
    let along = up.cross(heading).cross(normal).normalized();
    step.compression = wheel.bump_travel + lead - if distance < 0.0 { distance / cosine } else { distance };
    // A cylinder touches flat ground anywhere along its width, but its tyre bears in the middle.
    let hub = chassis.pose().apply(wheel.position).offset(up * step.compression);
    let point = if lead > 0.0 { touch.point } else { hub.offset(normal * -wheel.radius) };
    step.contact =
        Some(WheelContact { body: hit.body, collider: hit.collider, point, normal, material: touch.material });
    step.arms = [scene.bodies[collider.body].center, chassis.center].map(|center| point.relative_to(center));
    (step.body, step.cosine, step.axes) = (collider.body, cosine, [normal, along, normal.cross(along)]);
    let belt = collider.pose.rotation.rotate(material.surface_velocity);
    step.belt = [belt.dot(step.axes[1]), belt.dot(step.axes[2])];
    step.friction = material.static_friction.at_least(material.dynamic_friction);
    step.rolling_resistance = material.rolling_resistance;
}
