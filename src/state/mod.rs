//! What a world stores from step to step.

pub(crate) mod body;
pub(crate) mod collider;
pub(crate) mod contact;
pub(crate) mod event;
pub(crate) mod joint;
pub(crate) mod link;
pub(crate) mod mechanism;
pub(crate) mod toi;
pub(crate) mod tolerances;
pub(crate) mod vehicle;
