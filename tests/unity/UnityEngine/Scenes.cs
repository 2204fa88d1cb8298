using System;
using System.Collections.Generic;

namespace UnityEngine.SceneManagement
{
    sealed class SceneData
    {
        public readonly List<GameObject> roots = new List<GameObject>();
        public string name;
    }

    public struct Scene
    {
        internal readonly SceneData data;

        internal Scene(SceneData data) => this.data = data;

        public string name => data?.name;
        public string path => data?.name;
        public int rootCount => data.roots.Count;
        public bool isLoaded => SceneManager.open.Contains(data) || data == SceneManager.lasting;

        public bool IsValid() => isLoaded;
        public GameObject[] GetRootGameObjects() => data.roots.ToArray();

        public void GetRootGameObjects(List<GameObject> rootGameObjects)
        {
            rootGameObjects.Clear();
            foreach (GameObject root in data.roots) rootGameObjects.Add(root);
        }

        public static bool operator ==(Scene a, Scene b) => a.data == b.data;
        public static bool operator !=(Scene a, Scene b) => a.data != b.data;
        public override bool Equals(object other) => other is Scene scene && this == scene;
        public override int GetHashCode() => data?.GetHashCode() ?? 0;
    }

    public class SceneManager
    {
        /// <summary>The first is the active one.</summary>
        internal static readonly List<SceneData> open = new List<SceneData> { new SceneData { name = "Main" } };
        /// <summary>As in Unity, it is not among the scenes that are listed.</summary>
        internal static readonly SceneData lasting = new SceneData { name = "DontDestroyOnLoad" };

        public static int sceneCount => open.Count;

        public static Scene GetSceneAt(int index) => new Scene(open[index]);
        public static Scene GetActiveScene() => GetSceneAt(0);
        public static Scene GetSceneByPath(string scenePath) => new Scene(open.Find(each => each.name == scenePath));

        internal static Scene Load(string name, Action build)
        {
            var data = new SceneData { name = name };
            open.Insert(0, data);
            build();
            open.RemoveAt(0);
            open.Add(data);
            return new Scene(data);
        }

        internal static void Unload(Scene scene)
        {
            foreach (GameObject root in scene.GetRootGameObjects()) root.Remove();
            open.Remove(scene.data);
        }
    }
}
