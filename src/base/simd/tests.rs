use super::*;
use crate::testing::{Rng, backends};

#[inline(always)]
fn every_operation<T: Real>(a: T, b: T) -> [T; 12] {
    let picked = T::select(a.is_le(b) & !a.is_eq(b), a, b);
    let (low, high) = (a.at_most(b), a.at_least(b));
    [a + b, a - b, a * b, a / b, -a, a.abs().sqrt(), a.floor(), a.copysign(b), low, high, picked, a.recip_or_zero()]
}

#[test]
fn lanes_give_the_bits_of_single_floats() {
    let values = [0.0, -0.0, 1.5, -2.25, 1e-41, 3e38, f32::INFINITY, f32::NAN];
    for backend in backends() {
        for b in values {
            let mut wide = [F8::ZERO; 12];
            with_lanes!(backend, F => {
                let results = every_operation(F::load(&values), F::splat(b));
                for i in 0..12 {
                    wide[i] = results[i].store();
                }
            });
            for (lane, a) in values.into_iter().enumerate() {
                for (operation, single) in every_operation(a, b).into_iter().enumerate() {
                    let got = wide[operation].0[lane];
                    let same = got.to_bits() == single.to_bits() || (got.is_nan() && single.is_nan());
                    assert!(same, "{backend:?}, operation {operation} on {a} and {b}: {got}, not {single}");
                }
            }
        }
    }
}

#[test]
fn gather_transposes_and_scatter_undoes_it() {
    let records: [F8; 8] = core::array::from_fn(|i| F8(core::array::from_fn(|j| (10 * i + j) as f32)));
    for backend in backends() {
        let (third, back) = with_lanes!(backend, F => {
            let fields = F::gather(records.each_ref());
            (fields[3].store(), F::scatter(fields))
        });
        assert_eq!(third.0, [3.0, 13.0, 23.0, 33.0, 43.0, 53.0, 63.0, 73.0]);
        assert_eq!(back, records);
    }
}

#[test]
fn the_extremes_of_rows_are_true_and_have_the_same_zeros_on_every_back_end() {
    let rng = &mut Rng::new(3);
    for _ in 0..1000 {
        let mut value = || [0.0, -0.0, 0.0, -0.0, rng.range(-1.0, 1.0)][rng.range(0.0, 4.99) as usize];
        let rows: [[f32; 8]; 8] = core::array::from_fn(|_| core::array::from_fn(|_| value()));
        let extremes = |backend: Backend| with_lanes!(backend, F => [F::extremes::<true>(&rows).store().0, F::extremes::<false>(&rows).store().0]);
        let found = extremes(Backend::best());
        let truth = [f32::at_most, f32::at_least].map(|pick| rows.map(|row| row.into_iter().fold(row[0], pick)));
        assert_eq!(found, truth);
        let bits = |extremes: [[f32; 8]; 2]| extremes.map(|lanes| lanes.map(f32::to_bits));
        assert_eq!(bits(found), bits(extremes(Backend::PORTABLE)));
    }
}
