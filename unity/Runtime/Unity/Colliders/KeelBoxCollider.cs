using UnityEngine;

namespace Keel.Unity
{
    [AddComponentMenu("Keel/Box Collider")]
    public sealed class KeelBoxCollider : KeelShapeCollider
    {
        [SerializeField] Vector3 m_Center;
        [SerializeField] Vector3 m_Size = Vector3.one;

        public Vector3 center { get => m_Center; set => Set(ref m_Center, value); }
        public Vector3 size { get => m_Size; set => Reshape(ref m_Size, value); }

        private protected override Vector3 Center => m_Center;

        private protected override Shape CreateShape(Vector3 scale) => Primitives.Box(m_Size, scale);
    }
}
