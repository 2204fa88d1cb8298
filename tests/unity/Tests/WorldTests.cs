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

        public static void APoweredRigHoldsItsPose()
        {
            using var world = new World();
            KeelBoneDef[] bones = KeelBoneDef.Humanoid(1.8f, 75);
            RigId rig = world.CreateRig(KeelRigDef.Default, bones);
            KeelTransform[] pose = bones.Select(bone => bone.bind).ToArray();
            var drive = new KeelRigDrive { rig = rig, mode = KeelRigMode.Powered, weight = 1, pose = KeelRigDef.Default.pose };
            world.Drive(new[] { drive }, pose);
            for (int step = 0; step < 30; step++) world.Step(0.02f);
            world.GetTransforms(new[] { rig }, KeelBoneSpace.Rig, 1, pose);
            Near(pose[3].translation.y, 1.53, 0.01);
            Equal(world.GetParts(rig, default), 16);
            world.Destroy(rig);
            Equal(world.GetRigs(default), 0);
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
            using Shape holed = Shape.Mesh(vertices, indices.AsSpan(3));
            Equal(mesh.FindOpenEdges().Length, 0);
            Equal(holed.FindOpenEdges().Length, 6);
            KeelChild Child(float x) =>
                new KeelChild { shape = box.Id,
                    transform = new KeelTransform(new KeelVec3(x, 0, 0), KeelQuat.Identity) };
            using Shape pair = Shape.Compound(new[] { Child(0), Child(5) });
            foreach (Shape shape in new[] { box, mesh, hull }) Near(shape.Info.volume, 48, 1e-3);
            foreach (Shape shape in new[] { doubled, pair }) Near(shape.Info.volume, 96, 1e-3);
        }

        public static void ADisposedResourceIsRefusedAndNotTakenForNone()
        {
            using World world = Pile.Build(1);
            Shape shape = Shape.Sphere(1);
            shape.Dispose();
            KeelQuery cast = KeelQuery.Ray(new KeelPosition(0, 9, 0), Down);
            cast.shape = shape.Id;
            Equal(Refused(() => world.Query(cast, out _)).Status, KeelStatus.InvalidHandle);
            Equal(Refused(() => shape.Tessellate()).Status, KeelStatus.InvalidHandle);
        }

        public static void ANullObjectIsNamedAndAnyOtherFaultIsRefused()
        {
            using var world = new World();
            using var recorder = new Recorder();
            Equal(Throws<ArgumentNullException>(() => world.CreateCollider(BodyId.None, null)).ParamName, "shape");
            Equal(Throws<ArgumentNullException>(() => world.Save(null)).ParamName, "snapshot");
            Equal(Throws<ArgumentNullException>(() => recorder.Save(null)).ParamName, "path");
            Refused(() => recorder.NameBody(world.CreateBody(Dynamic(0, 0, 0)), "a\0b"));
            Refused(() => Shape.Mesh(new KeelVec3[3], new int[4]));
            Refused(() => world.KeepCasts(-1));
            Refused(() => new Pool(-1));
        }

        public static void WhatIsSetCanBeReadAndSetAgain()
        {
            using var world = new World();
            using Shape box = Shape.Box(new KeelVec3(1, 1, 1));
            using Surface waves =
                Surface.Waves(new[] { new KeelWave { amplitude = 1, wavelength = 50, directionX = 1 } });
            BodyId body = world.CreateBody(Dynamic(0, -9, 0));
            ColliderId collider = world.CreateCollider(body, box);
            KeelColliderDef def = world.Get(collider);
            Equal(def.shape, ShapeId.Same);
            world.Set(collider, def);
            def.shape = ShapeId.None;
            Refused(() => world.Set(collider, def));

            var materials = new KeelMaterial[1];
            world.SetMaterials(collider, new[] { new KeelMaterial { restitution = 0.5f }, default });
            Equal((world.GetMaterials(collider, materials), materials[0].restitution), (2, 0.5f));

            KeelFluidDef sea = KeelFluidDef.Default;
            (sea.density, sea.surface) = (1025, waves.Id);
            FluidId fluid = world.CreateFluid(sea);
            world.Set(fluid, world.Get(fluid));
            Equal((world.Get(fluid).density, world.Get(fluid).surface), (1025f, SurfaceId.Same));
            var samples = new KeelWaterSample[1];
            world.Sample(fluid, new[] { new KeelPosition { y = -100 } }, samples);
            True(Math.Abs(samples[0].depth - 100 - samples[0].height) < 1e-3, "the depth is measured from the waves");

            KeelBuoyancyDef buoyancy = world.GetBuoyancy(body);
            Equal(buoyancy.shape, ShapeId.None);
            (buoyancy.shape, buoyancy.drag) = (box.Id, 2);
            world.SetBuoyancy(body, buoyancy);
            Equal((world.GetBuoyancy(body).shape, world.GetBuoyancy(body).drag), (ShapeId.Same, 2f));
        }

        public static void AWorldListsAllThatItHolds()
        {
            using var world = new World();
            BodyId body = world.CreateBody(Dynamic(0, 0, 0));
            JointId joint =
                world.CreateJoint(world.JointPreset(KeelJointKind.Ball, BodyId.None, body, new KeelPose(default)));
            CharacterId character = world.CreateCharacter(KeelCharacterDef.Default);
            FluidId fluid = world.CreateFluid(KeelFluidDef.Default);
            var (joints, characters, fluids) = (new JointId[1], new CharacterId[1], new FluidId[1]);
            Equal((world.GetJoints(joints), world.GetCharacters(characters), world.GetFluids(fluids)), (1, 1, 1));
            Equal((joints[0], characters[0], fluids[0]), (joint, character, fluid));
            Refused(() => world.Destroy(world.GetState(character).body));
            Refused(() => world.Destroy(world.GetState(character).collider));
        }

        public static void WorldsOnOnePoolAndWithRegionsFallAlike()
        {
            KeelWorldDef def = KeelWorldDef.Default;
            using var pool = new Pool(2);
            (def.pool, def.broadPhase) = (pool.Id, KeelBroadPhase.MultiBox);
            using World first = new World(def),
                second = new World(def, new[] { new KeelAabb { max = new KeelVec3(9, 9, 9) } });
            pool.Dispose();
            foreach (World world in new[] { first, second })
            {
                world.CreateBody(Dynamic(0, 0, 0));
                world.Step(Pile.Dt);
            }
            Equal((first.Info.threads, first.Hash), (2u, second.Hash));
        }

        public static void BatchesAndThrowsTakeAFilter()
        {
            using World world = Pile.Build(1);
            KeelQuery[] rays = { KeelQuery.Ray(new KeelPosition(0, 9, 0), Down) };
            KeelTrajectory[] drops = { KeelTrajectory.Default };
            var (hits, results, landings) = (new KeelHit[1], new KeelQueryResult[1], new KeelLanding[1]);
            world.CastTrajectories(rays, drops, default, hits, landings);
            Near(landings[0].position.y, 1.5, 1e-3);

            BodyId[] box = { hits[0].body };
            world.Query(rays, KeelQueryFilter.Default, box, hits, results);
            Near(hits[0].distance, 9, 1e-4);
            KeelLanding landing = world.CastTrajectory(rays[0], drops[0], KeelQueryFilter.Default, box, default, out _);
            Near(landing.position.y, 0, 1e-3);
            world.CastTrajectories(rays, drops, KeelQueryFilter.Default, box, default, hits, landings);
            Near(landings[0].position.y, 0, 1e-3);
        }

        public static void AWorldExplainsItselfAndDrawsItsCasts()
        {
            using var world = new World();
            using Shape ball = Shape.Sphere(1);
            ColliderId collider = world.CreateCollider(world.CreateBody(Dynamic(0, 0, 0)), ball);
            world.CreateCollider(world.CreateBody(Dynamic(0.1, 0, 0)), ball);
            var problems = new KeelProblem[4];
            int count = world.Diagnose(problems, out string advice);
            Equal((problems[0].kind, advice.Trim().Split('\n').Length), (KeelProblemKind.DeepOverlap, count));
            True(world.Describe(collider).Contains("layer"));

            KeelDrawDef casts = KeelDrawDef.Default;
            casts.layers = KeelDrawLayers.Casts;
            world.KeepCasts(1);
            world.Query(KeelQuery.Ray(new KeelPosition(0, 9, 0), Down), out _);
            True(world.Draw(casts, default, default).lines > 0);
        }

        public static void ShapesAreEditedTakenApartAndQueriedWithNoWorld()
        {
            KeelHeightFieldDef def = KeelHeightFieldDef.Default, patch = def;
            (def.samplesX, def.samplesZ, patch.samplesX, patch.samplesZ) = (3, 3, 1, 1);
            using Shape flat = Shape.HeightField(def, new float[9]);
            using Shape hill = flat.EditHeightField(1, 1, patch, new[] { 2f });
            var (pose, ray) = (new KeelPose(default), KeelQuery.Ray(new KeelPosition(1, 9, 1), Down));
            var (hits, results) = (new KeelHit[2], new KeelQueryResult[2]);
            Shape.Query(new[] { flat.Id, hill.Id }, new[] { pose, pose }, new[] { ray, ray }, hits, results);
            Near(hits[0].distance - hits[1].distance, 2, 1e-3);

            using Shape box = Shape.Box(new KeelVec3(1, 1, 1));
            var (vertices, indices) = box.Tessellate();
            using Shape mesh = Shape.Mesh(vertices, indices);
            Equal((mesh.GetMeshReport().triangles, mesh.GetMeshReport().isClosed), (12u, 1u));
            int[] pairs = { -1, -1, -1 };
            True(mesh.FindTouchingTriangles(flat, new KeelTransform(default), pairs) > 1);
            True(pairs[0] >= 0 && pairs[1] >= 0 && pairs[2] == -1);

            var place = new KeelTransform(new KeelVec3(5, 0, 0));
            using Shape compound = Shape.Compound(new[] { new KeelChild { shape = box.Id, transform = place } });
            using Shape child = compound.GetChild(0, out KeelTransform found);
            Equal((child.Info.kind, found.translation.x), (KeelShapeKind.Box, 5f));
            Refused(() => compound.GetChild(1, out _));
        }

        public static void WaterWithNoWorldHasAWaterline()
        {
            using Shape box = Shape.Box(new KeelVec3(1, 1, 1));
            var body = new KeelFloatingBody { shape = box.Id, rotation = KeelQuat.Identity, mass = 1 };
            body.inertia = new KeelSym3 { xx = 1, yy = 1, zz = 1 };
            var pieces = new KeelWaterline[64];
            int count = Water.GetWaterlines(
                KeelWaterStep.Default, new[] { KeelFluidDef.Default }, new[] { body }, default, pieces);
            double Length(KeelWaterline piece) =>
                Math.Abs(piece.end.x - piece.start.x) + Math.Abs(piece.end.z - piece.start.z);
            Near(pieces.Take(count).Sum(Length), 8, 1e-3);
        }

        public static void ACarDrivesOff()
        {
            using var world = new World();
            using Shape plane = Shape.Plane(), box = Shape.Box(new KeelVec3(0.9f, 0.25f, 2.1f));
            world.CreateCollider(world.CreateBody(KeelBodyDef.Default), plane);
            BodyId chassis = world.CreateBody(Dynamic(0, 0.5, 0));
            world.CreateCollider(chassis, box);
            VehicleId car = world.CreateVehicle(world.VehiclePreset(KeelVehicleKind.Car, chassis, out var wheels), wheels);
            world.Set(car, world.Get(car, wheels), wheels);
            world.SetInput(new KeelVehicleInput { vehicle = car, throttle = 0.5f });
            Equal(world.GetInput(car).throttle, 0.5f);
            for (int step = 0; step < 120; step++) world.Step(Pile.Dt);
            var states = new KeelWheelState[4];
            world.GetWheelStates(new[] { car }, 1, states);
            Near(states.Sum(wheel => wheel.load), 3780 * 9.81, 200);
            Near(states[0].spin * wheels[0].radius / world.GetState(car).speed, 1, 0.05);
            world.Destroy(car);
            Equal(world.GetVehicles(default), 0);
        }

        public static void ABlastMovesABeadAlongItsWire()
        {
            using var world = new World();
            using Shape box = Shape.Box(new KeelVec3(0.5f, 0.5f, 0.5f));
            KeelMechanismDef def = KeelMechanismDef.Preset(KeelMechanismKind.Path);
            def.bodies1 = world.CreateBody(Dynamic(0, 0, 0));
            ColliderId collider = world.CreateCollider(def.bodies1, box);
            MechanismId wire = world.CreateMechanism(def, new[] { new KeelPosition(-9, 0, 0), new KeelPosition(9, 0, 0) });
            KeelBlast blast = KeelBlast.Default;
            (blast.center, blast.radius, blast.impulse) = (new KeelPosition(-10.5, 0, 0), 1e6f, 1e5f);
            world.Blast(blast);
            world.Set(wire, world.Get(wire));
            world.Step(Pile.Dt);
            Near(world.GetState(wire).velocity, 1, 0.02);
            world.Set(wire, world.Get(wire), new[] { new KeelPosition(-9, 0, 0), new KeelPosition(11, 0, 0) });
            Near(world.GetState(wire).length, 20, 1e-3);
            var pieces = new BodyId[1];
            world.Split(new[] { collider }, pieces);
            Near(world.GetState(pieces[0]).linearVelocity.x, 1, 0.02);
            world.Destroy(wire);
            Equal(world.GetMechanisms(default), 0);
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

        public static void AWorldGoesThroughBytes()
        {
            using World world = Pile.Build(20), copy = new World();
            using Snapshot before = new Snapshot(), after = new Snapshot();
            BodyId body = world.CreateBody(Dynamic(0, 50, 0));
            copy.Load(world.ToBytes());
            world.Save(before);
            world.Step(Pile.Dt);
            world.Save(after);
            Equal(Stored.FirstDifference(world.ToBytes(), copy.ToBytes()).StartsWith("body "), true);
            copy.ApplyDelta(before, after.DeltaFrom(before));
            Equal(Stored.FirstDifference(world.ToBytes(), copy.ToBytes()), null);
            Equal(copy.GetState(copy.Adopt(body)).position.y, world.GetState(body).position.y);
            Equal(copy.AddPart(world.PartToBytes(new[] { body }), new KeelPose(default), default), 1);
            using Shape ball = Shape.Sphere(2), loaded = Shape.FromBytes(ball.ToBytes());
            Equal(loaded.Hash.low, ball.Hash.low);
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
