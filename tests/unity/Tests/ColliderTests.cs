using System.Linq;
using Keel.Unity;
using UnityEngine;
using UnityEngine.StandIn;
using static Keel.Tests.Expect;
using static Keel.Tests.Scene;

namespace Keel.Tests
{
    static class ColliderTests
    {
        public static void PrimitivesScaleAsUnitysDo()
        {
            KeelBoxCollider box = Box(Vector3.zero, V(1, 2, 3));
            var (ball, capsule, cylinder) = (Place<KeelSphereCollider>(V(10, 0, 0)),
                Place<KeelCapsuleCollider>(V(20, 0, 0)), Place<KeelCylinderCollider>(V(30, 0, 0)));
            (box.center, capsule.direction, cylinder.direction) = (V(0, 1, 0), 2, 0);
            foreach (KeelCollider collider in new KeelCollider[] { box, ball, capsule, cylinder })
                collider.transform.localScale = V(2, -3, 4);
            Near(box.bounds.center, V(0, -3, 0), 1e-5);
            Near(box.bounds.size, V(2, 6, 12), 1e-4);
            Near(ball.bounds.size, V(4, 4, 4), 1e-4);
            Near(capsule.bounds.size, V(3, 3, 8), 1e-4);
            Near(cylinder.bounds.size, V(4, 4, 4), 1e-4);
            Near(V(Top(0, 5), Top(10, 0), Top(20, 2.4f)), V(0, 2, 1.5f), 1e-4);
            Near(Top(31.9f, 0), 2, 1e-3);
            ball.transform.rotation = Quaternion.Euler(10, 20, 30);
            Near(ball.bounds.size, V(4, 4, 4), 1e-4);
        }

        public static void EditsReachQueriesAtOnceAndTransformsAfterASync()
        {
            KeelBoxCollider box = Box(Vector3.zero, Vector3.one);
            Near(Top(0, 0), 0.5, 1e-4);
            Player.Inspect(box, "m_Size", V(1, 4, 1));
            Near(Top(0, 0), 2, 1e-4);
            (box.transform.position, box.transform.localScale) = (V(0, 1, 0), V(1, 2, 1));
            Near(Top(0, 0), 2, 1e-4);
            KeelPhysics.SyncTransforms();
            Near(Top(0, 0), 5, 1e-4);
            box.gameObject.SetActive(false);
            True(float.IsNaN(Top(0, 0)));
            Equal(KeelPhysics.world.Info.bodies, 0u);
        }

        public static void AMeshFacesAsUnityDrawsItAndNamesItsTriangles()
        {
            var quad = Place<KeelMeshCollider>(Vector3.zero);
            (quad.sharedMesh, quad.transform.localScale) = (Quad(), V(2, 1, 2));
            True(KeelPhysics.Raycast(V(1, 1, -1), Vector3.down, out KeelRaycastHit hit));
            Equal(hit.triangleIndex, 1);
            Near(hit.barycentricCoordinate, V(0.25f, 0.25f, 0.5f), 1e-4);
            True(!KeelPhysics.Raycast(V(1, -1, -1), Vector3.up));
            KeelPhysics.queriesHitBackfaces = true;
            True(KeelPhysics.Raycast(V(1, -1, -1), Vector3.up));

            quad.sharedMesh.vertices = quad.sharedMesh.vertices.Select(vertex => vertex + Vector3.up).ToArray();
            quad.sharedMesh = quad.sharedMesh;
            Near(Top(1, -1), 1, 1e-4);
        }

        public static void ADynamicMeshMustBeConvexOrCooked()
        {
            Place<KeelPlaneCollider>(Vector3.zero);
            KeelMeshCollider[] rocks =
                Enumerable.Range(0, 3).Select(i => Place<KeelMeshCollider>(V(5 * i, 2, 0))).ToArray();
            Mesh mesh = Octahedron();
            foreach (KeelMeshCollider rock in rocks)
            {
                (rock.sharedMesh, rock.transform.rotation) = (mesh, Quaternion.Euler(40, 0, 30));
                rock.Add<KeelRigidbody>();
            }
            (rocks[0].convex, rocks[1].cooking) = (true, KeelMeshCooking.Decomposition);
            Player.Run(4);
            Logged("dynamic");
            foreach (KeelMeshCollider rock in rocks.Take(2)) Near(rock.transform.position.y, 1 / Mathf.Sqrt(3), 0.03);
            rocks[2].GetComponent<KeelRigidbody>().isKinematic = true;
            True(rocks[2].id != ColliderId.None);
        }

        public static void AnUnreadableMeshIsNamed()
        {
            Mesh mesh = Quad();
            mesh.name = "Cliff";
            mesh.UploadMeshData(true);
            Place<KeelMeshCollider>(Vector3.zero).sharedMesh = mesh;
            Player.Run(0.1f);
            Logged("Cliff needs Read/Write");
        }

        public static void TerrainHasItsHeightsAndHoles()
        {
            var data = new TerrainData { heightmapResolution = 3, size = V(20, 10, 40) };
            data.SetHeights(0, 0, new[,] { { 0, 0.1f, 0.2f }, { 0.3f, 0.4f, 0.5f }, { 0.6f, 0.7f, 0.8f } });
            data.SetHoles(0, 0, new[,] { { true, false }, { true, true } });
            Place<KeelTerrainCollider>(V(0, 1, 0)).terrainData = data;
            Near(Top(5, 30), 1 + 0.5 + 4.5, 1e-3);
            True(float.IsNaN(Top(15, 10)));
        }

        public static void AMaterialSetsFrictionAndCanChange()
        {
            KeelPhysicsMaterial ice = Floor().sharedMaterial = ScriptableObject.CreateInstance<KeelPhysicsMaterial>();
            (ice.dynamicFriction, ice.staticFriction, ice.frictionCombine) = (0.1f, 0.1f, KeelCombine.Minimum);
            KeelRigidbody cube = Cube(V(0, 0.5f, 0));
            cube.velocity = V(8, 0, 0);
            Player.Run(1);
            Near(cube.velocity.x, 8 - 0.1 * Gravity, 0.05);
            ice.frictionCombine = KeelCombine.Average;
            Player.Run(1);
            Near(cube.velocity.x, 8 - 0.45 * Gravity, 0.1);
        }

        public static void LayersAndIgnoredPairsLetBodiesThrough()
        {
            Physics.IgnoreLayerCollision(0, 8, true);
            KeelBoxCollider floor = Floor();
            KeelCollider[] cubes =
                Enumerable.Range(0, 7).Select(i => Cube(V(2 * i, 0.5f, 0)).GetComponent<KeelCollider>()).ToArray();
            (cubes[0].gameObject.layer, cubes[1].gameObject.layer, cubes[2].excludeLayers) = (8, 31, 1);
            KeelPhysics.IgnoreLayerCollision(31, 0);
            Physics.IgnoreLayerCollision(0, 8, false);
            KeelPhysics.IgnoreCollision(cubes[3], floor);
            cubes[4].attachedRigidbody.detectCollisions = false;
            (cubes[5].gameObject.layer, cubes[5].includeLayers) = (8, 1);
            Player.Run(1);
            Equal(string.Concat(cubes.Select(cube => cube.transform.position.y < -1 ? 'v' : '-')), "vvvvv--");
            True(KeelPhysics.GetIgnoreLayerCollision(0, 31) && KeelPhysics.GetIgnoreCollision(floor, cubes[3]));
            Refused(() => KeelPhysics.GetIgnoreLayerCollision(0, 64));
            Refused(() => KeelPhysics.IgnoreLayerCollision(-1, 0, false));
        }

        public static void GizmosOutlineACollider()
        {
            Box(V(5, 0, 0), 2 * Vector3.one);
            Place<KeelWorld>(Vector3.zero);
            foreach (string message in new[] { "OnDrawGizmos", "OnDrawGizmosSelected" })
            {
                Player.Lines.Clear();
                Player.Broadcast(message);
                True(Player.Lines.Count >= 12);
                foreach (var (from, to) in Player.Lines)
                    Near((from - V(5, 0, 0)).sqrMagnitude + (to - V(5, 0, 0)).sqrMagnitude, 6, 1e-3);
            }
        }
    }
}
