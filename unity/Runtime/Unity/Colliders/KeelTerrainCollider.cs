using UnityEngine;

namespace Keel.Unity
{
    /// <summary>
    /// A terrain's heights and holes, but not its trees. Like the terrain, it ignores its transform's scale.
    /// </summary>
    [AddComponentMenu("Keel/Terrain Collider")]
    public sealed class KeelTerrainCollider : KeelShapeCollider
    {
        [SerializeField] TerrainData m_TerrainData;

        /// <summary>After editing a terrain, assign it again.</summary>
        public TerrainData terrainData
        {
            get => m_TerrainData;
            set
            {
                DropShape();
                Replace(ref m_TerrainData, value);
            }
        }

        private protected override bool HasGeometry => m_TerrainData != null;

        private protected override void OnDrawGizmosSelected() { }

        private protected override Shape CreateShape(Vector3 scale)
        {
            if (!HasGeometry) throw Interop.Invalid("there is no terrain data");
            (int samples, int cells) = (m_TerrainData.heightmapResolution, m_TerrainData.holesResolution);
            Vector3 spacing = m_TerrainData.heightmapScale;
            var (heights, materials) = (new float[samples * samples], new ushort[cells * cells]);
            // Both of Unity's arrays are enumerated with x running fastest.
            int next = 0;
            foreach (float height in m_TerrainData.GetHeights(0, 0, samples, samples))
                heights[next++] = height * spacing.y;
            next = 0;
            foreach (bool isSolid in m_TerrainData.GetHoles(0, 0, cells, cells))
                materials[next++] = isSolid ? default : Shape.Hole;
            KeelHeightFieldDef def = KeelHeightFieldDef.Default;
            def.samplesX = def.samplesZ = (uint)samples;
            (def.spacingX, def.spacingZ) = (spacing.x, spacing.z);
            return Shape.HeightField(def, heights, materials);
        }
    }
}
