namespace UnityEngine
{
    public sealed class TreePrototype
    {
        public GameObject prefab { get; set; }
    }

    /// <summary>Its position is a share of the terrain's size, and its rotation is in radians.</summary>
    public struct TreeInstance
    {
        public Vector3 position;
        public float widthScale, heightScale, rotation;
        public int prototypeIndex;
    }

    /// <summary>Its arrays are indexed [z, x]. Heights run from 0 to 1, and false makes a hole.</summary>
    public sealed class TerrainData : Object
    {
        float[,] heights;
        bool[,] solid;

        public static string HolesTextureName => "holes";

        public Vector3 size { get; set; }
        public int heightmapResolution { get; set; }
        public int holesResolution => heightmapResolution - 1;
        public Vector3 heightmapScale => new Vector3(size.x / holesResolution, size.y, size.z / holesResolution);
        public TreePrototype[] treePrototypes { get; set; } = { };
        public TreeInstance[] treeInstances { get; set; } = { };

        public void SetHeights(int xBase, int yBase, float[,] heights)
        {
            this.heights = heights;
            TerrainCallbacks.Announce(this, null);
        }

        public void SetHoles(int xBase, int yBase, bool[,] holes)
        {
            solid = holes;
            TerrainCallbacks.Announce(this, HolesTextureName);
        }

        public float[,] GetHeights(int xBase, int yBase, int width, int height) => heights ?? new float[height, width];

        public bool[,] GetHoles(int xBase, int yBase, int width, int height)
        {
            if (solid != null) return solid;
            var whole = new bool[height, width];
            for (int i = 0; i < whole.Length; i++) whole[i / width, i % width] = true;
            return whole;
        }
    }

    public sealed class Terrain : Behaviour
    {
        public TerrainData terrainData { get; set; }
    }

    public class TerrainCollider : Collider
    {
        public TerrainData terrainData { get; set; }
        // Scenes store this, and scripts cannot reach it.
        bool enableTreeColliders { get; set; } = true;
    }

    public struct RectInt { }

    public static class TerrainCallbacks
    {
        public delegate void HeightmapChangedCallback(Terrain terrain, RectInt heightRegion, bool synched);
        public delegate void TextureChangedCallback(
            Terrain terrain, string textureName, RectInt texelRegion, bool synched);

        public static event HeightmapChangedCallback heightmapChanged;
        public static event TextureChangedCallback textureChanged;

        internal static void Announce(TerrainData data, string texture)
        {
            foreach (GameObject item in StandIn.Player.objects.ToArray())
            {
                if (!item.TryGetComponent(out Terrain terrain) || terrain.terrainData != data) continue;
                if (texture is null) heightmapChanged?.Invoke(terrain, default, true);
                else textureChanged?.Invoke(terrain, texture, default, true);
            }
        }
    }
}
