using System;
using System.Collections.Generic;
using UnityEngine;

namespace Keel.Unity
{
    /// <summary>Keel's Rigidbody. The colliders on its object and below it make its shape.</summary>
    [AddComponentMenu("Keel/Rigidbody"), DisallowMultipleComponent]
    public sealed partial class KeelRigidbody : KeelComponent
    {
        /// <summary>The bits of RigidbodyConstraints, as flags that the Inspector can combine.</summary>
        [Flags]
        enum Freeze { PositionX = 2, PositionY = 4, PositionZ = 8, RotationX = 16, RotationY = 32, RotationZ = 64 }

        [SerializeField, Min(1e-7f)] float m_Mass = 1;
        [SerializeField, Min(0)] float m_LinearDamping;
        [SerializeField, Min(0)] float m_AngularDamping = 0.05f;
        [SerializeField] bool m_UseGravity = true;
        [SerializeField] bool m_IsKinematic;
        [SerializeField] RigidbodyInterpolation m_Interpolation;
        [Tooltip("Continuous costs nothing while the body is slow.")]
        [SerializeField] CollisionDetectionMode m_CollisionDetection = CollisionDetectionMode.ContinuousDynamic;
        [SerializeField] Freeze m_Constraints;
        [SerializeField] bool m_AutomaticCenterOfMass = true;
        [SerializeField] Vector3 m_CenterOfMass;
        [SerializeField] bool m_AutomaticInertiaTensor = true;
        [SerializeField] Vector3 m_InertiaTensor = Vector3.one;
        [SerializeField] Quaternion m_InertiaRotation = Quaternion.identity;
        [SerializeField, Min(0)] float m_MaxLinearVelocity = 1000;
        [SerializeField, Min(0)] float m_MaxAngularVelocity = 50;

        // As in Unity, no scene stores this.
        bool isDetecting = true;
        [NonSerialized] internal BodyId handle;
        /// <summary>What must let go before the native body does.</summary>
        [NonSerialized] internal readonly List<KeelComponent> attached = new List<KeelComponent>();

        /// <summary>For calls to <see cref="KeelPhysics.world"/>. It is None while the component is disabled.</summary>
        public BodyId id => Flushed(ref handle);

        public float mass { get => m_Mass; set => Set(ref m_Mass, value); }
        public float linearDamping { get => m_LinearDamping; set => Set(ref m_LinearDamping, value); }
        public float angularDamping { get => m_AngularDamping; set => Set(ref m_AngularDamping, value); }
        public float drag { get => linearDamping; set => linearDamping = value; }
        public float angularDrag { get => angularDamping; set => angularDamping = value; }
        public bool useGravity { get => m_UseGravity; set => Set(ref m_UseGravity, value); }
        public RigidbodyInterpolation interpolation { get => m_Interpolation; set => Set(ref m_Interpolation, value); }

        public CollisionDetectionMode collisionDetectionMode
        {
            get => m_CollisionDetection;
            set => Set(ref m_CollisionDetection, value);
        }

        public bool isKinematic { get => m_IsKinematic; set => Set(ref m_IsKinematic, value); }
        public float maxLinearVelocity { get => m_MaxLinearVelocity; set => Set(ref m_MaxLinearVelocity, value); }
        public float maxAngularVelocity { get => m_MaxAngularVelocity; set => Set(ref m_MaxAngularVelocity, value); }

        public bool automaticCenterOfMass
        {
            get => m_AutomaticCenterOfMass;
            set => Set(ref m_AutomaticCenterOfMass, value);
        }

        public bool automaticInertiaTensor
        {
            get => m_AutomaticInertiaTensor;
            set => Set(ref m_AutomaticInertiaTensor, value);
        }

        /// <summary>All about the world's axes. Unity freezes rotation about the body's own.</summary>
        public RigidbodyConstraints constraints
        {
            get => (RigidbodyConstraints)m_Constraints & RigidbodyConstraints.FreezeAll;
            set => Set(ref m_Constraints, (Freeze)value);
        }

        public bool freezeRotation
        {
            get => (constraints & RigidbodyConstraints.FreezeRotation) == RigidbodyConstraints.FreezeRotation;
            set => constraints = value
                ? constraints | RigidbodyConstraints.FreezeRotation
                : constraints & ~RigidbodyConstraints.FreezeRotation;
        }

        /// <summary>If false, its colliders leave the world, and queries miss them too.</summary>
        public bool detectCollisions
        {
            get => isDetecting;
            set
            {
                if (Set(ref isDetecting, value)) GatherColliders();
            }
        }

        public Vector3 centerOfMass
        {
            get => id == BodyId.None ? m_CenterOfMass : World.Get(handle).centerOfMass.ToUnity();
            set
            {
                Set(ref m_CenterOfMass, value);
                automaticCenterOfMass = false;
            }
        }

        public Vector3 worldCenterOfMass => position + rotation * centerOfMass;

        public Vector3 inertiaTensor { get => Inertia.moments; set => Inertia = (value, Inertia.axes); }
        public Quaternion inertiaTensorRotation { get => Inertia.axes; set => Inertia = (Inertia.moments, value); }

        (Vector3 moments, Quaternion axes) Inertia
        {
            get => m_AutomaticInertiaTensor && id != BodyId.None
                ? Conversions.Principal(World.Get(handle).inertia)
                : (m_InertiaTensor, m_InertiaRotation);
            set
            {
                (m_InertiaTensor, m_InertiaRotation) = value;
                Replace(ref m_AutomaticInertiaTensor, false);
            }
        }

        public void ResetCenterOfMass() => automaticCenterOfMass = true;
        public void ResetInertiaTensor() => automaticInertiaTensor = true;

        /// <summary>The nearest enabled body at or above a transform.</summary>
        internal static KeelRigidbody Above(Transform transform)
        {
            for (; transform != null; transform = transform.parent)
                if (transform.TryGetComponent(out KeelRigidbody body) && body.simulation != null) return body;
            return null;
        }

        void GatherColliders()
        {
            foreach (KeelComponent below in GetComponentsInChildren<KeelComponent>())
                if (below != this) below.MarkDirty();
        }

        void OnTransformParentChanged() => MarkDirty();

        private protected override void Apply()
        {
            simulation.poses.Invalidate();
            depth = 0;
            for (KeelRigidbody body = Above(transform.parent); body != null; body = Above(body.transform.parent))
                depth++;
            if (handle != BodyId.None)
            {
                KeelBodyDef old = World.Get(handle), next = Describe(old);
                World.Set(handle, next);
                // A mesh that a dynamic body refused may suit a kinematic one.
                if (next.type != old.type) GatherColliders();
                return;
            }
            KeelBodyDef def = KeelBodyDef.Default;
            (def.position, def.rotation) = (transform.position.ToPosition(), transform.rotation.ToKeel());
            (def.linearVelocity, def.angularVelocity) = (keptVelocity.ToKeel(), keptAngularVelocity.ToKeel());
            simulation.messenger.bodies[(ulong)(handle = World.CreateBody(Describe(def)))] = this;
            (seenPosition, seenRotation) = (transform.position, transform.rotation);
            stepped = shown = new KeelTransform(seenPosition.ToKeel(), def.rotation);
            GatherColliders();
        }

        KeelBodyDef Describe(KeelBodyDef def)
        {
            KeelBodyType type = m_IsKinematic ? KeelBodyType.Kinematic : KeelBodyType.Dynamic;
            if (m_IsKinematic && def.type != type) def.linearVelocity = def.angularVelocity = default;
            def.type = type;
            def.flags = (def.flags | KeelBodyFlags.OwnMass)
                .With(KeelBodyFlags.OwnCenter, !m_AutomaticCenterOfMass)
                .With(KeelBodyFlags.OwnInertia, !m_AutomaticInertiaTensor);
            def.mass = m_Mass;
            if (!m_AutomaticCenterOfMass) def.centerOfMass = m_CenterOfMass.ToKeel();
            if (!m_AutomaticInertiaTensor) def.inertia = Conversions.Tensor(m_InertiaTensor, m_InertiaRotation);
            // Unity's bits are Keel's, in the same order, one place higher.
            def.locks = (KeelLocks)((uint)constraints >> 1);
            (def.linearDamping, def.angularDamping) = (m_LinearDamping, m_AngularDamping);
            (def.maxLinearSpeed, def.maxAngularSpeed) = (m_MaxLinearVelocity, m_MaxAngularVelocity);
            def.gravityScale = m_UseGravity ? 1 : 0;
            def.ccd = m_CollisionDetection switch
            {
                CollisionDetectionMode.Continuous => KeelCcdMode.SweptStatic,
                CollisionDetectionMode.ContinuousDynamic => KeelCcdMode.SweptAll,
                CollisionDetectionMode.ContinuousSpeculative => KeelCcdMode.Speculative,
                _ => KeelCcdMode.Discrete,
            };
            return def;
        }

        private protected override void Release()
        {
            if (handle == BodyId.None) return;
            KeelBodyState state = World.GetState(handle);
            (keptVelocity, keptAngularVelocity) = (state.linearVelocity.ToUnity(), state.angularVelocity.ToUnity());
            foreach (KeelComponent component in attached.ToArray()) component.Rebuild();
            World.Destroy(handle);
            simulation.messenger.bodies.Remove((ulong)handle);
            (handle, poseIndex, hasTarget, stepsToShow) = (BodyId.None, -1, false, 0);
            simulation.poses.Invalidate();
        }
    }
}
