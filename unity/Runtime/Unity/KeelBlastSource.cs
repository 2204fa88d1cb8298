using UnityEngine;

namespace Keel.Unity
{
    /// <summary>A blast from its transform. It pushes each body by the area that faces it, and cover shields.</summary>
    [AddComponentMenu("Keel/Blast Source")]
    public sealed class KeelBlastSource : MonoBehaviour
    {
        [Tooltip("In N s on each square metre that faces it, a metre away. A hand grenade's is about 200.")]
        [SerializeField, Min(0)] float m_Impulse = 200;
        [Tooltip("It fades to nothing here.")]
        [SerializeField, Min(0)] float m_Radius = 10;
        [SerializeField] LayerMask m_Layers = KeelPhysics.AllLayers;
        [SerializeField] LayerMask m_CoverLayers = KeelPhysics.AllLayers;
        [SerializeField] bool m_DetonateOnStart;

        public float impulse { get => m_Impulse; set => m_Impulse = value; }
        public float radius { get => m_Radius; set => m_Radius = value; }
        public LayerMask layers { get => m_Layers; set => m_Layers = value; }
        public LayerMask coverLayers { get => m_CoverLayers; set => m_CoverLayers = value; }
        public bool detonateOnStart { get => m_DetonateOnStart; set => m_DetonateOnStart = value; }

        public void Detonate()
        {
            KeelBlast blast = KeelBlast.Default;
            (blast.center, blast.impulse, blast.radius) = (transform.position.ToPosition(), m_Impulse, m_Radius);
            (blast.layers, blast.coverLayers) = (Conversions.ToLayers(m_Layers), Conversions.ToLayers(m_CoverLayers));
            Simulation.Current.ForQuery().Blast(blast);
        }

        void Start()
        {
            if (m_DetonateOnStart) Detonate();
        }
    }
}
