using System;
using System.Linq;
using UnityEditor.StandIn;
using UnityEngine;
using UnityEngine.SceneManagement;
using UnityEngine.StandIn;
using Object = UnityEngine.Object;

namespace UnityEditor
{
    /// <summary>
    /// It knows only prefabs. A GUID is the asset's path, and a scene depends on what its fields refer to.
    /// </summary>
    public sealed class AssetDatabase
    {
        public static void Refresh() { }
        public static string GUIDToAssetPath(string guid) => guid;
        public static string[] GetAllAssetPaths() => Desk.prefabs.Keys.ToArray();
        public static string[] FindAssets(string filter) =>
            GetAllAssetPaths().Where(path => "l:" + Desk.prefabs[path].label == filter).ToArray();
        public static Type GetMainAssetTypeAtPath(string assetPath) => LoadAssetAtPath<Object>(assetPath)?.GetType();
        public static T LoadAssetAtPath<T>(string assetPath) where T : Object =>
            Desk.prefabs.TryGetValue(assetPath, out var prefab) ? prefab.root as T : null;

        public static string[] GetDependencies(string[] pathNames) => pathNames.Union(
            pathNames.Select(SceneManager.GetSceneByPath).Where(scene => scene.isLoaded)
                .SelectMany(scene => scene.GetRootGameObjects())
                .SelectMany(root => root.GetComponentsInChildren<MonoBehaviour>(true)).SelectMany(Slot.AllOf)
                .Select(slot => slot.Value is Object target ? PathOf(target.GetInstanceID()) : null)
                .Where(path => path != null)).ToArray();

        /// <summary>As in Unity, it still knows the file of an object that has been removed.</summary>
        public static bool TryGetGUIDAndLocalFileIdentifier(int instanceID, out string guid, out long localId)
        {
            (guid, localId) = (PathOf(instanceID), instanceID);
            return guid != null;
        }

        static string PathOf(int id) => GetAllAssetPaths().FirstOrDefault(path => Desk.prefabs[path].ids.Contains(id));
    }

    public sealed class PrefabUtility
    {
        public static GameObject GetNearestPrefabInstanceRoot(Object componentOrGameObject) =>
            Desk.Instances.FirstOrDefault(
                root => root != null && ((Component)componentOrGameObject).transform.IsChildOf(root.transform));
    }

    public class MeshUtility
    {
        public static Mesh.MeshDataArray AcquireReadOnlyMeshData(Mesh mesh) => new Mesh.MeshDataArray { mesh = mesh };
    }
}

namespace UnityEditor.SceneManagement
{
    public enum OpenSceneMode { Additive = 1 }

    public sealed class EditorSceneManager
    {
        public static Scene OpenScene(string scenePath, OpenSceneMode mode) =>
            Player.Load(scenePath, Desk.Scenes[scenePath]);

        public static bool CloseScene(Scene scene, bool removeScene)
        {
            Player.Unload(scene);
            return true;
        }
    }

    public sealed class PrefabStage : ScriptableObject
    {
        public GameObject prefabContentsRoot { get; internal set; }
    }

    public static class PrefabStageUtility
    {
        public static PrefabStage GetCurrentPrefabStage() =>
            Desk.OpenPrefab is null ? null : new PrefabStage { prefabContentsRoot = Desk.OpenPrefab };
    }
}
