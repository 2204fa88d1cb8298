using System;
using System.Collections.Generic;
using UnityEngine;

namespace Keel.Unity
{
    /// <summary>Keel's ContactPoint.</summary>
    public struct KeelContact
    {
        public Vector3 point { get; internal set; }
        /// <summary>From the other collider to this one.</summary>
        public Vector3 normal { get; internal set; }
        public float separation { get; internal set; }
        public Vector3 impulse { get; internal set; }
        public KeelCollider thisCollider { get; internal set; }
        public KeelCollider otherCollider { get; internal set; }
    }

    /// <summary>Keel's Collision. The object is reused, so copy what you need before the message returns.</summary>
    public sealed class KeelCollision
    {
        internal ArraySegment<KeelContactPoint> points;
        /// <summary>-1 for the first collider of the native event, whose normals point away from it.</summary>
        internal float side;
        internal KeelCollider own;
        internal readonly DropIn.Collision dropIn;

        internal KeelCollision() => dropIn = new DropIn.Collision(this);

        /// <summary>The other collider.</summary>
        public KeelCollider collider { get; internal set; }
        public KeelRigidbody rigidbody => collider?.body;
        /// <summary>The other's rigid body's if it has one, and otherwise its own.</summary>
        public GameObject gameObject =>
            rigidbody != null ? rigidbody.gameObject : collider != null ? collider.gameObject : null;
        public Transform transform => gameObject?.transform;
        /// <summary>The other body's velocity less this one's, before the step.</summary>
        public Vector3 relativeVelocity { get; internal set; }
        /// <summary>All that this body received in the step, friction included.</summary>
        public Vector3 impulse { get; internal set; }
        public int contactCount => points.Count;

        /// <summary>A new array. GetContact and GetContacts allocate nothing.</summary>
        public KeelContact[] contacts
        {
            get
            {
                var all = new KeelContact[contactCount];
                GetContacts(all);
                return all;
            }
        }

        public KeelContact GetContact(int index)
        {
            KeelContactPoint point = points[index];
            Vector3 normal = side * point.normal.ToUnity();
            return new KeelContact
            {
                point = point.position.ToUnity(),
                normal = normal,
                separation = point.separation,
                impulse = point.impulse * normal,
                thisCollider = own,
                otherCollider = collider,
            };
        }

        public int GetContacts(KeelContact[] contacts)
        {
            int count = Mathf.Min(contactCount, contacts.Length);
            for (int i = 0; i < count; i++) contacts[i] = GetContact(i);
            return count;
        }

        public int GetContacts(List<KeelContact> contacts)
        {
            contacts.Clear();
            for (int i = 0; i < contactCount; i++) contacts.Add(GetContact(i));
            return contactCount;
        }
    }

    /// <summary>Keel's ControllerColliderHit.</summary>
    public struct KeelControllerHit
    {
        public KeelCharacterController controller { get; internal set; }
        public KeelCollider collider { get; internal set; }
        public KeelRigidbody rigidbody => collider.body;
        public GameObject gameObject => collider.gameObject;
        public Transform transform => collider.transform;
        public Vector3 point { get; internal set; }
        public Vector3 normal { get; internal set; }
        public Vector3 moveDirection { get; internal set; }
        public float moveLength { get; internal set; }
    }

    /// <summary>A body's way into or out of water.</summary>
    public struct KeelSplash
    {
        /// <summary>Null if it has been disabled or destroyed.</summary>
        public KeelWater water { get; internal set; }
        public Vector3 point { get; internal set; }
        /// <summary>How fast the body was rising or falling through it.</summary>
        public float speed { get; internal set; }
    }
}
