using Keel.Unity;
using UnityEngine;

// The types of this namespace take the place of Unity's of the same names, by an alias. Where those of Keel.Unity give
// a KeelCollider, these give Unity's own Collider.
namespace Keel.DropIn
{
    public struct RaycastHit
    {
        KeelRaycastHit hit;

        public Collider collider => hit.collider;
        public KeelRigidbody rigidbody => hit.rigidbody;
        public Transform transform => hit.transform;
        public Vector3 point { get => hit.point; set => hit.point = value; }
        public Vector3 normal { get => hit.normal; set => hit.normal = value; }
        public float distance { get => hit.distance; set => hit.distance = value; }
        public int triangleIndex => hit.triangleIndex;
        public Vector3 barycentricCoordinate => hit.barycentricCoordinate;
        /// <summary>With what Unity's hit lacks.</summary>
        public KeelRaycastHit keel => hit;

        public static implicit operator RaycastHit(KeelRaycastHit hit) => new RaycastHit { hit = hit };
    }
}
