using System;
using Keel;

static class FallingBox
{
    static void Main()
    {
        using var world = new World();
        using Shape ground = Shape.Plane(), box = Shape.Box(new KeelVec3(0.5f, 0.5f, 0.5f));
        KeelBodyDef def = KeelBodyDef.Default;
        world.CreateCollider(world.CreateBody(def), ground);

        def.type = KeelBodyType.Dynamic;
        def.position = new KeelPosition(0, 5, 0);
        BodyId crate = world.CreateBody(def);
        world.CreateCollider(crate, box);

        for (int i = 0; i < 120; i++) world.Step(1f / 60);
        Console.WriteLine(FormattableString.Invariant($"y = {world.GetState(crate).position.y:F2}"));
    }
}
