using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace Keel.Unity
{
    /// <summary>
    /// The world of one run of Play, or of edit mode, and the components in it. It is made on first use.
    /// </summary>
    sealed class Simulation
    {
        static Simulation current;
        static bool isQuitting;

        public readonly bool isPlaying = Application.isPlaying;
        public readonly ProjectSettings settings = new ProjectSettings();
        public readonly Poses poses = new Poses();
        public readonly Floaters floaters = new Floaters();
        public readonly Messenger messenger = new Messenger();
        public readonly Scenery scenery;
        public readonly HashSet<KeelComponent> members = new HashSet<KeelComponent>();
        /// <summary>The members that each step looks at. Scenery is not among them.</summary>
        public readonly HashSet<KeelComponent> watched = new HashSet<KeelComponent>();
        /// <summary>Members that were used before their OnEnable, which may never come.</summary>
        public readonly List<KeelComponent> early = new List<KeelComponent>();
        /// <summary>Used when the world is made, which is not before the first step, query or read.</summary>
        public KeelWorldDef worldDef = KeelWorldDef.Default;

        readonly List<KeelComponent> queue = new List<KeelComponent>();
        World world;
        int seenMaterialEdits;
        bool isFlushing, isStepping;

        static Simulation()
        {
            // The native library is never unloaded, so its threads would outlive the scripts.
            AppDomain.CurrentDomain.DomainUnload += (sender, arguments) => Shutdown();
            Application.quitting += Quit;
        }

        Simulation()
        {
            scenery = new Scenery(isPlaying, IsClosing);
            if (isPlaying && !IsClosing) Loop.Install();
        }

        public static Simulation Current
        {
            get
            {
                if (current != null && current.isPlaying != Application.isPlaying) Close();
                return current ??= new Simulation();
            }
        }

        /// <summary>Null in edit mode, and until something has used Keel.</summary>
        public static Simulation Playing =>
            current != null && current.isPlaying && Application.isPlaying ? current : null;

        public World World
        {
            get
            {
                if (world is null) settings.SetUp(world = new World(worldDef));
                return world;
            }
        }

        /// <summary>The length of the coming step, as far as it is known.</summary>
        public float StepLength { get; private set; } = Time.fixedDeltaTime;

        bool IsClosing => isPlaying && isQuitting;

        /// <summary>With domain reload switched off, statics last from one Play to the next.</summary>
        [RuntimeInitializeOnLoadMethod(RuntimeInitializeLoadType.SubsystemRegistration)]
        static void BeginPlay()
        {
            Close();
            isQuitting = false;
            Loop.Install();
        }

        /// <summary>
        /// Scripts are disabled after this, and may use the world until the last component has left it.
        /// </summary>
        static void Quit()
        {
            isQuitting = true;
            current?.scenery.Stop();
            if (current?.members.Count == 0) Shutdown();
        }

        /// <summary>Components can outlive their world, as from edit mode into Play.</summary>
        static void Close()
        {
            if (current != null)
                foreach (KeelComponent member in current.members.ToArray()) member.Withdraw();
            Shutdown();
        }

        /// <summary>It asks Unity nothing, since a domain is unloaded on another thread.</summary>
        internal static void Shutdown()
        {
            if (current != null)
            {
                foreach (KeelComponent member in current.members) member.simulation = null;
                current.scenery.Stop();
                current.world?.Dispose();
            }
            current = null;
            CookedMeshes.Clear();
        }

        public void Leave(KeelComponent component)
        {
            members.Remove(component);
            watched.Remove(component);
            if (IsClosing && members.Count == 0) Shutdown();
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

        /// <summary>The same, with the objects that have come and gone and with Unity's settings.</summary>
        public World CatchUp()
        {
            scenery.Want();
            return isPlaying ? Update(null) : SyncTransforms();
        }

        public World SyncTransforms()
        {
            if (!isPlaying) return Survey();
            scenery.materials.Watch();
            bool isMaterialEdited = seenMaterialEdits != KeelPhysicsMaterial.edits;
            seenMaterialEdits = KeelPhysicsMaterial.edits;
            return Update(isMaterialEdited ? members : watched);
        }

        /// <summary>In edit mode Unity sends scripts no messages, so everything is looked at.</summary>
        World Survey()
        {
            foreach (KeelComponent member in members.Where(member => !member.IsOn).ToArray()) member.Withdraw();
            scenery.Want();
            scenery.InspectAll();
            scenery.materials.Watch();
            return Update(members);
        }

        World Update(HashSet<KeelComponent> toWatch)
        {
            foreach (KeelComponent member in early)
                if (!member.IsOn) member.Withdraw();
            early.Clear();
            scenery.Update();
            if (toWatch != null)
            {
                foreach (KeelComponent member in toWatch) member.Watch();
                scenery.WatchHandedOut();
            }
            settings.Follow(Flush());
            return world;
        }

        public World ForQuery()
        {
            scenery.Want();
            return settings.autoSyncTransforms.Value ? SyncTransforms() : CatchUp();
        }

        public void Step(float dt)
        {
            RefuseWhileStepping("stepped");
            isStepping = true;
            try
            {
                if (dt > 0) StepLength = dt;
                scenery.LookAgain();
                SyncTransforms();
                foreach (KeelComponent member in watched) member.Prepare();
                floaters.Push(world, messenger.waters, dt);
                poses.BeforeStep(world);
                world.Step(dt);
                poses.AfterStep(world);
                messenger.Deliver(world, poses);
            }
            finally
            {
                isStepping = false;
            }
        }

        public void RefuseWhileStepping(string deed)
        {
            if (isStepping)
                throw new KeelException(KeelStatus.Busy, $"the world cannot be {deed} from one of its own messages");
        }

        public void Interpolate(float sinceStep, float dt)
        {
            if (world != null) poses.Interpolate(Flush(), sinceStep, dt);
        }

        public void ResetPoses()
        {
            if (world is null) return;
            Flush();
            poses.Reset();
        }
    }
}
