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
        [Tooltip("In radians a second. A negative one takes the project's Default Max Angular Speed.")]
        [SerializeField] float m_MaxAngularVelocity = -1;

        // As in Unity, no scene stores this.
        bool isDetecting = true;
        [NonSerialized] float? defaultMaxSpin;
        /// <summary>The length of step that its damping was last fitted to.</summary>
        [NonSerialized] float dampedStep;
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

        public float maxAngularVelocity
        {
            get => m_MaxAngularVelocity < 0 ? defaultMaxSpin ?? Physics.defaultMaxAngularSpeed : m_MaxAngularVelocity;
            set => Set(ref m_MaxAngularVelocity, value);
        }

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
                if (transform.TryGetComponent(out KeelRigidbody body) && body.Attend()) return body;
            return null;
        }

        void GatherColliders()
        {
            foreach (KeelComponent below in GetComponentsInChildren<KeelComponent>())
                if (below != this && below.Attend()) below.MarkDirty();
        }

        /// <summary>For what is attached to it, which may be applied first.</summary>
        internal bool IsMade()
        {
            if (Attend()) Commit();
            return handle != BodyId.None;
        }

        private protected override void OnEnter() => defaultMaxSpin = Physics.defaultMaxAngularSpeed;

        void OnTransformParentChanged() => MarkDirty();

        private protected override void Apply()
        {
            simulation.poses.Invalidate();
            depth = 0;
            for (KeelRigidbody body = Above(transform.parent); body != null; body = Above(body.transform.parent))
                depth++;
            if (handle == BodyId.None) Create();
            dampedStep = simulation.StepLength;
            KeelBodyDef def = World.Get(handle);
            // A mesh that a dynamic body refused may suit a kinematic one.
            if (def.type != Type) GatherColliders();
            try
            {
                foreach (Aspect describe in Aspects) describe(this, ref def);
                World.Set(handle, def);
            }
            catch (KeelException)
            {
                ApplyWhatIsAllowed();
                throw;
            }
        }

        KeelBodyType Type => m_IsKinematic ? KeelBodyType.Kinematic : KeelBodyType.Dynamic;

        void Create()
        {
            KeelBodyDef def = KeelBodyDef.Default;
            (seenPosition, seenRotation) = (transform.position, transform.rotation);
            (def.type, def.position, def.rotation) = (Type, seenPosition.ToPosition(), seenRotation.ToKeel());
            if (!m_IsKinematic)
                (def.linearVelocity, def.angularVelocity) = (keptVelocity.ToKeel(), keptAngularVelocity.ToKeel());
            simulation.messenger.bodies[(ulong)(handle = World.CreateBody(def))] = this;
            stepped = shown = new KeelTransform(seenPosition.ToKeel(), def.rotation);
            simulation.poses.Add(this);
            simulation.scenery.Inspect(transform);
            GatherColliders();
        }

        /// <summary>One bad value must not hold back the others.</summary>
        void ApplyWhatIsAllowed()
        {
            foreach (Aspect describe in Aspects)
            {
                KeelBodyDef def = World.Get(handle);
                describe(this, ref def);
                try
                {
                    World.Set(handle, def);
                }
                catch (KeelException)
                {
                    // The caller reports the first.
                }
            }
        }

        delegate void Aspect(KeelRigidbody body, ref KeelBodyDef def);

        static readonly Aspect[] Aspects =
        {
            (KeelRigidbody body, ref KeelBodyDef def) => body.DescribeMotion(ref def),
            (KeelRigidbody body, ref KeelBodyDef def) =>
                (def.flags, def.mass) = (def.flags | KeelBodyFlags.OwnMass, body.m_Mass),
            (KeelRigidbody body, ref KeelBodyDef def) => body.DescribeCenter(ref def),
            (KeelRigidbody body, ref KeelBodyDef def) => body.DescribeInertia(ref def),
            (KeelRigidbody body, ref KeelBodyDef def) =>
                def.linearDamping = Rate(body.m_LinearDamping, body.dampedStep),
            (KeelRigidbody body, ref KeelBodyDef def) =>
                def.angularDamping = Rate(body.m_AngularDamping, body.dampedStep),
            (KeelRigidbody body, ref KeelBodyDef def) => def.maxLinearSpeed = body.m_MaxLinearVelocity,
            (KeelRigidbody body, ref KeelBodyDef def) => def.maxAngularSpeed = body.maxAngularVelocity,
        };

        void DescribeMotion(ref KeelBodyDef def)
        {
            if (m_IsKinematic && def.type != Type) def.linearVelocity = def.angularVelocity = default;
            // Unity's bits are Keel's, in the same order, one place higher.
            (def.type, def.locks, def.gravityScale) = (Type, (KeelLocks)((uint)constraints >> 1), m_UseGravity ? 1 : 0);
            def.ccd = m_CollisionDetection switch
            {
                CollisionDetectionMode.Continuous => KeelCcdMode.SweptStatic,
                CollisionDetectionMode.ContinuousDynamic => KeelCcdMode.SweptAll,
                CollisionDetectionMode.ContinuousSpeculative => KeelCcdMode.Speculative,
                _ => KeelCcdMode.Discrete,
            };
        }

        void DescribeCenter(ref KeelBodyDef def)
        {
            def.flags = def.flags.With(KeelBodyFlags.OwnCenter, !m_AutomaticCenterOfMass);
            if (!m_AutomaticCenterOfMass) def.centerOfMass = m_CenterOfMass.ToKeel();
        }

        void DescribeInertia(ref KeelBodyDef def)
        {
            def.flags = def.flags.With(KeelBodyFlags.OwnInertia, !m_AutomaticInertiaTensor);
            if (!m_AutomaticInertiaTensor)
                def.inertia =
                    Conversions.Tensor(Conversions.WithFrozenAxes(m_InertiaTensor, def.mass), m_InertiaRotation);
        }

        /// <summary>
        /// Unity keeps 1 - damping × step of a velocity in each step. This rate of decay gives the same terminal speed,
        /// and the same distance to a stop.
        /// </summary>
        static float Rate(float damping, float step)
        {
            const float LeastKept = 1e-3f;
            return float.IsPositiveInfinity(damping)
                ? 1 / (LeastKept * step)
                : damping / Mathf.Max(1 - damping * step, LeastKept);
        }

        /// <summary>Whether the step's length has changed enough to alter a rate by a hundredth.</summary>
        bool NeedsDampingAgain => Mathf.Abs(simulation.StepLength - dampedStep)
            * Mathf.Min(Mathf.Max(m_LinearDamping, m_AngularDamping), 1 / dampedStep) > 0.01f;

        internal override void MapHandles(Func<ulong, ulong> map) => handle = (BodyId)map((ulong)handle);

        internal override void AfterLoad()
        {
            simulation.messenger.bodies[(ulong)handle] = this;
            KeelBodyState state = World.GetState(handle);
            Place(stepped = new KeelTransform(state.position.ToUnity().ToKeel(), state.rotation));
            ForgetMoves();
            MarkDirty();
        }

        void ForgetMoves()
        {
            (hasTarget, stepsToShow, pendingLag, lag) = (false, 0, null, null);
            impulses?.Clear();
        }

        private protected override void Release()
        {
            if (handle == BodyId.None) return;
            KeelBodyState state = World.GetState(handle);
            (keptVelocity, keptAngularVelocity) = (state.linearVelocity.ToUnity(), state.angularVelocity.ToUnity());
            foreach (KeelComponent component in attached.ToArray()) component.Rebuild();
            World.Destroy(handle);
            simulation.messenger.bodies.Remove((ulong)handle);
            (handle, poseIndex) = (BodyId.None, -1);
            ForgetMoves();
            simulation.poses.Remove(this);
        }
    }
}
