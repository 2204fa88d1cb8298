using static Keel.Native;

namespace Keel
{
    /// <summary>Holds what <see cref="World.Save"/> saves, for rollback. Saving again reuses its memory.</summary>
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

        private protected override KeelStatus Free() => keel_snapshot_destroy(Id);
    }
}
