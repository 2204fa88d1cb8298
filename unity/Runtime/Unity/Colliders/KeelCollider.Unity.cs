using System;
using System.Collections.Generic;
using UnityEngine;

namespace Keel.Unity
{
    // The tie between a collider of Keel's and the one of Unity's that scripts know it by.
    public abstract partial class KeelCollider
    {
        static readonly List<Collider> beside = new List<Collider>();

        [NonSerialized] Collider twin;

        /// <summary>
        /// The collider that it mirrors or stands in for. An object that has none is given one, hidden and disabled.
        /// </summary>
        public Collider unityCollider
        {
            get
            {
                if (this == null || Twin != null || this is ColliderMirror) return twin;
                twin = gameObject.AddComponent<CapsuleCollider>();
                twin.hideFlags = HideFlags.HideInInspector | (Application.isPlaying ? 0 : HideFlags.DontSave);
                twin.enabled = false;
                return twin;
            }
        }

        /// <summary>The same, but nothing is added.</summary>
        internal Collider Twin => twin != null || this == null ? twin : twin = FindUnityCollider();

        /// <summary>
        /// Whether it takes the place of this collider on its own object, which then is not mirrored.
        /// </summary>
        internal virtual bool StandsFor(Collider collider) => true;

        private protected virtual Collider FindUnityCollider()
        {
            GetComponents(beside);
            foreach (Collider collider in beside)
                if (StandsFor(collider)) return collider;
            return null;
        }

        public static implicit operator Collider(KeelCollider collider) => collider?.unityCollider;

        // A script may hold either of the two for the same collider.
        public static bool operator ==(KeelCollider a, Collider b) => b == null ? !a : a && ReferenceEquals(a.Twin, b);
        public static bool operator !=(KeelCollider a, Collider b) => !(a == b);
        public static bool operator ==(Collider a, KeelCollider b) => b == a;
        public static bool operator !=(Collider a, KeelCollider b) => !(b == a);
        public static bool operator ==(KeelCollider a, KeelCollider b) =>
            (UnityEngine.Object)a == (UnityEngine.Object)b;
        public static bool operator !=(KeelCollider a, KeelCollider b) => !(a == b);
        public override bool Equals(object other) => base.Equals(other);
        public override int GetHashCode() => base.GetHashCode();
    }
}
