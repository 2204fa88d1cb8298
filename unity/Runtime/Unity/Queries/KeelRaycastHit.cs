using UnityEngine;

namespace Keel.Unity
{
    /// <summary>Keel's RaycastHit.</summary>
    public struct KeelRaycastHit
    {
        readonly KeelHit hit;

        internal KeelRaycastHit(in KeelHit hit, KeelCollider collider)
        {
            this.hit = hit;
            (this.collider, point, normal, distance) =
                (collider, hit.point.ToUnity(), hit.normal.ToUnity(), hit.distance);
        }

        /// <summary>Null for a collider that was made through the world, with no component.</summary>
        public KeelCollider collider { get; }
        public Vector3 point { get; set; }
        /// <summary>Of the contact. At an edge it lies between those of the faces.</summary>
        public Vector3 normal { get; set; }
        /// <summary>How far the ray or the shape travelled.</summary>
        public float distance { get; set; }
        public KeelRigidbody rigidbody => collider?.body;
        /// <summary>The rigid body's if there is one, and otherwise the collider's.</summary>
        public Transform transform =>
            rigidbody != null ? rigidbody.transform : collider != null ? collider.transform : null;
        /// <summary>In your own mesh, or -1.</summary>
        public int triangleIndex => unchecked((int)hit.triangle);
        public Vector3 barycentricCoordinate =>
            new Vector3(1 - hit.barycentric0 - hit.barycentric1, hit.barycentric0, hit.barycentric1);

        /// <summary>Of the face at the point, so the edge of a flat ledge reads as flat.</summary>
        public Vector3 faceNormal => hit.faceNormal.ToUnity();
        /// <summary>Whether the shape overlapped the collider where it started.</summary>
        public bool startsInside => hit.depth > 0;
        /// <summary>The least move that takes the shape out of a collider that it starts inside.</summary>
        public Vector3 wayOut => hit.depth * hit.normal.ToUnity();
        /// <summary>Everything that Keel reported.</summary>
        public KeelHit native => hit;
    }
}
