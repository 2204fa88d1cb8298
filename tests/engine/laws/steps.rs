//! How a host cuts time into steps does not change what happens.

use super::*;
use crate::joints::Chain;

/// In seconds: the second part of each frame, as when a host steps up to an event and then takes the rest.
fn short_parts(hertz: f32) -> [f32; 4] {
    [0.5 / hertz, 3e-4, 1e-4, 1e-6]
}

/// Steps each frame in two parts, and gives the greatest speed of any body after either.
fn greatest_speed(scene: &mut Scene, hertz: f32, short: f32, seconds: f32) -> f32 {
    let mut greatest = 0f32;
    for dt in (0..(hertz * seconds) as usize).flat_map(|_| [1.0 / hertz - short, short]) {
        scene.step_soundly(dt);
        greatest = scene.bodies().map(|body| scene.speed(body)).fold(greatest, f32::max);
    }
    greatest
}

#[test]
fn a_column_stands_through_uneven_steps() {
    let mut figures = Figures::default();
    for ((count, side), hertz) in first_at_each_rate([(10, 1.0), (5, 0.2), (15, 2.0)]) {
        for short in short_parts(hertz) {
            let (mut scene, cube) = (Scene::with_ground(), block(side, side, side));
            let lay = |index: usize| scene.add(dynamic(&cube, point(0.0, (index as f32 + 0.5) * side, 0.0)));
            let cubes: Vec<_> = (0..count).map(lay).collect();
            let case = format!("{count} cubes of {side} m, frames at {hertz} Hz with a part of {short} s");
            figures.at_most(&case, "the greatest speed", greatest_speed(&mut scene, hertz, short, 5.0), 1.0);
            let height = (count as f32 - 0.5) * side;
            figures.near(&case, "the top one's height", scene.place(cubes[count - 1]).y, height, 0.1 * side);
        }
    }
}

#[test]
fn a_loaded_chain_hangs_still_through_uneven_steps() {
    let mut figures = Figures::default();
    for ((links, load), hertz) in first_at_each_rate([(10, 100.0), (4, 1.0)]) {
        for short in short_parts(hertz) {
            let mut scene = Scene::empty().sleepless();
            Chain::hanging(links, 0.5, load).add_to(&mut scene);
            let case = format!("{load} kg on {links} links, frames at {hertz} Hz with a part of {short} s");
            figures.at_most(&case, "the greatest speed", greatest_speed(&mut scene, hertz, short, 2.0), 1.0);
            figures.at_most(&case, "the widest gap", scene.widest_gap(), 0.005);
        }
    }
}

#[test]
fn a_box_slides_as_far_through_uneven_steps() {
    let mut figures = Figures::default();
    for (speed, hertz) in at_each_rate([4.0, 10.0]) {
        for short in short_parts(hertz) {
            let mut scene = Scene::with_ground();
            let slider = scene.add(dynamic(&block(1.0, 0.3, 1.0), at(0.0, 0.15, 0.0)).moving(Vec3::X * speed));
            let case = format!("{speed} m/s, frames at {hertz} Hz with a part of {short} s");
            figures.at_most(&case, "the greatest speed", greatest_speed(&mut scene, hertz, short, 2.5), speed);
            let distance = speed * speed / (2.0 * Material::default().dynamic_friction * G);
            figures.near(&case, "the way slid", scene.place(slider).x, distance, 0.02 * distance);
        }
    }
}
