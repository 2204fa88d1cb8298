using System;
using static Keel.Interop;
using static Keel.Native;

namespace Keel
{
    /// <summary>The shape of a fluid's top. It never changes, and a world's fluid keeps it alive.</summary>
    public sealed unsafe class Surface : Resource
    {
        Surface(SurfaceId id) : base((ulong)id) { }

        public SurfaceId Id => (SurfaceId)Handle;

        private protected override KeelStatus Free() => keel_surface_destroy(Id);

        static Surface Create(KeelSurfaceDef def)
        {
            SurfaceId id;
            Interop.Check(keel_surface_create(&def, &id));
            return new Surface(id);
        }

        public static Surface Waves(ReadOnlySpan<KeelWave> waves)
        {
            fixed (KeelWave* pinned = &Start(waves))
            {
                KeelSurfaceDef def = KeelSurfaceDef.Default;
                (def.kind, def.waves) = (KeelSurfaceKind.Waves, ToRead(pinned, waves.Length));
                return Create(def);
            }
        }

        /// <summary>Heights, such as an FFT ocean's, on the grid that <paramref name="def"/> lays out.</summary>
        public static Surface Grid(
            KeelSurfaceDef def, ReadOnlySpan<float> heights, ReadOnlySpan<KeelVec3> velocities = default)
        {
            fixed (float* pinnedHeights = &Start(heights))
            fixed (KeelVec3* pinnedVelocities = &Start(velocities))
            {
                def.kind = KeelSurfaceKind.Grid;
                (def.heights, def.velocities) =
                    (ToRead(pinnedHeights, heights.Length), ToRead(pinnedVelocities, velocities.Length));
                return Create(def);
            }
        }
    }
}
