using System;
using static Keel.Native;

namespace Keel
{
    /// <summary>Holds what <see cref="World.Save"/> saves, for rollback. Saving again reuses its memory.</summary>
    public sealed unsafe class Snapshot : Resource
    {
        public Snapshot() : base((ulong)Create()) { }

        public SnapshotId Id => (SnapshotId)Handle;

        /// <summary>What has changed since another, for <see cref="World.ApplyDelta"/>.</summary>
        public byte[] DeltaFrom(Snapshot from)
        {
            BytesId bytes;
            Check(keel_snapshot_delta(Interop.NotNull(from, nameof(from)).Id, Id, &bytes));
            GC.KeepAlive(from);
            return Stored.Take(bytes);
        }

        static SnapshotId Create()
        {
            SnapshotId id;
            Interop.Check(keel_snapshot_create(&id));
            return id;
        }

        private protected override KeelStatus Free() => keel_snapshot_destroy(Id);
    }
}
