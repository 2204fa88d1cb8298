using System;
using static Keel.Native;

namespace Keel
{
    public sealed unsafe partial class World
    {
        static readonly Mapper BodyGetImmersions = keel_body_get_immersions;
        static readonly Lister<BodyId> BodyGetWaterlines = keel_body_get_waterlines;
        static readonly Lister WorldGetWaterEvents = keel_world_get_water_events;
        static readonly Lister WorldGetFluids = keel_world_get_fluids;

        /// <summary>Adds a fluid. Every body then floats by its own density.</summary>
        public FluidId CreateFluid(KeelFluidDef def)
        {
            FluidId fluid;
            Check(keel_fluid_create(Id, &def, &fluid));
            return fluid;
        }

        public void Destroy(FluidId fluid) => Check(keel_fluid_destroy(Id, fluid));

        /// <summary>A surface of its own reads as <see cref="SurfaceId.Same"/>.</summary>
        public KeelFluidDef Get(FluidId fluid)
        {
            KeelFluidDef def = KeelFluidDef.Default;
            Check(keel_fluid_get(Id, fluid, &def));
            return def;
        }

        public void Set(FluidId fluid, KeelFluidDef def) => Check(keel_fluid_set(Id, fluid, &def));

        public int GetFluids(Span<FluidId> fluids) => List(WorldGetFluids, fluids);

        /// <summary>The water over or under each point, as bodies feel it now.</summary>
        public void Sample(FluidId fluid, ReadOnlySpan<KeelPosition> points, Span<KeelWaterSample> samples)
        {
            fixed (KeelPosition* pinnedPoints = &Interop.Start(points))
            fixed (KeelWaterSample* pinnedSamples = samples)
            {
                KeelArray pointArray = Interop.ToRead(pinnedPoints, points.Length);
                KeelBuffer sampleBuffer = Interop.ToWrite(pinnedSamples, samples.Length);
                Check(keel_fluid_sample(Id, fluid, &pointArray, &sampleBuffer, null));
            }
        }

        /// <summary>A shape of its own reads as <see cref="ShapeId.Same"/>.</summary>
        public KeelBuoyancyDef GetBuoyancy(BodyId body)
        {
            KeelBuoyancyDef def = KeelBuoyancyDef.Default;
            Check(keel_body_get_buoyancy(Id, body, &def));
            return def;
        }

        public void SetBuoyancy(BodyId body, KeelBuoyancyDef def) => Check(keel_body_set_buoyancy(Id, body, &def));

        public KeelImmersion GetImmersion(BodyId body) => MapOne<BodyId, KeelImmersion>(BodyGetImmersions, body);

        public void GetImmersions(ReadOnlySpan<BodyId> bodies, Span<KeelImmersion> immersions) =>
            Map(BodyGetImmersions, bodies, immersions);

        public int GetWaterlines(BodyId body, Span<KeelWaterline> pieces) => List(BodyGetWaterlines, body, pieces);

        public int GetWaterEvents(Span<KeelWaterEvent> events) => List(WorldGetWaterEvents, events);
    }
}
