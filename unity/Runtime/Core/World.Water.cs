using System;
using static Keel.Interop;
using static Keel.Native;

namespace Keel
{
    public sealed unsafe partial class World
    {
        /// <summary>Adds a fluid. Every body then floats by its own density.</summary>
        public FluidId CreateFluid(KeelFluidDef def)
        {
            FluidId fluid;
            Check(keel_fluid_create(Id, &def, &fluid));
            return fluid;
        }

        public void Destroy(FluidId fluid) => Check(keel_fluid_destroy(Id, fluid));

        public void Set(FluidId fluid, KeelFluidDef def) => Check(keel_fluid_set(Id, fluid, &def));

        public void SetBuoyancy(BodyId body, KeelBuoyancyDef def) => Check(keel_body_set_buoyancy(Id, body, &def));

        public KeelImmersion GetImmersion(BodyId body)
        {
            KeelImmersion immersion;
            GetImmersions(new ReadOnlySpan<BodyId>(&body, 1), new Span<KeelImmersion>(&immersion, 1));
            return immersion;
        }

        public void GetImmersions(ReadOnlySpan<BodyId> bodies, Span<KeelImmersion> immersions)
        {
            fixed (BodyId* pinnedBodies = &Start(bodies))
            fixed (KeelImmersion* pinnedImmersions = immersions)
            {
                KeelArray bodyArray = ToRead(pinnedBodies, bodies.Length);
                KeelBuffer immersionBuffer = ToWrite(pinnedImmersions, immersions.Length);
                Check(keel_body_get_immersions(Id, &bodyArray, &immersionBuffer));
            }
        }

        public int GetWaterline(BodyId body, Span<KeelWaterline> pieces)
        {
            uint count;
            fixed (KeelWaterline* pinned = pieces)
            {
                KeelBuffer buffer = ToWrite(pinned, pieces.Length);
                Check(keel_body_get_waterlines(Id, body, &buffer, &count));
            }
            return Count(count);
        }

        public int GetWaterEvents(Span<KeelWaterEvent> events)
        {
            uint count;
            fixed (KeelWaterEvent* pinned = events)
            {
                KeelBuffer buffer = ToWrite(pinned, events.Length);
                Check(keel_world_get_water_events(Id, &buffer, &count));
            }
            return Count(count);
        }
    }
}
