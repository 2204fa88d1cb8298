using System;
using UnityEngine;

namespace Keel.Unity
{
    /// <summary>
    /// Floats an ordinary Unity Rigidbody on every <see cref="KeelWater"/>. With no mesh, it displaces a box.
    /// </summary>
    [AddComponentMenu("Keel/Floater for a Unity Rigidbody"), DisallowMultipleComponent,
        RequireComponent(typeof(Rigidbody))]
    public sealed class KeelFloater : KeelHull
    {
        [SerializeField] Vector3 m_BoxSize = Vector3.one;

        [NonSerialized] internal KeelBuoyancyDef buoyancy;
        [NonSerialized] KeelImmersion last;
        [NonSerialized] Rigidbody body;
        [NonSerialized] Shape shape;

        public Vector3 boxSize { get => m_BoxSize; set => Set(ref m_BoxSize, value); }

        public override KeelImmersion immersion => last;

        internal bool CanFloat => shape != null && body != null && !body.isKinematic;

        private protected override void Apply()
        {
            Release();
            (body, buoyancy) = (GetComponent<Rigidbody>(), Describe());
            shape =
                CreateMeshShape() ?? Shape.Box((0.5f * Vector3.Scale(m_BoxSize, transform.lossyScale).Abs()).ToKeel());
            simulation.floaters.all.Add(this);
        }

        private protected override void Release()
        {
            if (shape is null) return;
            simulation.floaters.all.Remove(this);
            shape.Dispose();
            (shape, last) = (null, default);
        }

        internal KeelFloatingBody Measure()
        {
            return new KeelFloatingBody
            {
                shape = shape.Id,
                position = body.position.ToPosition(),
                rotation = body.rotation.ToKeel(),
                // Unlike `velocity`, this has one name in every version of Unity.
                linearVelocity = body.GetPointVelocity(body.worldCenterOfMass).ToKeel(),
                angularVelocity = body.angularVelocity.ToKeel(),
                mass = body.mass,
                centerOfMass = body.centerOfMass.ToKeel(),
                inertia = Conversions.Tensor(
                    Conversions.WithFrozenAxes(body.inertiaTensor, body.mass), body.inertiaTensorRotation),
                force = (body.useGravity ? Vector3.zero : -body.mass * Physics.gravity).ToKeel(),
            };
        }

        internal void Push(in KeelImmersion result)
        {
            last = result;
            body.AddForce(result.force.ToUnity());
            body.AddTorque(result.torque.ToUnity());
        }
    }
}
