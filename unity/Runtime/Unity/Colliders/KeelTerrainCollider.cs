using UnityEngine;

namespace Keel.Unity
{
    /// <summary>
    /// A terrain's heights, holes and trees. Like the terrain, it ignores its transform's rotation and scale.
    /// </summary>
    [AddComponentMenu("Keel/Terrain Collider")]
    public sealed class KeelTerrainCollider : KeelShapeCollider
    {
        [Tooltip("With none, it is that of the Terrain on this object.")]
        [SerializeField] TerrainData m_TerrainData;
        [SerializeField] bool m_EnableTreeColliders = true;

        public TerrainData terrainData
        {
            get => m_TerrainData == null && TryGetComponent(out Terrain terrain) ? terrain.terrainData : m_TerrainData;
            set
            {
                DropShape();
                Replace(ref m_TerrainData, value);
            }
        }

        public bool enableTreeColliders
        {
            get => m_EnableTreeColliders;
            set => Reshape(ref m_EnableTreeColliders, value);
        }

        private protected override bool HasGeometry => terrainData != null;
        private protected override Quaternion Turn => Upright;

        private protected override void OnDrawGizmosSelected() { }

        private protected override Shape CreateShape(Vector3 scale) =>
            HasGeometry
                ? TerrainShapes.Create(terrainData, m_EnableTreeColliders)
                : throw Interop.Invalid("there is no terrain data");
    }
}
