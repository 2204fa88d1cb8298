using System.Collections.Generic;
using Keel.Unity;
using UnityEngine;

namespace Keel.DropIn
{
    public struct ContactPoint
    {
        readonly KeelContact contact;

        internal ContactPoint(KeelContact contact) => this.contact = contact;

        public Vector3 point => contact.point;
        public Vector3 normal => contact.normal;
        public float separation => contact.separation;
        public Vector3 impulse => contact.impulse;
        public Collider thisCollider => contact.thisCollider;
        public Collider otherCollider => contact.otherCollider;
    }

    /// <summary>The object is reused, so copy what you need before the message returns.</summary>
    public sealed class Collision
    {
        readonly KeelCollision collision;

        internal Collision(KeelCollision collision) => this.collision = collision;

        public Collider collider => collision.collider;
        public KeelRigidbody rigidbody => collision.rigidbody;
        public Component body => collision.rigidbody;
        public GameObject gameObject => collision.gameObject;
        public Transform transform => collision.transform;
        public Vector3 relativeVelocity => collision.relativeVelocity;
        public Vector3 impulse => collision.impulse;
        public int contactCount => collision.contactCount;
        public ContactPoint[] contacts =>
            System.Array.ConvertAll(collision.contacts, contact => new ContactPoint(contact));

        public ContactPoint GetContact(int index) => new ContactPoint(collision.GetContact(index));

        public int GetContacts(ContactPoint[] contacts)
        {
            int count = Mathf.Min(contactCount, contacts.Length);
            for (int i = 0; i < count; i++) contacts[i] = GetContact(i);
            return count;
        }

        public int GetContacts(List<ContactPoint> contacts)
        {
            contacts.Clear();
            for (int i = 0; i < contactCount; i++) contacts.Add(GetContact(i));
            return contactCount;
        }
    }

    /// <summary>The object is reused, so copy what you need before the message returns.</summary>
    public sealed class ControllerColliderHit
    {
        KeelControllerHit hit;

        internal ControllerColliderHit() { }

        public KeelCharacterController controller => hit.controller;
        public Collider collider => hit.collider;
        public KeelRigidbody rigidbody => hit.rigidbody;
        public GameObject gameObject => hit.gameObject;
        public Transform transform => hit.transform;
        public Vector3 point => hit.point;
        public Vector3 normal => hit.normal;
        public Vector3 moveDirection => hit.moveDirection;
        public float moveLength => hit.moveLength;

        internal ControllerColliderHit Of(KeelControllerHit next)
        {
            hit = next;
            return this;
        }
    }
}
