using System;
using UnityEngine;

namespace Keel.Unity
{
    /// <summary>Keel's WheelFrictionCurve. Its values are for ground of the default material.</summary>
    [Serializable]
    public struct KeelWheelFrictionCurve
    {
        [Min(0)] public float extremumSlip, extremumValue;
        [Tooltip("Keel's curve does not use it.")]
        [Min(0)] public float asymptoteSlip;
        [Min(0)] public float asymptoteValue, stiffness;

        internal KeelSlipCurve ToKeel()
        {
            const float DefaultFriction = 0.6f;
            float grip = stiffness / DefaultFriction;
            return new KeelSlipCurve
            {
                peakSlip = Mathf.Clamp(extremumSlip, 1e-3f, 1),
                peakGrip = grip * extremumValue,
                slidingGrip = grip * Mathf.Min(asymptoteValue, extremumValue),
            };
        }
    }

    /// <summary>Keel's WheelHit.</summary>
    public struct KeelWheelHit
    {
        internal KeelCollider ground;

        public Collider collider => ground;
        public Vector3 point { get; set; }
        public Vector3 normal { get; set; }
        public Vector3 forwardDir { get; set; }
        public Vector3 sidewaysDir { get; set; }
        public float force { get; set; }
        public float forwardSlip { get; set; }
        public float sidewaysSlip { get; set; }
    }

    /// <summary>Keel's WheelCollider: a wheel of the <see cref="KeelVehicle"/> on the body above it.</summary>
    [AddComponentMenu("Keel/Wheel Collider"), DisallowMultipleComponent]
    public sealed class KeelWheelCollider : KeelComponent
    {
        [SerializeField, Min(1e-4f)] float m_Mass = 20;
        [SerializeField, Min(1e-4f)] float m_Radius = 0.5f;
        [SerializeField, Min(0)] float m_WheelDampingRate = 0.25f;
        [SerializeField, Min(0)] float m_SuspensionDistance = 0.3f;
        [Tooltip("Where the hub is when the suspension is fully compressed.")]
        [SerializeField] Vector3 m_Center;
        [Tooltip("Its target position is the share of the distance by which it is compressed at rest.")]
        [SerializeField] KeelJointSpring m_SuspensionSpring =
            new KeelJointSpring { spring = 35000, damper = 4500, targetPosition = 0.5f };
        [SerializeField] KeelWheelFrictionCurve m_ForwardFriction = new KeelWheelFrictionCurve
            { extremumSlip = 0.4f, extremumValue = 1, asymptoteSlip = 0.8f, asymptoteValue = 0.5f, stiffness = 1 };
        [SerializeField] KeelWheelFrictionCurve m_SidewaysFriction = new KeelWheelFrictionCurve
            { extremumSlip = 0.2f, extremumValue = 1, asymptoteSlip = 0.5f, asymptoteValue = 0.75f, stiffness = 1 };
        [Tooltip("It is moved and turned with the wheel.")]
        [SerializeField] Transform m_Visual;
        [Header("Under the vehicle's controls")]
        [Tooltip("In degrees, at full steering.")]
        [SerializeField, Range(-85, 85)] float m_MaxSteerAngle;
        [Tooltip("Its part of the engine's torque. Only the proportions count.")]
        [SerializeField, Min(0)] float m_DriveShare;
        [SerializeField, Min(0)] float m_MaxBrakeTorque = 1500;
        [SerializeField, Min(0)] float m_MaxHandbrakeTorque;

        [NonSerialized] KeelVehicle vehicle;

        public float mass { get => m_Mass; set => Set(ref m_Mass, value); }
        public float radius { get => m_Radius; set => Set(ref m_Radius, value); }
        public float wheelDampingRate { get => m_WheelDampingRate; set => m_WheelDampingRate = value; }
        public float suspensionDistance { get => m_SuspensionDistance; set => Set(ref m_SuspensionDistance, value); }
        public Vector3 center { get => m_Center; set => Set(ref m_Center, value); }

        public KeelJointSpring suspensionSpring
        {
            get => m_SuspensionSpring;
            set => Replace(ref m_SuspensionSpring, value);
        }

        public KeelWheelFrictionCurve forwardFriction
        {
            get => m_ForwardFriction;
            set => Replace(ref m_ForwardFriction, value);
        }

        public KeelWheelFrictionCurve sidewaysFriction
        {
            get => m_SidewaysFriction;
            set => Replace(ref m_SidewaysFriction, value);
        }

        public Transform visual { get => m_Visual; set => m_Visual = value; }
        public float maxSteerAngle { get => m_MaxSteerAngle; set => Set(ref m_MaxSteerAngle, value); }
        public float driveShare { get => m_DriveShare; set => Set(ref m_DriveShare, value); }
        public float maxBrakeTorque { get => m_MaxBrakeTorque; set => Set(ref m_MaxBrakeTorque, value); }
        public float maxHandbrakeTorque { get => m_MaxHandbrakeTorque; set => Set(ref m_MaxHandbrakeTorque, value); }

        /// <summary>In N m. This and the next two add to what the vehicle's controls do.</summary>
        public float motorTorque { get; set; }
        public float brakeTorque { get; set; }
        /// <summary>In degrees.</summary>
        public float steerAngle { get; set; }

        public KeelRigidbody attachedRigidbody => Flushed(ref vehicle)?.Chassis;
        public bool isGrounded => State.collider != ColliderId.None;
        public float rpm => State.spin * 30 / Mathf.PI;

        KeelWheelState State => Flushed(ref vehicle)?.StateOf(this) ?? default;

        internal override bool IsWatched => false;

        /// <summary>It goes with the chassis' transform, and so is interpolated if that is.</summary>
        public void GetWorldPose(out Vector3 pos, out Quaternion quat)
        {
            (pos, quat) = (transform.TransformPoint(m_Center), transform.rotation);
            if (!(Flushed(ref vehicle)?.StateOf(this) is KeelWheelState state)) return;
            KeelRigidbody chassis = vehicle.Chassis;
            Quaternion toDrawn = chassis.transform.rotation * Quaternion.Inverse(chassis.rotation);
            pos = chassis.transform.position + toDrawn * (state.pose.position.ToUnity() - chassis.position);
            quat = toDrawn * state.pose.rotation.ToUnity();
        }

        public bool GetGroundHit(out KeelWheelHit hit)
        {
            KeelWheelState state = State;
            (Vector3 normal, Vector3 axle) = (state.normal.ToUnity(), state.pose.rotation.ToUnity() * Vector3.right);
            Vector3 forward = Vector3.Cross(axle, normal).normalized;
            hit = new KeelWheelHit
            {
                ground = simulation?.messenger.Find(state.collider),
                point = state.point.ToUnity(),
                normal = normal,
                forwardDir = forward,
                sidewaysDir = Vector3.Cross(normal, forward),
                force = state.load,
                forwardSlip = state.slipRatio,
                sidewaysSlip = state.slipAngle,
            };
            return state.collider != ColliderId.None;
        }

        internal bool IsOf(KeelRigidbody chassis) =>
            Attend() && ReferenceEquals(KeelRigidbody.Above(transform), chassis);

        internal KeelWheelDef Describe(Transform chassis)
        {
            Vector3 scale = transform.lossyScale.Abs();
            float travel = m_SuspensionDistance * scale.y,
                compressed = Mathf.Clamp01(m_SuspensionSpring.targetPosition);
            Vector3 top = chassis.Scaled(chassis.InverseTransformPoint(transform.TransformPoint(m_Center)));
            KeelWheelDef def = KeelWheelDef.Default;
            (def.bumpTravel, def.droopTravel) = ((1 - compressed) * travel, compressed * travel);
            (def.position, def.radius) =
                ((top + def.bumpTravel * Vector3.down).ToKeel(), m_Radius * Mathf.Max(scale.y, scale.z));
            (def.width, def.inertia) = (0.65f * def.radius, 0.5f * m_Mass * def.radius * def.radius);
            def.suspension =
                new KeelSpring { stiffness = m_SuspensionSpring.spring, damping = m_SuspensionSpring.damper };
            (def.longitudinal, def.lateral) = (m_ForwardFriction.ToKeel(), m_SidewaysFriction.ToKeel());
            (def.driveShare, def.brakeTorque) = (m_DriveShare, m_MaxBrakeTorque);
            return def;
        }

        void OnTransformParentChanged() => MarkDirty();

        private protected override void Apply()
        {
            Release();
            KeelRigidbody chassis = KeelRigidbody.Above(transform);
            if (chassis is null) return;
            if (!chassis.TryGetComponent(out vehicle))
                vehicle = simulation.isPlaying ? chassis.gameObject.AddComponent<KeelVehicle>() : null;
            if (vehicle?.Attend() == true) vehicle.MarkDirty();
        }

        private protected override void Release()
        {
            vehicle?.MarkDirty();
            vehicle = null;
        }
    }
}
