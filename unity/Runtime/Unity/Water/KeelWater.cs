using System;
using UnityEngine;

namespace Keel.Unity
{
    /// <summary>One train of Gerstner waves.</summary>
    [Serializable]
    public struct KeelWaterWave
    {
        [Min(0)] public float amplitude, wavelength;
        [Tooltip("In degrees about y, from the water's forward axis.")]
        public float heading;
        [Tooltip("From a sine wave to a trochoid.")]
        [Range(0, 1)] public float sharpness;

        internal KeelWave ToKeel() => new KeelWave
        {
            amplitude = amplitude,
            wavelength = wavelength,
            directionX = Mathf.Sin(heading * Mathf.Deg2Rad),
            directionZ = Mathf.Cos(heading * Mathf.Deg2Rad),
            sharpness = sharpness,
        };
    }

    /// <summary>
    /// Water whose mean surface is at its transform. Every body in it floats or sinks by its mass and its colliders.
    /// </summary>
    [AddComponentMenu("Keel/Water")]
    public sealed class KeelWater : KeelComponent
    {
        [Tooltip("Its width, depth and length. Zero is boundless.")]
        [SerializeField] Vector3 m_Size;
        [Tooltip("In kg/m³.")]
        [SerializeField, Min(0)] float m_Density = 1000;
        [Tooltip("In Pa s.")]
        [SerializeField, Min(0)] float m_Viscosity = 0.001f;
        [SerializeField] Vector3 m_Current;
        [SerializeField] LayerMask m_Layers = KeelPhysics.AllLayers;
        [SerializeField] KeelWaterWave[] m_Waves = { };

        [NonSerialized] internal FluidId handle;
        /// <summary>As the world has it.</summary>
        [NonSerialized] internal KeelFluidDef def;
        [NonSerialized] Surface waveSurface, ownSurface;
        [NonSerialized] Vector3 seenPosition, seenForward;

        /// <summary>For calls to <see cref="KeelPhysics.world"/>. It is None while the component is disabled.</summary>
        public FluidId id => Flushed(ref handle);

        public Vector3 size { get => m_Size; set => Set(ref m_Size, value); }
        public float density { get => m_Density; set => Set(ref m_Density, value); }
        public float viscosity { get => m_Viscosity; set => Set(ref m_Viscosity, value); }
        public Vector3 current { get => m_Current; set => Set(ref m_Current, value); }
        public LayerMask layers { get => m_Layers; set => Replace(ref m_Layers, value); }

        /// <summary>After editing the array, assign it again.</summary>
        public KeelWaterWave[] waves
        {
            get => m_Waves;
            set => Replace(ref m_Waves, value ?? Array.Empty<KeelWaterWave>());
        }

        /// <summary>
        /// Your own surface, which replaces the waves. Dispose of it only once another has replaced it.
        /// </summary>
        public Surface surface { get => ownSurface; set => Set(ref ownSurface, value); }

        /// <summary>
        /// The water over or under a point, as bodies feel it now. Its height is above the transform.
        /// </summary>
        public KeelWaterSample Sample(Vector3 point)
        {
            if (id == FluidId.None) return default;
            return Water.Sample(Floaters.StepOf(World, World.Settings.gravity), def, point.ToPosition());
        }

        internal override void Watch()
        {
            if (!transform.position.Equals(seenPosition) || !transform.forward.Equals(seenForward)) MarkDirty();
        }

        private protected override void Apply()
        {
            (seenPosition, seenForward) = (transform.position, transform.forward);
            KeelFluidDef next = KeelFluidDef.Default;
            (next.position, next.heading) = (seenPosition.ToPosition(), Mathf.Atan2(seenForward.x, seenForward.z));
            (next.density, next.viscosity, next.current) = (m_Density, m_Viscosity, m_Current.ToKeel());
            next.layers = Conversions.ToLayers(m_Layers);
            float Extent(int axis) => m_Size[axis] > 0 ? m_Size[axis] : Mathf.Infinity;
            next.bounds.min = new KeelVec3(-0.5f * Extent(0), -Extent(1), -0.5f * Extent(2));
            (next.bounds.max.x, next.bounds.max.z) = (0.5f * Extent(0), 0.5f * Extent(2));

            Surface made = ownSurface is null && m_Waves.Length > 0
                ? Surface.Waves(Array.ConvertAll(m_Waves, wave => wave.ToKeel()))
                : null;
            next.surface = (ownSurface ?? made)?.Id ?? SurfaceId.None;
            if (handle != FluidId.None) World.Set(handle, next);
            else simulation.messenger.waters[(ulong)(handle = World.CreateFluid(next))] = this;
            waveSurface?.Dispose();
            (def, waveSurface) = (next, made);
        }

        internal override void MapHandles(Func<ulong, ulong> map) => handle = (FluidId)map((ulong)handle);

        internal override void AfterLoad()
        {
            simulation.messenger.waters[(ulong)handle] = this;
            MarkDirty();
        }

        private protected override void Release()
        {
            if (simulation.messenger.waters.Remove((ulong)handle)) World.Destroy(handle);
            waveSurface?.Dispose();
            (handle, waveSurface) = (FluidId.None, null);
        }
    }
}
