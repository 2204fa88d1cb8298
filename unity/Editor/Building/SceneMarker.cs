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
            foreach (GameObject root in scene.GetRootGameObjects())
            foreach (Collider collider in root.GetComponentsInChildren<Collider>(true))
            {
                if (IsFixed(collider.gameObject)) Lookout.On(collider.gameObject).IsStatic = true;
                if (collider is TerrainCollider && !HasTrees(collider)) LeaveOutTrees(collider);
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
