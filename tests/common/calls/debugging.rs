//! Drawing, explanations and recorders.

use super::{Caller, Kind};
use keel::ffi::{debug::*, diagnosis::*, recorder::*};

pub fn inspect(c: &mut Caller) {
    let (a, b) = (c.handle(Kind::Collider), c.handle(Kind::Collider));
    match c.below(4) {
        0 => {
            let def =
                KeelDrawDef { layers: c.pick(&[KEEL_DRAW_ALL, KEEL_DRAW_CONTACTS]), ..init!(c, keel_draw_def_init) };
            call!(
                c,
                keel_world_draw(
                    c.world(),
                    c.input(def),
                    c.room::<KeelLine>(),
                    c.room::<KeelTriangle>(),
                    c.out(),
                    c.out()
                )
            )
        }
        1 => {
            let [(a, place_a), (b, place_b)] =
                [c.transform(), c.transform()].map(|place| (c.handle(Kind::Shape), c.input(place)));
            call!(
                c,
                keel_shape_draw_simplices(
                    a,
                    place_a,
                    b,
                    place_b,
                    c.constant(3),
                    c.room::<KeelLine>(),
                    c.out(),
                    c.out()
                )
            )
        }
        2 => call!(c, keel_world_keep_casts(c.world(), c.constant(4))),
        _ => {
            call!(c, keel_world_get_counters(c.world(), c.sized_out()));
            call!(c, keel_world_diagnose(c.world(), c.room::<KeelProblem>(), c.out(), c.room::<u8>(), c.out()));
            call!(c, keel_collider_describe(c.world(), a, c.room::<u8>(), c.out()));
            call!(c, keel_collider_explain_pair(c.world(), a, b, c.room::<u8>(), c.out()))
        }
    };
}

pub fn record(c: &mut Caller) {
    let recorder = c.handle(Kind::Recorder);
    match if recorder == 0 { 0 } else { c.below(6) } {
        0 => {
            let plain: KeelRecorderDef = init!(c, keel_recorder_def_init);
            let def = KeelRecorderDef { title: c"</title>".as_ptr(), size: plain.size, ..c.spoil(plain) };
            create!(c, Kind::Recorder, keel_recorder_create(c.pointer(def)));
        }
        1 => {
            _ = call!(
                c,
                keel_recorder_name_body(recorder, c.handle(Kind::Body), c.pick(&[c"crate", c"", c"\xFF"]).as_ptr())
            )
        }
        2 => {
            let name = format!("keel-calls-{}-{recorder:x}.html", std::process::id());
            let path = std::env::temp_dir().join(if c.errs() { format!("{name}/missing") } else { name });
            let text = std::ffi::CString::new(path.as_os_str().as_encoded_bytes()).expect("a path has no zero");
            if call!(c, keel_recorder_save(recorder, text.as_ptr())) {
                std::fs::remove_file(path).expect("it has just been saved");
            }
        }
        3 => destroy!(c, Kind::Recorder, keel_recorder_destroy()),
        _ => _ = call!(c, keel_recorder_record(recorder, c.world())),
    }
}
