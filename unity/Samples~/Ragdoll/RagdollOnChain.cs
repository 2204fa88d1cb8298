using Keel.Unity;
using UnityEngine;

namespace Keel.Samples
{
    /// <summary>Hangs 70 kg from its transform on links of 200 g. Add a Keel/World to see them as gizmos.</summary>
    public class RagdollOnChain : MonoBehaviour
    {
        public int links = 10;
        public float linkLength = 0.2f, linkMass = 0.2f;

        public KeelRigidbody Torso { get; private set; }

        void Start()
        {
            KeelRigidbody link = null;
            Vector3 end = transform.position, drop = Vector3.down * linkLength;
            for (int i = 0; i < links; i++, end += drop)
                link = Limb("Link", link, end, end + drop, 0.03f, linkMass, 80);

            Vector3 At(float x, float y) => end + new Vector3(x, y, 0);
            KeelRigidbody arm = Limb("Raised forearm", link, At(0, 0), At(0, -0.3f), 0.04f, 2, 80);
            arm = Limb("Raised arm", arm, At(0, -0.3f), At(0, -0.6f), 0.05f, 2, 60);
            Torso = Limb("Torso", null, At(0.22f, -0.55f), At(0.22f, -1.15f), 0.15f, 35, null);
            Join(Torso, arm, At(0, -0.6f), 80);
            Limb("Head", Torso, At(0.22f, -0.55f), At(0.22f, -0.3f), 0.1f, 5, 30);
            arm = Limb("Arm", Torso, At(0.44f, -0.6f), At(0.44f, -0.9f), 0.05f, 2, 80);
            Limb("Forearm", arm, At(0.44f, -0.9f), At(0.44f, -1.2f), 0.04f, 2, 60);
            foreach (float x in new[] { 0.12f, 0.32f })
            {
                KeelRigidbody thigh = Limb("Thigh", Torso, At(x, -1.15f), At(x, -1.6f), 0.07f, 7, 50);
                var knee = Limb("Shin", null, At(x, -1.6f), At(x, -2.05f), 0.05f, 4, null)
                    .gameObject.AddComponent<KeelHingeJoint>();
                (knee.connectedBody, knee.useLimits, knee.limits) =
                    (thigh, true, new KeelJointLimits { min = 0, max = 130 });
            }
        }

        /// <summary>
        /// An upright capsule with its origin at <paramref name="from"/>, joined there unless it has no swing.
        /// </summary>
        KeelRigidbody Limb(
            string label, KeelRigidbody holder, Vector3 from, Vector3 to, float radius, float mass, float? swing)
        {
            var limb = new GameObject(label);
            limb.transform.position = from;
            limb.transform.parent = holder != null ? holder.transform : transform;
            var capsule = limb.AddComponent<KeelCapsuleCollider>();
            (capsule.center, capsule.height, capsule.radius) = (0.5f * (to - from), Vector3.Distance(from, to), radius);
            var body = limb.AddComponent<KeelRigidbody>();
            (body.mass, body.interpolation) = (mass, RigidbodyInterpolation.Interpolate);
            if (swing.HasValue) Join(body, holder, from, swing.Value);
            return body;
        }

        static void Join(KeelRigidbody body, KeelRigidbody holder, Vector3 at, float swing)
        {
            var joint = body.gameObject.AddComponent<KeelCharacterJoint>();
            (joint.connectedBody, joint.anchor) = (holder, body.transform.InverseTransformPoint(at));
            (joint.axis, joint.swingAxis) = (Vector3.up, Vector3.forward);
            (joint.lowTwistLimit, joint.highTwistLimit) =
                (new KeelSoftJointLimit { limit = -30 }, new KeelSoftJointLimit { limit = 30 });
            joint.swing1Limit = joint.swing2Limit = new KeelSoftJointLimit { limit = swing };
        }
    }
}
