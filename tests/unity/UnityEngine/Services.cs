using System;
using System.Collections.Generic;
using UnityEngine.StandIn;

namespace UnityEngine
{
    public static class Time
    {
        public static float fixedDeltaTime { get; set; } = 0.02f;
        public static float deltaTime { get; internal set; }
        public static double timeAsDouble { get; internal set; }
        public static double fixedTimeAsDouble { get; internal set; }
    }

    public static class Application
    {
        public static event Action quitting;

        public static bool isPlaying { get; internal set; }

        internal static void Quit() => quitting?.Invoke();
    }

    public static class Debug
    {
        public static void Log(object message) { }
        public static void LogException(Exception exception, Object context) => Player.Errors.Add(exception.ToString());
    }

    public static class Gizmos
    {
        public static Color color { get; set; }

        public static void DrawLine(Vector3 from, Vector3 to) => Player.Lines.Add((from, to));
    }

    public static class Input
    {
        public static float GetAxis(string axisName) => Player.Controls.GetValueOrDefault(axisName);
        public static bool GetButtonDown(string buttonName) => Player.Controls.Remove(buttonName);
    }

    public sealed class Mesh : Object
    {
        public Vector3[] vertices { get; set; }
        public int[] triangles { get; set; }
        public bool isReadable { get; private set; } = true;

        public void UploadMeshData(bool markNoLongerReadable) => isReadable = !markNoLongerReadable;
    }

    public sealed class MeshFilter : Component
    {
        public Mesh sharedMesh { get; set; }
    }

    public sealed class LineRenderer : Component
    {
        readonly Dictionary<int, Vector3> positions = new Dictionary<int, Vector3>();

        public int positionCount { get; set; }

        public void SetPosition(int index, Vector3 position) => positions[index] = position;
        public Vector3 GetPosition(int index) => positions[index];
    }

    /// <summary>Its arrays are indexed [z, x]. Heights run from 0 to 1, and false makes a hole.</summary>
    public sealed class TerrainData : Object
    {
        float[,] heights;
        bool[,] solid;

        public Vector3 size { get; set; }
        public int heightmapResolution { get; set; }
        public int holesResolution => heightmapResolution - 1;
        public Vector3 heightmapScale => new Vector3(size.x / holesResolution, size.y, size.z / holesResolution);

        public void SetHeights(int xBase, int yBase, float[,] heights) => this.heights = heights;
        public void SetHoles(int xBase, int yBase, bool[,] holes) => solid = holes;
        public float[,] GetHeights(int xBase, int yBase, int width, int height) => heights;
        public bool[,] GetHoles(int xBase, int yBase, int width, int height) => solid;
    }
}
