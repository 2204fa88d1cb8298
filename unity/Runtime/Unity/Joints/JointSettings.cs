// Unity's joint structs, which Unity itself cannot serialize in a script. Angles are in degrees.
using System;
using UnityEngine;

namespace Keel.Unity
{
    [Serializable]
    public struct KeelJointLimits
    {
        public float min, max;
        [Tooltip("The share of its speed that it keeps when it meets a limit.")]
        [Range(0, 1)] public float bounciness;
        [Tooltip("In radians a second: the slowest that bounces.")]
        [Min(0)] public float bounceMinVelocity;
    }

    [Serializable]
    public struct KeelJointSpring
    {
        [Min(0)] public float spring, damper;
        public float targetPosition;
    }

    [Serializable]
    public struct KeelJointMotor
    {
        public float targetVelocity;
        [Min(0)] public float force;
    }

    [Serializable]
    public struct KeelSoftJointLimit
    {
        public float limit;
    }

    /// <summary>With no spring, a limit is hard.</summary>
    [Serializable]
    public struct KeelSoftJointLimitSpring
    {
        [Min(0)] public float spring, damper;

        internal KeelSpring ToKeel() => spring > 0 ? new KeelSpring { stiffness = spring, damping = damper } : default;
    }

    [Serializable]
    public struct KeelJointDrive
    {
        [Min(0)] public float positionSpring, positionDamper, maximumForce;
        public bool useAcceleration;

        internal static KeelJointDrive Off => new KeelJointDrive { maximumForce = float.MaxValue };

        internal static KeelJointDrive Motor(float force) =>
            new KeelJointDrive { positionDamper = float.MaxValue, maximumForce = force, useAcceleration = true };

        internal KeelSpring ToKeel() => new KeelSpring
        {
            mode = useAcceleration ? KeelSpringMode.Acceleration : KeelSpringMode.Force,
            stiffness = KeelJoint.Finite(positionSpring),
            damping = KeelJoint.Finite(positionDamper),
        };

        internal void Describe(ref KeelJointAxis axis, float target, float targetVelocity) =>
            (axis.drive, axis.maxForce, axis.target, axis.targetVelocity) =
                (ToKeel(), KeelJoint.Bound(maximumForce), target, targetVelocity);
    }
}
