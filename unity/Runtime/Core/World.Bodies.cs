using System;
using static Keel.Interop;
using static Keel.Native;

namespace Keel
{
    public sealed unsafe partial class World
    {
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

        public void CreateBodies(ReadOnlySpan<KeelBodyDef> defs, Span<BodyId> bodies)
        {
            fixed (KeelBodyDef* pinnedDefs = &Start(defs))
            fixed (BodyId* pinnedBodies = bodies)
            {
                KeelArray defArray = ToRead(pinnedDefs, defs.Length);
                KeelBuffer bodyBuffer = ToWrite(pinnedBodies, bodies.Length);
                Check(keel_body_create_batch(Id, &defArray, &bodyBuffer));
            }
        }

        public void Destroy(ReadOnlySpan<BodyId> bodies)
        {
            fixed (BodyId* pinnedBodies = &Start(bodies))
            {
                KeelArray bodyArray = ToRead(pinnedBodies, bodies.Length);
                Check(keel_body_destroy_batch(Id, &bodyArray));
            }
        }

        public int GetBodies(Span<BodyId> bodies)
        {
            uint count;
            fixed (BodyId* pinned = bodies)
            {
                KeelBuffer buffer = ToWrite(pinned, bodies.Length);
                Check(keel_world_get_bodies(Id, &buffer, &count));
            }
            return Count(count);
        }

        /// <summary>Lists the bodies that the last step moved.</summary>
        public int GetMovedBodies(Span<BodyId> bodies)
        {
            uint count;
            fixed (BodyId* pinned = bodies)
            {
                KeelBuffer buffer = ToWrite(pinned, bodies.Length);
                Check(keel_world_get_moved_bodies(Id, &buffer, &count));
            }
            return Count(count);
        }

        public KeelBodyState GetState(BodyId body)
        {
            KeelBodyState state;
            GetStates(new ReadOnlySpan<BodyId>(&body, 1), new Span<KeelBodyState>(&state, 1));
            return state;
        }

        public void GetStates(ReadOnlySpan<BodyId> bodies, Span<KeelBodyState> states)
        {
            fixed (BodyId* pinnedBodies = &Start(bodies))
            fixed (KeelBodyState* pinnedStates = states)
            {
                KeelArray bodyArray = ToRead(pinnedBodies, bodies.Length);
                KeelBuffer stateBuffer = ToWrite(pinnedStates, states.Length);
                Check(keel_body_get_states(Id, &bodyArray, &stateBuffer));
            }
        }

        /// <summary>Poses for drawing, a <paramref name="fraction"/> of the way through the last step.</summary>
        public void GetTransforms(ReadOnlySpan<BodyId> bodies, Span<KeelTransform> transforms, float fraction = 1,
            KeelPosition origin = default)
        {
            fixed (BodyId* pinnedBodies = &Start(bodies))
            fixed (KeelTransform* pinnedTransforms = transforms)
            {
                KeelArray bodyArray = ToRead(pinnedBodies, bodies.Length);
                KeelBuffer transformBuffer = ToWrite(pinnedTransforms, transforms.Length);
                Check(keel_body_get_transforms(Id, &bodyArray, fraction, &origin, &transformBuffer));
            }
        }

        public void SetState(BodyId body, KeelBodyState state, uint fields = KEEL_STATE_ALL) =>
            SetStates(new ReadOnlySpan<BodyId>(&body, 1), new ReadOnlySpan<KeelBodyState>(&state, 1), fields);

        /// <summary>
        /// Teleports bodies or sets their velocities, as the KEEL_STATE_ bits of <paramref name="fields"/> say.
        /// </summary>
        public void SetStates(
            ReadOnlySpan<BodyId> bodies, ReadOnlySpan<KeelBodyState> states, uint fields = KEEL_STATE_ALL)
        {
            fixed (BodyId* pinnedBodies = &Start(bodies))
            fixed (KeelBodyState* pinnedStates = &Start(states))
            {
                KeelArray bodyArray = ToRead(pinnedBodies, bodies.Length);
                KeelArray stateArray = ToRead(pinnedStates, states.Length);
                Check(keel_body_set_states(Id, &bodyArray, &stateArray, fields));
            }
        }

        public void SetTarget(BodyId body, KeelPose pose) =>
            SetTargets(new ReadOnlySpan<BodyId>(&body, 1), new ReadOnlySpan<KeelPose>(&pose, 1));

        /// <summary>Has kinematic bodies move to these poses over the next step.</summary>
        public void SetTargets(ReadOnlySpan<BodyId> bodies, ReadOnlySpan<KeelPose> poses)
        {
            fixed (BodyId* pinnedBodies = &Start(bodies))
            fixed (KeelPose* pinnedPoses = &Start(poses))
            {
                KeelArray bodyArray = ToRead(pinnedBodies, bodies.Length);
                KeelArray poseArray = ToRead(pinnedPoses, poses.Length);
                Check(keel_body_set_targets(Id, &bodyArray, &poseArray));
            }
        }

        public void ApplyForce(KeelForce force) => ApplyForces(new ReadOnlySpan<KeelForce>(&force, 1));

        public void ApplyForces(ReadOnlySpan<KeelForce> forces)
        {
            fixed (KeelForce* pinnedForces = &Start(forces))
            {
                KeelArray forceArray = ToRead(pinnedForces, forces.Length);
                Check(keel_body_apply_forces(Id, &forceArray));
            }
        }

        public void Explode(KeelExplosion explosion) => Check(keel_world_explode(Id, &explosion));
    }
}
