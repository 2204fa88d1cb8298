using Keel.Unity;
using UnityEngine;

namespace Keel.Samples
{
    /// <summary>
    /// Draws the arc of a throw along its forward axis, and throws on Fire1. Add a Keel/World to see the grenades as
    /// gizmos.
    /// </summary>
    [RequireComponent(typeof(LineRenderer))]
    public class GrenadePreview : MonoBehaviour
    {
        public float speed = 12, radius = 0.1f, damping = 0.1f;

        readonly KeelPosition[] path = new KeelPosition[256];

        /// <summary>Where the grenade will first touch something, if it will.</summary>
        public Vector3? Landing { get; private set; }

        void Update()
        {
            KeelQuery ball = KeelQuery.At(KeelQueryKind.Cast, transform.position.ToPosition(), radius);
            ball.flags = KeelQueryFlags.SkipStartOverlaps | KeelQueryFlags.SkipTriggers;
            KeelTrajectory arc = KeelTrajectory.Default;
            (arc.velocity, arc.linearDamping) = ((transform.forward * speed).ToKeel(), damping);
            (arc.dt, arc.maxTime) = (Time.fixedDeltaTime, (path.Length - 2) * Time.fixedDeltaTime);
            KeelLanding landing = KeelPhysics.world.CastTrajectory(ball, arc, path, out KeelHit hit);
            Landing = landing.hitCount > 0 ? hit.point.ToUnity() : (Vector3?)null;

            var line = GetComponent<LineRenderer>();
            line.positionCount = Mathf.Min((int)landing.pointCount, path.Length);
            for (int i = 0; i < line.positionCount; i++) line.SetPosition(i, path[i].ToUnity());
            if (Input.GetButtonDown("Fire1")) Throw();
        }

        public KeelRigidbody Throw()
        {
            var grenade = new GameObject("Grenade");
            grenade.transform.position = transform.position;
            grenade.AddComponent<KeelSphereCollider>().radius = radius;
            var body = grenade.AddComponent<KeelRigidbody>();
            (body.mass, body.linearDamping, body.interpolation) = (0.4f, damping, RigidbodyInterpolation.Interpolate);
            body.linearVelocity = transform.forward * speed;
            return body;
        }
    }
}
