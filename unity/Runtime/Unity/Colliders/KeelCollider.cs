using System;
using UnityEngine;

namespace Keel.Unity
{
    /// <summary>Keel's Collider: what every collider and the character controller share.</summary>
    public abstract partial class KeelCollider : KeelComponent
    {
        /// <summary>Unity's lossyScale wavers by less than this share as an object turns.</summary>
        const float ScaleTolerance = 1e-4f;

        [SerializeField] bool m_IsTrigger;
        [SerializeField] KeelPhysicsMaterial m_Material;
        [SerializeField] LayerMask m_IncludeLayers;
        [SerializeField] LayerMask m_ExcludeLayers;
        [SerializeField, Min(1e-5f)] float m_ContactOffset = 0.01f;
        [Tooltip("Clear this on scenery that never moves, and no step spends time on looking at it.")]
        [SerializeField] bool m_FollowsTransform = true;

        [NonSerialized] internal ColliderId handle;
        [NonSerialized] internal KeelRigidbody body;
        [NonSerialized] int seenLayer, seenMaterialVersion;
        [NonSerialized] bool reportsStay;
        [NonSerialized] Shape shape;
        [NonSerialized] KeelPhysicsMaterial ownMaterial;
        /// <summary>The character that it is a part of, and so does not meet.</summary>
        [NonSerialized] KeelCharacterController wearer;
        [NonSerialized] private protected Vector3 shapeScale;

        /// <summary>For calls to <see cref="KeelPhysics.world"/>. It is None while the component is disabled.</summary>
        public ColliderId id => Flushed(ref handle);

        public bool isTrigger { get => m_IsTrigger; set => Set(ref m_IsTrigger, value); }
        public float contactOffset { get => m_ContactOffset; set => Set(ref m_ContactOffset, value); }
        public KeelPhysicsMaterial sharedMaterial { get => m_Material; set => Set(ref m_Material, value); }
        public LayerMask includeLayers { get => m_IncludeLayers; set => Replace(ref m_IncludeLayers, value); }
        public LayerMask excludeLayers { get => m_ExcludeLayers; set => Replace(ref m_ExcludeLayers, value); }
        public KeelRigidbody attachedRigidbody => Flushed(ref body);

        /// <summary>A material that no other collider has. Reading it makes a copy of the shared one.</summary>
        public KeelPhysicsMaterial material
        {
            get
            {
                if (m_Material != null && m_Material == ownMaterial) return ownMaterial;
                ownMaterial = m_Material != null
                    ? Instantiate(m_Material)
                    : ScriptableObject.CreateInstance<KeelPhysicsMaterial>();
                return sharedMaterial = ownMaterial;
            }
            set => sharedMaterial = value;
        }

        public bool followsTransform
        {
            get => m_FollowsTransform;
            set
            {
                m_FollowsTransform = value;
                UpdateWatch();
            }
        }

        internal override bool IsWatched => m_FollowsTransform;

        /// <summary>False while it lacks its mesh or terrain.</summary>
        private protected virtual bool HasGeometry => true;

        /// <summary>Its geometry at this scale of its transform.</summary>
        private protected abstract Shape CreateShape(Vector3 scale);

        /// <summary>Where that geometry lies in its transform's frame, before scaling.</summary>
        private protected virtual Vector3 Center => Vector3.zero;

        private protected virtual Quaternion Turn => Quaternion.identity;

        /// <summary>The turn that undoes its transform's.</summary>
        private protected Quaternion Upright => Quaternion.Inverse(transform.rotation);

        /// <summary>
        /// Its centre after scaling. The scale along its own axes is not all of that, if it is skewed.
        /// </summary>
        private protected Vector3 Offset => transform.Scaled(Center);

        internal Shape CurrentShape
        {
            get
            {
                if (IsRescaled) DropShape();
                return shape ??= CreateShape(shapeScale = transform.lossyScale);
            }
        }

        bool IsRescaled => (transform.lossyScale - shapeScale).magnitude > ScaleTolerance * shapeScale.magnitude;

        private protected void DropShape()
        {
            shape?.Dispose();
            shape = null;
        }

        /// <summary>Sets a field that the shape depends on.</summary>
        private protected void Reshape<T>(ref T field, T value)
        {
            if (Set(ref field, value)) DropShape();
        }

        private protected override void OnValidate()
        {
            DropShape();
            UpdateWatch();
            base.OnValidate();
        }

        /// <summary>Makes its shape again, and takes its transform as it is now.</summary>
        internal virtual void Reread()
        {
            DropShape();
            MarkDirty();
        }

        private protected override void OnEnter()
        {
            simulation.scenery.Want();
            ReviewMirrors();
        }

        /// <summary>While it is there, it takes the place of the mirrors on its object.</summary>
        void ReviewMirrors()
        {
            if (!(this is ColliderMirror) && TryGetComponent(out Lookout lookout))
                Simulation.Playing?.scenery.Notice(lookout);
        }

        /// <summary>The object that hears its collisions in place of its own.</summary>
        internal virtual Component Listener => body;

        internal virtual Vector3 VelocityBeforeStep(Poses poses) => poses.VelocityBeforeStep(body);

        internal override void MapHandles(Func<ulong, ulong> map) => handle = (ColliderId)map((ulong)handle);

        internal override void AfterLoad()
        {
            if (handle == ColliderId.None) return;
            simulation.messenger.Add(handle, this);
            reportsStay = (World.Get(handle).flags & KeelColliderFlags.StayEvents) != 0;
            MarkDirty();
        }

        /// <summary>For a collider that the world has made and placed itself.</summary>
        private protected void Refilter(KeelColliderDef next)
        {
            KeelColliderDef old = World.Get(handle);
            (next.body, next.shape, next.transform, next.density) = (old.body, old.shape, old.transform, old.density);
            World.Set(handle, next);
        }

        private protected void SpareWearer()
        {
            KeelCharacterController now = m_IsTrigger ? null : GetComponentInParent<KeelCharacterController>();
            if (!ReferenceEquals(wearer, now) && wearer && wearer.handle != ColliderId.None)
                World.SetIgnored(handle, wearer.handle, false);
            if ((wearer = now) && wearer.handle != ColliderId.None) World.SetIgnored(handle, wearer.handle, true);
        }

        private protected void OnDestroy()
        {
            DropShape();
            ReviewMirrors();
        }

        private protected void OnTransformParentChanged() => MarkDirty();

        private protected abstract bool HasMoved { get; }

        internal override void Watch()
        {
            if (m_Material != null && m_Material.version != seenMaterialVersion) MarkDirty();
            if (HasObjectChanged) MarkDirty();
        }

        private protected bool HasObjectChanged =>
            gameObject.layer != seenLayer || shape != null && IsRescaled || HasMoved;

        /// <summary>
        /// Stay events cost time in every step, so they start when a script is found that wants them.
        /// </summary>
        internal void ReportStay() => Set(ref reportsStay, true);

        /// <summary>
        /// Its filter and material. They count as seen even if they are refused, so an error is logged once.
        /// </summary>
        private protected virtual KeelColliderDef Describe()
        {
            KeelColliderDef def = KeelColliderDef.Default;
            def.flags = KeelColliderFlags.ContactEvents.With(KeelColliderFlags.Trigger, m_IsTrigger)
                .With(KeelColliderFlags.StayEvents, reportsStay);
            def.layer = (uint)(seenLayer = gameObject.layer);
            (def.includeLayers, def.excludeLayers) =
                (Conversions.ToLayers(m_IncludeLayers), Conversions.ToLayers(m_ExcludeLayers));
            def.contactOffset = m_ContactOffset;
            if (m_Material == null) return def;
            m_Material.Describe(ref def);
            seenMaterialVersion = m_Material.version;
            return def;
        }
    }
}
