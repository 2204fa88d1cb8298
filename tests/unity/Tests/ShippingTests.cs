using System.Threading.Tasks;
using static Keel.Tests.Expect;

namespace Keel.Tests
{
    /// <summary>Memory, threads, streaming and motors' targets.</summary>
    static class ShippingTests
    {
        public static void ATileIsPreparedOnAnotherThreadAndComesAndGoes()
        {
            using var world = new World();
            using Shape plane = Shape.Plane();
            KeelColliderDef floor = KeelColliderDef.Default;
            floor.shape = plane.Id;
            using Tile tile = Task.Run(() => new Tile(new[] { KeelBodyDef.Default }, new[] { floor })).Result;
            KeelCapacities capacities = KeelCapacities.Default;
            capacities.bodies = 1000;
            world.Reserve(capacities);
            world.SetShared(true);
            var (bodies, colliders) = (new BodyId[1], new ColliderId[1]);
            world.AddTile(tile, bodies, colliders);
            Equal(world.Get(colliders[0]).body, bodies[0]);
            world.Step(0.02f);
            world.Unload(bodies);
            Refused(() => world.Get(bodies[0]));
            world.AddTile(tile, bodies);
            True(world.Memory.bodies > 100000 && world.Memory.total > world.Memory.bodies);
        }

        public static void AMotorTakesATarget()
        {
            using var world = new World();
            KeelBodyDef def = KeelBodyDef.Default;
            def.type = KeelBodyType.Dynamic;
            BodyId wheel = world.CreateBody(def);
            var frame = new KeelPose { rotation = def.rotation };
            JointId hinge = world.CreateJoint(world.JointPreset(KeelJointKind.Hinge, default, wheel, frame));
            var target = new KeelJointTarget { joint = hinge, drive = KeelDriveAxis.AngularX, targetVelocity = 2 };
            world.SetTargets(new[] { target });
            Equal(world.Get(hinge).angular0.targetVelocity, 2f);
        }
    }
}
