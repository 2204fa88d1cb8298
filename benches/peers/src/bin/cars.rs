//! 500 cars on terrain, in Keel and with Jolt's vehicle constraint; see `shims/cars.cpp`.

unsafe extern "C" {
    safe fn race_cars() -> i32;
}

fn main() {
    std::process::exit(race_cars());
}
