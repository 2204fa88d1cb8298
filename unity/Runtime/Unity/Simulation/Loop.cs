using System;
using System.Collections.Generic;
using UnityEngine;
using UnityEngine.LowLevel;
using UnityEngine.PlayerLoop;

namespace Keel.Unity
{
    /// <summary>
    /// Puts Keel's work into the player loop, just before each of the stages where Unity's physics does its own.
    /// </summary>
    static class Loop
    {
        public static void Install()
        {
            PlayerLoopSystem loop = PlayerLoop.GetCurrentPlayerLoop();
            Insert(ref loop, typeof(EarlyUpdate.PhysicsResetInterpolatedTransformPosition),
                typeof(KeelResetPoses), ResetPoses);
            Insert(ref loop, typeof(FixedUpdate.PhysicsFixedUpdate), typeof(KeelFixedUpdate), OnFixedUpdate);
            Insert(ref loop, typeof(PreUpdate.PhysicsUpdate), typeof(KeelUpdate), OnUpdate);
            PlayerLoop.SetPlayerLoop(loop);
        }

        /// <summary>It replaces the stage of an earlier Play, which the loop may still have.</summary>
        static void Insert(ref PlayerLoopSystem system, Type before, Type name, PlayerLoopSystem.UpdateFunction run)
        {
            if (system.subSystemList is null) return;
            var stages = new List<PlayerLoopSystem>(system.subSystemList);
            stages.RemoveAll(stage => stage.type == name);
            int index = stages.FindIndex(stage => stage.type == before);
            if (index >= 0) stages.Insert(index, new PlayerLoopSystem { type = name, updateDelegate = run });
            system.subSystemList = stages.ToArray();
            for (int i = 0; i < stages.Count; i++) Insert(ref system.subSystemList[i], before, name, run);
        }

        static void ResetPoses() => Simulation.Playing?.ResetPoses();

        static void OnFixedUpdate()
        {
            Simulation simulation = Simulation.Playing;
            if (simulation?.settings.mode.Value == SimulationMode.FixedUpdate) simulation.Step(Time.fixedDeltaTime);
        }

        static void OnUpdate()
        {
            Simulation simulation = Simulation.Playing;
            SimulationMode? mode = simulation?.settings.mode.Value;
            if (mode == SimulationMode.Update && Time.deltaTime > 0) simulation.Step(Time.deltaTime);
            if (mode == SimulationMode.FixedUpdate)
                simulation.Interpolate((float)(Time.timeAsDouble - Time.fixedTimeAsDouble), Time.fixedDeltaTime);
        }

        // The Profiler shows these names.
        struct KeelResetPoses { }
        struct KeelFixedUpdate { }
        struct KeelUpdate { }
    }
}
