using System;
using System.Collections.Generic;
using UnityEngine;

namespace Keel.Unity
{
    /// <summary>The world of one run of Play, and the components in it. It is made on first use.</summary>
    sealed class Simulation
    {
        public const int LayerCount = 32;

        static Simulation current;
        static bool isQuitting;

        public readonly Poses poses = new Poses();
        public readonly Floaters floaters = new Floaters();
        public readonly Messenger messenger = new Messenger();
        /// <summary>Used when the world is made, which is not before the first step, query or read.</summary>
        public KeelWorldDef worldDef = KeelWorldDef.Default;
        public bool autoSimulation = true, autoSyncTransforms, queriesHitBackfaces = Physics.queriesHitBackfaces;

        readonly List<KeelComponent> members = new List<KeelComponent>(), queue = new List<KeelComponent>();
        World world;
        bool isFlushing, isStepping;

        static Simulation()
        {
            // The native library is never unloaded, so its threads would outlive the scripts.
            AppDomain.CurrentDomain.DomainUnload += (sender, arguments) => Shutdown();
            Application.quitting += Quit;
        }

        public static Simulation Current => current ??= Start();

        public World World => world ??= CreateWorld();

        static Simulation Start()
        {
            var simulation = new Simulation();
            if (Application.isPlaying && !isQuitting) Stepper.Drive(simulation);
            return simulation;
        }

        /// <summary>With domain reload switched off, statics last from one Play to the next.</summary>
        [RuntimeInitializeOnLoadMethod(RuntimeInitializeLoadType.SubsystemRegistration)]
        static void BeginPlay()
        {
            Shutdown();
            isQuitting = false;
        }

        /// <summary>
        /// Scripts are disabled after this, and may use the world until the last component has left it.
        /// </summary>
        static void Quit()
        {
            isQuitting = true;
            if (current?.members.Count == 0) Shutdown();
        }

        internal static void Shutdown()
        {
            if (current != null)
            {
                foreach (KeelComponent member in current.members) member.simulation = null;
                current.autoSimulation = false;
                current.world?.Dispose();
            }
            current = null;
            CookedMeshes.Clear();
        }

        /// <summary>A world with the settings of the project's Physics page.</summary>
        World CreateWorld()
        {
            var made = new World(worldDef);
            KeelSettings settings = made.Settings;
            (settings.gravity, settings.bounceThreshold) = (Physics.gravity.ToKeel(), Physics.bounceThreshold);
            settings.flags = settings.flags.With(KeelSettingsFlags.QueriesHitTriggers, Physics.queriesHitTriggers);
            made.Settings = settings;
            for (int layer = 0; layer < LayerCount; layer++)
            {
                ulong mask = ulong.MaxValue;
                for (int other = 0; other < LayerCount; other++)
                    if (Physics.GetIgnoreLayerCollision(layer, other)) mask &= ~(1ul << other);
                made.SetLayerMask(layer, mask);
            }
            return made;
        }

        public void Join(KeelComponent component)
        {
            component.memberIndex = members.Count;
            members.Add(component);
        }

        public void Leave(KeelComponent component)
        {
            KeelComponent last = members[members.Count - 1];
            members[last.memberIndex = component.memberIndex] = last;
            members.RemoveAt(members.Count - 1);
            if (isQuitting && members.Count == 0) Shutdown();
        }

        public void Queue(KeelComponent component) => queue.Add(component);

        /// <summary>Applies the edits that are waiting, and those that they cause.</summary>
        public World Flush()
        {
            if (isFlushing || queue.Count == 0) return World;
            isFlushing = true;
            try
            {
                // Bodies go first, since everything else is attached to them.
                for (int i = 0; i < queue.Count; i++) (queue[i] as KeelRigidbody)?.Commit();
                for (int i = 0; i < queue.Count; i++) queue[i].Commit();
                queue.Clear();
            }
            finally
            {
                isFlushing = false;
            }
            return World;
        }

        public World SyncTransforms()
        {
            foreach (KeelComponent member in members) member.Watch();
            return Flush();
        }

        public World ForQuery() => autoSyncTransforms ? SyncTransforms() : Flush();

        public void Step(float dt)
        {
            if (isStepping)
                throw new KeelException(KeelStatus.Busy, "the world cannot be stepped from one of its own messages");
            isStepping = true;
            try
            {
                SyncTransforms();
                floaters.Push(world, messenger.waters, dt);
                poses.BeforeStep(world, members);
                world.Step(dt);
                poses.AfterStep(world);
                messenger.Deliver(world, poses);
            }
            finally
            {
                isStepping = false;
            }
        }

        public void Interpolate(float sinceStep, float dt)
        {
            if (autoSimulation && world != null) poses.Interpolate(Flush(), members, sinceStep, dt);
        }
    }
}
