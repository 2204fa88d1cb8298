using System.Collections.Generic;
using System.Linq;
using Keel.Unity;
using UnityEditor;
using UnityEditor.Build;
using UnityEditor.Build.Reporting;
using UnityEngine;
using UnityEngine.SceneManagement;

namespace Keel.Editor
{
    /// <summary>Writes what only the editor can read into the copy of a scene that is built or played.</summary>
    sealed class SceneMarker : IProcessSceneWithReport
    {
        public int callbackOrder => 0;

        public void OnProcessScene(Scene scene, BuildReport report)
        {
            Component[] all = scene.GetRootGameObjects()
                .SelectMany(root => root.GetComponentsInChildren<Component>(true)).Where(it => it != null).ToArray();
            var referredTo = new HashSet<int>(all.OfType<MonoBehaviour>().Where(script => !(script is KeelComponent))
                .SelectMany(Reference.AllIn).Select(field => field.targetId));
            foreach (Component component in all)
            {
                GameObject owner = component.gameObject;
                if (referredTo.Contains(component.GetInstanceID()) || referredTo.Contains(owner.GetInstanceID()))
                    Lookout.On(owner).IsReferredTo = true;
                if (component is Collider && IsFixed(owner)) Lookout.On(owner).IsStatic = true;
                if (component is TerrainCollider terrain && !HasTrees(terrain)) LeaveOutTrees(terrain);
            }
        }

        static bool HasTrees(Collider terrain) =>
            new SerializedObject(terrain).FindProperty("m_EnableTreeColliders").boolValue;

        static void LeaveOutTrees(Collider terrain)
        {
            ColliderMirror mirror = terrain.GetComponents<ColliderMirror>().FirstOrDefault(it => it.StandsFor(terrain));
            mirror ??= ColliderMirror.Add(terrain);
            (mirror.HasTrees, mirror.hideFlags) = (false, HideFlags.HideInInspector);
        }

        /// <summary>The other Static flags, such as that for occlusion, are also given to things that move.</summary>
        static bool IsFixed(GameObject owner) =>
            GameObjectUtility.AreStaticEditorFlagsSet(owner, StaticEditorFlags.BatchingStatic);
    }
}
