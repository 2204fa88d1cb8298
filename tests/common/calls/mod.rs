//! Calls the whole C interface in the order that a stream of bytes dictates, with good and bad arguments.
//!
//! After each call: it met no fault, a refusal gave a message and left the hash alone, and the world's invariants hold.
//! The property test feeds it seeded bytes, and the fuzz targets their own.
#![allow(clippy::undocumented_unsafe_blocks, clippy::disallowed_methods, unsafe_op_in_unsafe_fn)]

/// Makes a call and judges its outcome. It is true if the call succeeded.
macro_rules! call {
    ($caller:ident, $function:ident($($argument:expr),*)) => {{
        #[allow(unused_unsafe)]
        let status = unsafe { $function($($argument),*) };
        $caller.judge(stringify!($function), status)
    }};
}

/// Makes a call whose last argument gets a new handle, and keeps that.
macro_rules! create {
    ($caller:ident, $kind:expr, $function:ident($($argument:expr),*)) => {{
        let mut handle = 0;
        call!($caller, $function($($argument,)* &raw mut handle)).then(|| $caller.keep($kind, handle))
    }};
}

/// Destroys one of the handles of a kind.
macro_rules! destroy {
    ($caller:ident, $kind:expr, $function:ident($($argument:expr),*)) => {{
        let handle = $caller.handle($kind);
        if call!($caller, $function($($argument,)* handle)) {
            $caller.forget(handle);
        }
    }};
}

/// A descriptor as its `_init` function fills it in.
macro_rules! init {
    ($caller:ident, $function:ident) => {{
        let mut def = unsafe { core::mem::zeroed() };
        assert!(call!($caller, $function(&raw mut def, size_of_val(&def) as u32)));
        def
    }};
}

mod bodies;
mod choices;
mod debugging;
mod joints;
mod kernels;
mod machines;
mod memory;
mod queries;
mod rigs;
mod saving;
mod shapes;
mod shipping;
mod water;
mod worlds;

pub use memory::buffer_over;

use choices::Choices;
use core::ffi::CStr;
use keel::ffi::status::*;
use keel::ffi::types::*;
use keel::ffi::world::keel_world_get_hash;
use std::collections::BTreeSet;

#[derive(Clone, Copy)]
enum Kind {
    Body,
    Collider,
    Joint,
    Character,
    Rig,
    Vehicle,
    Mechanism,
    Fluid,
    Shape,
    Surface,
    Snapshot,
    Recorder,
    Pool,
    /// Those that have been destroyed.
    Stale,
}

/// What a world runs on. No result may depend on it.
#[derive(Clone, Copy, Debug)]
pub struct Setup {
    pub backend: KeelBackend,
    pub threads: u32,
    pub broad_phase: u32,
}

impl Setup {
    pub const PLAIN: Self = Self { backend: KEEL_BACKEND_AUTO, threads: 1, broad_phase: 0 };
}

/// What a run did.
#[derive(Default)]
pub struct Log {
    /// Each call, with its status and the world's hash after it.
    pub calls: Vec<(&'static str, KeelStatus, u64)>,
}

impl Log {
    pub fn succeeded(&self) -> BTreeSet<&'static str> {
        self.calls.iter().filter(|call| call.1 == KEEL_OK).map(|call| call.0).collect()
    }
}

pub struct Caller<'a> {
    choices: Choices<'a>,
    setup: Setup,
    world: KeelWorld,
    hash: u64,
    handles: [Vec<u64>; Kind::Stale as usize + 1],
    blocks: Vec<memory::Block>,
    log: Log,
}

impl<'a> core::ops::Deref for Caller<'a> {
    type Target = Choices<'a>;
    fn deref(&self) -> &Choices<'a> {
        &self.choices
    }
}

impl core::ops::DerefMut for Caller<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.choices
    }
}

pub type Action = fn(&mut Caller);

/// Each action, with its weight. The weights add up to at most 256.
const ACTIONS: &[(u32, Action)] = &[
    (42, worlds::step),
    (26, bodies::add),
    (3, bodies::add_batch),
    (6, bodies::remove),
    (10, bodies::edit),
    (10, bodies::edit_collider),
    (12, bodies::push),
    (4, bodies::read),
    (5, bodies::filter),
    (8, joints::add_joint),
    (8, joints::use_joint),
    (3, joints::add_character),
    (12, joints::use_character),
    (2, rigs::add),
    (6, rigs::use_rig),
    (2, machines::add_vehicle),
    (4, machines::use_vehicle),
    (2, machines::add_mechanism),
    (2, machines::use_mechanism),
    (2, machines::destroy),
    (12, shapes::add),
    (6, shapes::derive),
    (4, shapes::inspect),
    (14, queries::ask),
    (3, queries::throw),
    (3, water::add),
    (6, water::use_fluid),
    (2, water::without_world),
    (4, worlds::configure),
    (4, worlds::read),
    (6, worlds::roll_back),
    (3, worlds::replay),
    (2, saving::reload),
    (2, saving::copy),
    (1, worlds::replace),
    (2, shipping::stream),
    (1, shipping::provide),
    (4, debugging::inspect),
    (2, debugging::record),
    (3, kernels::run),
];

/// Any calls, until the bytes run out.
pub fn run(bytes: &[u8], setup: Setup) -> Log {
    let mut caller = Caller::new(bytes, setup);
    (0..4).for_each(|_| caller.act(shapes::add));
    let actions: Vec<Action> = ACTIONS.iter().flat_map(|&(weight, action)| (0..weight).map(move |_| action)).collect();
    while !caller.is_spent() {
        let action = caller.pick(&actions);
        caller.act(action);
    }
    core::mem::take(&mut caller.log)
}

/// The shapes that have fuzz targets of their own.
#[derive(Clone, Copy, Debug)]
pub enum Cooking {
    Hull,
    Mesh,
    Field,
}

/// Cooks one shape, makes others from it, and then queries them and drops bodies on them.
pub fn cook(bytes: &[u8], cooking: Cooking) {
    let mut caller = Caller::new(bytes, Setup::PLAIN);
    let make = match cooking {
        Cooking::Hull => shapes::hull,
        Cooking::Mesh => shapes::mesh,
        Cooking::Field => shapes::field,
    };
    if make(&mut caller).is_some() {
        let uses: [Action; 8] = [
            shapes::derive,
            shapes::inspect,
            bodies::add,
            shapes::add,
            bodies::add,
            bodies::add,
            queries::ask,
            worlds::step,
        ];
        uses.into_iter().for_each(|action| caller.act(action));
    }
}

impl<'a> Caller<'a> {
    fn new(bytes: &'a [u8], setup: Setup) -> Self {
        let (handles, blocks, log) = Default::default();
        let mut caller = Self { choices: Choices::new(bytes), setup, world: 0, hash: 0, handles, blocks, log };
        worlds::create(&mut caller);
        caller
    }

    fn act(&mut self, action: Action) {
        action(self);
        self.blocks.clear();
    }

    fn judge(&mut self, name: &'static str, status: KeelStatus) -> bool {
        let message = || unsafe { CStr::from_ptr(keel_last_error()) }.to_str().expect("messages are UTF-8");
        let (number, before) = (self.log.calls.len(), self.hash);
        assert!((KEEL_OK..KEEL_INTERNAL_ERROR).contains(&status), "call {number}, {name}: {}", message());
        assert!(status == KEEL_OK || !message().is_empty(), "call {number}, {name}, gave no message");
        if self.world != 0 {
            assert_eq!(unsafe { keel_world_get_hash(self.world, &raw mut self.hash) }, KEEL_OK);
            assert!(
                status == KEEL_OK || self.hash == before,
                "call {number}, {name}, was refused but changed the state"
            );
            assert!(keel::ffi::validate(self.world) == KEEL_OK, "after call {number}, {name}: {}", message());
        }
        self.log.calls.push((name, status, self.hash));
        status == KEEL_OK
    }

    /// The world, or now and then something else.
    fn world(&mut self) -> KeelWorld {
        if self.errs() && self.one_in(4) { self.any_of(Kind::Stale) } else { self.world }
    }

    /// A handle of this kind, or now and then a stale one or one of another kind.
    fn handle(&mut self, kind: Kind) -> u64 {
        let kind = if self.errs() { self.pick(&[Kind::Stale, Kind::Body, Kind::Collider, Kind::Shape]) } else { kind };
        self.any_of(kind)
    }

    fn any_of(&mut self, kind: Kind) -> u64 {
        let (choice, handles) = (usize::from(self.byte()), &self.handles[kind as usize]);
        handles.iter().rev().nth(choice % handles.len().max(1)).copied().unwrap_or(0)
    }

    fn several(&mut self, kind: Kind) -> Vec<u64> {
        (0..=self.below(3)).map(|_| self.handle(kind)).collect()
    }

    fn keep(&mut self, kind: Kind, handle: u64) -> u64 {
        self.handles[kind as usize].push(handle);
        handle
    }

    fn forget(&mut self, handle: u64) {
        self.handles.iter_mut().for_each(|handles| handles.retain(|&kept| kept != handle));
        self.keep(Kind::Stale, handle);
    }
}

impl Drop for Caller<'_> {
    fn drop(&mut self) {
        use keel::ffi::*;
        world::keel_world_destroy(self.world);
        let owned: [(Kind, extern "C" fn(u64) -> KeelStatus); 5] = [
            (Kind::Shape, shape::keel_shape_destroy),
            (Kind::Surface, fluid::keel_surface_destroy),
            (Kind::Snapshot, snapshot::keel_snapshot_destroy),
            (Kind::Recorder, recorder::keel_recorder_destroy),
            (Kind::Pool, pool::keel_pool_destroy),
        ];
        for (kind, destroy) in owned {
            self.handles[kind as usize].iter().for_each(|&handle| _ = destroy(handle));
        }
    }
}
