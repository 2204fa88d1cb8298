using UnityEngine;

namespace Keel.Unity
{
    /// <summary>
    /// A rope from this body, over two pulleys, to another. It is taut as the bodies first stand, and can go slack.
    /// </summary>
    [AddComponentMenu("Keel/Pulley"), RequireComponent(typeof(KeelRigidbody))]
    public sealed class KeelPulley : KeelMechanism
    {
        [SerializeField] Vector3 m_Anchor;
        [Tooltip("With none, the rope's other end is tied to the world.")]
        [SerializeField] KeelRigidbody m_ConnectedBody;
        [SerializeField] Vector3 m_ConnectedAnchor;
        [Tooltip("What the pulleys are fixed to. With none, it is the world.")]
        [SerializeField] KeelRigidbody m_Carrier;
        [Tooltip("Within the carrier.")]
        [SerializeField] Vector3 m_Pulley;
        [SerializeField] Vector3 m_ConnectedPulley;
        [Tooltip("How far this body goes for each metre that the other does.")]
        [SerializeField, Min(0.001f)] float m_Ratio = 1;
        [Tooltip("In N. With any, a winch takes the place of the rope's fixed length.")]
        [SerializeField, Min(0)] float m_WinchForce;
        [Tooltip("In m/s. A positive one pays the rope out.")]
        [SerializeField] float m_WinchSpeed;

        public Vector3 anchor { get => m_Anchor; set => Set(ref m_Anchor, value); }
        public KeelRigidbody connectedBody { get => m_ConnectedBody; set => Set(ref m_ConnectedBody, value); }
        public Vector3 connectedAnchor { get => m_ConnectedAnchor; set => Set(ref m_ConnectedAnchor, value); }
        public KeelRigidbody carrier { get => m_Carrier; set => Set(ref m_Carrier, value); }
        public Vector3 pulley { get => m_Pulley; set => Set(ref m_Pulley, value); }
        public Vector3 connectedPulley { get => m_ConnectedPulley; set => Set(ref m_ConnectedPulley, value); }
        public float ratio { get => m_Ratio; set => Set(ref m_Ratio, value); }
        public float winchForce { get => m_WinchForce; set => Set(ref m_WinchForce, value); }
        public float winchSpeed { get => m_WinchSpeed; set => Set(ref m_WinchSpeed, value); }
        /// <summary>In metres, since it was made.</summary>
        public float paidOut => (float)State.position;

        private protected override KeelMechanismDef Describe()
        {
            static KeelPosition On(Component body, Vector3 point) =>
                (body == null ? point : body.transform.Scaled(point)).ToPosition();
            KeelMechanismDef def = KeelMechanismDef.Preset(KeelMechanismKind.Pulley);
            (def.bodies0, def.bodies1, def.carrier) =
                (Hold(GetComponent<KeelRigidbody>()), Hold(m_ConnectedBody), Hold(m_Carrier));
            (def.anchors0, def.anchors1) =
                (new KeelPose(On(this, m_Anchor)), new KeelPose(On(m_ConnectedBody, m_ConnectedAnchor)));
            (def.pulleys0, def.pulleys1, def.ratio) =
                (On(m_Carrier, m_Pulley), On(m_Carrier, m_ConnectedPulley), m_Ratio);
            if (m_WinchForce == 0) return def;
            def.axis.motion = KeelJointMotion.Free;
            Drive(ref def.axis, m_WinchSpeed, m_WinchForce);
            return def;
        }
    }
}
