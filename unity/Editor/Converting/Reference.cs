using System;
using System.Collections.Generic;
using System.Linq;
using UnityEditor;
using UnityEngine;

namespace Keel.Editor
{
    /// <summary>A stored field of one component that refers to some object.</summary>
    sealed class Reference
    {
        public readonly Component owner;
        public readonly string path;
        /// <summary>
        /// Unlike the field's value, this lasts when the field's type changes or its object is removed.
        /// </summary>
        public readonly int targetId;
        readonly string typeName;

        Reference(Component owner, SerializedProperty property)
        {
            (this.owner, path, targetId) = (owner, property.propertyPath, property.objectReferenceInstanceIDValue);
            // Such as "PPtr<$Rigidbody>".
            typeName = property.type.Replace("PPtr<", "").Trim('$', '>');
        }

        public static IEnumerable<Reference> AllIn(Component owner)
        {
            using var stored = new SerializedObject(owner);
            SerializedProperty property = stored.GetIterator();
            while (property.Next(true))
                if (property.propertyType == SerializedPropertyType.ObjectReference
                    && property.objectReferenceInstanceIDValue != 0)
                    yield return new Reference(owner, property);
        }

        public bool Takes(Type type) => type.WithBases().Any(each => each.Name == typeName);

        /// <summary>A field for any collider can take the capsule that stands for a controller.</summary>
        public bool CanFollow(Component target) =>
            Takes(Counterparts.Of(target)) || target is CharacterController && Takes(typeof(CapsuleCollider));

        /// <summary>The prefab that its object is in, or was in; or null.</summary>
        public GameObject Prefab =>
            AssetDatabase.TryGetGUIDAndLocalFileIdentifier(targetId, out string guid, out long _)
                ? AssetDatabase.LoadAssetAtPath<GameObject>(AssetDatabase.GUIDToAssetPath(guid))
                : null;

        public void Set(Component target)
        {
            using var stored = new SerializedObject(owner);
            stored.FindProperty(path).objectReferenceValue = target;
            stored.ApplyModifiedProperties();
        }

        public override string ToString() => $"{owner.GetType().Name}.{path} on {owner.name}";
    }
}
