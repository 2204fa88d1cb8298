// This need only compile: members that Unity declares, through the aliases that the first release's manual gave.
using System.Collections.Generic;
using UnityEngine;
using Collider = Keel.Unity.KeelCollider;
using Collision = Keel.Unity.KeelCollision;
using ConfigurableJoint = Keel.Unity.KeelConfigurableJoint;
using ContactPoint = Keel.Unity.KeelContact;
using HingeJoint = Keel.Unity.KeelHingeJoint;
using PhysicMaterial = Keel.Unity.KeelPhysicsMaterial;
using Physics = Keel.Unity.KeelPhysics;
using RaycastHit = Keel.Unity.KeelRaycastHit;
using Rigidbody = Keel.Unity.KeelRigidbody;
using static Keel.Unity.KeelPhysics;

class Aliased
{
    void Preprocessing(ConfigurableJoint joint) => joint.enablePreprocessing = joint.configuredInWorldSpace;
    float Bounce(HingeJoint joint) => joint.limits.bounceMinVelocity;
    int Contacts(Collision collision, List<ContactPoint> into) => collision.GetContacts(into);
    void Ice(Collider collider) => collider.material = new PhysicMaterial("ice");
    bool Sweep(Rigidbody body) => body.SweepTest(Vector3.up, out RaycastHit hit) && hit.collider != null;
    Collider[] Near() => Physics.OverlapSphere(Vector3.zero, 1);
    Rigidbody Below() => Raycast(Vector3.zero, Vector3.down, out var hit) ? hit.collider.attachedRigidbody : null;
}
