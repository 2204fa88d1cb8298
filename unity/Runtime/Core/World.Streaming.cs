using System;
using static Keel.Interop;
using static Keel.Native;

namespace Keel
{
    public sealed unsafe partial class World
    {
        static readonly Sender WorldUnloadBodies = keel_world_unload_bodies;

        /// <summary>What it holds, by kind.</summary>
        public KeelMemory Memory
        {
            get
            {
                var memory = new KeelMemory { size = (uint)sizeof(KeelMemory) };
                Check(keel_world_get_memory(Id, &memory));
                return memory;
            }
        }

        /// <summary>Takes memory ahead, so that steps within these capacities allocate nothing.</summary>
        public void Reserve(KeelCapacities capacities) => Check(keel_world_reserve(Id, &capacities));

        /// <summary>Lets any thread query it while it steps.</summary>
        public void SetShared(bool isShared) => Check(keel_world_set_shared(Id, isShared ? 1u : 0u));

        /// <summary>Makes a tile's bodies and colliders. The colliders' ids may be left out.</summary>
        public void AddTile(Tile tile, Span<BodyId> bodies, Span<ColliderId> colliders = default)
        {
            fixed (BodyId* pinnedBodies = bodies)
            fixed (ColliderId* pinnedColliders = colliders)
            {
                KeelBuffer bodyBuffer = ToWrite(pinnedBodies, bodies.Length);
                KeelBuffer colliderBuffer = ToWrite(pinnedColliders, colliders.Length);
                TileId id = NotNull(tile, nameof(tile)).Id;
                Check(keel_world_add_tile(Id, id, &bodyBuffer, colliders.IsEmpty ? null : &colliderBuffer));
            }
            GC.KeepAlive(tile);
        }

        /// <summary>Destroys bodies, and leaves asleep what sleeps on them.</summary>
        public void Unload(ReadOnlySpan<BodyId> bodies) => Send(WorldUnloadBodies, bodies);
    }
}
