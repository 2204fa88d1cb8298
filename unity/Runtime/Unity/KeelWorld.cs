using System;
using UnityEngine;

namespace Keel.Unity
{
    /// <summary>What a <see cref="KeelWorld"/> draws.</summary>
    [Flags]
    public enum KeelGizmos
    {
        None = 0,
        Colliders = (int)KeelDrawLayers.Outlines,
        Bounds = (int)KeelDrawLayers.Bounds,
        Tree = (int)KeelDrawLayers.Tree,
        Pairs = (int)KeelDrawLayers.Pairs,
        Contacts = (int)KeelDrawLayers.Contacts,
        Joints = (int)KeelDrawLayers.Joints,
        CentersOfMass = (int)KeelDrawLayers.CentersOfMass,
        Water = (int)KeelDrawLayers.Water,
        Buoyancy = (int)KeelDrawLayers.Buoyancy,
        Characters = (int)KeelDrawLayers.Characters,
    }

    /// <summary>
    /// Optional. Holds the settings that the project's Physics page lacks, and draws the world. Gravity and the layer
    /// matrix come from that page.
    /// </summary>
    [AddComponentMenu("Keel/World"), DisallowMultipleComponent, DefaultExecutionOrder(-32000)]
    public sealed class KeelWorld : KeelComponent
    {
        [Tooltip("The main thread included; 0 is one for each core. Read when the world is made.")]
        [SerializeField, Min(0)] int m_Threads = 1;
        [Tooltip("More make contacts and joints stiffer.")]
        [SerializeField, Min(1)] int m_Substeps = 4;
        [SerializeField] bool m_AllowSleep = true;
        [Tooltip("Gives Keel's world a copy of each of Unity's colliders.")]
        [SerializeField] bool m_MirrorUnityColliders = true;
        [SerializeField] KeelGizmos m_Gizmos = KeelGizmos.Colliders | KeelGizmos.Contacts | KeelGizmos.Joints;

        [NonSerialized] KeelLine[] lines = { };
        [NonSerialized] KeelTriangle[] triangles = { };

        /// <summary>Has no effect once the world has been made, by the first step, query or read.</summary>
        public int threads
        {
            get => m_Threads;
            set
            {
                m_Threads = value;
                if (simulation != null) simulation.worldDef.threads = (uint)Mathf.Max(value, 0);
            }
        }

        public int substeps { get => m_Substeps; set => Set(ref m_Substeps, value); }
        public bool allowSleep { get => m_AllowSleep; set => Set(ref m_AllowSleep, value); }
        public KeelGizmos gizmos { get => m_Gizmos; set => m_Gizmos = value; }

        /// <summary>If false, Keel's colliders and Unity's do not meet.</summary>
        public bool mirrorUnityColliders
        {
            get => m_MirrorUnityColliders;
            set
            {
                m_MirrorUnityColliders = value;
                simulation?.scenery.SetMirroring(value);
            }
        }

        private protected override void OnEnter() =>
            (threads, mirrorUnityColliders) = (m_Threads, m_MirrorUnityColliders);

        private protected override void OnValidate()
        {
            base.OnValidate();
            OnEnter();
        }

        private protected override void Apply()
        {
            KeelSettings settings = World.Settings;
            settings.substeps = (uint)m_Substeps;
            settings.maxSubsteps = Math.Max(settings.maxSubsteps, settings.substeps);
            settings.flags = settings.flags.With(KeelSettingsFlags.Sleep, m_AllowSleep);
            World.Settings = settings;
        }

        private protected override void Release() { }

        void OnDrawGizmos()
        {
            if (simulation == null || !simulation.isPlaying) return;
            Flush();
            KeelDrawDef def = KeelDrawDef.Default;
            def.layers = (KeelDrawLayers)m_Gizmos & KeelDrawLayers.All & ~KeelDrawLayers.Shapes;
            var count = World.Draw(def, lines, triangles);
            if (Interop.Grow(ref lines, count.lines) | Interop.Grow(ref triangles, count.triangles))
                World.Draw(def, lines, triangles);
            foreach (KeelLine line in lines.AsSpan(0, count.lines))
            {
                Gizmos.color = line.color.ToUnity();
                Gizmos.DrawLine(line.a.ToUnity(), line.b.ToUnity());
            }
            foreach (KeelTriangle triangle in triangles.AsSpan(0, count.triangles))
            {
                Gizmos.color = triangle.color.ToUnity();
                DrawTriangle(triangle.a.ToUnity(), triangle.b.ToUnity(), triangle.c.ToUnity());
            }
        }

        internal static void DrawTriangle(Vector3 a, Vector3 b, Vector3 c)
        {
            Gizmos.DrawLine(a, b);
            Gizmos.DrawLine(b, c);
            Gizmos.DrawLine(c, a);
        }
    }
}
