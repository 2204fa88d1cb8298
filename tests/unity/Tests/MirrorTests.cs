using System.Collections;
using System.Collections.Generic;
using System.Linq;
using Keel.Unity;
using UnityEngine;
using UnityEngine.StandIn;
using static Keel.Tests.Expect;
using static Keel.Tests.Scene;

namespace Keel.Tests
{
    /// <summary>Unity's own colliders in Keel's world.</summary>
    static class MirrorTests
    {
        sealed class AnyScript : MonoBehaviour { }

        /// <summary>As it was written for Unity.</summary>
        class Pickup : MonoBehaviour
        {
            public readonly List<Collider> entered = new List<Collider>(), left = new List<Collider>();
            public int stays, bumps;

            void OnTriggerEnter(Collider other) => entered.Add(other);
            void OnTriggerStay(Collider other) => stays++;
            void OnCollisionEnter() => bumps++;

            IEnumerator OnTriggerExit(Collider other)
            {
                left.Add(other);
                yield return null;
            }
        }

        sealed class DerivedPickup : Pickup { }

        sealed class Crash : MonoBehaviour
        {
            public Collider other, own;
            public int stays;

            void OnKeelCollisionEnter(DropIn.Collision collision) =>
                (other, own) = (collision.collider, collision.contacts[0].thisCollider);
            void OnKeelCollisionStay(DropIn.Collision collision) => stays++;
        }

        static void Settle() => Player.Run(0.06f);

        public static void ABodyLandsOnEachKindOfUnitysColliders()
        {
            var (box, ball, pill, mesh, hull) = (Place<BoxCollider>(V(0, 0, 0)), Place<SphereCollider>(V(10, 0, 0)),
                Place<CapsuleCollider>(V(20, 0, 0)),
                Place<MeshCollider>(V(30, 0, 0)), Place<MeshCollider>(V(40, 0, 0)));
            (box.center, box.transform.localScale, ball.radius) = (Vector3.up, V(3, 2, 3), 2);
            (pill.direction, pill.height, pill.radius) = (0, 4, 0.75f);
            (mesh.sharedMesh, hull.sharedMesh, hull.convex) = (Quad(), Octahedron(), true);
            Place<TerrainCollider>(V(45, -1, -5))
                .terrainData = new TerrainData { heightmapResolution = 3, size = V(10, 1, 10) };
            float[] tops = { 3, 2, 0.75f, 0, 1, -1 };
            KeelRigidbody[] crates = tops.Select((top, i) => Place<BoxCollider>(V(10 * i, 5, 0)).Add<KeelRigidbody>())
                .ToArray();
            foreach (KeelRigidbody crate in crates) crate.freezeRotation = true;
            Player.Run(2);
            for (int i = 0; i < tops.Length; i++) Near(crates[i].transform.position.y, tops[i] + 0.5, 0.01);
        }

        public static void HitsGiveUnitysCollider()
        {
            BoxCollider floor = UnityFloor();
            var (crate, part) = (Place<KeelRigidbody>(V(3, 1, 0)), Place<SphereCollider>(V(3, 2, 0)));
            part.transform.parent = crate.transform;
            True(DropIn.Physics.Raycast(Vector3.up, Vector3.down, out DropIn.RaycastHit hit)
                && ReferenceEquals(hit.collider, floor));
            True(DropIn.Physics.SphereCastAll(V(3, 9, 0), 0.1f, Vector3.down) is var all
                && ReferenceEquals(all[0].collider, part));
            True(all[0].rigidbody == crate && all[0].transform == crate.transform && part.GetKeelRigidbody() == crate);
            Collider[] found = DropIn.Physics.OverlapSphere(Vector3.zero, Mathf.Infinity);
            True(found.Length == 2 && found.Contains(floor) && found.Contains(part));
            True(floor.Raycast(new Ray(Vector3.up, Vector3.down), out hit, 2) && hit.distance == 1);
            Near(DropIn.Physics.ClosestPoint(V(0, 5, 0), part, Vector3.zero, Quaternion.identity), V(0, 0.5f, 0), 1e-5);

            True(KeelPhysics.Raycast(Vector3.up, Vector3.down, out KeelRaycastHit own));
            True(own.collider == floor && floor == own.collider && own.collider != part && own.collider != null);
            True(ReferenceEquals(own.collider.unityCollider, floor));
        }

        public static void AColliderOfKeelsTakesThePlaceOfUnitysOnItsObject()
        {
            BoxCollider cube = Place<BoxCollider>(Vector3.zero);
            Near(Top(0, 0), 0.5, 1e-5);
            cube.Add<KeelSphereCollider>().radius = 0.25f;
            Near(Top(0, 0), 0.25, 1e-5);
            Equal(DropIn.Physics.OverlapSphere(Vector3.zero, 9).Single(), cube);
            Object.DestroyImmediate(cube.GetComponent<KeelSphereCollider>());
            Near(Top(0, 0), 0.5, 1e-5);

            var alone = Place<KeelCylinderCollider>(V(50, 0, 0));
            Collider given = DropIn.Physics.OverlapSphere(V(50, 0, 0), 1).Single();
            True(given.gameObject == alone.gameObject && !given.enabled && KeelPhysics.FindCollider(given) == alone);
        }

        public static void UnitysMessagesAreCalledAsTheyStand()
        {
            BoxCollider floor = UnityFloor(), zone = Place<BoxCollider>(V(0, 3, 0));
            var ball = Place<SphereCollider>(V(0, 5, 0));
            zone.isTrigger = true;
            var (inZone, inBall,
                crash) = (zone.Add<DerivedPickup>(), ball.Add<KeelRigidbody>().Add<Pickup>(), ball.Add<Crash>());
            Player.Run(2);
            True(ReferenceEquals(inZone.entered.Single(), ball) && ReferenceEquals(inZone.left.Single(), ball));
            True(ReferenceEquals(inBall.entered.Single(), zone) && inBall.bumps == 1);
            // It falls from 1 m to 3 m below its start while it overlaps.
            Near(inZone.stays, (Mathf.Sqrt(6 / Gravity) - Mathf.Sqrt(2 / Gravity)) / 0.02, 1.5);
            True(crash.other == floor && crash.own == ball && crash.stays > 0);
        }

        public static void UnitysMessagesAreNeitherSentTwiceNorAboutWhatHasGone()
        {
            BoxCollider zone = Place<BoxCollider>(Vector3.zero);
            (zone.isTrigger, zone.size) = (true, 9 * Vector3.one);
            var (old, told) = (zone.Add<Pickup>(), zone.Add<Listener>());
            Place<SphereCollider>(V(2, 0, 0)).Add<Rigidbody>().isKinematic = true;
            var doomed = Place<SphereCollider>(V(-2, 0, 0));
            doomed.Add<KeelRigidbody>().useGravity = false;
            Settle();
            Object.Destroy(doomed.gameObject);
            Settle();
            Equal((old.entered.Count, old.left.Count, told.triggerEnters, told.triggerExits), (1, 0, 2, 1));
        }

        public static void ItFollowsCreationAnywhereInTheHierarchy()
        {
            Transform deep = new GameObject().transform;
            for (int level = 0; level < 3; level++) deep = Child(deep, Vector3.zero);
            GameObject prefab = Player.Prefab(Place<BoxCollider>(V(10, 0, 0)).gameObject);
            BoxCollider live = Place<BoxCollider>(V(-10, 0, 0));
            KeelPhysics.SyncTransforms();
            True(float.IsNaN(Top(10, 0)));
            Settle();

            Object.Instantiate(prefab, deep);
            Near(Top(10, 0), 0.5, 1e-5);
            Object.Instantiate(prefab, V(20, 0, 0), Quaternion.identity);
            Near(Top(20, 0), 0.5, 1e-5);
            BoxCollider copy = Object.Instantiate(live, V(30, 0, 0), Quaternion.identity);
            Equal(DropIn.Physics.OverlapSphere(V(30, 0, 0), 1).Single(), copy);
            GameObject lasting = Place<BoxCollider>(V(40, 0, 0)).gameObject;
            Object.DontDestroyOnLoad(lasting);
            Near(Top(40, 0), 0.5, 1e-5);

            // A script goes on setting up its new object after a query.
            Transform late = Child(deep, V(50, 0, 0));
            True(float.IsNaN(Top(50, 0)));
            late.Add<SphereCollider>().radius = 2;
            Player.Run(0.02f);
            Near(Top(50, 0), 2, 1e-5);
        }

        public static void ItFollowsDestructionActivationAndScenes()
        {
            BoxCollider first = Place<BoxCollider>(Vector3.zero), hidden = Place<BoxCollider>(V(10, 0, 0));
            hidden.gameObject.SetActive(false);
            True(Top(0, 0) > 0 && float.IsNaN(Top(10, 0)));
            Settle();
            hidden.gameObject.SetActive(true);
            // The count of roots stays the same.
            Object.DestroyImmediate(first.gameObject);
            Place<BoxCollider>(V(20, 0, 0));
            True(float.IsNaN(Top(0, 0)) && Top(10, 0) > 0 && Top(20, 0) > 0);
            hidden.gameObject.SetActive(false);
            True(float.IsNaN(Top(10, 0)));

            var cave = Player.Load("Cave", () => Child(new GameObject().transform, V(30, 0, 0)).Add<BoxCollider>());
            True(Top(30, 0) > 0);
            Player.Unload(cave);
            True(float.IsNaN(Top(30, 0)));
            Equal(KeelPhysics.world.Info.bodies, 1u);
        }

        public static void AfterAnyChangesToTheHierarchyItHasJustTheActiveColliders()
        {
            var (random, all) = (new System.Random(1), new List<Transform>());
            Transform Any() => all.Count == 0 ? null : all[random.Next(all.Count)];
            Transform AnyParent() => random.Next(3) == 0 ? null : Any();
            int most = 0;
            for (int change = 0; change < 800; change++)
            {
                Transform chosen = Any(), parent = AnyParent();
                switch (chosen is null ? 0 : random.Next(9))
                {
                    case 0: all.Add(Child(parent, Vector3.zero)); break;
                    case 1: all.Add(Child(parent, V(3 * change, 0, 0)).Add<BoxCollider>().transform); break;
                    case 2:
                        all.Add(
                            Child(parent, V(0, 3 * change, 0)).Add<SphereCollider>().Add<KeelRigidbody>().transform);
                        break;
                    case 3 when all.Count < 60:
                        all.AddRange(Object.Instantiate(chosen, parent).GetComponentsInChildren<Transform>(true));
                        break;
                    case 4 when parent is null || !parent.IsChildOf(chosen): chosen.parent = parent; break;
                    case 5: chosen.gameObject.SetActive(random.Next(4) > 0); break;
                    case 6 when all.Count > 30: Object.DestroyImmediate(chosen.gameObject); break;
                    case 7: Player.Run(0.02f); break;
                    case 8 when chosen.parent is null && chosen.gameObject.activeSelf:
                        Object.DontDestroyOnLoad(chosen.gameObject);
                        break;
                }
                all.RemoveAll(each => each == null);
                Collider[] wanted = all.Where(each => each.gameObject.activeInHierarchy)
                    .SelectMany(each => each.GetComponents<Collider>()).ToArray();
                Collider[] found = DropIn.Physics.OverlapSphere(Vector3.zero, Mathf.Infinity);
                True(found.Length == wanted.Length && !wanted.Except(found).Any(),
                    $"change {change} leaves {found.Length} of {wanted.Length}");
                True(found.All(each => each.GetKeelRigidbody() == each.GetComponentInParent<KeelRigidbody>()),
                    $"change {change} leaves a wrong body");
                most = Mathf.Max(most, found.Length);
            }
            True(most > 20);
        }

        public static void WhatUnityAcceptsIsMirroredWithoutComplaint()
        {
            var (flat, empty, squashed) =
                (Place<MeshCollider>(Vector3.zero), Place<MeshCollider>(V(10, 0, 0)), Place<BoxCollider>(V(20, 0, 0)));
            (flat.sharedMesh, flat.convex, empty.sharedMesh, squashed.transform.localScale) =
                (Quad(), true, new Mesh(), V(1, 0, -1));
            Place<WheelCollider>(V(30, 0, 0));
            Near(V(Top(0.9f, 0.9f), Top(20, 0), 0), Vector3.zero, 0.01);
            True(float.IsNaN(Top(10, 0)) && float.IsNaN(Top(30, 0)));
        }

        public static void AChangeIsNoticedUnderAScriptOrAfterAHitAndOtherwiseNeedsARefresh()
        {
            var changes = new (System.Action<BoxCollider> change, float top)[]
            {
                (box => box.transform.position += Vector3.up, 1.5f),
                (box => box.size = V(1, 3, 1), 1.5f),
                (box => box.gameObject.layer = 2, float.NaN),
                (box => box.enabled = false, float.NaN),
                (Object.DestroyImmediate, float.NaN),
            };
            float z = 0;
            foreach (var (change, top) in changes)
            {
                BoxCollider door = Child(Place<AnyScript>(V(0, 0, z += 5)).transform, Vector3.zero).Add<BoxCollider>();
                BoxCollider picked = Place<BoxCollider>(V(10, 0, z)), rock = Place<BoxCollider>(V(20, 0, z));
                GameObject scenery = rock.gameObject;
                Top(99, 0);
                Settle();
                Equal(Top(10, z), 0.5f);
                foreach (BoxCollider box in new[] { door, picked, rock }) change(box);
                Settle();
                Equal((Top(0, z), Top(10, z), Top(20, z)), (top, top, 0.5f));
                KeelPhysics.Refresh(scenery);
                Equal(Top(20, z), top);
            }
        }

        public static void ARefreshFindsANewColliderAndAnEditedMesh()
        {
            var (bare, ground) = (new GameObject(), Place<MeshCollider>(V(10, 0, 0)));
            ground.sharedMesh = Quad();
            Top(0, 0);
            Settle();
            bare.AddComponent<SphereCollider>();
            ground.sharedMesh.triangles = new[] { 0, 1, 2 };
            True(float.IsNaN(Top(0, 0)) && Top(10.5f, -0.5f) == 0);
            KeelPhysics.Refresh();
            True(Top(0, 0) > 0 && float.IsNaN(Top(10.5f, -0.5f)) && Top(9.5f, 0.5f) == 0);
        }

        public static void SceneryCostsAFrameNothing()
        {
            var stone = new PhysicMaterial();
            long CallsWith(int more)
            {
                Transform level = new GameObject().transform;
                for (int i = 0; i < more; i++)
                    (i % 2 == 0
                        ? Child(level, V(i, 9, 9)).Add<BoxCollider>()
                        : Place<BoxCollider>(V(i, 9, 9))).sharedMaterial = stone;
                Settle();
                long before = Player.EngineCalls;
                NoGarbage(() =>
                {
                    Player.Run(0.1f);
                    Top(0, 0);
                });
                return Player.EngineCalls - before;
            }
            UnityFloor();
            Place<SphereCollider>(V(0, 0.5f, 0)).Add<KeelRigidbody>().Add<Pickup>();
            Player.Run(2);
            long few = CallsWith(2);
            True(few > 0);
            Equal(CallsWith(1000), few);
            Equal(KeelPhysics.world.Info.colliders, 1004u);
        }

        public static void UnitysMaterialsCombineByNameAndCanChange()
        {
            PhysicMaterial ice = UnityFloor()
                .sharedMaterial = new PhysicMaterial { dynamicFriction = 0.2f, staticFriction = 0.2f };
            var crate = Place<BoxCollider>(V(-30, 0.5f, 0)).Add<KeelRigidbody>();
            crate.velocity = V(20, 0, 0);
            Player.Run(0.2f);
            foreach (var (combine,
                friction) in new[] { (PhysicMaterialCombine.Minimum, 0.2), (PhysicMaterialCombine.Multiply, 0.12),
                (PhysicMaterialCombine.Average, 0.4), (PhysicMaterialCombine.Maximum, 0.6) })
            {
                ice.frictionCombine = combine;
                float before = crate.velocity.x;
                Player.Run(0.5f);
                Near(before - crate.velocity.x, 0.5 * friction * Gravity, 0.03);
            }
        }

        public static void AUnityBodyPushesKeelsAndIsNotPushed()
        {
            var ram = Place<BoxCollider>(Vector3.zero).Add<Rigidbody>();
            (ram.useGravity, ram.velocity) = (false, V(2, 0, 0));
            KeelRigidbody crate = WeightlessCube(V(1.5f, 0, 0));
            Player.Run(1);
            Near(crate.velocity, V(2, 0, 0), 0.1);
            ram.velocity = Vector3.zero;
            Player.Run(1);
            True(KeelPhysics.Raycast(Vector3.zero, Vector3.right, out KeelRaycastHit hit));
            Near(hit.distance, 1.5, 1e-3);
        }

        public static void IgnoredPairsTakeEitherKindOfCollider()
        {
            BoxCollider floor = UnityFloor();
            var (ball, walker) = (Place<SphereCollider>(V(0, 0.5f, 0)), Place<KeelCharacterController>(V(5, 1.08f, 0)));
            ball.Add<KeelRigidbody>();
            DropIn.Physics.IgnoreCollision(ball, floor);
            DropIn.Physics.IgnoreCollision(walker, floor);
            Player.Run(1);
            walker.Move(Vector3.down);
            True(ball.transform.position.y < -4 && walker.transform.position.y < 0.1f
                && KeelPhysics.GetIgnoreCollision(floor, ball));
        }

        public static void ACharacterPassesThroughWhatItWearsAndEntersTriggersAsItsCapsule()
        {
            UnityFloor();
            var walker = Place<KeelCharacterController>(V(0, 1.08f, 0));
            CapsuleCollider capsule = walker.Add<CapsuleCollider>();
            Transform shield = Child(walker.transform, V(0.6f, 0, 0)).Add<BoxCollider>().transform;
            var zone = Place<SphereCollider>(V(3, 2.2f, 0));
            zone.isTrigger = true;
            Pickup heard = zone.Add<Pickup>();
            void Walk()
            {
                for (int frame = 0; frame < 50; frame++)
                {
                    walker.SimpleMove(V(4, 0, 0));
                    Player.Frame(0.02f);
                }
            }
            Walk();
            Near(walker.transform.position, V(4, 1.08f, 0), 0.01);
            True(heard.entered.Single() == capsule && capsule.height == 2);
            shield.parent = null;
            shield.position = V(6, 1, 0);
            Walk();
            Near(walker.transform.position.x, 5.5 - 0.58, 0.01);
        }

        public static void MirroringCanBeSwitchedOff()
        {
            UnityFloor();
            var settings = Place<KeelWorld>(Vector3.zero);
            foreach (bool mirrors in new[] { false, true, false })
            {
                settings.mirrorUnityColliders = mirrors;
                Equal(float.IsNaN(Top(0, 0)), !mirrors);
            }
        }

        public static void MirrorsLastThroughARecompile()
        {
            UnityFloor();
            var crate = Place<BoxCollider>(V(0, 3, 0)).Add<KeelRigidbody>();
            Player.Run(0.2f);
            Player.Recompile(Simulation.Shutdown);
            Player.Run(2);
            Near(crate.position.y, 0.5, 0.01);
            Equal(KeelPhysics.world.Info.colliders, 2u);
        }

        public static void TerrainIsUprightHasItsTreesAndFollowsItsEdits()
        {
            CapsuleCollider trunk = new GameObject().AddComponent<CapsuleCollider>();
            (trunk.center, trunk.height) = (V(1, 2, 0), 4);
            var data = new TerrainData
            {
                heightmapResolution = 3,
                size = V(40, 10, 40),
                treePrototypes = new[] { new TreePrototype { prefab = Player.Prefab(trunk.gameObject) } },
                treeInstances = new[] { new TreeInstance
                    { position = V(0.25f, 0, 0.5f), widthScale = 2, heightScale = 3, rotation = Mathf.PI / 2 } },
            };
            Terrain mirrored = Place<Terrain>(Vector3.zero), own = Place<Terrain>(V(100, 0, 0));
            mirrored.Add<TerrainCollider>().terrainData = mirrored.terrainData = own.terrainData = data;
            own.Add<KeelTerrainCollider>();
            mirrored.transform.rotation = own.transform.rotation = Quaternion.Euler(30, 40, 50);
            KeelRigidbody crate = Cube(V(20, 1, 20));
            Player.Run(2);
            Near(crate.position, V(20, 0.5f, 20), 0.01);
            foreach (float x in new[] { 0, 100 })
            {
                Near(V(Top(x + 39, 39), Top(x + 10, 18), 0), V(0, 12, 0), 1e-3);
                True(KeelPhysics.Raycast(V(x, 5, 18), Vector3.right, out KeelRaycastHit hit)
                    && hit.collider.GetComponent<Terrain>());
                Near(hit.distance, 9, 1e-3);
            }
            data.SetHeights(0, 0, new[,] { { 0.1f, 0.1f, 0.1f }, { 0.1f, 0.1f, 0.1f }, { 0.1f, 0.1f, 0.1f } });
            Near(V(Top(39, 39), Top(139, 39), 0), V(1, 1, 0), 1e-3);
            data.SetHoles(0, 0, new[,] { { true, true }, { true, false } });
            True(float.IsNaN(Top(39, 39)) && float.IsNaN(Top(139, 39)));
        }
    }
}
