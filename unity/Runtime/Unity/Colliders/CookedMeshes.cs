using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace Keel.Unity
{
    /// <summary>
    /// The shapes of Unity's meshes. Each is loaded if the editor has cooked it, and otherwise cooked here, once.
    /// </summary>
    static class CookedMeshes
    {
        const int Hull = (int)KeelMeshCooking.DistanceField + 1;

        sealed class Entry
        {
            public readonly Shape[] shapes = new Shape[Hull + 1];
            /// <summary>Most edits change this, and it costs nothing to read.</summary>
            public (int vertices, Vector3 size) outline;
            public string hash;
        }

        static readonly Dictionary<Mesh, Entry> cooked = new Dictionary<Mesh, Entry>();
        static int countAfterPruning;

        /// <summary>How many shapes had to be cooked, and could not be loaded.</summary>
        public static int CookCount { get; private set; }

        public static Shape Get(Mesh mesh, bool convex, KeelMeshCooking cooking)
        {
            if (mesh == null) throw Interop.Invalid("there is no mesh");
            var outline = (mesh.vertexCount, mesh.bounds.size);
            if (!cooked.TryGetValue(mesh, out Entry entry) || !entry.outline.Equals(outline))
            {
                Forget(mesh);
                if (cooked.Count > 2 * countAfterPruning) Prune();
                cooked[mesh] = entry = new Entry { outline = outline };
            }
            return entry.shapes[convex ? Hull : (int)cooking] ??= LoadOrCook(mesh, convex, cooking, entry);
        }

        static Shape LoadOrCook(Mesh mesh, bool convex, KeelMeshCooking cooking, Entry entry)
        {
            MeshGeometry geometry = MeshGeometry.Of(mesh);
            entry.hash ??= geometry?.Hash;
            if (StoredMeshes.Load(StoredMeshes.NameOf(mesh, convex, cooking), geometry) is Shape stored) return stored;
            if (geometry is null)
                throw Interop.Invalid(
                    $"the mesh {mesh.name} needs Read/Write enabled, or to be in a scene or prefab of the build");
            CookCount++;
            return geometry.Cook(convex, cooking);
        }

        public static void ForgetIfEdited(Mesh mesh)
        {
            if (mesh != null && mesh.isReadable && cooked.TryGetValue(mesh, out Entry entry)
                && entry.hash != MeshGeometry.Of(mesh).Hash) Forget(mesh);
        }

        static void Forget(Mesh mesh)
        {
            if (!cooked.Remove(mesh, out Entry entry)) return;
            foreach (Shape shape in entry.shapes) shape?.Dispose();
        }

        /// <summary>Unity does not say when a mesh is destroyed.</summary>
        static void Prune()
        {
            foreach (Mesh mesh in cooked.Keys.Where(mesh => mesh == null).ToArray()) Forget(mesh);
            countAfterPruning = cooked.Count;
        }

        public static void Clear()
        {
            foreach (Shape shape in cooked.Values.SelectMany(entry => entry.shapes)) shape?.Dispose();
            cooked.Clear();
            countAfterPruning = CookCount = 0;
        }
    }
}
