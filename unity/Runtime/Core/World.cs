using System;
using static Keel.Interop;
using static Keel.Native;

namespace Keel
{
    /// <summary>
    /// A simulation. Its methods are those of keel.h, which is their manual, and a refusal throws a
    /// <see cref="KeelException"/>. One that lists results fills the span and returns how many there are, which may be
    /// more than fit. None allocates managed memory unless it gives a string.
    /// </summary>
    public sealed unsafe partial class World : Resource
    {
        public World() : this(KeelWorldDef.Default) { }

        public World(KeelWorldDef def) : base((ulong)Create(def)) { }

        /// <summary>With the regions of a multi-box broad phase.</summary>
        public World(KeelWorldDef def, ReadOnlySpan<KeelAabb> regions) : base((ulong)Create(def, regions)) { }

        /// <summary>For calls to <see cref="Native"/>, as from a Burst job.</summary>
        public WorldId Id => (WorldId)Handle;

        static WorldId Create(KeelWorldDef def)
        {
            // A later library has all that these bindings call.
            uint loaded = keel_version();
            if (loaded < KEEL_VERSION)
                throw new KeelException(
                    KeelStatus.Unsupported, $"Keel's library is version {loaded}, and its bindings are {KEEL_VERSION}");
            WorldId id;
            Interop.Check(keel_world_create(&def, &id));
            return id;
        }

        static WorldId Create(KeelWorldDef def, ReadOnlySpan<KeelAabb> regions)
        {
            fixed (KeelAabb* pinned = &Start(regions))
            {
                def.regions = ToRead(pinned, regions.Length);
                return Create(def);
            }
        }

        private protected override KeelStatus Free() => keel_world_destroy(Id);

        public void Step(float dt) => Check(keel_world_step(Id, dt));

        /// <summary>Rebuilds the trees, for the fastest queries after a level has been loaded.</summary>
        public void Optimize() => Check(keel_world_optimize(Id));

        public void Save(Snapshot snapshot)
        {
            Check(keel_world_save(Id, NotNull(snapshot, nameof(snapshot)).Id));
            GC.KeepAlive(snapshot);
        }

        /// <summary>Goes back to a state that was saved from this world, with the handles that it had.</summary>
        public void Restore(Snapshot snapshot)
        {
            Check(keel_world_restore(Id, NotNull(snapshot, nameof(snapshot)).Id));
            GC.KeepAlive(snapshot);
        }

        /// <summary>In seconds. Waves take their phase from it.</summary>
        public double Time
        {
            get => Info.time;
            set => Check(keel_world_set_time(Id, value));
        }

        public KeelSettings Settings
        {
            get
            {
                KeelSettings value = KeelSettings.Default;
                Check(keel_world_get_settings(Id, &value));
                return value;
            }
            set => Check(keel_world_set_settings(Id, &value));
        }

        public KeelWorldInfo Info
        {
            get
            {
                KeelWorldInfo value = KeelWorldInfo.Default;
                Check(keel_world_get_info(Id, &value));
                return value;
            }
        }

        /// <summary>The same calls give the same hash on every CPU and number of threads, and from C.</summary>
        public ulong Hash
        {
            get
            {
                ulong value;
                Check(keel_world_get_hash(Id, &value));
                return value;
            }
        }
    }
}
