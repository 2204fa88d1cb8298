//! Owned columns, for the kernels' tests and benches.
#![allow(dead_code)]

use keel::Vec3;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Columns(pub [Vec<f32>; 3]);

impl Columns {
    pub fn zeros(count: usize) -> Self {
        Self([(); 3].map(|()| vec![0.0; count]))
    }

    pub fn of<T>(items: &[T], vector: impl Fn(&T) -> Vec3) -> Self {
        Self([0, 1, 2].map(|axis| items.iter().map(|item| vector(item)[axis]).collect()))
    }

    pub fn get(&self, index: usize) -> Vec3 {
        self.0.each_ref().map(|column| column[index]).into()
    }

    pub fn read(&self) -> Vec3<&[f32]> {
        self.0.each_ref().map(Vec::as_slice).into()
    }

    pub fn write(&mut self) -> Vec3<&mut [f32]> {
        self.0.each_mut().map(Vec::as_mut_slice).into()
    }
}
