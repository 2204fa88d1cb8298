using System;
using System.Collections.Generic;
using UnityEngine;

namespace Keel.Unity
{
    /// <summary>
    /// Keel's Joint. Its angles and positions are zero where the two bodies stood when they were first connected, even
    /// after it has been disabled and enabled.
    /// </summary>
    [RequireComponent(typeof(KeelRigidbody))]
    public abstract class KeelJoint : KeelComponent
    {
        /// <summary>Scripts write float.MaxValue for "no limit" and "rigid". Nothing tells this from more.</summary>
        const float Huge = 1e12f;

        [Tooltip("With none, it is joined to the world.")]
        [SerializeField] KeelRigidbody m_ConnectedBody;
        [SerializeField] Vector3 m_Anchor;
        [SerializeField] Vector3 m_Axis = Vector3.right;
        [SerializeField] bool m_AutoConfigureConnectedAnchor = true;
        [SerializeField] Vector3 m_ConnectedAnchor;
        [SerializeField, Min(0)] float m_BreakForce = Mathf.Infinity;
        [SerializeField, Min(0)] float m_BreakTorque = Mathf.Infinity;
        [SerializeField] bool m_EnableCollision;
        [SerializeField, HideInInspector] bool m_EnablePreprocessing = true;

        // Its own body's pose in the frame of the connected one, at rest. These last through a domain reload.
        bool hasRest;
        KeelRigidbody restBody;
        Vector3 restPosition;
        Quaternion restRotation, restTurn;

        [NonSerialized] internal JointId handle;
        [NonSerialized] KeelRigidbody own, other;
        [NonSerialized] bool isWaiting;
        /// <summary>The mechanisms that must let go before the native joint does.</summary>
        [NonSerialized] internal readonly List<KeelComponent> attached = new List<KeelComponent>();

        /// <summary>
        /// For calls to <see cref="KeelPhysics.world"/>. It is None while the joint or either body is disabled.
        /// </summary>
        public JointId id => Flushed(ref handle);

        public KeelRigidbody connectedBody { get => m_ConnectedBody; set => Set(ref m_ConnectedBody, value); }
        public Vector3 anchor { get => m_Anchor; set => Set(ref m_Anchor, value); }
        public Vector3 axis { get => m_Axis; set => Set(ref m_Axis, value); }

        public bool autoConfigureConnectedAnchor
        {
            get => m_AutoConfigureConnectedAnchor;
            set => Set(ref m_AutoConfigureConnectedAnchor, value);
        }

        public float breakForce { get => m_BreakForce; set => Set(ref m_BreakForce, value); }
        public float breakTorque { get => m_BreakTorque; set => Set(ref m_BreakTorque, value); }
        public bool enableCollision { get => m_EnableCollision; set => Set(ref m_EnableCollision, value); }
        /// <summary>It changes nothing: Keel's solver has no such pass, and is stable without one.</summary>
        public bool enablePreprocessing { get => m_EnablePreprocessing; set => m_EnablePreprocessing = value; }

        public Vector3 connectedAnchor
        {
            get
            {
                if (!m_AutoConfigureConnectedAnchor || id == JointId.None) return m_ConnectedAnchor;
                Vector3 point = RestAnchor, scale = OtherScale;
                return new Vector3(point.x / scale.x, point.y / scale.y, point.z / scale.z);
            }
            set => Set(ref m_ConnectedAnchor, value);
        }

        /// <summary>On its own body in the last step, in world axes.</summary>
        public Vector3 currentForce => (MeasuresOwnBody ? 1 : -1) * State.force.ToUnity();
        public Vector3 currentTorque => (MeasuresOwnBody ? 1 : -1) * State.torque.ToUnity();

        private protected KeelJointState State => id == JointId.None ? default : World.GetState(handle);

        /// <summary>Whether its axes measure its own body from the connected one, or the other way round.</summary>
        private protected virtual bool MeasuresOwnBody => true;

        /// <summary>The frame's y, near enough. Its x is the axis.</summary>
        private protected virtual Vector3 SecondaryAxis => Vector3.up;

        /// <summary>Whether its axes are given in the world, as it lay when the bodies were connected.</summary>
        private protected virtual bool HasWorldAxes => false;

        /// <summary>Sets up the axes, which start free.</summary>
        private protected abstract void Describe(ref KeelJointDef def);

        internal static float Finite(float value) => Mathf.Min(value, Huge);
        internal static float Bound(float value) => value >= Huge ? Mathf.Infinity : value;

        private protected static void LockPosition(ref KeelJointDef def) =>
            def.linear0.motion = def.linear1.motion = def.linear2.motion = KeelJointMotion.Locked;

        private protected static void LimitAngle(
            ref KeelJointAxis axis, float min, float max, KeelSoftJointLimitSpring spring = default)
        {
            (axis.motion, axis.limitSpring) = (KeelJointMotion.Limited, spring.ToKeel());
            (axis.min, axis.max) = (Mathf.Min(min, max) * Mathf.Deg2Rad, Mathf.Max(min, max) * Mathf.Deg2Rad);
        }

        Vector3 OwnAnchor => transform.Scaled(m_Anchor);
        Vector3 RestAnchor => restPosition + restRotation * OwnAnchor;
        Vector3 OtherScale => other is null ? Vector3.one : other.transform.lossyScale;

        Quaternion Frame
        {
            get
            {
                Vector3 x = m_Axis == Vector3.zero ? Vector3.right : m_Axis.normalized;
                Vector3 z = Vector3.Cross(x, SecondaryAxis);
                Quaternion frame = z == Vector3.zero
                    ? Quaternion.FromToRotation(Vector3.right, x)
                    : Quaternion.LookRotation(z, Vector3.Cross(z, x));
                return HasWorldAxes ? Quaternion.Inverse(restTurn) * frame : frame;
            }
        }

        internal override void Watch()
        {
            if (isWaiting) MarkDirty();
        }

        private protected sealed override void Apply()
        {
            KeelRigidbody connected = m_ConnectedBody != null ? m_ConnectedBody : null;
            if (!ReferenceEquals(connected, other)) Release();
            TryGetComponent(out KeelRigidbody body);
            isWaiting = body is null || !body.IsMade() || connected?.IsMade() == false;
            if (isWaiting) return;
            if (own is null)
            {
                (own = body).attached.Add(this);
                (other = connected)?.attached.Add(this);
            }
            if (!hasRest || !ReferenceEquals(restBody, other)) TakeRest();

            KeelJointDef def = Connection();
            Describe(ref def);
            if (handle != JointId.None) World.Set(handle, def);
            else simulation.messenger.breakables[(ulong)(handle = World.CreateJoint(def))] = this;
        }

        /// <summary>
        /// Changes how fast it turns about the x of a frame, and shares that between the bodies by their inertia.
        /// </summary>
        private protected void Spin(KeelPose frame, float change)
        {
            (Vector3 pivot, Vector3 about) = (frame.position.ToUnity(), frame.rotation.ToUnity() * Vector3.right);
            float ownEase = own.EaseOfTurning(pivot, about), otherEase = other?.EaseOfTurning(pivot, about) ?? 0;
            if (ownEase + otherEase == 0) return;
            Vector3 impulse = change / (ownEase + otherEase) * about;
            own.Spin(pivot, ownEase * impulse);
            other?.Spin(pivot, -otherEase * impulse);
        }

        void TakeRest()
        {
            own.Watch();
            other?.Watch();
            Quaternion back = other is null ? Quaternion.identity : Quaternion.Inverse(other.rotation);
            restPosition = back * (own.position - (other is null ? Vector3.zero : other.position));
            (restRotation, restTurn, restBody, hasRest) = (back * own.rotation, own.rotation, other, true);
        }

        KeelJointDef Connection()
        {
            Vector3 otherAnchor = m_AutoConfigureConnectedAnchor
                ? RestAnchor
                : other is null ? m_ConnectedAnchor : other.transform.Scaled(m_ConnectedAnchor);
            var first = (other?.handle ?? BodyId.None, Conversions.Pose(otherAnchor, restRotation * Frame));
            var second = (own.handle, Conversions.Pose(OwnAnchor, Frame));
            KeelJointDef def = KeelJointDef.Default;
            ((def.bodies0, def.frames0), (def.bodies1, def.frames1)) = MeasuresOwnBody
                ? (first, second)
                : (second, first);
            (def.breakForce, def.breakTorque) = (Bound(m_BreakForce), Bound(m_BreakTorque));
            def.flags = def.flags.With(KeelJointFlags.Collide, m_EnableCollision);
            return def;
        }

        internal bool IsMade()
        {
            if (Attend()) Commit();
            return handle != JointId.None;
        }

        internal override void MapHandles(Func<ulong, ulong> map) => handle = (JointId)map((ulong)handle);

        internal override void AfterLoad() => simulation.messenger.breakables[(ulong)handle] = this;

        internal override object Description
        {
            get
            {
                KeelJointDef def = World.Get(handle);
                def.bodies0 = def.bodies1 = BodyId.None;
                return def;
            }
        }

        private protected sealed override void Release()
        {
            foreach (KeelComponent mechanism in attached.ToArray()) mechanism.Rebuild();
            if (simulation.messenger.breakables.Remove((ulong)handle)) World.Destroy(handle);
            own?.attached.Remove(this);
            other?.attached.Remove(this);
            (handle, own, other) = (JointId.None, null, null);
        }
    }
}
