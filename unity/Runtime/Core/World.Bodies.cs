using System;
using static Keel.Interop;
using static Keel.Native;

namespace Keel
{
    public sealed unsafe partial class World
    {
        static readonly Mapper BodyCreateBatch = keel_body_create_batch;
        static readonly Sender BodyDestroyBatch = keel_body_destroy_batch;
        static readonly Lister WorldGetBodies = keel_world_get_bodies;
        static readonly Lister WorldGetMovedBodies = keel_world_get_moved_bodies;
        static readonly Mapper BodyGetStates = keel_body_get_states;
        static readonly Assigner BodySetTargets = keel_body_set_targets;
        static readonly Sender BodyApplyForces = keel_body_apply_forces;

        public BodyId CreateBody(KeelBodyDef def)
        {
            BodyId body;
            Check(keel_body_create(Id, &def, &body));
            return body;
        }

        /// <summary>Removes a body with its colliders and joints.</summary>
        public void Destroy(BodyId body) => Check(keel_body_destroy(Id, body));

        public KeelBodyDef Get(BodyId body)
        {
            KeelBodyDef def = KeelBodyDef.Default;
            Check(keel_body_get(Id, body, &def));
            return def;
        }

        public void Set(BodyId body, KeelBodyDef def) => Check(keel_body_set(Id, body, &def));

        public void CreateBodies(ReadOnlySpan<KeelBodyDef> defs, Span<BodyId> bodies) =>
            Map(BodyCreateBatch, defs, bodies);

        public void Destroy(ReadOnlySpan<BodyId> bodies) => Send(BodyDestroyBatch, bodies);

        public int GetBodies(Span<BodyId> bodies) => List(WorldGetBodies, bodies);

        /// <summary>Lists the bodies that the last step moved.</summary>
        public int GetMovedBodies(Span<BodyId> bodies) => List(WorldGetMovedBodies, bodies);

        public KeelBodyState GetState(BodyId body) => MapOne<BodyId, KeelBodyState>(BodyGetStates, body);

        public void GetStates(ReadOnlySpan<BodyId> bodies, Span<KeelBodyState> states) =>
            Map(BodyGetStates, bodies, states);

        /// <summary>Poses for drawing, a <paramref name="fraction"/> of the way through the last step.</summary>
        public void GetTransforms(ReadOnlySpan<BodyId> bodies, float fraction, Span<KeelTransform> transforms) =>
            GetTransforms(bodies, fraction, default, transforms);

        /// <summary>The same, relative to <paramref name="origin"/>.</summary>
        public void GetTransforms(
            ReadOnlySpan<BodyId> bodies, float fraction, KeelPosition origin, Span<KeelTransform> transforms)
        {
            fixed (BodyId* pinnedBodies = &Start(bodies))
            fixed (KeelTransform* pinnedTransforms = transforms)
            {
                KeelArray bodyArray = ToRead(pinnedBodies, bodies.Length);
                KeelBuffer transformBuffer = ToWrite(pinnedTransforms, transforms.Length);
                Check(keel_body_get_transforms(Id, &bodyArray, fraction, &origin, &transformBuffer));
            }
        }

        public void SetState(BodyId body, KeelBodyState state, KeelStateFields fields = KeelStateFields.All) =>
            SetStates(new ReadOnlySpan<BodyId>(&body, 1), new ReadOnlySpan<KeelBodyState>(&state, 1), fields);

        /// <summary>Teleports bodies or sets their velocities, as <paramref name="fields"/> says.</summary>
        public void SetStates(
            ReadOnlySpan<BodyId> bodies, ReadOnlySpan<KeelBodyState> states,
            KeelStateFields fields = KeelStateFields.All)
        {
            fixed (BodyId* pinnedBodies = &Start(bodies))
            fixed (KeelBodyState* pinnedStates = &Start(states))
            {
                KeelArray bodyArray = ToRead(pinnedBodies, bodies.Length);
                KeelArray stateArray = ToRead(pinnedStates, states.Length);
                Check(keel_body_set_states(Id, &bodyArray, &stateArray, (uint)fields));
            }
        }

        public void SetTarget(BodyId body, KeelPose pose) =>
            SetTargets(new ReadOnlySpan<BodyId>(&body, 1), new ReadOnlySpan<KeelPose>(&pose, 1));

        /// <summary>Has kinematic bodies move to these poses over the next step.</summary>
        public void SetTargets(ReadOnlySpan<BodyId> bodies, ReadOnlySpan<KeelPose> poses) =>
            Assign(BodySetTargets, bodies, poses);

        public void ApplyForce(KeelForce force) => ApplyForces(new ReadOnlySpan<KeelForce>(&force, 1));

        public void ApplyForces(ReadOnlySpan<KeelForce> forces) => Send(BodyApplyForces, forces);

        public void Explode(KeelExplosion explosion) => Check(keel_world_explode(Id, &explosion));
    }
}
