using System;
using UnityEngine;

namespace Keel.Unity
{
    /// <summary>A mesh's vertices and triangles.</summary>
    sealed class MeshGeometry
    {
        /// <summary>The editor sets this. It can read a mesh that has Read/Write switched off.</summary>
        public static Func<Mesh, MeshGeometry> readInEditor;

        readonly Vector3[] vertices;
        readonly int[] triangles;

        public MeshGeometry(Vector3[] vertices, int[] triangles)
        {
            (this.vertices, this.triangles) = (vertices, triangles);
            var hash = new Hash128();
            hash.Append(vertices);
            hash.Append(triangles);
            Hash = hash.ToString();
        }

        public string Hash { get; }

        /// <summary>Null if it cannot be read here.</summary>
        public static MeshGeometry Of(Mesh mesh) =>
            mesh.isReadable ? new MeshGeometry(mesh.vertices, mesh.triangles) : readInEditor?.Invoke(mesh);

        public Shape Cook(bool convex, KeelMeshCooking cooking)
        {
            KeelVec3[] points = Array.ConvertAll(vertices, Conversions.ToKeel);
            if (convex) return Shape.Hull(points);
            KeelMeshDef sides = KeelMeshDef.Default;
            sides.flags = sides.flags.With(KeelMeshFlags.TwoSided, cooking == KeelMeshCooking.TwoSided);
            Shape mesh = Shape.Mesh(sides, points, triangles);
            if (cooking <= KeelMeshCooking.TwoSided) return mesh;
            KeelCookDef def = KeelCookDef.Default;
            def.kind = cooking == KeelMeshCooking.Decomposition ? KeelCookKind.Decomposition : KeelCookKind.Field;
            using (mesh) return mesh.Cook(def);
        }
    }
}
