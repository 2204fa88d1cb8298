using UnityEngine;

namespace Keel.Unity
{
    /// <summary>It stays round, and takes its transform's greatest scale.</summary>
    [AddComponentMenu("Keel/Sphere Collider")]
    public sealed class KeelSphereCollider : KeelShapeCollider
    {
        [SerializeField] Vector3 m_Center;
        [SerializeField, Min(0)] float m_Radius = 0.5f;

        public Vector3 center { get => m_Center; set => Set(ref m_Center, value); }
        public float radius { get => m_Radius; set => Reshape(ref m_Radius, value); }

        private protected override Vector3 Center => m_Center;

        private protected override Shape CreateShape(Vector3 scale) => Primitives.Sphere(m_Radius, scale);
    }
}
