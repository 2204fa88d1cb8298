using System;
using System.Collections.Generic;
using UnityEngine;

namespace Keel.Unity
{
#if UNITY_2021 || UNITY_2022_1
    /// <summary>When the world is stepped. Unity has this from 2022.2.</summary>
    public enum SimulationMode { FixedUpdate, Update, Script }
#endif

    /// <summary>A setting that scripts may write through Unity or through Keel. The later write holds.</summary>
    sealed class Followed<T>
    {
        readonly Func<T> read;
        T seen, latest;

        public Followed(Func<T> read) => seen = latest = (this.read = read)();

        public T Value
        {
            get
            {
                HasChanged(out _);
                return latest;
            }
            set => (seen, latest) = (read(), value);
        }

        /// <summary>Whether Unity's has changed since the last look.</summary>
        public bool HasChanged(out T now)
        {
            if (EqualityComparer<T>.Default.Equals(now = read(), seen)) return false;
            seen = latest = now;
            return true;
        }
    }

    /// <summary>The project's Physics page, and what scripts later write to UnityEngine.Physics.</summary>
    sealed class ProjectSettings
    {
        public const int LayerCount = 32;

#if UNITY_2021 || UNITY_2022_1
        public readonly Followed<SimulationMode> mode =
            new(() => Physics.autoSimulation ? SimulationMode.FixedUpdate : SimulationMode.Script);
#else
        public readonly Followed<SimulationMode> mode = new(() => Physics.simulationMode);
#endif
        public readonly Followed<bool> autoSyncTransforms = new(() => Physics.autoSyncTransforms);
        public readonly Followed<bool> queriesHitBackfaces = new(() => Physics.queriesHitBackfaces);
        // The world holds these.
        readonly Followed<Vector3> gravity = new(() => Physics.gravity);
        readonly Followed<float> bounceThreshold = new(() => Physics.bounceThreshold);
        readonly Followed<bool> queriesHitTriggers = new(() => Physics.queriesHitTriggers);

        public void SetUp(World world)
        {
            Write(world, gravity.Value, bounceThreshold.Value, queriesHitTriggers.Value);
            for (int layer = 0; layer < LayerCount; layer++)
            {
                ulong mask = ulong.MaxValue;
                for (int other = 0; other < LayerCount; other++)
                    if (Physics.GetIgnoreLayerCollision(layer, other)) mask &= ~(1ul << other);
                world.SetLayerMask(layer, mask);
            }
        }

        public void Follow(World world)
        {
            if (gravity.HasChanged(out Vector3 pull)) Write(world, gravity: pull);
            if (bounceThreshold.HasChanged(out float speed)) Write(world, bounceThreshold: speed);
            if (queriesHitTriggers.HasChanged(out bool hits)) Write(world, queriesHitTriggers: hits);
        }

        public static void Write(
            World world, Vector3? gravity = null, float? bounceThreshold = null, bool? queriesHitTriggers = null)
        {
            KeelSettings settings = world.Settings;
            settings.gravity = gravity?.ToKeel() ?? settings.gravity;
            settings.bounceThreshold = bounceThreshold ?? settings.bounceThreshold;
            if (queriesHitTriggers is bool hits)
                settings.flags = settings.flags.With(KeelSettingsFlags.QueriesHitTriggers, hits);
            world.Settings = settings;
        }
    }
}
