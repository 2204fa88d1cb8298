using UnityEngine;
// These aliases are all that this script needs to use Keel in place of Unity's physics.
using Collider = Keel.Unity.KeelCollider;
using Physics = Keel.Unity.KeelPhysics;
using RaycastHit = Keel.Unity.KeelRaycastHit;
using Rigidbody = Keel.Unity.KeelRigidbody;

namespace Keel.Samples
{
    /// <summary>Looks for an object with the tag Player, and knocks it back when a swing would reach it.</summary>
    public class Enemy : MonoBehaviour
    {
        public float sightRange = 15, fieldOfView = 120;
        public float reach = 1.5f, swingRadius = 0.3f, knockback = 4, cooldown = 1;

        readonly Collider[] nearby = new Collider[32];
        float untilReady;

        public Collider Target { get; private set; }
        public int Blows { get; private set; }

        void FixedUpdate()
        {
            untilReady -= Time.deltaTime;
            Target = Look();
            if (Target != null && untilReady <= 0) Swing();
        }

        Collider Look()
        {
            int count = Physics.OverlapSphereNonAlloc(transform.position, sightRange, nearby);
            for (int i = 0; i < count; i++)
                if (nearby[i].CompareTag("Player") && CanSee(nearby[i])) return nearby[i];
            return null;
        }

        bool CanSee(Collider other)
        {
            Vector3 eye = transform.position, there = other.bounds.center;
            return Vector3.Angle(transform.forward, there - eye) <= fieldOfView / 2
                && Physics.Linecast(
                    eye, there, out RaycastHit hit, Physics.DefaultRaycastLayers, QueryTriggerInteraction.Ignore)
                && hit.collider == other;
        }

        void Swing()
        {
            Vector3 toward = (Target.bounds.center - transform.position).normalized;
            if (!Physics.SphereCast(transform.position, swingRadius, toward, out RaycastHit hit, reach)
                || hit.collider != Target) return;
            Blows++;
            untilReady = cooldown;
            Rigidbody body = hit.rigidbody;
            if (body != null) body.AddForce(toward * knockback, ForceMode.VelocityChange);
        }
    }
}
