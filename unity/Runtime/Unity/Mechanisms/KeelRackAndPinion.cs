using UnityEngine;

namespace Keel.Unity
{
    [AddComponentMenu("Keel/Rack and Pinion")]
    public sealed class KeelRackAndPinion : KeelMechanism
    {
        [SerializeField] KeelHingeJoint m_Pinion;
        [Tooltip("A joint that is free only along its x.")]
        [SerializeField] KeelConfigurableJoint m_Rack;
        [Tooltip("How far the rack goes along its axis for each radian of the pinion.")]
        [SerializeField] float m_Radius = 0.5f;

        public KeelHingeJoint pinion { get => m_Pinion; set => Set(ref m_Pinion, value); }
        public KeelConfigurableJoint rack { get => m_Rack; set => Set(ref m_Rack, value); }
        public float radius { get => m_Radius; set => Set(ref m_Radius, value); }

        private protected override KeelMechanismDef Describe()
        {
            KeelMechanismDef def = KeelMechanismDef.Preset(KeelMechanismKind.RackAndPinion);
            (def.joints0, def.joints1) = (Hold(m_Pinion), Hold(m_Rack));
            // Unless its bodies are swapped, the joint measures the other body's travel.
            def.ratio = m_Rack != null && m_Rack.swapBodies ? m_Radius : -m_Radius;
            return def;
        }
    }
}
