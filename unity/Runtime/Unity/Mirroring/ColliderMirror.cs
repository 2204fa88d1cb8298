using System;
using UnityEngine;

namespace Keel.Unity
{
    /// <summary>One of Unity's colliders in Keel's world. It is hidden, and no scene saves it.</summary>
    [AddComponentMenu("")]
    sealed class ColliderMirror : KeelShapeCollider
    {
        // These are stored so that Instantiate and a domain reload keep them.
        [SerializeField] Collider m_Source;
        [SerializeField] bool m_HasTrees = true;

        [NonSerialized] UnityShape geometry;
        [NonSerialized] (bool isTrigger, float offset, int included, int excluded) filter;
        [NonSerialized] (UnityMaterials.Entry entry, int version) surface;
        [NonSerialized] Rigidbody carrier;
        [NonSerialized] bool isScenery, isUnwanted, isHandedOut;

        public Collider Source => m_Source;
        public bool HasTrees { get => m_HasTrees; set => Reshape(ref m_HasTrees, value); }

        internal override bool IsWatched => !isScenery || followsTransform;
        private protected override bool HasGeometry => !geometry.IsEmpty;
        private protected override Vector3 Center => geometry.center;
        private protected override Quaternion Turn => geometry.IsTerrain ? Upright : geometry.Turn;
        private protected override Rigidbody Carrier => carrier;

        /// <summary>A Unity body that is nearer than any of Keel's has the collider.</summary>
        private protected override KeelRigidbody Bearer
        {
            get
            {
                KeelRigidbody above = base.Bearer;
                return above is null || carrier is null || above.transform.IsChildOf(carrier.transform) ? above : null;
            }
        }

        public static ColliderMirror Add(Collider source)
        {
            var mirror = source.gameObject.AddComponent<ColliderMirror>();
            if (mirror == null) return null;
            mirror.hideFlags = HideFlags.HideInInspector | (Application.isPlaying ? 0 : HideFlags.DontSave);
            (mirror.m_Source, mirror.followsTransform) = (source, false);
            return mirror;
        }

        internal override bool StandsFor(Collider collider) => ReferenceEquals(collider, m_Source);

        private protected override Collider FindUnityCollider() => m_Source;

        private protected override Shape CreateShape(Vector3 scale) => geometry.Create(scale, m_HasTrees);

        /// <summary>One that is not wanted stays on its object, with no shape.</summary>
        public void Inspect(bool isWanted, bool isScenery)
        {
            (isUnwanted, this.isScenery) = (!isWanted, isScenery);
            if (!Application.isPlaying) Enter();
            if (!Attend()) return;
            UpdateWatch();
            Watch();
        }

        /// <summary>A script that is given a piece of scenery, by a hit or a message, may change it.</summary>
        public void HandOut()
        {
            if (isHandedOut || IsWatched || simulation?.isPlaying != true) return;
            isHandedOut = true;
            simulation.scenery.handedOut.Add(this);
        }

        /// <summary>What has changed once may change again, so it is watched from then on.</summary>
        public void TakeBack()
        {
            isHandedOut = false;
            if (simulation == null || !Read() && !HasObjectChanged) return;
            followsTransform = true;
            MarkDirty();
        }

        internal override void Reread()
        {
            CookedMeshes.ForgetIfEdited(geometry.Mesh);
            base.Reread();
        }

        internal override void Watch()
        {
            if (Read()) MarkDirty();
            base.Watch();
        }

        private protected override void Apply()
        {
            Read();
            base.Apply();
        }

        /// <summary>Says whether anything has changed.</summary>
        bool Read()
        {
            UnityShape now = isUnwanted ? default : UnityShape.Of(m_Source);
            bool isReshaped = !now.Equals(geometry);
            if (isReshaped) DropShape();
            if ((geometry = now).IsEmpty) return isReshaped;

            var (oldFilter, oldSurface, oldCarrier) = (filter, surface, carrier);
#if UNITY_2021 || UNITY_2022_1
            filter = (m_Source.isTrigger, m_Source.contactOffset, 0, 0);
#else
            filter = (m_Source.isTrigger, m_Source.contactOffset, m_Source.includeLayers, m_Source.excludeLayers);
#endif
            UnityMaterials.Entry entry = simulation.scenery.materials.Of(m_Source);
            Rigidbody attached = m_Source.attachedRigidbody;
            (surface, carrier) = ((entry, entry?.version ?? 0), attached != null ? attached : null);
            if (filter != oldFilter)
                (isTrigger, contactOffset, includeLayers, excludeLayers) = filter;
            return isReshaped || surface != oldSurface || !ReferenceEquals(carrier, oldCarrier);
        }

        private protected override KeelColliderDef Describe()
        {
            KeelColliderDef def = base.Describe();
            if (sharedMaterial == null) surface.entry?.Describe(ref def);
            return def;
        }

        private protected override void OnDrawGizmosSelected() { }
    }
}
