using System;
using UnityEngine;

namespace Keel.Unity
{
    /// <summary>Its angle counts whole turns, so limits and targets may pass 180 degrees.</summary>
    [AddComponentMenu("Keel/Hinge Joint")]
    public sealed class KeelHingeJoint : KeelJoint
    {
        [SerializeField] bool m_UseSpring;
        [SerializeField] KeelJointSpring m_Spring;
        [Tooltip("It overrides the spring.")]
        [SerializeField] bool m_UseMotor;
        [SerializeField] KeelJointMotor m_Motor;
        [SerializeField] bool m_UseLimits;
        [SerializeField] KeelJointLimits m_Limits;

        /// <summary>In radians a second, as the last step began.</summary>
        [NonSerialized] float approach;

        public bool useSpring { get => m_UseSpring; set => Set(ref m_UseSpring, value); }
        public KeelJointSpring spring { get => m_Spring; set => Replace(ref m_Spring, value); }
        public bool useMotor { get => m_UseMotor; set => Set(ref m_UseMotor, value); }
        public KeelJointMotor motor { get => m_Motor; set => Replace(ref m_Motor, value); }
        public bool useLimits { get => m_UseLimits; set => Set(ref m_UseLimits, value); }
        public KeelJointLimits limits { get => m_Limits; set => Replace(ref m_Limits, value); }

        /// <summary>In degrees.</summary>
        public float angle => State.angular.x * Mathf.Rad2Deg;
        /// <summary>In degrees a second.</summary>
        public float velocity => State.angularVelocity.x * Mathf.Rad2Deg;

        /// <summary>Keel's limits stop a hinge dead, so the step after gives it its rebound.</summary>
        private protected override void BeforeStep()
        {
            // In degrees.
            const float AtLimit = 0.5f;
            if (!m_UseLimits || m_Limits.bounciness == 0 || handle == JointId.None) return;
            KeelJointState state = World.GetState(handle);
            float before = approach, now = approach = state.angularVelocity.x, turned = state.angular.x * Mathf.Rad2Deg;
            float room = before > 0
                ? Mathf.Max(m_Limits.min, m_Limits.max) - turned
                : turned - Mathf.Min(m_Limits.min, m_Limits.max);
            bool hasStopped = room < AtLimit && now * before < before * before;
            if (hasStopped && Mathf.Abs(before) > m_Limits.bounceMinVelocity)
                Spin(state.frames1, (approach = -m_Limits.bounciness * before) - now);
        }

        private protected override void Describe(ref KeelJointDef def)
        {
            LockPosition(ref def);
            def.angular1.motion = def.angular2.motion = KeelJointMotion.Locked;
            if (m_UseLimits) LimitAngle(ref def.angular0, m_Limits.min, m_Limits.max);
            if (m_UseMotor)
            {
                KeelJointDrive drive = KeelJointDrive.Motor(m_Motor.force);
                drive.Describe(ref def.angular0, 0, m_Motor.targetVelocity * Mathf.Deg2Rad);
            }
            else if (m_UseSpring)
            {
                var drive = new KeelJointDrive { positionSpring = m_Spring.spring, positionDamper = m_Spring.damper,
                    maximumForce = float.MaxValue };
                drive.Describe(ref def.angular0, m_Spring.targetPosition * Mathf.Deg2Rad, 0);
            }
        }
    }
}
