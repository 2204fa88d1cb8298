//! The batch kernels.

use super::Caller;
use keel::ffi::{kernel::*, types::*};

/// Three arrays of floats, each of its exact length.
struct Columns([Vec<f32>; 3]);

impl Columns {
    fn new(c: &mut Caller, count: u32, [low, high]: [f32; 2]) -> Self {
        let mut columns = [(); 3].map(|()| c.list(count, |c| c.plain(low, high)));
        if let Some(last) = columns[c.below(3) as usize].last_mut() {
            *last = c.real(low, high);
        }
        Self(columns)
    }

    fn input(&self) -> KeelColumns {
        let [x, y, z] = self.0.each_ref().map(|column| column.as_ptr());
        KeelColumns { x, y, z }
    }

    fn output(&mut self) -> KeelColumnsOut {
        let [x, y, z] = self.0.each_mut().map(|column| column.as_mut_ptr());
        KeelColumnsOut { x, y, z }
    }
}

pub fn run(c: &mut Caller) {
    let (count, backend) = (c.pick(&[1, 0, 3, 8, 9]), if c.errs() { u32::MAX } else { c.setup.backend });
    let (lows, highs) = (Columns::new(c, count, [-2.0, 0.5]), Columns::new(c, count, [0.5, 2.0]));
    let (low, high, length) = (lows.input(), highs.input(), count as usize);
    let mut outputs = [(); 2].map(|()| Columns([(); 3].map(|()| vec![0.0; length])));
    let [min, max] = outputs.each_mut().map(|columns| c.pointer(columns.output()));
    match c.below(6) {
        0 => {
            let shapes = KeelPlacedShapes {
                center: low,
                half_extents: high,
                radius: high.x,
                translation: low,
                rotation: low,
                rotation_w: high.y,
            };
            call!(c, keel_kernel_refit_shapes(backend, c.pointer(shapes), count, min, max))
        }
        1 => call!(c, keel_kernel_refit_nodes(backend, c.pointer(low), c.pointer(high), count, min, max)),
        2 => {
            let (order, pairs) = (c.buffer::<u32>(length), c.room::<KeelIndexPair>());
            call!(c, keel_kernel_sweep(backend, c.pointer(low), c.pointer(high), count, c.out(), order, pairs, c.out()))
        }
        3 => call!(
            c,
            keel_kernel_support(backend, c.constant(3), c.pointer(high), count, c.pointer(low), count, min, count)
        ),
        4 => {
            let (starts, mut indices): (Vec<u32>, _) =
                ((0..=count).map(|start| c.spoil(start)).collect(), vec![0; length]);
            let starts = if c.one_in(2) { starts.as_ptr() } else { core::ptr::null() };
            call!(
                c,
                keel_kernel_support_hulls(
                    backend,
                    c.pointer(low),
                    count,
                    starts,
                    c.pointer(high),
                    count,
                    indices.as_mut_ptr()
                )
            )
        }
        _ => {
            let planes = c.list(2, |c| KeelPlane { normal: c.vector(1.0), offset: c.real(-1.0, 1.0) });
            let corners = c.pointer([low, high, KeelColumns { x: low.y, ..high }]).cast();
            call!(c, keel_kernel_clip(backend, corners, count, c.array(&planes), c.buffer::<KeelClipped>(2)))
        }
    };
}
