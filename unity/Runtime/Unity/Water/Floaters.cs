using System;
using System.Collections.Generic;
using UnityEngine;

namespace Keel.Unity
{
    /// <summary>
    /// Finds the water's forces on all of Unity's own bodies in one call, just before Unity steps them.
    /// </summary>
    sealed class Floaters
    {
        public readonly List<KeelFloater> all = new List<KeelFloater>();
        readonly List<KeelFloater> floating = new List<KeelFloater>();
        KeelFluidDef[] fluids = { };
        KeelFloatingBody[] bodies = { };
        KeelBuoyancyDef[] buoyancies = { };
        KeelImmersion[] results = { };

        public static KeelWaterStep StepOf(World world, KeelVec3 gravity, float dt = 0)
        {
            KeelWaterStep step = KeelWaterStep.Default;
            (step.time, step.gravity, step.dt, step.substeps) = (world.Time, gravity, dt, 1);
            return step;
        }

        public void Push(World world, Dictionary<ulong, KeelWater> waters, float dt)
        {
            if (all.Count == 0) return;
            int fluidCount = 0, count = Gather();
            Interop.Grow(ref fluids, waters.Count);
            foreach (KeelWater water in waters.Values) fluids[fluidCount++] = water.def;
            try
            {
                KeelWaterStep step = StepOf(world, Physics.gravity.ToKeel(), dt);
                Water.GetForces(
                    step, fluids.AsSpan(0, fluidCount), bodies.AsSpan(0, count), buoyancies.AsSpan(0, count), results);
                for (int i = 0; i < count; i++) floating[i].Push(results[i]);
            }
            catch (KeelException exception)
            {
                // Keel's own bodies must still be stepped.
                Debug.LogException(exception, all[0]);
            }
        }

        int Gather()
        {
            Interop.Grow(ref bodies, all.Count);
            Interop.Grow(ref buoyancies, all.Count);
            Interop.Grow(ref results, all.Count);
            floating.Clear();
            foreach (KeelFloater floater in all)
            {
                if (!floater.CanFloat) continue;
                (bodies[floating.Count], buoyancies[floating.Count]) = (floater.Measure(), floater.buoyancy);
                floating.Add(floater);
            }
            return floating.Count;
        }
    }
}
