//! Prints Rust's view of every struct of the C interface, in the form of layout.c.

macro_rules! layout {
    ($name:ident, $ty:ty, $(($($path:tt)*))*) => {
        // SAFETY: each is plain C data.
        let value: $ty = unsafe { core::mem::zeroed() };
        print!("{} {} {}", stringify!($name), size_of::<$ty>(), align_of::<$ty>());
        $(print!(" {}+{}", (&raw const value$($path)*).addr() - (&raw const value).addr(), size_of_val(&value$($path)*));)*
        println!();
    };
}

fn main() {
    include!(env!("LEAVES"))
}
