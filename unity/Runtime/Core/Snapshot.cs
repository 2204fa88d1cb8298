using System;
using static Keel.Native;

namespace Keel
{
    /// <summary>A saved state of a world, for rollback. Saving again reuses its memory.</summary>
    public sealed unsafe class Snapshot : Resource
    {
        public Snapshot() : base((ulong)Create()) { }

        public SnapshotId Id => (SnapshotId)Handle;

        static SnapshotId Create()
        {
            SnapshotId id;
            Interop.Check(keel_snapshot_create(&id));
            return id;
        }

        private protected override KeelStatus Destroy(ulong handle) => keel_snapshot_destroy((SnapshotId)handle);

        public void Save(World world)
        {
            Check(keel_world_save(world.Id, Id));
            GC.KeepAlive(world);
        }

        /// <summary>Puts the world back as it was, with the handles that it had.</summary>
        public void Restore(World world)
        {
            Check(keel_world_restore(world.Id, Id));
            GC.KeepAlive(world);
        }
    }
}
