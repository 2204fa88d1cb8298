using System;
using UnityEngine;

namespace Keel.Unity
{
    /// <summary>Keel's PhysicsMaterial. A change reaches its colliders at the next step.</summary>
    [CreateAssetMenu(menuName = "Keel/Physics Material")]
    public sealed class KeelPhysicsMaterial : ScriptableObject
    {
        [SerializeField, Min(0)] float m_DynamicFriction = 0.6f;
        [SerializeField, Min(0)] float m_StaticFriction = 0.6f;
        [SerializeField, Range(0, 1)] float m_Bounciness;
        [SerializeField] KeelCombine m_FrictionCombine;
        [SerializeField] KeelCombine m_BounceCombine;
        [Tooltip("The torque that resists rolling, as a share of load times radius.")]
        [SerializeField, Min(0)] float m_RollingResistance;
        [Tooltip("How the surface moves, as a belt does, in the collider's frame.")]
        [SerializeField] Vector3 m_SurfaceVelocity;

        /// <summary>Counts the changes to all materials, so that no collider is looked at until there is one.</summary>
        internal static int edits;
        [NonSerialized] internal int version;

        public KeelPhysicsMaterial() { }

        /// <summary>
        /// For scripts that were written for Unity's. Unity prefers CreateInstance, and warns of this.
        /// </summary>
        public KeelPhysicsMaterial(string name) => this.name = name;

        public float dynamicFriction { get => m_DynamicFriction; set => Set(ref m_DynamicFriction, value); }
        public float staticFriction { get => m_StaticFriction; set => Set(ref m_StaticFriction, value); }
        public float bounciness { get => m_Bounciness; set => Set(ref m_Bounciness, value); }
        public KeelCombine frictionCombine { get => m_FrictionCombine; set => Set(ref m_FrictionCombine, value); }
        public KeelCombine bounceCombine { get => m_BounceCombine; set => Set(ref m_BounceCombine, value); }
        public float rollingResistance { get => m_RollingResistance; set => Set(ref m_RollingResistance, value); }
        public Vector3 surfaceVelocity { get => m_SurfaceVelocity; set => Set(ref m_SurfaceVelocity, value); }

        void Set<T>(ref T field, T value)
        {
            field = value;
            OnValidate();
        }

        void OnValidate() => version = ++edits;

        internal void Describe(ref KeelColliderDef def)
        {
            (def.dynamicFriction, def.staticFriction, def.restitution) =
                (m_DynamicFriction, m_StaticFriction, m_Bounciness);
            (def.frictionCombine, def.restitutionCombine) = (m_FrictionCombine, m_BounceCombine);
            (def.rollingResistance, def.surfaceVelocity) = (m_RollingResistance, m_SurfaceVelocity.ToKeel());
        }
    }
}
