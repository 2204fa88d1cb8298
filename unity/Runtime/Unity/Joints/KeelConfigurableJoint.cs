using UnityEngine;

namespace Keel.Unity
{
    /// <summary>
    /// As in Unity, targets place the connected body, so its own moves the opposite way unless they are swapped.
    /// </summary>
    [AddComponentMenu("Keel/Configurable Joint")]
    public sealed class KeelConfigurableJoint : KeelJoint
    {
        [SerializeField] Vector3 m_SecondaryAxis = Vector3.up;
        [SerializeField] ConfigurableJointMotion m_XMotion = ConfigurableJointMotion.Free;
        [SerializeField] ConfigurableJointMotion m_YMotion = ConfigurableJointMotion.Free;
        [SerializeField] ConfigurableJointMotion m_ZMotion = ConfigurableJointMotion.Free;
        [SerializeField] ConfigurableJointMotion m_AngularXMotion = ConfigurableJointMotion.Free;
        [SerializeField] ConfigurableJointMotion m_AngularYMotion = ConfigurableJointMotion.Free;
        [SerializeField] ConfigurableJointMotion m_AngularZMotion = ConfigurableJointMotion.Free;
        [SerializeField] KeelSoftJointLimitSpring m_LinearLimitSpring;
        [SerializeField] KeelSoftJointLimit m_LinearLimit;
        [SerializeField] KeelSoftJointLimitSpring m_AngularXLimitSpring;
        [SerializeField] KeelSoftJointLimit m_LowAngularXLimit;
        [SerializeField] KeelSoftJointLimit m_HighAngularXLimit;
        [SerializeField] KeelSoftJointLimitSpring m_AngularYZLimitSpring;
        [SerializeField] KeelSoftJointLimit m_AngularYLimit;
        [SerializeField] KeelSoftJointLimit m_AngularZLimit;
        [SerializeField] Vector3 m_TargetPosition;
        [SerializeField] Vector3 m_TargetVelocity;
        [SerializeField] KeelJointDrive m_XDrive = KeelJointDrive.Off;
        [SerializeField] KeelJointDrive m_YDrive = KeelJointDrive.Off;
        [SerializeField] KeelJointDrive m_ZDrive = KeelJointDrive.Off;
        [SerializeField] Quaternion m_TargetRotation = Quaternion.identity;
        [Tooltip("In radians a second.")]
        [SerializeField] Vector3 m_TargetAngularVelocity;
        [SerializeField] RotationDriveMode m_RotationDriveMode;
        [SerializeField] KeelJointDrive m_AngularXDrive = KeelJointDrive.Off;
        [SerializeField] KeelJointDrive m_AngularYZDrive = KeelJointDrive.Off;
        [SerializeField] KeelJointDrive m_SlerpDrive = KeelJointDrive.Off;
        [SerializeField] bool m_ConfiguredInWorldSpace;
        [SerializeField] bool m_SwapBodies;

        public Vector3 secondaryAxis { get => m_SecondaryAxis; set => Set(ref m_SecondaryAxis, value); }
        public ConfigurableJointMotion xMotion { get => m_XMotion; set => Set(ref m_XMotion, value); }
        public ConfigurableJointMotion yMotion { get => m_YMotion; set => Set(ref m_YMotion, value); }
        public ConfigurableJointMotion zMotion { get => m_ZMotion; set => Set(ref m_ZMotion, value); }

        public ConfigurableJointMotion angularXMotion
        {
            get => m_AngularXMotion;
            set => Set(ref m_AngularXMotion, value);
        }

        public ConfigurableJointMotion angularYMotion
        {
            get => m_AngularYMotion;
            set => Set(ref m_AngularYMotion, value);
        }

        public ConfigurableJointMotion angularZMotion
        {
            get => m_AngularZMotion;
            set => Set(ref m_AngularZMotion, value);
        }

        public KeelSoftJointLimitSpring linearLimitSpring
        {
            get => m_LinearLimitSpring;
            set => Replace(ref m_LinearLimitSpring, value);
        }

        public KeelSoftJointLimit linearLimit { get => m_LinearLimit; set => Replace(ref m_LinearLimit, value); }

        public KeelSoftJointLimitSpring angularXLimitSpring
        {
            get => m_AngularXLimitSpring;
            set => Replace(ref m_AngularXLimitSpring, value);
        }

        public KeelSoftJointLimit lowAngularXLimit
        {
            get => m_LowAngularXLimit;
            set => Replace(ref m_LowAngularXLimit, value);
        }

        public KeelSoftJointLimit highAngularXLimit
        {
            get => m_HighAngularXLimit;
            set => Replace(ref m_HighAngularXLimit, value);
        }

        public KeelSoftJointLimitSpring angularYZLimitSpring
        {
            get => m_AngularYZLimitSpring;
            set => Replace(ref m_AngularYZLimitSpring, value);
        }

        public KeelSoftJointLimit angularYLimit { get => m_AngularYLimit; set => Replace(ref m_AngularYLimit, value); }
        public KeelSoftJointLimit angularZLimit { get => m_AngularZLimit; set => Replace(ref m_AngularZLimit, value); }
        public Vector3 targetPosition { get => m_TargetPosition; set => Set(ref m_TargetPosition, value); }
        public Vector3 targetVelocity { get => m_TargetVelocity; set => Set(ref m_TargetVelocity, value); }
        public KeelJointDrive xDrive { get => m_XDrive; set => Replace(ref m_XDrive, value); }
        public KeelJointDrive yDrive { get => m_YDrive; set => Replace(ref m_YDrive, value); }
        public KeelJointDrive zDrive { get => m_ZDrive; set => Replace(ref m_ZDrive, value); }
        public Quaternion targetRotation { get => m_TargetRotation; set => Set(ref m_TargetRotation, value); }

        public Vector3 targetAngularVelocity
        {
            get => m_TargetAngularVelocity;
            set => Set(ref m_TargetAngularVelocity, value);
        }

        public RotationDriveMode rotationDriveMode
        {
            get => m_RotationDriveMode;
            set => Set(ref m_RotationDriveMode, value);
        }

        public KeelJointDrive angularXDrive { get => m_AngularXDrive; set => Replace(ref m_AngularXDrive, value); }
        public KeelJointDrive angularYZDrive { get => m_AngularYZDrive; set => Replace(ref m_AngularYZDrive, value); }
        public KeelJointDrive slerpDrive { get => m_SlerpDrive; set => Replace(ref m_SlerpDrive, value); }

        public bool configuredInWorldSpace
        {
            get => m_ConfiguredInWorldSpace;
            set => Set(ref m_ConfiguredInWorldSpace, value);
        }

        public bool swapBodies { get => m_SwapBodies; set => Set(ref m_SwapBodies, value); }

        private protected override bool MeasuresOwnBody => m_SwapBodies;
        private protected override bool HasWorldAxes => m_ConfiguredInWorldSpace;
        private protected override Vector3 SecondaryAxis => m_SecondaryAxis;

        private protected override void Describe(ref KeelJointDef def)
        {
            DescribeLinear(ref def);
            Allow(ref def.angular0, m_AngularXMotion, m_LowAngularXLimit.limit, m_HighAngularXLimit.limit,
                m_AngularXLimitSpring);
            Allow(ref def.angular1, m_AngularYMotion, -m_AngularYLimit.limit, m_AngularYLimit.limit,
                m_AngularYZLimitSpring);
            Allow(ref def.angular2, m_AngularZMotion, -m_AngularZLimit.limit, m_AngularZLimit.limit,
                m_AngularYZLimitSpring);
            if (m_RotationDriveMode == RotationDriveMode.Slerp)
            {
                (def.slerpDrive, def.slerpMaxTorque) = (m_SlerpDrive.ToKeel(), Bound(m_SlerpDrive.maximumForce));
                (def.slerpTarget, def.slerpTargetVelocity) =
                    (m_TargetRotation.normalized.ToKeel(), m_TargetAngularVelocity.ToKeel());
                return;
            }
            Vector3 angles = TwistAndSwing(m_TargetRotation.normalized);
            m_AngularXDrive.Describe(ref def.angular0, angles.x, m_TargetAngularVelocity.x);
            m_AngularYZDrive.Describe(ref def.angular1, angles.y, m_TargetAngularVelocity.y);
            m_AngularYZDrive.Describe(ref def.angular2, angles.z, m_TargetAngularVelocity.z);
        }

        /// <summary>The limited axes share one limit, which makes a slot, a disc or a ball.</summary>
        void DescribeLinear(ref KeelJointDef def)
        {
            int limited = 0;
            foreach (ConfigurableJointMotion motion in stackalloc[] { m_XMotion, m_YMotion, m_ZMotion })
                if (motion == ConfigurableJointMotion.Limited) limited++;

            void Slide(
                ref KeelJointAxis axis, ref KeelJointFlags flags, ConfigurableJointMotion motion,
                KeelJointFlags ignored)
            {
                if (motion == ConfigurableJointMotion.Locked) axis.motion = KeelJointMotion.Locked;
                if (motion != ConfigurableJointMotion.Limited && limited > 1) flags |= ignored;
                if (motion == ConfigurableJointMotion.Limited && limited == 1)
                    LimitLength(ref axis, -m_LinearLimit.limit);
            }
            Slide(ref def.linear0, ref def.flags, m_XMotion, KeelJointFlags.DistanceIgnoresX);
            Slide(ref def.linear1, ref def.flags, m_YMotion, KeelJointFlags.DistanceIgnoresY);
            Slide(ref def.linear2, ref def.flags, m_ZMotion, KeelJointFlags.DistanceIgnoresZ);
            if (limited > 1) LimitLength(ref def.distance, 0);
            m_XDrive.Describe(ref def.linear0, m_TargetPosition.x, m_TargetVelocity.x);
            m_YDrive.Describe(ref def.linear1, m_TargetPosition.y, m_TargetVelocity.y);
            m_ZDrive.Describe(ref def.linear2, m_TargetPosition.z, m_TargetVelocity.z);
        }

        void LimitLength(ref KeelJointAxis axis, float min) =>
            (axis.motion, axis.min, axis.max, axis.limitSpring) =
                (KeelJointMotion.Limited, min, m_LinearLimit.limit, m_LinearLimitSpring.ToKeel());

        static void Allow(ref KeelJointAxis axis, ConfigurableJointMotion motion, float min, float max,
            KeelSoftJointLimitSpring spring)
        {
            if (motion == ConfigurableJointMotion.Locked) axis.motion = KeelJointMotion.Locked;
            if (motion == ConfigurableJointMotion.Limited) LimitAngle(ref axis, min, max, spring);
        }

        /// <summary>In radians: a twist about x, and then the rotation vector of a swing.</summary>
        static Vector3 TwistAndSwing(Quaternion q)
        {
            float twist = 2 * Mathf.Atan2(q.x * Mathf.Sign(q.w), Mathf.Abs(q.w));
            Vector3 x = q * Vector3.right, about = Vector3.Cross(Vector3.right, x);
            return twist * Vector3.right + Mathf.Atan2(about.magnitude, x.x) * about.normalized;
        }
    }
}
