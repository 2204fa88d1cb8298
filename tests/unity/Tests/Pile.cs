using System.Runtime.InteropServices;

namespace Keel.Tests
{
    /// <summary>The functions of tests/unity/native.</summary>
    static unsafe class Probe
    {
        [DllImport("keel")] public static extern System.IntPtr probe_layout();
        [DllImport("keel")] public static extern int probe_count_up(string name, void* record);
        [DllImport("keel")] public static extern long probe_live_bytes();
        [DllImport("keel")] public static extern ulong probe_pile_hash(int count, int steps);
    }

    /// <summary>Boxes and balls that fall in a heap: the scene of native/pile.c.</summary>
    static class Pile
    {
        public const float Dt = 1f / 60;

        public static World Build(int count, uint threads = 1)
        {
            KeelWorldDef def = KeelWorldDef.Default;
            def.threads = threads;
            var world = new World(def);
            using Shape ground = Shape.Plane(), box = Shape.Box(new KeelVec3(0.5f, 0.5f, 0.5f)),
                ball = Shape.Sphere(0.5f);
            for (int i = -1; i < count; i++)
            {
                KeelBodyDef body = KeelBodyDef.Default;
                body.type = i < 0 ? KeelBodyType.Static : KeelBodyType.Dynamic;
                if (i >= 0)
                    body.position =
                        new KeelPosition(i % 5 * 1.125 + i / 25 * 0.25, 1 + i / 25 * 1.5, i / 5 % 5 * 1.125);
                KeelColliderDef collider = KeelColliderDef.Default;
                collider.flags = KeelColliderFlags.ContactEvents | KeelColliderFlags.StayEvents;
                world.CreateCollider(world.CreateBody(body), i < 0 ? ground : i % 2 == 0 ? box : ball, collider);
            }
            return world;
        }

        public static ulong Hash(int count, int steps, uint threads = 1)
        {
            using World world = Build(count, threads);
            for (int step = 0; step < steps; step++) world.Step(Dt);
            return world.Hash;
        }
    }
}
