using System;
using System.Collections.Generic;
using UnityEngine;

namespace Keel.Unity
{
    public sealed partial class KeelRigidbody
    {
        // Its velocities while it has no native body, which includes the span of a domain reload.
        Vector3 keptVelocity, keptAngularVelocity;

        [NonSerialized] KeelPose target;
        [NonSerialized] bool hasTarget;
        /// <summary>As in Unity, they wait for the step. Each point is relative to the body's position.</summary>
        [NonSerialized] List<KeelForce> impulses;

        KeelBodyState State => id != BodyId.None ? World.GetState(handle) : new KeelBodyState
        {
            position = transform.position.ToPosition(),
            rotation = transform.rotation.ToKeel(),
            linearVelocity = keptVelocity.ToKeel(),
            angularVelocity = keptAngularVelocity.ToKeel(),
        };

        /// <summary>Setting it teleports the body, and its transform with it.</summary>
        public Vector3 position
        {
            get => State.position.ToUnity();
            set
            {
                if (id != BodyId.None) Teleport(value);
                transform.position = value;
                seenPosition = transform.position;
            }
        }

        public Quaternion rotation
        {
            get => State.rotation.ToUnity();
            set
            {
                if (id != BodyId.None) Teleport(value);
                transform.rotation = value;
                seenRotation = transform.rotation;
            }
        }

        public Vector3 linearVelocity
        {
            get => State.linearVelocity.ToUnity();
            set
            {
                if (id == BodyId.None) keptVelocity = value;
                else SetVelocity(value, KeelStateFields.LinearVelocity);
            }
        }

        public Vector3 velocity { get => linearVelocity; set => linearVelocity = value; }

        /// <summary>In radians a second.</summary>
        public Vector3 angularVelocity
        {
            get => State.angularVelocity.ToUnity();
            set
            {
                if (id == BodyId.None) keptAngularVelocity = value;
                else SetVelocity(value, KeelStateFields.AngularVelocity);
            }
        }

        void SetVelocity(Vector3 value, KeelStateFields which)
        {
            var state = new KeelBodyState { linearVelocity = value.ToKeel(), angularVelocity = value.ToKeel() };
            if (!m_IsKinematic) World.SetState(handle, state, which);
        }

        public Vector3 GetPointVelocity(Vector3 worldPoint) =>
            linearVelocity + Vector3.Cross(angularVelocity, worldPoint - worldCenterOfMass);

        public Vector3 GetRelativePointVelocity(Vector3 relativePoint) =>
            GetPointVelocity(position + rotation * relativePoint);

        public bool IsSleeping() =>
            id == BodyId.None || (State.flags & KeelBodyFlags.Asleep) != 0 && !(impulses?.Count > 0);
        public void Sleep() => SetAsleep(true);
        public void WakeUp() => SetAsleep(false);

        void SetAsleep(bool isAsleep)
        {
            if (id == BodyId.None) return;
            if (isAsleep) impulses?.Clear();
            KeelBodyDef def = World.Get(handle);
            def.flags = def.flags.With(KeelBodyFlags.Asleep, isAsleep);
            World.Set(handle, def);
        }

        /// <summary>
        /// A kinematic body moves there over the next step, and pushes what it meets. Another is teleported, though
        /// interpolation draws it on its way.
        /// </summary>
        public void MovePosition(Vector3 position)
        {
            if (CanTakeTarget)
                MoveTo(new KeelPose(position.ToPosition(), hasTarget ? target.rotation : State.rotation));
            else if (IsInterpolated) Glide(position);
            else this.position = position;
        }

        public void MoveRotation(Quaternion rot)
        {
            if (CanTakeTarget) MoveTo(new KeelPose(hasTarget ? target.position : State.position, rot.ToKeel()));
            else if (IsInterpolated) Glide(rot);
            else rotation = rot;
        }

        public void Move(Vector3 position, Quaternion rotation)
        {
            MovePosition(position);
            MoveRotation(rotation);
        }

        bool CanTakeTarget => m_IsKinematic && id != BodyId.None;

        void MoveTo(KeelPose pose)
        {
            World.SetTarget(handle, pose);
            (target, hasTarget) = (pose, true);
        }

        public void AddForce(Vector3 force, ForceMode mode = ForceMode.Force) =>
            Push(new KeelForce { force = force.ToKeel() }, mode);
        public void AddTorque(Vector3 torque, ForceMode mode = ForceMode.Force) =>
            Push(new KeelForce { torque = torque.ToKeel() }, mode);
        public void AddRelativeForce(Vector3 force, ForceMode mode = ForceMode.Force) =>
            AddForce(rotation * force, mode);
        public void AddRelativeTorque(Vector3 torque, ForceMode mode = ForceMode.Force) =>
            AddTorque(rotation * torque, mode);
        public void AddForce(float x, float y, float z, ForceMode mode = ForceMode.Force) =>
            AddForce(new Vector3(x, y, z), mode);
        public void AddTorque(float x, float y, float z, ForceMode mode = ForceMode.Force) =>
            AddTorque(new Vector3(x, y, z), mode);
        public void AddRelativeForce(float x, float y, float z, ForceMode mode = ForceMode.Force) =>
            AddRelativeForce(new Vector3(x, y, z), mode);
        public void AddRelativeTorque(float x, float y, float z, ForceMode mode = ForceMode.Force) =>
            AddRelativeTorque(new Vector3(x, y, z), mode);

        public void AddForceAtPosition(Vector3 force, Vector3 position, ForceMode mode = ForceMode.Force) =>
            Push(
                new KeelForce { force = force.ToKeel(), point = position.ToPosition(), flags = KeelForceFlags.AtPoint },
                mode);

        /// <summary>
        /// Pushes at the body's nearest point, fading to nothing at the radius. A radius of 0 does not fade.
        /// </summary>
        public void AddExplosionForce(
            float explosionForce, Vector3 explosionPosition, float explosionRadius, float upwardsModifier = 0,
            ForceMode mode = ForceMode.Force)
        {
            Vector3 nearest = NearestPoint(explosionPosition);
            float share = explosionRadius > 0 ? 1 - Vector3.Distance(nearest, explosionPosition) / explosionRadius : 1;
            if (share <= 0) return;
            Vector3 source = explosionPosition - upwardsModifier * Vector3.up;
            Vector3 point = NearestPoint(source);
            AddForceAtPosition(explosionForce * share * (point - source).normalized, point, mode);
        }

        /// <summary>On its solid colliders; or its centre of mass, if it has none or the point is inside one.</summary>
        Vector3 NearestPoint(Vector3 from)
        {
            (Vector3 nearest, float least) = (worldCenterOfMass, Mathf.Infinity);
            foreach (KeelComponent component in attached)
            {
                if (!(component is KeelCollider collider) || collider.isTrigger) continue;
                Vector3 point = collider.ClosestPoint(from);
                if (Vector3.Distance(point, from) < least) (nearest, least) = (point, Vector3.Distance(point, from));
            }
            return least > 0 ? nearest : worldCenterOfMass;
        }

        void Push(KeelForce force, ForceMode mode)
        {
            if ((force.body = id) == BodyId.None) return;
            force.mode = mode.ToKeel();
            (Vector3 push, Vector3 turn, Vector3 point) =
                (force.force.ToUnity(), force.torque.ToUnity(), force.point.ToUnity());
            // The world refuses a bad value at once, where the script can be blamed.
            bool waits = (mode == ForceMode.Impulse || mode == ForceMode.VelocityChange)
                && float.IsFinite((push + turn + point).sqrMagnitude);
            if (!waits) World.ApplyForce(force);
            if (!waits || push.Equals(Vector3.zero) && turn.Equals(Vector3.zero)) return;
            if (force.flags != 0) force.point = (point - position).ToPosition();
            (impulses ??= new List<KeelForce>()).Add(force);
        }

        private protected override void BeforeStep()
        {
            for (int i = 0; i < impulses?.Count; i++)
            {
                KeelForce impulse = impulses[i];
                if (impulse.flags != 0) impulse.point = (position + impulse.point.ToUnity()).ToPosition();
                World.ApplyForce(impulse);
            }
            impulses?.Clear();
        }

        /// <summary>The inverse of its moment of inertia about a line.</summary>
        internal float EaseOfTurning(Vector3 pivot, Vector3 about)
        {
            if (m_IsKinematic) return 0;
            var (moments, axes) = Inertia;
            Vector3 along = Quaternion.Inverse(rotation * axes) * about,
                arm = Vector3.Cross(about, worldCenterOfMass - pivot);
            float own = Vector3.Dot(along, Vector3.Scale(Conversions.WithFrozenAxes(moments, m_Mass), along));
            return 1 / (own + m_Mass * arm.sqrMagnitude);
        }

        internal void Spin(Vector3 pivot, Vector3 spin)
        {
            angularVelocity += spin;
            linearVelocity += Vector3.Cross(spin, worldCenterOfMass - pivot);
        }
    }
}
