using System;
using System.Collections.Generic;
using UnityEngine;

namespace Keel.Unity
{
    /// <summary>Ties motions together where a joint cannot. It breaks as a joint does.</summary>
    public abstract class KeelMechanism : KeelComponent
    {
        [SerializeField, Min(0)] float m_BreakForce = Mathf.Infinity;
        [SerializeField, Min(0)] float m_BreakTorque = Mathf.Infinity;

        [NonSerialized] MechanismId handle;
        /// <summary>The lists of the bodies and joints that it must let go of before they go.</summary>
        [NonSerialized] readonly List<List<KeelComponent>> holds = new List<List<KeelComponent>>();
        [NonSerialized] bool isWaiting;

        /// <summary>
        /// For calls to <see cref="KeelPhysics.world"/>. It is None while it, or anything that it ties, is disabled.
        /// </summary>
        public MechanismId id => Flushed(ref handle);

        public float breakForce { get => m_BreakForce; set => Set(ref m_BreakForce, value); }
        public float breakTorque { get => m_BreakTorque; set => Set(ref m_BreakTorque, value); }
        public Vector3 currentForce => State.force.ToUnity();
        public Vector3 currentTorque => State.torque.ToUnity();

        private protected KeelMechanismState State => id == MechanismId.None ? default : World.GetState(handle);

        /// <summary>It names what it ties through <see cref="Hold(KeelRigidbody)"/>.</summary>
        private protected abstract KeelMechanismDef Describe();

        private protected virtual MechanismId Create(KeelMechanismDef def) => World.CreateMechanism(def);

        /// <summary>With no body, it is the world.</summary>
        private protected BodyId Hold(KeelRigidbody body)
        {
            if (body == null) return BodyId.None;
            isWaiting |= !body.IsMade();
            holds.Add(body.attached);
            return body.handle;
        }

        private protected JointId Hold(KeelJoint joint)
        {
            isWaiting |= joint == null || !joint.IsMade();
            if (joint == null) return JointId.None;
            holds.Add(joint.attached);
            return joint.handle;
        }

        private protected static void Drive(ref KeelJointAxis axis, float speed, float force) =>
            KeelJointDrive.Motor(force).Describe(ref axis, 0, speed);

        internal override void Watch()
        {
            if (isWaiting) MarkDirty();
        }

        private protected sealed override void Apply()
        {
            LetGo();
            isWaiting = false;
            KeelMechanismDef def = Describe();
            if (isWaiting)
            {
                Release();
                return;
            }
            foreach (List<KeelComponent> attached in holds) attached.Add(this);
            (def.breakForce, def.breakTorque) = (KeelJoint.Bound(m_BreakForce), KeelJoint.Bound(m_BreakTorque));
            if (handle == MechanismId.None) simulation.messenger.breakables[(ulong)(handle = Create(def))] = this;
            else World.Set(handle, def);
        }

        void LetGo()
        {
            foreach (List<KeelComponent> attached in holds) attached.Remove(this);
            holds.Clear();
        }

        private protected MechanismId Handle => handle;

        internal override void MapHandles(Func<ulong, ulong> map) => handle = (MechanismId)map((ulong)handle);

        internal override object Description => handle == MechanismId.None ? null : (object)World.Get(handle).axis;

        internal override void AfterLoad()
        {
            if (handle != MechanismId.None) simulation.messenger.breakables[(ulong)handle] = this;
        }

        private protected sealed override void Release()
        {
            if (simulation.messenger.breakables.Remove((ulong)handle)) World.Destroy(handle);
            LetGo();
            handle = MechanismId.None;
        }
    }
}
