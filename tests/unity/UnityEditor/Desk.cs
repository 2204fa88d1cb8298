using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using UnityEditor.Build;
using UnityEditor.Callbacks;
using UnityEngine;
using UnityEngine.SceneManagement;
using UnityEngine.StandIn;
using Object = UnityEngine.Object;

namespace UnityEditor.StandIn
{
    /// <summary>What a person does in the editor.</summary>
    public static class Desk
    {
        /// <summary>The scenes that are on disk, each as what builds it.</summary>
        public static readonly Dictionary<string, Action> Scenes = new Dictionary<string, Action>();
        /// <summary>The roots that count as instances of prefabs.</summary>
        public static readonly List<GameObject> Instances = new List<GameObject>();
        public static GameObject OpenPrefab;
        public static bool AgreesToDialogs;

        internal static readonly Dictionary<string, (GameObject root, string label, int[] ids)> prefabs =
            new Dictionary<string, (GameObject, string, int[])>();
        static Assembly package;

        /// <summary>Opens an empty project that has the package, in edit mode.</summary>
        public static void Open(Assembly editorOfPackage)
        {
            Player.Stop();
            Scenes.Clear();
            prefabs.Clear();
            (package, OpenPrefab, AgreesToDialogs) = (editorOfPackage, null, false);
            foreach (MethodInfo method in Marked<InitializeOnLoadMethodAttribute>()) method.Invoke(null, null);
        }

        public static GameObject SavePrefab(GameObject root, string path, string label = null)
        {
            int[] ids = root.GetComponentsInChildren<Component>(true)
                .Append<Object>(root).Select(each => each.GetInstanceID()).ToArray();
            prefabs[path] = (Player.Prefab(root), label, ids);
            return root;
        }

        /// <summary>As if the field had been assigned while it had another type.</summary>
        public static void SetStored(Object owner, string path, Object value) =>
            Slot.AllOf(owner).Single(slot => slot.path == path).Value = value;

        public static void Choose(string menu)
        {
            ILookup<bool, MethodInfo> item = Marked<MenuItem>()
                .Where(method => method.GetCustomAttribute<MenuItem>().menuItem == menu)
                .ToLookup(method => method.GetCustomAttribute<MenuItem>().validate);
            if (item[true].All(check => (bool)check.Invoke(null, null))) item[false].Single().Invoke(null, null);
        }

        /// <summary>Runs a build's callbacks. The scenes that are open stand for those of the player.</summary>
        public static void Build(BuildTarget target, params string[] scenes)
        {
            var context = new BuildPlayerContext
                { BuildPlayerOptions = new BuildPlayerOptions { target = target, scenes = scenes } };
            foreach (BuildPlayerProcessor processor in Made<BuildPlayerProcessor>()) processor.PrepareForBuild(context);
            foreach (IProcessSceneWithReport processor in Made<IProcessSceneWithReport>())
                processor.OnProcessScene(SceneManager.GetActiveScene(), null);
        }

        /// <summary>Gives each script its class in a new assembly, with what was stored of it.</summary>
        public static void Reload(Assembly scripts)
        {
            var next = new Dictionary<Object, Object>();
            foreach (MonoBehaviour old in Player.scripts.ToArray())
                if (scripts.GetType(old.GetType().FullName) is Type type) next[old] = old.owner.Attach(type);
            foreach (var (old, made) in next)
            {
                foreach (FieldInfo field in Serialized.Fields(made.GetType()).Where(field => field.FieldType.IsArray))
                    if (Serialized.Fields(old.GetType())
                        .FirstOrDefault(each => each.Name == field.Name)?.GetValue(old) is Array array)
                        field.SetValue(made, Array.CreateInstance(field.FieldType.GetElementType(), array.Length));
                Dictionary<string, object> stored = Slot.AllOf(old).ToDictionary(slot => slot.path, slot => slot.Value);
                foreach (Slot slot in Slot.AllOf(made).Where(slot => stored.ContainsKey(slot.path)))
                    slot.Value = Serialized.Map(stored[slot.path], item => next.GetValueOrDefault(item, item));
                old.Remove();
                ((Component)made).Added();
            }
            foreach (MethodInfo method in Marked<DidReloadScripts>()) method.Invoke(null, null);
            EditorApplication.CallbackFunction delayed = EditorApplication.delayCall;
            EditorApplication.delayCall = null;
            delayed?.Invoke();
        }

        static IEnumerable<MethodInfo> Marked<T>() => package.GetTypes()
            .SelectMany(type => type.GetMethods(BindingFlags.Static | BindingFlags.Public | BindingFlags.NonPublic))
            .Where(method => method.IsDefined(typeof(T)));

        static IEnumerable<T> Made<T>() =>
            package.GetTypes().Where(typeof(T).IsAssignableFrom).Select(Activator.CreateInstance).Cast<T>();
    }
}
