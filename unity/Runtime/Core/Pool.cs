using static Keel.Native;

namespace Keel
{
    /// <summary>Threads that worlds share, through KeelWorldDef.pool. Its worlds keep them alive.</summary>
    public sealed unsafe class Pool : Resource
    {
        /// <param name="threads">The calling one included; 0 is one for each core.</param>
        public Pool(int threads) : base((ulong)Create(threads)) { }

        public PoolId Id => (PoolId)Handle;

        static PoolId Create(int threads)
        {
            PoolId id;
            Interop.Check(keel_pool_create((uint)threads, &id));
            return id;
        }

        private protected override KeelStatus Free() => keel_pool_destroy(Id);
    }
}
