using UnityEngine;

namespace Keel.Unity
{
    /// <summary>A ragdoll's joint: a twist about the axis, within a cone about the swing axis and the third.</summary>
    [AddComponentMenu("Keel/Character Joint")]
    public sealed class KeelCharacterJoint : KeelJoint
    {
        [SerializeField] Vector3 m_SwingAxis = Vector3.up;
        [SerializeField] KeelSoftJointLimitSpring m_TwistLimitSpring;
        [SerializeField] KeelSoftJointLimit m_LowTwistLimit = new KeelSoftJointLimit { limit = -20 };
        [SerializeField] KeelSoftJointLimit m_HighTwistLimit = new KeelSoftJointLimit { limit = 70 };
        [SerializeField] KeelSoftJointLimitSpring m_SwingLimitSpring;
        [SerializeField] KeelSoftJointLimit m_Swing1Limit = new KeelSoftJointLimit { limit = 40 };
        [SerializeField] KeelSoftJointLimit m_Swing2Limit = new KeelSoftJointLimit { limit = 40 };

        public Vector3 swingAxis { get => m_SwingAxis; set => Set(ref m_SwingAxis, value); }

        public KeelSoftJointLimitSpring twistLimitSpring
        {
            get => m_TwistLimitSpring;
            set => Replace(ref m_TwistLimitSpring, value);
        }

        public KeelSoftJointLimit lowTwistLimit { get => m_LowTwistLimit; set => Replace(ref m_LowTwistLimit, value); }

        public KeelSoftJointLimit highTwistLimit
        {
            get => m_HighTwistLimit;
            set => Replace(ref m_HighTwistLimit, value);
        }

        public KeelSoftJointLimitSpring swingLimitSpring
        {
            get => m_SwingLimitSpring;
            set => Replace(ref m_SwingLimitSpring, value);
        }

        public KeelSoftJointLimit swing1Limit { get => m_Swing1Limit; set => Replace(ref m_Swing1Limit, value); }
        public KeelSoftJointLimit swing2Limit { get => m_Swing2Limit; set => Replace(ref m_Swing2Limit, value); }

        private protected override bool MeasuresOwnBody => false;
        private protected override Vector3 SecondaryAxis => m_SwingAxis;

        private protected override void Describe(ref KeelJointDef def)
        {
            LockPosition(ref def);
            LimitAngle(ref def.angular0, m_LowTwistLimit.limit, m_HighTwistLimit.limit, m_TwistLimitSpring);
            LimitAngle(ref def.angular1, -m_Swing1Limit.limit, m_Swing1Limit.limit, m_SwingLimitSpring);
            LimitAngle(ref def.angular2, -m_Swing2Limit.limit, m_Swing2Limit.limit, m_SwingLimitSpring);
        }
    }
}
