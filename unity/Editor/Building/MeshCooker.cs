using System.Collections.Generic;
using System.IO;
using System.Linq;
using Keel.Unity;
using Unity.Collections;
using UnityEditor;
using UnityEditor.Build;
using UnityEditor.SceneManagement;
using UnityEngine;
using UnityEngine.SceneManagement;

namespace Keel.Editor
{
    /// <summary>
    /// Cooks the meshes of a game's colliders into its Resources, and removes the files that none needs any more.
    /// </summary>
    sealed class MeshCooker
    {
        /// <summary>For a prefab that no scene refers to, such as an addressable one.</summary>
        const string Label = "KeelCook";

        readonly string folder = $"{Application.dataPath}/Keel/Resources/{StoredMeshes.Folder}";
        readonly HashSet<(Mesh, bool, KeelMeshCooking)> seen = new HashSet<(Mesh, bool, KeelMeshCooking)>();
        readonly Dictionary<string, (string hash, bool isReadable)> files = new Dictionary<string, (string, bool)>();

        [InitializeOnLoadMethod]
        static void LetPlayReadEveryMesh() => MeshGeometry.readInEditor = Read;

        [MenuItem("Tools/Keel/Cook Meshes", true)]
        static bool CanCook() => !Application.isPlaying;

        [MenuItem("Tools/Keel/Cook Meshes")]
        static void CookForBuildSettings() =>
            Cook(EditorBuildSettings.scenes.Where(scene => scene.enabled).Select(scene => scene.path).ToArray());

        /// <summary>With no scenes, Unity builds the one that is open.</summary>
        public static void Cook(string[] scenes)
        {
            if (scenes is null || scenes.Length == 0) scenes = new[] { SceneManager.GetActiveScene().path };
            var cooker = new MeshCooker();
            foreach (string scene in scenes) cooker.CookScene(scene);
            foreach (GameObject prefab in PrefabsOf(scenes)) cooker.CookBelow(prefab);
            cooker.RemoveTheRest();
            AssetDatabase.Refresh();
        }

        static IEnumerable<GameObject> PrefabsOf(string[] scenes)
        {
            IEnumerable<string> loadedByName = AssetDatabase.GetAllAssetPaths()
                .Where(path => path.Contains("/Resources/"))
                .Concat(AssetDatabase.FindAssets("l:" + Label).Select(AssetDatabase.GUIDToAssetPath));
            return AssetDatabase.GetDependencies(scenes.Concat(loadedByName).ToArray())
                .Where(path => AssetDatabase.GetMainAssetTypeAtPath(path) == typeof(GameObject))
                .Select(AssetDatabase.LoadAssetAtPath<GameObject>);
        }

        void CookScene(string path)
        {
            Scene scene = SceneManager.GetActiveScene().path == path
                ? SceneManager.GetActiveScene()
                : SceneManager.GetSceneByPath(path);
            (bool wasListed, bool wasLoaded) = (scene.IsValid(), scene.isLoaded);
            if (!wasLoaded) scene = EditorSceneManager.OpenScene(path, OpenSceneMode.Additive);
            try
            {
                foreach (GameObject root in scene.GetRootGameObjects()) CookBelow(root);
            }
            finally
            {
                if (!wasLoaded) EditorSceneManager.CloseScene(scene, removeScene: !wasListed);
            }
        }

        void CookBelow(GameObject root)
        {
            foreach (Component component in root.GetComponentsInChildren<Component>(true))
            {
                if (component is MeshCollider unity) Cook(unity.sharedMesh, unity.convex, KeelMeshCooking.Triangles);
                if (component is KeelMeshCollider own)
                    Cook(own.sharedMesh, own.convex, own.convex ? default : own.cooking);
                if (component is KeelHull hull) Cook(hull.sharedMesh, false, KeelMeshCooking.Triangles);
            }
        }

        void Cook(Mesh mesh, bool convex, KeelMeshCooking cooking)
        {
            if (mesh == null || !seen.Add((mesh, convex, cooking))) return;
            MeshGeometry geometry = Read(mesh);
            string path = $"{folder}/{StoredMeshes.NameOf(mesh, convex, cooking)}.bytes";
            if (files.TryGetValue(path, out var other))
            {
                // A player tells readable meshes apart by their geometry, and cooks the one that has no file.
                if (other.hash != geometry.Hash && !mesh.isReadable && !other.isReadable)
                    throw new BuildFailedException(
                        $"Keel cannot tell two meshes called {mesh.name} apart. Rename either.");
                if (mesh.isReadable) return;
            }
            files[path] = (geometry.Hash, mesh.isReadable);
            if (File.Exists(path) && StoredMeshes.IsOf(File.ReadAllBytes(path), geometry)) return;
            try
            {
                using Shape shape = geometry.Cook(convex, cooking);
                Directory.CreateDirectory(folder);
                File.WriteAllBytes(path, StoredMeshes.ToFile(geometry, shape));
            }
            catch (KeelException exception)
            {
                files.Remove(path);
                Debug.LogWarning($"Keel cannot cook the mesh {mesh.name}: {exception.Message}", mesh);
            }
        }

        void RemoveTheRest()
        {
            if (!Directory.Exists(folder)) return;
            foreach (string path in Directory.GetFiles(folder, "*.bytes")
                .Where(path => !files.ContainsKey(path.Replace('\\', '/'))))
            {
                File.Delete(path);
                File.Delete(path + ".meta");
            }
        }

        static MeshGeometry Read(Mesh mesh)
        {
            if (mesh.isReadable) return MeshGeometry.Of(mesh);
            using Mesh.MeshDataArray all = MeshUtility.AcquireReadOnlyMeshData(mesh);
            Mesh.MeshData data = all[0];
            using var vertices = new NativeArray<Vector3>(data.vertexCount, Allocator.Temp);
            data.GetVertices(vertices);
            var triangles = new List<int>();
            for (int part = 0; part < data.subMeshCount; part++)
            {
                if (data.GetSubMesh(part).topology != MeshTopology.Triangles) continue;
                using var indices = new NativeArray<int>(data.GetSubMesh(part).indexCount, Allocator.Temp);
                data.GetIndices(indices, part);
                triangles.AddRange(indices.ToArray());
            }
            return new MeshGeometry(vertices.ToArray(), triangles.ToArray());
        }
    }
}
