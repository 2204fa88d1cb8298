using System;
using static Keel.Interop;
using static Keel.Native;

namespace Keel
{
    public sealed unsafe partial class World
    {
        /// <summary>Pushes every dynamic body that the blast can see, by the area that faces it.</summary>
        public void Blast(KeelBlast blast) => Check(keel_world_blast(Id, &blast));

        /// <summary>
        /// Moves colliders of one body onto new ones. The pieces number each collider's new body; without them each
        /// gets its own.
        /// </summary>
        public void Split(ReadOnlySpan<ColliderId> colliders, Span<BodyId> bodies, ReadOnlySpan<uint> pieces = default)
        {
            fixed (ColliderId* pinnedColliders = &Start(colliders))
            fixed (uint* pinnedPieces = &Start(pieces))
            fixed (BodyId* pinnedBodies = bodies)
            {
                KeelArray array = ToRead(pinnedColliders, colliders.Length), numbers = ToRead(pinnedPieces, pieces.Length);
                KeelBuffer buffer = ToWrite(pinnedBodies, bodies.Length);
                Check(keel_body_split(Id, &array, &numbers, &buffer));
            }
        }
    }
}
