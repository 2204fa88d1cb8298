using UnityEngine;

namespace Keel.Unity
{
    /// <summary>
    /// A collider that is round about one of its transform's axes, and takes the greater scale across it.
    /// </summary>
    public abstract class KeelAxialCollider : KeelShapeCollider
    {
        [SerializeField] Vector3 m_Center;
        [SerializeField, Min(0)] float m_Radius = 0.5f;
        [SerializeField, Min(0)] float m_Height = 2;
        [Tooltip("0, 1 or 2 for the x, y or z axis.")]
        [SerializeField, Range(0, 2)] int m_Direction = 1;

        public Vector3 center { get => m_Center; set => Set(ref m_Center, value); }
        public float radius { get => m_Radius; set => Reshape(ref m_Radius, value); }
        /// <summary>From end to end.</summary>
        public float height { get => m_Height; set => Reshape(ref m_Height, value); }
        public int direction { get => m_Direction; set => Reshape(ref m_Direction, Mathf.Min(Mathf.Max(value, 0), 2)); }

        private protected override Vector3 Center => m_Center;
        private protected override Quaternion Turn => Primitives.AlongAxis(m_Direction);

        private protected abstract Shape CreateShape((float radius, float halfHeight) size);

        private protected sealed override Shape CreateShape(Vector3 scale) =>
            CreateShape(Primitives.Axial(m_Radius, m_Height, m_Direction, scale));
    }
}
