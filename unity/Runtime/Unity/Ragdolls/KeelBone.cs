using System;
using UnityEngine;

namespace Keel.Unity
{
    /// <summary>
    /// What a <see cref="KeelRagdoll"/> adds to each bone that has a body. Its messages go to the ragdoll's object.
    /// </summary>
    [AddComponentMenu(""), DisallowMultipleComponent]
    public sealed class KeelBone : KeelCollider
    {
        [NonSerialized] internal KeelRigPart part;
        [NonSerialized] KeelBoneDef def;
        [NonSerialized] KeelRagdoll owner;
        [NonSerialized] Vector3 velocityBeforeStep;

        public KeelRagdoll ragdoll => owner;
        /// <summary>Multiplies how firmly its joint follows the animation. With 0 it hangs.</summary>
        public float strength { get; set; } = 1;
        public Vector3 velocity => IsBound ? World.GetState(part.body).linearVelocity.ToUnity() : Vector3.zero;

        bool IsBound => id != ColliderId.None;

        internal override Component Listener => owner;
        private protected override bool HasGeometry => part.body != BodyId.None;
        private protected override bool HasMoved => false;
        private protected override Quaternion Turn => def.transform.rotation.ToUnity();

        private protected override Vector3 Center =>
            transform.InverseTransformPoint(
                transform.position + transform.rotation * def.transform.translation.ToUnity());

        private protected override Shape CreateShape(Vector3 scale) => Shape.Capsule(def.radius, def.halfHeight);

        /// <summary>It acts at once, and only while the ragdoll is not kinematic.</summary>
        public void AddForceAtPosition(Vector3 force, Vector3 position, ForceMode mode = ForceMode.Force)
        {
            if (!IsBound) return;
            owner.Drive();
            World.ApplyForce(new KeelForce
            {
                body = part.body, force = force.ToKeel(), point = position.ToPosition(),
                flags = KeelForceFlags.AtPoint, mode = mode.ToKeel(),
            });
        }

        internal void Bind(KeelRagdoll ragdoll, KeelRigPart made, in KeelBoneDef described)
        {
            if (simulation != null) Release();
            (owner, part, def) = (ragdoll, made, described);
            Attend();
            Reread();
        }

        internal override Vector3 VelocityBeforeStep(Poses poses) => velocityBeforeStep;

        private protected override void BeforeStep() => velocityBeforeStep = velocity;

        private protected override void Apply()
        {
            KeelColliderDef next = Describe();
            if (!HasGeometry) return;
            simulation.messenger.Add(handle = part.collider, this);
            Refilter(next);
            SpareWearer();
        }

        private protected override void Release()
        {
            if (handle != ColliderId.None) simulation.messenger.Retire(handle);
            handle = ColliderId.None;
        }

        internal override void MapHandles(Func<ulong, ulong> map)
        {
            base.MapHandles(map);
            (part.body, part.collider) = ((BodyId)map((ulong)part.body), (ColliderId)map((ulong)part.collider));
        }
    }
}
