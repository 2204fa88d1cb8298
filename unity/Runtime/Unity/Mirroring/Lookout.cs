using System;
using UnityEngine;

namespace Keel.Unity
{
    /// <summary>
    /// Tells <see cref="Scenery"/> of the changes to one object that Unity announces. It has no Update.
    /// </summary>
    [AddComponentMenu(""), DisallowMultipleComponent]
    sealed class Lookout : MonoBehaviour
    {
        // Only the editor can tell these, so it writes them into each scene that is built or played.
        [SerializeField] bool m_IsStatic;
        [SerializeField] bool m_IsReferredTo;

        [NonSerialized] public Scenery seenBy;
        [NonSerialized] public bool isDue, isFresh, isRoot;

        public bool IsStatic { get => m_IsStatic; set => m_IsStatic = value; }
        /// <summary>Whether a script's field holds its object, or a component of that.</summary>
        public bool IsReferredTo { get => m_IsReferredTo; set => m_IsReferredTo = value; }

        static Scenery Scenery => Simulation.Playing?.scenery;

        /// <summary>Null for an object that is being destroyed.</summary>
        public static Lookout On(GameObject owner)
        {
            if (owner.TryGetComponent(out Lookout lookout)) return lookout;
            lookout = owner.AddComponent<Lookout>();
            if (lookout != null) lookout.hideFlags = HideFlags.HideInInspector;
            return lookout;
        }

        void OnEnable() => Scenery?.Notice(this);

        void OnTransformChildrenChanged() => Scenery?.NoticeChildrenOf(transform);

        void OnTransformParentChanged()
        {
            if (isRoot) Scenery?.NoticeLostRoot();
            Scenery?.Notice(this);
        }

        void OnDestroy()
        {
            if (isRoot) Scenery?.NoticeLostRoot();
        }
    }
}
