using UnityEngine;

namespace Keel.Unity
{
    /// <summary>
    /// How a body meets water. Each strength multiplies an effect: 1 is its natural size, and 0 switches it off.
    /// </summary>
    public abstract class KeelHull : KeelComponent
    {
        [Tooltip("What it displaces, such as a boat's outer skin. It may be open.")]
        [SerializeField] Mesh m_Mesh;
        [SerializeField] KeelWaterDetail m_Detail;
        [SerializeField, Min(0)] float m_Drag = 1;
        [SerializeField, Min(0)] float m_Lift = 1;
        [SerializeField, Min(0)] float m_Friction = 1;
        [SerializeField, Min(0)] float m_AngularDamping = 1;
        [SerializeField, Min(0)] float m_Slamming = 1;
        [SerializeField, Min(0)] float m_AddedMass = 1;

        /// <summary>After editing a mesh, assign it again to have it cooked again.</summary>
        public Mesh sharedMesh
        {
            get => m_Mesh;
            set
            {
                CookedMeshes.ForgetIfEdited(value);
                Replace(ref m_Mesh, value);
            }
        }

        public KeelWaterDetail detail { get => m_Detail; set => Set(ref m_Detail, value); }
        public float drag { get => m_Drag; set => Set(ref m_Drag, value); }
        public float lift { get => m_Lift; set => Set(ref m_Lift, value); }
        public float friction { get => m_Friction; set => Set(ref m_Friction, value); }
        public float angularDamping { get => m_AngularDamping; set => Set(ref m_AngularDamping, value); }
        public float slamming { get => m_Slamming; set => Set(ref m_Slamming, value); }
        public float addedMass { get => m_AddedMass; set => Set(ref m_AddedMass, value); }

        /// <summary>How it lay in the water in the last step, and what the water did to it.</summary>
        public abstract KeelImmersion immersion { get; }

        /// <summary>Null if there is no mesh.</summary>
        private protected Shape CreateMeshShape() =>
            m_Mesh == null
                ? null
                : CookedMeshes.Get(m_Mesh, false, KeelMeshCooking.Triangles).Scaled(transform.lossyScale.ToKeel());

        private protected KeelBuoyancyDef Describe()
        {
            KeelBuoyancyDef def = KeelBuoyancyDef.Default;
            (def.detail, def.drag, def.lift, def.friction) = (m_Detail, m_Drag, m_Lift, m_Friction);
            (def.angularDamping, def.slamming, def.addedMass) = (m_AngularDamping, m_Slamming, m_AddedMass);
            return def;
        }
    }
}
