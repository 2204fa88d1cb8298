using System.IO;
using System.Linq;
using Keel.Unity;
using UnityEditor;
using UnityEditor.Build;
using UnityEditor.StandIn;
using UnityEngine;
using UnityEngine.StandIn;
using static Keel.Tests.Expect;
using static Keel.Tests.Scene;

namespace Keel.Tests
{
    static class BuildTests
    {
        sealed class Spawner : MonoBehaviour
        {
            public GameObject prefab;
        }

        static string[] CookedFiles => Directory.GetFiles(Application.dataPath, "*.bytes", SearchOption.AllDirectories);

        static void AddLibrary(string file, string platform, string cpu) => File.WriteAllText(
            $"{Player.Project}/{file}.meta",
            $"PluginImporter:\n  - first:\n      {platform}\n    second:\n      enabled: 1\n        CPU: {cpu}\n");

        static void Build(params string[] scenes)
        {
            AddLibrary("keel.dll", "Standalone: Win64", "x86_64");
            Desk.Build(BuildTarget.StandaloneWindows64, scenes);
        }

        /// <summary>A player has no editor to read meshes for it.</summary>
        static void RunPlayer()
        {
            MeshGeometry.readInEditor = null;
            Program.Play();
        }

        static Mesh Imported(Mesh mesh, string name)
        {
            mesh.name = name;
            mesh.UploadMeshData(true);
            return mesh;
        }

        static GameObject Rock(Mesh mesh, float x, bool convex = false)
        {
            var rock = Place<MeshCollider>(V(x, 0, 0));
            (rock.sharedMesh, rock.convex) = (mesh, convex);
            return rock.gameObject;
        }

        public static void APlayerNeedsNoReadWriteAndCooksNothing()
        {
            using var project = new TemporaryProject();
            Mesh rock = Imported(Octahedron(), "Rock"), readable = Quad();
            Rock(rock, 0);
            Rock(readable, 10);
            var own = Place<KeelMeshCollider>(V(20, 0, 0));
            (own.sharedMesh, own.cooking) = (rock, KeelMeshCooking.Decomposition);
            GameObject[] prefabs =
            {
                Place<Spawner>(Vector3.zero)
                    .prefab = Desk.SavePrefab(Rock(rock, 30, convex: true), "Assets/Boulder.prefab"),
                Desk.SavePrefab(Rock(Imported(Octahedron(), "Gem"), 40), "Assets/Resources/Gem.prefab"),
                Desk.SavePrefab(Rock(Imported(Octahedron(), "Ore"), 50), "Assets/Ore.prefab", "KeelCook"),
            };
            GameObject unused = Desk.SavePrefab(Rock(Imported(Octahedron(), "Spare"), 70), "Assets/Spare.prefab");
            Desk.Scenes["Cave"] = () => Rock(Imported(Octahedron(), "Stalagmite"), 60);
            Build("Main", "Cave");
            Equal((CookedFiles.Length, UnityEngine.SceneManagement.SceneManager.sceneCount), (7, 1));

            RunPlayer();
            foreach (GameObject prefab in prefabs) Object.Instantiate(prefab);
            Player.Load("Cave", Desk.Scenes["Cave"]);
            for (int x = 0; x <= 60; x += 10) Near(Top(x + 0.25f, 0), x == 10 ? 0 : 0.75, 0.02);
            Equal(CookedMeshes.CookCount, 0);
            Object.Instantiate(unused);
            Player.Run(0.1f);
            Logged("Spare needs Read/Write");

            readable.triangles = new[] { 0, 1, 2, 0, 1, 2 };
            KeelPhysics.Refresh();
            True(float.IsNaN(Top(10.5f, -0.5f)) && CookedMeshes.CookCount == 1);
            Logged("Spare");
        }

        public static void PlayInTheEditorReadsAnyMeshAndCookingKeepsOnlyWhatIsUsed()
        {
            using var project = new TemporaryProject();
            Mesh mesh = Imported(Octahedron(), "Rock");
            Desk.Scenes["Level"] = () => Rock(mesh, 0);
            Desk.Choose("Tools/Keel/Cook Meshes");
            string first = CookedFiles.Single();
            mesh = Imported(Quad(), "Rock");
            Desk.Choose("Tools/Keel/Cook Meshes");
            True(CookedFiles.Single() != first);
            Program.Play();
            Rock(Imported(Octahedron(), "New"), 0);
            Near(Top(0.25f, 0), 0.75, 1e-5);
        }

        public static void TwoMeshesThatAPlayerCouldNotTellApartStopTheBuild()
        {
            using var project = new TemporaryProject();
            Mesh other = Quad();
            other.triangles = new[] { 0, 1, 3, 1, 2, 3 };
            Rock(Imported(Quad(), "Tile"), 0);
            Rock(Imported(other, "Tile"), 5);
            True(Throws<BuildFailedException>(() => Build()).Message.Contains("two meshes called Tile"));
        }

        public static void APlatformWithNoLibraryStopsTheBuild()
        {
            using var project = new TemporaryProject();
            string Refusal(BuildTarget target) => Throws<BuildFailedException>(() => Desk.Build(target)).Message;
            True(Refusal(BuildTarget.StandaloneWindows64).Contains("`upm` branch"));
            Build();
            AddLibrary("libkeel.so", "Android: Android", "ARM64");
            AddLibrary("other.jslib", "WebGL: WebGL", "AnyCPU");
            True(Refusal(BuildTarget.WebGL).Contains("no native library for WebGL")
                && Refusal(BuildTarget.StandaloneWindows).Contains("keel.dll"));
            PlayerSettings.Android.targetArchitectures = AndroidArchitecture.ARMv7 | AndroidArchitecture.ARM64;
            True(Refusal(BuildTarget.Android).Contains("Android on ARMv7."));
            PlayerSettings.Android.targetArchitectures = AndroidArchitecture.ARM64;
            Desk.Build(BuildTarget.Android);
        }

        public static void ABuildRemembersWhatIsStaticWhatScriptsHoldAndWhichTreesCollide()
        {
            using var project = new TemporaryProject();
            Transform level = Place<Spawner>(Vector3.zero).transform;
            BoxCollider wall = Child(level, V(-10, 0, 0)).Add<BoxCollider>(),
                door = Child(level, V(-20, 0, 0)).Add<BoxCollider>();
            var terrain = Place<TerrainCollider>(Vector3.zero);
            terrain.terrainData = new TerrainData
            {
                heightmapResolution = 3,
                size = V(10, 1, 10),
                treePrototypes = new[]
                    { new TreePrototype { prefab = Player.Prefab(Place<BoxCollider>(Vector3.zero).gameObject) } },
                treeInstances = new[]
                    { new TreeInstance { position = V(0.5f, 0, 0.5f), widthScale = 1, heightScale = 1 } },
            };
            wall.gameObject.isStatic = true;
            BoxCollider gate = Child(new GameObject().transform, V(-30, 0, 0)).Add<BoxCollider>();
            BoxCollider rock = Place<BoxCollider>(V(-40, 0, 0));
            level.GetComponent<Spawner>().prefab = gate.transform.parent.gameObject;
            Player.Inspect(terrain, "m_EnableTreeColliders", false);
            Build();
            RunPlayer();
            Near(Top(5, 5), 0, 1e-4);
            True(!KeelPhysics.FindCollider(wall).IsWatched && KeelPhysics.FindCollider(door).IsWatched);
            True(!KeelPhysics.FindCollider(rock).IsWatched && KeelPhysics.FindCollider(gate).IsWatched);
        }
    }
}
