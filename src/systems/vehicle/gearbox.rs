//! Turns a driver's input into what the drivetrain does in a step.

use crate::base::simd::Real;
use crate::state::vehicle::{Track, Vehicle, VehicleStep};

/// In engines' idling speeds. Rolling so slowly, it may be put into the other direction.
const CRAWL: f32 = 0.3;
/// The share of the shift speed at which it changes up with a closed throttle.
const GENTLE_SHIFT: f32 = 0.5;
/// It changes down if the lower gear would turn the engine at less than this share of the speed for changing up.
const DOWNSHIFT: f32 = 0.8;

/// `speed` is that of the chassis over its ground. The step's own indices are left for the caller.
pub(crate) fn work_controls(vehicle: &mut Vehicle, speed: f32, dt: f32) -> VehicleStep {
    let (def, input) = (&vehicle.def, vehicle.input);
    let is_tracked = vehicle.fitted.iter().any(|wheel| wheel.def.track != Track::None);
    let (mut throttle, mut brake, mut gear) = (input.throttle.abs(), input.brake, input.gear.min(def.top_gear()));
    if def.automatic {
        // By the ground, since wheels that spin are no reason to change up.
        let shafts =
            (0..).zip(vehicle.fitted.iter()).filter(|&(index, wheel)| wheel.shaft == index && wheel.output == 0);
        let turning = speed * shafts.map(|(_, wheel)| wheel.gearing).sum::<f32>();
        let is_against = turning * input.throttle < 0.0 && turning.abs() * def.ratio(1) > CRAWL * def.idle_speed;
        if is_against {
            (throttle, brake) = (0.0, brake.at_least(throttle));
        }
        let shift_speed = def.shift_speed * (GENTLE_SHIFT + (1.0 - GENTLE_SHIFT) * throttle);
        gear = vehicle.gear.min(def.top_gear());
        if throttle > 0.0 && input.throttle * gear as f32 <= 0.0 {
            gear = if input.throttle > 0.0 { def.top_gear().min(1) } else { -1 };
        }
        while vehicle.shift_left == 0.0
            && (1..def.top_gear()).contains(&gear)
            && turning * def.ratio(gear) > shift_speed
        {
            gear += 1;
        }
        if vehicle.shift_left == 0.0 && gear > 1 && turning * def.ratio(gear - 1) < DOWNSHIFT * shift_speed {
            gear -= 1;
        }
    }
    if gear != vehicle.gear {
        (vehicle.shift_left, vehicle.gear) = (def.shift_time.masked(gear * vehicle.gear > 0), gear);
    }
    let is_shifting = vehicle.shift_left > 0.0;
    vehicle.shift_left = (vehicle.shift_left - dt).at_least(0.0);
    // The inner track slows, and at full steering runs backward.
    let outputs = [input.steering, -input.steering].map(|inward| 1.0 - 2.0 * inward.at_least(0.0).masked(is_tracked));
    VehicleStep {
        throttle: throttle.masked(!is_shifting),
        brake,
        ratio: def.ratio(gear),
        // The handbrake would otherwise lock the other axle too, or fight the engine.
        clutch: (1.0 - input.clutch.at_least(input.handbrake.masked(def.automatic))).masked(!is_shifting && gear != 0),
        outputs,
        ..VehicleStep::default()
    }
}
