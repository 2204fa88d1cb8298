using UnityEngine;

namespace Keel.Unity
{
    /// <summary>How a mesh that is not marked convex is cooked. Scenes store these numbers.</summary>
    public enum KeelMeshCooking
    {
        /// <summary>Its own triangles, for static and kinematic bodies.</summary>
        Triangles = 0,
        /// <summary>The same, and their backs collide too.</summary>
        TwoSided = 1,
        /// <summary>Convex parts, which can be dynamic.</summary>
        Decomposition = 2,
        /// <summary>A distance field, which can be dynamic.</summary>
        DistanceField = 3,
    }

    /// <summary>Its mesh is cooked once, however many colliders use it.</summary>
    [AddComponentMenu("Keel/Mesh Collider")]
    public sealed class KeelMeshCollider : KeelShapeCollider
    {
        [SerializeField] Mesh m_Mesh;
        [SerializeField] bool m_Convex;
        [SerializeField] KeelMeshCooking m_Cooking;

        public bool convex { get => m_Convex; set => Reshape(ref m_Convex, value); }
        public KeelMeshCooking cooking { get => m_Cooking; set => Reshape(ref m_Cooking, value); }

        /// <summary>After editing a mesh, assign it again to have it cooked again.</summary>
        public Mesh sharedMesh
        {
            get => m_Mesh;
            set
            {
                m_Mesh = value;
                Reread();
            }
        }

        void Reset() => m_Mesh = TryGetComponent(out MeshFilter filter) ? filter.sharedMesh : null;

        private protected override bool HasGeometry => m_Mesh != null;

        internal override void Reread()
        {
            CookedMeshes.ForgetIfEdited(m_Mesh);
            base.Reread();
        }

        private protected override Shape CreateShape(Vector3 scale) =>
            Primitives.Stretched(CookedMeshes.Get(m_Mesh, m_Convex, m_Cooking), scale);
    }
}
