//! Runs the `keel` program as its users do.

mod cases;
mod cook;
mod formats;
mod hydrostatics;
mod info;
mod meshes;
mod program;
mod queries;
mod tables;
mod worlds;
