using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using Keel.Unity;
using UnityEngine;

namespace Keel.Editor
{
    /// <summary>
    /// Copies a Unity component's values to Keel's, whose field `m_Mass` is Unity's property `mass`. Going by name
    /// serves every version of Unity, whichever properties it has.
    /// </summary>
    static class Values
    {
        const BindingFlags Own =
            BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;

        static readonly Dictionary<string, string> OtherNames = new Dictionary<string, string>
        {
            ["linearDamping"] = "drag",
            ["angularDamping"] = "angularDrag",
            ["collisionDetection"] = "collisionDetectionMode",
            ["inertiaRotation"] = "inertiaTensorRotation",
        };

        /// <summary>Unity works these out itself, unless the property beside each says otherwise.</summary>
        static readonly Dictionary<string, string> Derived = new Dictionary<string, string>
        {
            ["centerOfMass"] = "automaticCenterOfMass",
            ["inertiaTensor"] = "automaticInertiaTensor",
            ["inertiaRotation"] = "automaticInertiaTensor",
        };

        /// <summary>No scene of Unity's stores these.</summary>
        static readonly string[] Unstored = { "maxLinearVelocity", "maxAngularVelocity" };

        /// <summary>What Keel has no counterpart for, with the value at which that does not matter.</summary>
        static readonly (Type owner, string name, object harmless)[] Lacking =
        {
            (typeof(Rigidbody), "includeLayers", default(LayerMask)),
            (typeof(Rigidbody), "excludeLayers", default(LayerMask)),
            (typeof(Joint), "massScale", 1f),
            (typeof(Joint), "connectedMassScale", 1f),
            (typeof(HingeJoint), "useAcceleration", false),
            (typeof(WheelCollider), "forceAppPointDistance", 0f),
        };

        /// <summary>Returns the names of the values that are lost.</summary>
        public static List<string> Copy(Component from, KeelComponent to, Func<Component, Component> converted)
        {
            List<string> lost = Lacking
                .Where(each => each.owner.IsInstanceOfType(from)
                    && Read(from, each.name) is object value && !value.Equals(each.harmless))
                .Select(each => each.name).ToList();
            foreach (FieldInfo field in to.GetType().WithBases().SelectMany(type => type.GetFields(Own)))
            {
                if (!field.IsDefined(typeof(SerializeField)) || !field.Name.StartsWith("m_", StringComparison.Ordinal))
                    continue;
                string name = char.ToLowerInvariant(field.Name[2]) + field.Name.Substring(3);
                if (Unstored.Contains(name)
                    || Derived.TryGetValue(name, out string flag) && !false.Equals(Read(from, flag))) continue;
                PropertyInfo property = from.GetType().GetProperty(name)
                    ?? from.GetType().GetProperty(OtherNames.GetValueOrDefault(name, name));
                if (property is null || !Fits(property.PropertyType, field.FieldType)) continue;
                object value = property.GetValue(from);
                value = value is Component other ? converted(other) : Translate(value, field.FieldType, name, lost);
                field.SetValue(to, value);
            }
            if (from is Collider collider) to.enabled = collider.enabled;
            return lost;
        }

        static bool Fits(Type unity, Type keel) =>
            unity == keel || unity.IsEnum && keel.IsEnum || Counterparts.All.GetValueOrDefault(unity) == keel;

        static object Read(object owner, string name) =>
            owner.GetType().GetProperty(name)?.GetValue(owner) ?? owner.GetType().GetField(name)?.GetValue(owner);

        static object Translate(object value, Type wanted, string name, List<string> lost)
        {
            if (value is null || wanted.IsInstanceOfType(value)) return value;
            if (wanted.IsEnum) return Enum.ToObject(wanted, value);
            object made = Activator.CreateInstance(wanted);
            foreach (FieldInfo field in wanted.GetFields())
                if (Read(value, field.Name) is object part) field.SetValue(made, part);
            if (true.Equals(Read(value, "freeSpin"))) lost.Add(name + ".freeSpin");
            if (wanted.GetField("bounciness") is null && Read(value, "bounciness") is float bounce && bounce > 0)
                lost.Add(name + ".bounciness");
            return made;
        }
    }
}
