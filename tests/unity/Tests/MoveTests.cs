using System;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Reflection;
using UnityEditor.StandIn;
using UnityEngine;
using UnityEngine.StandIn;
using static Keel.Tests.Expect;
using static Keel.Tests.Scene;

namespace Keel.Tests
{
    /// <summary>Moves tests/unity/Project, which is written for Unity's physics, as the manual says to.</summary>
    static class MoveTests
    {
        static Assembly scripts;

        /// <summary>The Makefile names the compiler.</summary>
        static void Compile(string name, params string[] libraries)
        {
            string[] csc = Environment.GetEnvironmentVariable("KEEL_CSC").Split(' ', 2);
            string dll = $"{Player.Project}/{name}.dll",
                references = string.Join(",", libraries.Append("UnityEngine").Select(each => each + ".dll"));
            using Process compiler = Process.Start(
                csc[0], $"{csc[1]} -t:library -out:{dll} -r:{references} -recurse:{Application.dataPath}/*.cs");
            compiler.WaitForExit();
            Equal(compiler.ExitCode, 0);
            scripts = Assembly.LoadFile(dll);
        }

        static GameObject Script(this Component beside, string name, params (string field, object value)[] values)
        {
            Component script = beside.gameObject.AddComponent(scripts.GetType(name));
            foreach (var (field, value) in values) Player.Inspect(script, field, value);
            return beside.gameObject;
        }

        static object Read(GameObject owner, string name, string member)
        {
            Component script = owner.GetComponents<Component>().Single(scripts.GetType(name).IsInstanceOfType);
            return script.GetType().GetField(member)?.GetValue(script)
                ?? script.GetType().GetProperty(member).GetValue(script);
        }

        static T Trigger<T>(Vector3 position) where T : Collider
        {
            var zone = Place<T>(position);
            zone.isTrigger = true;
            return zone;
        }

        static Rigidbody Crate(Vector3 position) => Place<BoxCollider>(position).Add<Rigidbody>();

        [MonoOnly]
        public static void ASmallGameIsMovedByChangingEighteenLines()
        {
            using var project = new TemporaryProject();
            string[] originals = Directory.GetFiles(Repository.PathOf("tests/unity/Project/Assets"));
            string Copy(string original) => $"{Application.dataPath}/{Path.GetFileName(original)}";
            foreach (string original in originals) File.Copy(original, Copy(original));
            Compile("Before");

            var ground = Place<MeshCollider>(Vector3.zero);
            (ground.sharedMesh, ground.transform.localScale) = (Quad(), V(100, 1, 100));
            ground.sharedMesh.UploadMeshData(true);
            Rigidbody bullet = Place<SphereCollider>(Vector3.zero).Add<Rigidbody>(), lift = Crate(V(-10, 0.5f, 0));
            (bullet.transform.localScale, bullet.useGravity, lift.isKinematic) = (0.1f * Vector3.one, false, true);
            (bullet.collisionDetectionMode, lift.interpolation) =
                (CollisionDetectionMode.ContinuousDynamic, RigidbodyInterpolation.Interpolate);
            GameObject prefab = Desk.SavePrefab(bullet.gameObject, "Assets/Bullet.prefab");
            var controller = Place<CharacterController>(V(0, 1.08f, 0));
            GameObject player = controller.Script("PlayerMover"),
                coin = Trigger<SphereCollider>(V(2, 1, 0)).Script("Coin");
            GameObject gun = Child(player.transform, V(0, -0.5f, 0))
                .Script("Gun", ("bullet", bullet), ("owner", controller));
            GameObject barrel = Crate(V(0, 0.5f, 20)).Script("Barrel");
            Transform debris = Crate(V(2, 0.5f, 20)).transform,
                pushed = Crate(V(6, 0.5f, 0)).transform, load = Crate(V(-10, 1.5f, 0)).transform;
            var hinge = Crate(V(4, 2, 6)).Add<HingeJoint>();
            (hinge.axis, hinge.useSpring, hinge.spring) =
                (Vector3.up, true, new JointSpring { spring = 20, damper = 4 });
            GameObject gate = Trigger<BoxCollider>(V(3, 1, 0)).Script("Gate", ("hinge", hinge));
            Rigidbody chassis = Crate(V(20, 0.65f, 0));
            WheelCollider[] wheels = Enumerable.Range(0, 4).Select(
                i => Child(chassis.transform, V(i % 2 * 2 - 1, 0, 1 - i / 2 * 2)).Add<WheelCollider>()).ToArray();
            Transform tyre = new GameObject().transform;
            (player.tag, chassis.mass) = ("Player", 1200);
            chassis.Script("Cart", ("wheels", wheels), ("frontTyre", tyre));
            lift.Script("Lift");

            Desk.AgreesToDialogs = true;
            Desk.Choose(ConvertTests.Command);
            int reported = Player.Notes.Count(note => note.StartsWith("Assets/"));
            Compile("After", "Keel.Core", "Keel.Unity");
            Desk.Reload(scripts);
            Desk.OpenPrefab = prefab;
            Desk.Choose(ConvertTests.Command);
            Desk.OpenPrefab = null;
            Desk.Choose(ConvertTests.Command);
            Equal(Player.Notes.Last(), "Keel converted 0 components, and left 0.");

            string[] changed = originals.SelectMany(original => File.ReadAllLines(Copy(original))
                .Where(line => !File.ReadAllLines(original).Contains(line))).ToArray();
            int aliases = changed.Count(line => line.StartsWith("using "));
            int total = originals.Sum(file => File.ReadAllLines(file).Length);
            Console.WriteLine($"of {total} lines, {changed.Length - aliases} changed and {aliases} were added");
            Equal((changed.Length - aliases, aliases, reported), (4, 14, 18));

            Program.Play();
            Player.Run(0.2f);
            Equal(Read(gun, "Gun", "aimedAt"), barrel.GetComponent<BoxCollider>());
            Player.Controls["Fire1"] = 1;
            Player.Run(0.8f);
            True(barrel == null && debris.position.y > 1.5f, $"the debris is at {debris.position}");
            Player.Controls["Horizontal"] = 1;
            Player.Run(3);
            True(coin == null && Read(player, "PlayerMover", "coins")
                .Equals(1) && Read(gate, "Gate", "IsOpen").Equals(true));
            True(pushed.position.x > 8, $"the crate is at {pushed.position}");
            Near(load.position.y, 4, 0.03);
            Near(tyre.position, V(19, 0.5f, 1 + 0.5f * 4 * 4 * (1200 - 0.012f * 1200 * Gravity) / 1240), 0.3);
        }
    }
}
