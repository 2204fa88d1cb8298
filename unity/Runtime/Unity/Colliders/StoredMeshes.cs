using System;
using System.Linq;
using System.Text;
using UnityEngine;

namespace Keel.Unity
{
    /// <summary>
    /// The files that the editor cooks. Each has the hash of a mesh's geometry and then its shape, in the stored
    /// format.
    /// </summary>
    static class StoredMeshes
    {
        /// <summary>Within Resources.</summary>
        public const string Folder = "KeelShapes";

        const int HashLength = 32;

        /// <summary>It is made from what a player can learn of a mesh without reading it.</summary>
        public static string NameOf(Mesh mesh, bool convex, KeelMeshCooking cooking)
        {
            var hash = new Hash128();
            hash.Append(mesh.name);
            hash.Append(mesh.vertexCount);
            for (int part = 0; part < mesh.subMeshCount; part++) hash.Append((int)mesh.GetIndexCount(part));
            hash.Append(new[] { mesh.bounds.center, mesh.bounds.size });
            return $"{hash}-{(convex ? "Convex" : cooking.ToString())}";
        }

        public static byte[] ToFile(MeshGeometry geometry, Shape shape) =>
            Encoding.ASCII.GetBytes(geometry.Hash).Concat(shape.ToBytes()).ToArray();

        public static bool IsOf(byte[] file, MeshGeometry geometry) =>
            file.Length > HashLength && Encoding.ASCII.GetString(file, 0, HashLength) == geometry.Hash;

        /// <summary>Null if there is no such file, or if the geometry is at hand and has changed since.</summary>
        public static Shape Load(string name, MeshGeometry geometry)
        {
            var asset = Resources.Load<TextAsset>($"{Folder}/{name}");
            if (asset == null) return null;
            byte[] file = asset.bytes;
            Resources.UnloadAsset(asset);
            return geometry is null || IsOf(file, geometry)
                ? Shape.FromBytes(file.AsSpan(Math.Min(HashLength, file.Length)))
                : null;
        }
    }
}
