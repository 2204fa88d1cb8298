using System;
using System.Collections.Generic;
using Keel.Unity;
using UnityEngine;

namespace Keel.Editor
{
    /// <summary>Which of Keel's types takes the place of each of Unity's.</summary>
    static class Counterparts
    {
        /// <summary>Those that a scene holds.</summary>
        public static readonly Dictionary<Type, Type> Components = new Dictionary<Type, Type>
        {
            [typeof(Rigidbody)] = typeof(KeelRigidbody),
            [typeof(FixedJoint)] = typeof(KeelFixedJoint),
            [typeof(HingeJoint)] = typeof(KeelHingeJoint),
            [typeof(SpringJoint)] = typeof(KeelSpringJoint),
            [typeof(CharacterJoint)] = typeof(KeelCharacterJoint),
            [typeof(ConfigurableJoint)] = typeof(KeelConfigurableJoint),
            [typeof(CharacterController)] = typeof(KeelCharacterController),
            [typeof(WheelCollider)] = typeof(KeelWheelCollider),
        };

        /// <summary>Those that a script names.</summary>
        public static readonly Dictionary<Type, Type> All = new Dictionary<Type, Type>(Components)
        {
            [typeof(Physics)] = typeof(DropIn.Physics),
            [typeof(RaycastHit)] = typeof(DropIn.RaycastHit),
            [typeof(Collision)] = typeof(DropIn.Collision),
            [typeof(ContactPoint)] = typeof(DropIn.ContactPoint),
            [typeof(ControllerColliderHit)] = typeof(DropIn.ControllerColliderHit),
            [typeof(Joint)] = typeof(KeelJoint),
            [typeof(JointSpring)] = typeof(KeelJointSpring),
            [typeof(JointMotor)] = typeof(KeelJointMotor),
            [typeof(JointLimits)] = typeof(KeelJointLimits),
            [typeof(JointDrive)] = typeof(KeelJointDrive),
            [typeof(SoftJointLimit)] = typeof(KeelSoftJointLimit),
            [typeof(SoftJointLimitSpring)] = typeof(KeelSoftJointLimitSpring),
            [typeof(WheelFrictionCurve)] = typeof(KeelWheelFrictionCurve),
            [typeof(WheelHit)] = typeof(KeelWheelHit),
        };

        /// <summary>Null if it is not converted.</summary>
        public static Type Of(Component component) => Components.GetValueOrDefault(component.GetType());

        public static IEnumerable<Type> WithBases(this Type type)
        {
            for (; type != null; type = type.BaseType) yield return type;
        }
    }
}
