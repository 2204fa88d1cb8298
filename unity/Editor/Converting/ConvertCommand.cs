using System.Collections.Generic;
using System.Linq;
using UnityEditor;
using UnityEditor.Callbacks;
using UnityEditor.SceneManagement;
using UnityEngine;
using UnityEngine.SceneManagement;

namespace Keel.Editor
{
    /// <summary>Converts the prefab that is open, or else the open scenes, and reports to the Console.</summary>
    static class ConvertCommand
    {
        const string Menu = "Tools/Keel/Convert Scene or Prefab", IsWaitingForScripts = "Keel.IsWaitingForScripts";

        [MenuItem(Menu, true)]
        static bool CanRun() => !Application.isPlaying;

        [MenuItem(Menu)]
        static void Run()
        {
            ConvertWhatIsOpen();
            var scripts = new ProjectScripts(Application.dataPath);
            foreach (ScriptChange change in scripts.Changes)
            {
                change.path = "Assets" + change.path.Substring(Application.dataPath.Length);
                Debug.LogWarning(change, AssetDatabase.LoadAssetAtPath<Object>(change.path));
            }
            int plain = scripts.Changes.Count(change => change.text != null);
            string question =
                $"{scripts.Changes.Count} lines of your scripts need a change, and the Console lists them. "
                + $"Keel can make {plain} of those, and then convert what waited for them.\n\n"
                + "Undo does not cover scripts, and every scene that uses them will need converting.";
            if (plain == 0
                || !EditorUtility.DisplayDialog("Convert to Keel", question, "Change the scripts", "Not now")) return;
            scripts.Rewrite();
            SessionState.SetBool(IsWaitingForScripts, true);
            AssetDatabase.Refresh();
        }

        [DidReloadScripts]
        static void Resume()
        {
            if (!SessionState.GetBool(IsWaitingForScripts, false) || EditorApplication.isPlayingOrWillChangePlaymode)
                return;
            SessionState.SetBool(IsWaitingForScripts, false);
            EditorApplication.delayCall += ConvertWhatIsOpen;
        }

        static void ConvertWhatIsOpen()
        {
            var converter = new Converter(OpenRoots());
            var (converted, left) = converter.Run();
            foreach (var (about, text) in converter.notes) Debug.LogWarning(text, about);
            Debug.Log($"Keel converted {converted} components, and left {left}.");
        }

        static IEnumerable<GameObject> OpenRoots()
        {
            PrefabStage prefab = PrefabStageUtility.GetCurrentPrefabStage();
            return prefab != null
                ? new[] { prefab.prefabContentsRoot }
                : Enumerable.Range(0, SceneManager.sceneCount).Select(SceneManager.GetSceneAt)
                    .Where(scene => scene.isLoaded).SelectMany(scene => scene.GetRootGameObjects());
        }
    }
}
