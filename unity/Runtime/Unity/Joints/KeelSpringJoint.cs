using UnityEngine;

namespace Keel.Unity
{
    /// <summary>Pulls its anchors back to between a least and a greatest distance.</summary>
    [AddComponentMenu("Keel/Spring Joint")]
    public sealed class KeelSpringJoint : KeelJoint
    {
        [SerializeField, Min(0)] float m_Spring = 10;
        [SerializeField, Min(0)] float m_Damper = 0.2f;
        [SerializeField, Min(0)] float m_MinDistance;
        [SerializeField, Min(0)] float m_MaxDistance;

        public float spring { get => m_Spring; set => Set(ref m_Spring, value); }
        public float damper { get => m_Damper; set => Set(ref m_Damper, value); }
        public float minDistance { get => m_MinDistance; set => Set(ref m_MinDistance, value); }
        public float maxDistance { get => m_MaxDistance; set => Set(ref m_MaxDistance, value); }

        private protected override void Describe(ref KeelJointDef def)
        {
            // Keel would take a limit with no spring as a hard one.
            if (m_Spring == 0) return;
            var pull = new KeelSpring { stiffness = Finite(m_Spring), damping = Finite(m_Damper) };
            float most = Mathf.Max(m_MinDistance, m_MaxDistance);
            if (most == 0) def.linear0.drive = def.linear1.drive = def.linear2.drive = pull;
            else
                (def.distance.motion, def.distance.min, def.distance.max, def.distance.limitSpring) =
                    (KeelJointMotion.Limited, m_MinDistance, most, pull);
        }
    }
}
