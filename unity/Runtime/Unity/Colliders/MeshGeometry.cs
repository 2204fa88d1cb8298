using System;
using System.Linq;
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
            if (convex) return Hull(points);
            KeelMeshDef sides = KeelMeshDef.Default;
            sides.flags = sides.flags.With(KeelMeshFlags.TwoSided, cooking == KeelMeshCooking.TwoSided);
            Shape mesh = Shape.Mesh(sides, points, triangles);
            if (cooking <= KeelMeshCooking.TwoSided) return mesh;
            KeelCookDef def = KeelCookDef.Default;
            def.kind = cooking == KeelMeshCooking.Decomposition ? KeelCookKind.Decomposition : KeelCookKind.Field;
            using (mesh) return mesh.Cook(def);
        }

        /// <summary>Unity accepts a flat mesh as convex, so one that has no volume is given a little.</summary>
        Shape Hull(KeelVec3[] points)
        {
            try
            {
                return Shape.Hull(points);
            }
            catch (KeelException) when (vertices.Length > 0)
            {
                float pad = 1e-3f * (vertices.Aggregate(Vector3.Max) - vertices.Aggregate(Vector3.Min)).magnitude;
                Vector3[] ways =
                    { Vector3.right, Vector3.left, Vector3.up, Vector3.down, Vector3.forward, Vector3.back };
                return Shape.Hull(
                    vertices.SelectMany(vertex => ways.Select(way => (vertex + pad * way).ToKeel())).ToArray());
            }
        }
    }
}
