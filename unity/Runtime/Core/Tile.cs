using System;
using static Keel.Interop;
using static Keel.Native;

namespace Keel
{
    /// <summary>Bodies with their colliders, prepared on any thread for <see cref="World.Add"/>.</summary>
    public sealed unsafe class Tile : Resource
    {
        /// <param name="colliders">Each one's body is an index into the bodies, cast to a BodyId.</param>
        public Tile(ReadOnlySpan<KeelBodyDef> bodies, ReadOnlySpan<KeelColliderDef> colliders)
            : base((ulong)Create(bodies, colliders)) { }

        public TileId Id => (TileId)Handle;

        static TileId Create(ReadOnlySpan<KeelBodyDef> bodies, ReadOnlySpan<KeelColliderDef> colliders)
        {
            TileId id;
            fixed (KeelBodyDef* pinnedBodies = &Start(bodies))
            fixed (KeelColliderDef* pinnedColliders = &Start(colliders))
            {
                KeelArray bodyArray = ToRead(pinnedBodies, bodies.Length);
                KeelArray colliderArray = ToRead(pinnedColliders, colliders.Length);
                Interop.Check(keel_tile_create(&bodyArray, &colliderArray, &id));
            }
            return id;
        }

        private protected override KeelStatus Free() => keel_tile_destroy(Id);
    }
}
