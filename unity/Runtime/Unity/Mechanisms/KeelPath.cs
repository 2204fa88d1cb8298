using System;
using UnityEngine;

namespace Keel.Unity
{
    /// <summary>Holds this body to a smooth curve through some points, as a cart is held to its rails.</summary>
    [AddComponentMenu("Keel/Path"), RequireComponent(typeof(KeelRigidbody))]
    public sealed class KeelPath : KeelMechanism
    {
        [Tooltip("They are read when it is enabled. Each one's up is the way that the path banks there.")]
        [SerializeField] Transform[] m_Points = { };
        [SerializeField] bool m_Closed;
        [Tooltip("Tangent turns the body's z along the path, and Full also banks it.")]
        [SerializeField] KeelPathAlignment m_Alignment = KeelPathAlignment.Full;
        [Tooltip("The point of the body that is on the path.")]
        [SerializeField] Vector3 m_Anchor;
        [Tooltip("What the path is fixed to. With none, it is the world.")]
        [SerializeField] KeelRigidbody m_Carrier;
        [Tooltip("In N. With none, it runs freely.")]
        [SerializeField, Min(0)] float m_MotorForce;
        [SerializeField] float m_MotorSpeed;

        [NonSerialized] (Transform[] points, bool closed, KeelRigidbody carrier) laid;

        /// <summary>After editing the array or moving a point, assign it again.</summary>
        public Transform[] points
        {
            get => m_Points;
            set => Replace(ref m_Points, (Transform[])value?.Clone() ?? Array.Empty<Transform>());
        }

        public bool closed { get => m_Closed; set => Set(ref m_Closed, value); }
        public KeelPathAlignment alignment { get => m_Alignment; set => Set(ref m_Alignment, value); }
        public Vector3 anchor { get => m_Anchor; set => Set(ref m_Anchor, value); }
        public KeelRigidbody carrier { get => m_Carrier; set => Set(ref m_Carrier, value); }
        public float motorForce { get => m_MotorForce; set => Set(ref m_MotorForce, value); }
        public float motorSpeed { get => m_MotorSpeed; set => Set(ref m_MotorSpeed, value); }
        /// <summary>Along the path, counting laps.</summary>
        public float distance => (float)State.position;
        public float speed => State.velocity;
        public float length => (float)State.length;

        private protected override KeelMechanismDef Describe()
        {
            if (!laid.Equals((m_Points, m_Closed, m_Carrier))) Release();
            laid = (m_Points, m_Closed, m_Carrier);
            KeelMechanismDef def = KeelMechanismDef.Preset(KeelMechanismKind.Path);
            (def.bodies1, def.carrier, def.pathOf) = (Hold(GetComponent<KeelRigidbody>()), Hold(m_Carrier), Handle);
            (def.alignment, def.flags) = (m_Alignment, def.flags.With(KeelMechanismFlags.ClosedPath, m_Closed));
            // Keel lays an anchor's x along the path.
            def.anchors1 = Conversions.Pose(transform.Scaled(m_Anchor), Quaternion.AngleAxis(-90, Vector3.up));
            if (m_MotorForce > 0) Drive(ref def.axis, m_MotorSpeed, m_MotorForce);
            return def;
        }

        private protected override MechanismId Create(KeelMechanismDef def)
        {
            int missing = Array.FindIndex(m_Points, point => point == null);
            if (missing >= 0) throw Interop.Invalid($"point {missing} of the path is missing");
            (Vector3 origin, Quaternion back) = m_Carrier == null
                ? (Vector3.zero, Quaternion.identity)
                : (m_Carrier.transform.position, Quaternion.Inverse(m_Carrier.transform.rotation));
            return World.CreateMechanism(
                def, Array.ConvertAll(m_Points, point => (back * (point.position - origin)).ToPosition()),
                Array.ConvertAll(m_Points, point => (back * point.up).ToKeel()));
        }
    }
}
