using Keel.Unity;
using UnityEngine;
using UnityEngine.StandIn;
using static Keel.Tests.Expect;
using static Keel.Tests.Scene;

namespace Keel.Tests
{
    static class WaterTests
    {
        public static void ABodyFloatsByItsMassAndSplashesOnce()
        {
            var water = Place<KeelWater>(V(0, 2, 0));
            KeelRigidbody raft = Box(V(0, 3, 0), V(2, 0.5f, 2)).Add<KeelRigidbody>();
            raft.mass = 800;
            var (heard, buoyancy) = (raft.Add<Listener>(), raft.Add<KeelBuoyancy>());
            Player.Run(15);
            Near(raft.position.y, 2 + 0.25 - 0.2, 0.01);
            Near(buoyancy.immersion.volume, 0.8, 0.03);
            True(heard.splashes == 1 && heard.splash.water == water);
            Near(heard.splash.speed, Mathf.Sqrt(2 * Gravity * 0.75f), 0.4);
            water.enabled = false;
            Player.Run(0.02f);
            Equal(heard.surfacings, 1);
        }

        public static void AnEditedHullIsCookedAgainWhenItIsAssignedAgain()
        {
            Equal(KeelPhysics.world.Get(Place<KeelWater>(Vector3.zero).id).density, 1000f);
            var (hull, mesh) = (Cube(V(0, -50, 0), 5000).Add<KeelBuoyancy>(), Octahedron());
            foreach (double volume in new[] { 4.0 / 3, 32.0 / 3 })
            {
                hull.sharedMesh = mesh;
                Player.Run(0.04f);
                Near(hull.immersion.volume, volume, 1e-3);
                mesh.vertices = System.Array.ConvertAll(mesh.vertices, vertex => 2 * vertex);
            }
        }

        public static void WaterEndsAtItsSizeAndCanBeIgnored()
        {
            var pool = Place<KeelWater>(Vector3.zero);
            (pool.size, pool.transform.rotation) = (V(4, 9, 20), Quaternion.Euler(0, 90, 0));
            KeelRigidbody inside = Cube(V(8, 0, 0), 300), outside = Cube(V(0, 0, 8), 300),
                ghost = Cube(Vector3.zero, 300);
            ghost.Add<KeelBuoyancy>().ignoreWater = true;
            Player.Run(1);
            True(inside.position.y > -0.5f && outside.position.y < -4 && ghost.position.y < -4);
        }

        public static void SamplesFollowTheWaves()
        {
            var sea = Place<KeelWater>(Vector3.zero);
            sea.waves = new[] { new KeelWaterWave { amplitude = 0.5f, wavelength = 20, heading = 90 } };
            Player.Run(1);
            float k = 2 * Mathf.PI / 20;
            Near(sea.Sample(V(3, -2, 7)).height, 0.5 * Mathf.Cos(3 * k - Mathf.Sqrt(Gravity * k)), 2e-3);

            KeelSurfaceDef grid = KeelSurfaceDef.Default;
            (grid.samplesX, grid.samplesZ, grid.spacing) = (2, 2, 10);
            using Surface raised = sea.surface = Surface.Grid(grid, new[] { 1f, 1, 1, 1 });
            Near(sea.Sample(V(5, -2, 5)).depth, 3, 1e-4);
        }

        public static void AFloaterFloatsAndRightsAUnityRigidbody()
        {
            Place<KeelWater>(Vector3.zero);
            KeelFloater raft = Place<KeelFloater>(V(0, 1, 0)), buoy = Place<KeelFloater>(V(9, 0, 0));
            Rigidbody body = raft.GetComponent<Rigidbody>();
            (raft.boxSize, raft.transform.rotation) = (V(2, 0.5f, 2), Quaternion.Euler(20, 0, 0));
            (body.mass, body.inertiaTensor) = (800, V(283, 533, 283));
            (buoy.sharedMesh, buoy.GetComponent<Rigidbody>().mass, buoy.GetComponent<Rigidbody>().inertiaTensor) =
                (Octahedron(), 667, 133 * Vector3.one);
            Player.Run(20);
            Near(body.position.y, 0.25 - 0.2, 0.01);
            Near(raft.transform.up, Vector3.up, 0.02);
            Near(buoy.immersion.volume, 0.667, 0.03);
        }
    }
}
