using System;
using UnityEngine;

namespace Keel.Unity
{
    /// <summary>Changes how a <see cref="KeelRigidbody"/> floats. With no mesh, it displaces its colliders.</summary>
    [AddComponentMenu("Keel/Buoyancy"), DisallowMultipleComponent, RequireComponent(typeof(KeelRigidbody))]
    public sealed class KeelBuoyancy : KeelHull
    {
        [SerializeField] bool m_IgnoreWater;

        [NonSerialized] KeelRigidbody body;

        public bool ignoreWater { get => m_IgnoreWater; set => Set(ref m_IgnoreWater, value); }

        public override KeelImmersion immersion =>
            Flushed(ref body) is null ? default : World.GetImmersion(body.handle);

        private protected override void Apply()
        {
            TryGetComponent(out KeelRigidbody found);
            if (found is null || !found.IsMade()) return;
            if (body is null) (body = found).attached.Add(this);
            using Shape shape = CreateMeshShape();
            KeelBuoyancyDef def = Describe();
            def.shape = shape?.Id ?? ShapeId.None;
            def.flags = def.flags.With(KeelBuoyancyFlags.Disabled, m_IgnoreWater);
            World.SetBuoyancy(body.handle, def);
        }

        private protected override void Release()
        {
            if (body is null) return;
            World.SetBuoyancy(body.handle, KeelBuoyancyDef.Default);
            body.attached.Remove(this);
            body = null;
        }
    }
}
