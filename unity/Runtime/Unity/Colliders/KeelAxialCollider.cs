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

        private protected override Quaternion Turn =>
            m_Direction == 1
                ? Quaternion.identity
                : Quaternion.AngleAxis(90, m_Direction == 0 ? Vector3.back : Vector3.right);

        private protected abstract Shape CreateShape(float radius, float halfHeight);

        private protected sealed override Shape CreateShape(Vector3 scale)
        {
            scale = scale.Abs();
            float across = Mathf.Max(scale[(m_Direction + 1) % 3], scale[(m_Direction + 2) % 3]);
            return CreateShape(Sized(m_Radius * across), Sized(0.5f * m_Height * scale[m_Direction]));
        }
    }
}
