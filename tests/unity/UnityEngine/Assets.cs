using System;
using System.IO;
using System.Linq;
using System.Runtime.InteropServices;
using System.Security.Cryptography;
using System.Text;
using Unity.Collections;

namespace Unity.Collections
{
    public enum Allocator { Temp = 2 }

    public struct NativeArray<T> : IDisposable where T : struct
    {
        internal readonly T[] items;

        public NativeArray(int length, Allocator allocator) => items = new T[length];

        public T[] ToArray() => (T[])items.Clone();
        public void Dispose() { }
    }
}

namespace UnityEngine.Rendering
{
    public struct SubMeshDescriptor
    {
        public int indexCount { get; set; }
        public MeshTopology topology { get; set; }
    }
}

namespace UnityEngine
{
    public enum MeshTopology { Triangles = 0 }

    public sealed class Mesh : Object
    {
        internal Vector3[] corners = { };
        internal int[] indices = { };

        public bool isReadable { get; private set; } = true;
        public int vertexCount => Alive(corners).Length;
        public int subMeshCount => 1;
        public Bounds bounds { get; private set; }
        public int[] triangles { get => Read(indices); set => indices = value; }

        public Vector3[] vertices
        {
            get => Read(corners);
            set
            {
                corners = value;
                Vector3 min = value.Aggregate(Vector3.Min), max = value.Aggregate(Vector3.Max);
                bounds = new Bounds(0.5f * (min + max), max - min);
            }
        }

        public uint GetIndexCount(int submesh) => (uint)indices.Length;
        public void UploadMeshData(bool markNoLongerReadable) => isReadable = !markNoLongerReadable;

        T[] Read<T>(T[] data) => isReadable ? (T[])data.Clone() : throw new InvalidOperationException("not readable");

        public struct MeshData
        {
            internal Mesh mesh;

            public int vertexCount => mesh.vertexCount;
            public int subMeshCount => 1;

            public Rendering.SubMeshDescriptor GetSubMesh(int index) =>
                new Rendering.SubMeshDescriptor { indexCount = mesh.indices.Length };

            public void GetVertices(NativeArray<Vector3> outVertices) => mesh.corners.CopyTo(outVertices.items, 0);
            public void GetIndices(NativeArray<int> outIndices, int submesh) =>
                mesh.indices.CopyTo(outIndices.items, 0);
        }

        public struct MeshDataArray : IDisposable
        {
            internal Mesh mesh;

            public MeshData this[int index] => new MeshData { mesh = mesh };

            public void Dispose() { }
        }
    }

    public sealed class MeshFilter : Component
    {
        public Mesh sharedMesh { get; set; }
    }

    public class TextAsset : Object
    {
        public byte[] bytes { get; internal set; }
    }

    public static class Resources
    {
        /// <summary>It finds binary files in each folder of the project that is called Resources.</summary>
        public static T Load<T>(string path) where T : Object
        {
            if (!Directory.Exists(Application.dataPath)) return null;
            string file = Directory.GetDirectories(Application.dataPath, "Resources", SearchOption.AllDirectories)
                .Select(folder => $"{folder}/{path}.bytes").FirstOrDefault(File.Exists);
            return file is null ? null : new TextAsset { bytes = File.ReadAllBytes(file) } as T;
        }

        public static void UnloadAsset(Object assetToUnload) => assetToUnload.Remove();
    }

    public struct Hash128
    {
        Guid value;

        public void Append(string data) => Append(Encoding.UTF8.GetBytes(data));
        public void Append(int val) => Append(new[] { val });

        public void Append<T>(T[] data) where T : struct
        {
            using var md5 = MD5.Create();
            byte[] bytes = MemoryMarshal.AsBytes(new ReadOnlySpan<T>(data)).ToArray();
            value = new Guid(md5.ComputeHash(value.ToByteArray().Concat(bytes).ToArray()));
        }

        public override string ToString() => value.ToString("N");
    }
}
