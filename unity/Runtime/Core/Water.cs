using System;
using static Keel.Interop;
using static Keel.Native;

namespace Keel
{
    /// <summary>Water without a world, for bodies that another engine moves.</summary>
    public static unsafe class Water
    {
        /// <summary>
        /// The force and torque to hold on each body through a step. With no buoyancies, each has the default.
        /// </summary>
        public static void GetForces(
            KeelWaterStep step, ReadOnlySpan<KeelFluidDef> fluids, ReadOnlySpan<KeelFloatingBody> bodies,
            ReadOnlySpan<KeelBuoyancyDef> buoyancies, Span<KeelImmersion> results)
        {
            fixed (KeelFluidDef* pinnedFluids = &Start(fluids))
            fixed (KeelFloatingBody* pinnedBodies = &Start(bodies))
            fixed (KeelBuoyancyDef* pinnedBuoyancies = &Start(buoyancies))
            fixed (KeelImmersion* pinnedResults = results)
            {
                KeelArray fluidArray = ToRead(pinnedFluids, fluids.Length);
                KeelArray bodyArray = ToRead(pinnedBodies, bodies.Length);
                KeelArray buoyancyArray = ToRead(pinnedBuoyancies, buoyancies.Length);
                KeelBuffer resultBuffer = ToWrite(pinnedResults, results.Length);
                Check(keel_water_get_forces(&step, &fluidArray, &bodyArray, &buoyancyArray, &resultBuffer));
            }
        }

        /// <summary>Lists the waterlines of the bodies in turn, and returns how many pieces there are.</summary>
        public static int GetWaterlines(
            KeelWaterStep step, ReadOnlySpan<KeelFluidDef> fluids, ReadOnlySpan<KeelFloatingBody> bodies,
            ReadOnlySpan<KeelBuoyancyDef> buoyancies, Span<KeelWaterline> pieces)
        {
            uint count;
            fixed (KeelFluidDef* pinnedFluids = &Start(fluids))
            fixed (KeelFloatingBody* pinnedBodies = &Start(bodies))
            fixed (KeelBuoyancyDef* pinnedBuoyancies = &Start(buoyancies))
            fixed (KeelWaterline* pinnedPieces = pieces)
            {
                KeelArray fluidArray = ToRead(pinnedFluids, fluids.Length);
                KeelArray bodyArray = ToRead(pinnedBodies, bodies.Length);
                KeelArray buoyancyArray = ToRead(pinnedBuoyancies, buoyancies.Length);
                KeelBuffer pieceBuffer = ToWrite(pinnedPieces, pieces.Length);
                Check(keel_water_get_waterlines(&step, &fluidArray, &bodyArray, &buoyancyArray, &pieceBuffer, &count));
            }
            return Count(count);
        }

        public static KeelWaterSample Sample(KeelWaterStep step, KeelFluidDef fluid, KeelPosition point)
        {
            KeelWaterSample sample;
            Sample(step, fluid, new ReadOnlySpan<KeelPosition>(&point, 1), new Span<KeelWaterSample>(&sample, 1));
            return sample;
        }

        public static void Sample(
            KeelWaterStep step, KeelFluidDef fluid, ReadOnlySpan<KeelPosition> points, Span<KeelWaterSample> samples)
        {
            fixed (KeelPosition* pinnedPoints = &Start(points))
            fixed (KeelWaterSample* pinnedSamples = samples)
            {
                KeelArray pointArray = ToRead(pinnedPoints, points.Length);
                KeelBuffer sampleBuffer = ToWrite(pinnedSamples, samples.Length);
                Check(keel_water_sample(&step, &fluid, &pointArray, &sampleBuffer, null));
            }
        }
    }
}
