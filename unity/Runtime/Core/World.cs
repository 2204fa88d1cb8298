using static Keel.Interop;
using static Keel.Native;

namespace Keel
{
    /// <summary>
    /// A simulation. Its methods are those of keel.h, which is their manual, and a refusal throws a
    /// <see cref="KeelException"/>. One that lists results fills the span and returns how many there are, which may be
    /// more than fit. None allocates managed memory unless it returns an object.
    /// </summary>
    public sealed unsafe partial class World : Resource
    {
        public World() : this(KeelWorldDef.Default) { }

        public World(KeelWorldDef def) : base((ulong)Create(def)) { }

        /// <summary>For calls to <see cref="Native"/>, as from a Burst job.</summary>
        public WorldId Id => (WorldId)Handle;

        static WorldId Create(KeelWorldDef def)
        {
            // Before 1.0, a new minor version may change the interface.
            uint loaded = keel_version();
            if (loaded / 100 != KEEL_VERSION / 100)
                throw new KeelException(
                    KeelStatus.Unsupported, $"Keel's library is version {loaded}, and its bindings are {KEEL_VERSION}");
            WorldId id;
            Interop.Check(keel_world_create(&def, &id));
            return id;
        }

        private protected override KeelStatus Destroy(ulong handle) => keel_world_destroy((WorldId)handle);

        public void Step(float dt) => Check(keel_world_step(Id, dt));

        /// <summary>Rebuilds the trees, for the fastest queries after a level has been loaded.</summary>
        public void Optimize() => Check(keel_world_optimize(Id));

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
