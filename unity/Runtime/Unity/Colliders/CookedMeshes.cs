using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace Keel.Unity
{
    /// <summary>The shapes that have been cooked from Unity's meshes.</summary>
    static class CookedMeshes
    {
        const int Hull = (int)KeelMeshCooking.DistanceField + 1;

        static readonly Dictionary<Mesh, Shape[]> cooked = new Dictionary<Mesh, Shape[]>();
        static int countAfterPruning;

        public static Shape Get(Mesh mesh, bool convex, KeelMeshCooking cooking)
        {
            if (mesh == null) throw Interop.Invalid("there is no mesh");
            if (!cooked.TryGetValue(mesh, out Shape[] shapes))
            {
                if (cooked.Count > 2 * countAfterPruning) Prune();
                cooked[mesh] = shapes = new Shape[Hull + 1];
            }
            return shapes[convex ? Hull : (int)cooking] ??= Cook(mesh, convex, cooking);
        }

        static Shape Cook(Mesh mesh, bool convex, KeelMeshCooking cooking)
        {
            if (!mesh.isReadable) throw Interop.Invalid($"the mesh {mesh.name} needs Read/Write enabled");
            KeelVec3[] vertices = Array.ConvertAll(mesh.vertices, Conversions.ToKeel);
            if (convex) return Shape.Hull(vertices);
            KeelMeshDef sides = KeelMeshDef.Default;
            sides.flags = sides.flags.With(KeelMeshFlags.TwoSided, cooking == KeelMeshCooking.TwoSided);
            Shape triangles = Shape.Mesh(sides, vertices, mesh.triangles);
            if (cooking <= KeelMeshCooking.TwoSided) return triangles;
            KeelCookDef def = KeelCookDef.Default;
            def.kind = cooking == KeelMeshCooking.Decomposition ? KeelCookKind.Decomposition : KeelCookKind.Field;
            using (triangles) return triangles.Cook(def);
        }

        public static void Forget(Mesh mesh)
        {
            if (mesh is null || !cooked.Remove(mesh, out Shape[] shapes)) return;
            foreach (Shape shape in shapes) shape?.Dispose();
        }

        /// <summary>Unity does not say when a mesh is destroyed.</summary>
        static void Prune()
        {
            foreach (Mesh mesh in cooked.Keys.Where(mesh => mesh == null).ToArray()) Forget(mesh);
            countAfterPruning = cooked.Count;
        }

        public static void Clear()
        {
            foreach (Shape shape in cooked.Values.SelectMany(shapes => shapes)) shape?.Dispose();
            cooked.Clear();
            countAfterPruning = 0;
        }
    }
}
