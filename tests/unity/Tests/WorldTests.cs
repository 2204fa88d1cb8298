using System;
using System.IO;
using System.Linq;
using static Keel.Tests.Expect;

namespace Keel.Tests
{
    /// <summary>The layer that needs no UnityEngine.</summary>
    static class WorldTests
    {
        static readonly KeelVec3 Down = new KeelVec3(0, -1, 0);

        static KeelBodyDef Dynamic(double x, double y, double z)
        {
            KeelBodyDef def = KeelBodyDef.Default;
            (def.type, def.position) = (KeelBodyType.Dynamic, new KeelPosition(x, y, z));
            return def;
        }

        public static void APileHasTheHashThatItHasFromC()
        {
            ulong hash = Probe.probe_pile_hash(100, 120);
            True(hash != 0 && hash != Probe.probe_pile_hash(100, 119));
            Equal(Pile.Hash(100, 120), hash);
            Equal(Pile.Hash(100, 120, threads: 4), hash);
        }

        public static void ARefusalThrowsWithKeelsMessage()
        {
            var world = new World();
            KeelException bad = Refused(() => world.CreateBody(Dynamic(0, double.NaN, 0)));
            True(bad.Status == KeelStatus.InvalidArgument && bad.Message.Contains("position"), bad.Message);
            BodyId body = world.CreateBody(Dynamic(0, 0, 0));
            Refused(() => world.GetStates(new[] { body, body }, new KeelBodyState[1]));
            world.Destroy(body);
            Equal(Refused(() => world.GetState(body)).Status, KeelStatus.InvalidHandle);
            world.Dispose();
            world.Dispose();
            Equal(Refused(() => world.Step(Pile.Dt)).Status, KeelStatus.InvalidHandle);
        }

        public static void BatchesAndListsAgreeWithSingleCalls()
        {
            using var world = new World();
            using Shape ball = Shape.Sphere(0.5f);
            var (bodies, colliders) = (new BodyId[3], new ColliderId[3]);
            world.CreateBodies(new[] { Dynamic(0, 0, 0), Dynamic(2, 1, 0), Dynamic(4, 2, 0) }, bodies);
            KeelColliderDef def = KeelColliderDef.Default;
            def.shape = ball.Id;
            world.CreateColliders(bodies.Select(body => { def.body = body; return def; }).ToArray(), colliders);
            Equal(world.GetBodies(new BodyId[1]), 3);
            Equal(world.Get(colliders[1]).body, bodies[1]);

            var (hits, results) = (new KeelHit[3], new KeelQueryResult[3]);
            KeelQuery[] rays = { KeelQuery.Ray(new KeelPosition(2, 9, 0), Down), KeelQuery.Ray(default, default),
                KeelQuery.Ray(new KeelPosition(4, 9, 0), Down) };
            world.Query(rays, hits, results);
            Near(hits[0].distance, 7.5, 1e-5);
            Equal(results[1].status, KeelStatus.InvalidArgument);
            Equal(hits[2].body, bodies[2]);
            Equal(world.Query(rays[0], KeelQueryFilter.Default, new[] { bodies[1] }, hits), 0);

            True(world.ExplainPair(colliders[0], colliders[1]).Length > 10);
            world.Destroy(colliders.AsSpan(0, 2));
            world.Destroy(bodies.AsSpan(0, 1));
            Equal((world.Info.bodies, world.Info.colliders), (2u, 1u));
        }

        public static void ShapesHaveTheirVolumes()
        {
            using Shape box = Shape.Box(new KeelVec3(1, 2, 3)), doubled = box.Scaled(new KeelVec3(2, 1, 1));
            var (vertices, indices) = box.Tessellate();
            using Shape mesh = Shape.Mesh(vertices, indices), hull = Shape.Hull(vertices);
            KeelChild Child(float x) =>
                new KeelChild { shape = box.Id,
                    transform = new KeelTransform(new KeelVec3(x, 0, 0), KeelQuat.Identity) };
            using Shape pair = Shape.Compound(new[] { Child(0), Child(5) });
            foreach (Shape shape in new[] { box, mesh, hull }) Near(shape.Info.volume, 48, 1e-3);
            foreach (Shape shape in new[] { doubled, pair }) Near(shape.Info.volume, 96, 1e-3);
        }

        public static void ARopeHoldsItsLoad()
        {
            using var world = new World();
            using Shape box = Shape.Box(new KeelVec3(0.5f, 0.5f, 0.5f));
            BodyId load = world.CreateBody(Dynamic(0, -2, 0));
            world.CreateCollider(load, box);
            JointId rope = world.CreateJoint(
                world.JointPreset(KeelJointKind.Rope, BodyId.None, load, new KeelPose(default),
                    new KeelPose(new KeelPosition(0, -2, 0))));
            for (int step = 0; step < 20; step++) world.Step(Pile.Dt);
            Near(world.GetState(rope).force.y, 9810, 50);
            Equal(world.GetJoints(load, default), 1);
        }

        public static void ASnapshotReplaysToTheSameHash()
        {
            using World world = Pile.Build(30);
            using var snapshot = new Snapshot();
            world.Save(snapshot);
            for (int replay = 0; replay < 2; replay++)
            {
                for (int step = 0; step < 60; step++) world.Step(Pile.Dt);
                Equal(world.Hash, Probe.probe_pile_hash(30, 60));
                world.Restore(snapshot);
            }
        }

        public static void ARecorderSavesAPage()
        {
            using World world = Pile.Build(2);
            using var recorder = new Recorder(KeelRecorderDef.Default, "A small pile");
            recorder.Record(world);
            recorder.Save("réplay.html");
            True(File.ReadAllText("réplay.html").Contains("<canvas"));
            True(Refused(() => new Recorder(KeelRecorderDef.Default, new string('a', 1025))).Message.Contains("title"));
            File.Delete("réplay.html");
        }

        public static void AFrameAllocatesNothing()
        {
            using World world = Pile.Build(100);
            var (bodies, poses) = (new BodyId[100], new KeelTransform[100]);
            var (events, points, hits) = (new KeelContactEvent[512], new KeelContactPoint[2048], new KeelHit[8]);
            var (eventCount, hitCount) = (0, 0);
            NoGarbage(() =>
            {
                for (int frame = 0; frame < 25; frame++)
                {
                    world.Step(Pile.Dt);
                    world.GetTransforms(bodies.AsSpan(0, world.GetMovedBodies(bodies)), 0.5f, poses);
                    eventCount += Math.Min(world.GetContactEvents(events), world.GetContactPoints(points))
                        + world.GetTriggerEvents(default);
                    for (int i = 0; i < 400; i++)
                    {
                        KeelQuery cast = KeelQuery.Ray(new KeelPosition(i % 20 * 0.25, 20, i / 20 * 0.25), Down);
                        (cast.radius, cast.layers, cast.flags) = (i % 2 * 0.2f, 1, KeelQueryFlags.SkipDynamic);
                        hitCount += world.Query(cast, hits) == 1 && Math.Abs(hits[0].point.y) < 1e-4 ? 1 : 0;
                    }
                }
            });
            True(eventCount > 100);
            Equal(hitCount, 2 * 10_000);
        }
    }
}
