using UnityEngine;

namespace Keel.Unity
{
    [AddComponentMenu("Keel/Gear")]
    public sealed class KeelGear : KeelMechanism
    {
        [SerializeField] KeelHingeJoint m_First;
        [SerializeField] KeelHingeJoint m_Second;
        [Tooltip("The first's turns for each of the second's. It is negative for gears that mesh.")]
        [SerializeField] float m_Ratio = -1;
        [Tooltip("In degrees of the first: its play each way.")]
        [SerializeField, Min(0)] float m_Backlash;

        public KeelHingeJoint first { get => m_First; set => Set(ref m_First, value); }
        public KeelHingeJoint second { get => m_Second; set => Set(ref m_Second, value); }
        public float ratio { get => m_Ratio; set => Set(ref m_Ratio, value); }
        public float backlash { get => m_Backlash; set => Set(ref m_Backlash, value); }

        private protected override KeelMechanismDef Describe()
        {
            KeelMechanismDef def = KeelMechanismDef.Preset(KeelMechanismKind.Gear);
            (def.joints0, def.joints1, def.ratio) = (Hold(m_First), Hold(m_Second), m_Ratio);
            float play = m_Backlash * Mathf.Deg2Rad;
            if (play != 0) (def.axis.motion, def.axis.min, def.axis.max) = (KeelJointMotion.Limited, -play, play);
            return def;
        }
    }
}
