using Keel.Unity;
using UnityEngine;

namespace Keel.Samples
{
    /// <summary>Put this on an empty object, a little above a Keel/Water. It makes its own hull, 4 m long.</summary>
    [RequireComponent(typeof(KeelRigidbody), typeof(KeelBuoyancy), typeof(KeelMeshCollider))]
    public class Boat : MonoBehaviour
    {
        public KeelWater water;
        public float mass = 500, thrust = 1200, steeringAngle = 20;
        public Vector3 propeller = new Vector3(0, -0.4f, -2);

        KeelRigidbody body;

        void Awake()
        {
            Mesh hull = Hull();
            body = GetComponent<KeelRigidbody>();
            (body.mass, body.centerOfMass, body.interpolation) =
                (mass, new Vector3(0, -0.15f, -0.3f), RigidbodyInterpolation.Interpolate);
            GetComponent<KeelBuoyancy>().sharedMesh = hull;
            var solid = GetComponent<KeelMeshCollider>();
            (solid.sharedMesh, solid.convex) = (hull, true);
            if (TryGetComponent(out MeshFilter filter)) filter.sharedMesh = hull;
        }

        void FixedUpdate()
        {
            Vector3 point = body.position + body.rotation * propeller;
            if (water == null || water.Sample(point).depth <= 0) return;
            // The motor pushes the stern away from the turn.
            Quaternion motor = body.rotation * Quaternion.Euler(0, -steeringAngle * Input.GetAxis("Horizontal"), 0);
            body.AddForceAtPosition(motor * Vector3.forward * (thrust * Input.GetAxis("Vertical")), point);
        }

        /// <summary>A flat bottom, a transom and a pointed bow. It has no deck: Keel closes it.</summary>
        static Mesh Hull() => new Mesh
        {
            vertices = new[]
            {
                new Vector3(-0.7f, -0.3f, -2), new Vector3(-0.7f, -0.3f, 0.8f), new Vector3(0, -0.3f, 1.6f),
                new Vector3(0.7f, -0.3f, 0.8f), new Vector3(0.7f, -0.3f, -2),
                new Vector3(-0.9f, 0.3f, -2), new Vector3(-0.9f, 0.3f, 0.9f), new Vector3(0, 0.3f, 2),
                new Vector3(0.9f, 0.3f, 0.9f), new Vector3(0.9f, 0.3f, -2),
            },
            triangles = new[]
            {
                0, 4, 3, 0, 3, 1, 1, 3, 2,
                0, 1, 6, 0, 6, 5, 1, 2, 7, 1, 7, 6, 3, 7, 2, 3, 8, 7, 4, 8, 3, 4, 9, 8, 4, 0, 5, 4, 5, 9,
            },
        };
    }
}
