using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using Keel.Unity;
using UnityEditor;
using UnityEngine;
using Object = UnityEngine.Object;

namespace Keel.Editor
{
    /// <summary>
    /// Replaces Unity's bodies, joints, controllers and wheels with Keel's, as one step of Undo. No reference is lost: a
    /// component that a script can hold only as Unity's stays, with all that is joined to it, for a later run.
    /// </summary>
    sealed class Converter
    {
        public readonly List<(Object about, string text)> notes = new List<(Object, string)>();

        readonly Component[] everything;
        readonly List<Component> chosen;
        readonly List<Reference> references;
        readonly Dictionary<Component, KeelComponent> made = new Dictionary<Component, KeelComponent>();

        public Converter(IEnumerable<GameObject> roots)
        {
            // A missing script is null.
            everything = roots.SelectMany(root => root.GetComponentsInChildren<Component>(true)).Where(each => each != null).ToArray();
            // Bodies come first, since the others require them.
            chosen = everything.Where(IsConvertible).OrderBy(each => each is Rigidbody ? 0 : 1).ToList();
            references = everything.Where(each => !(each is Transform || each is ColliderMirror || IsConvertible(each))).SelectMany(Reference.AllIn).ToList();
            int count = chosen.Count;
            LeaveWhatIsHeld();
            LeftCount = count - chosen.Count;
            Convert();
        }

        public int ConvertedCount => made.Count;
        public int LeftCount { get; }

        static bool IsConvertible(Component component) => Counterparts.Components.ContainsKey(component.GetType());

        static Type Counterpart(Component component) => Counterparts.Components[component.GetType()];

        /// <summary>A field for any collider gets the capsule that stands for a controller.</summary>
        static bool TakesCapsule(Reference reference, Component target) =>
            target is CharacterController && reference.Takes(typeof(CapsuleCollider)) && !reference.Takes(Counterpart(target));

        void LeaveWhatIsHeld()
        {
            ILookup<int, Reference> byTarget = references.ToLookup(reference => reference.targetId);
            var left = new HashSet<Component>();
            foreach (Component component in chosen)
            {
                Reference holder = byTarget[component.GetInstanceID()]
                    .FirstOrDefault(reference => !reference.Takes(Counterpart(component)) && !TakesCapsule(reference, component));
                Component requirer = component.GetComponents<Component>().FirstOrDefault(other => Requires(other, component));
                string reason = holder != null ? $"{holder} takes only Unity's"
                    : requirer != null ? $"{requirer.GetType().Name} requires Unity's"
                    : component.TryGetComponent(out KeelRigidbody _) && component is Rigidbody ? "the object has Keel's already"
                    : component is Joint joint && joint.connectedArticulationBody != null ? "Keel has no ArticulationBody"
                    : null;
                if (reason is null) continue;
                left.Add(component);
                notes.Add((component, $"The {component.GetType().Name} of {component.name} stays, with all that is joined to it: {reason}."));
            }
            var all = new HashSet<Component>(chosen);
            List<Component[]> ties = chosen.Select(Tie).ToList();
            for (int before = -1; before != left.Count;)
            {
                before = left.Count;
                foreach (Component[] tie in ties)
                    if (tie.Any(each => left.Contains(each) || !all.Contains(each))) left.UnionWith(tie);
            }
            chosen.RemoveAll(left.Contains);
        }

        static bool Requires(Component other, Component component) =>
            other != null && !IsConvertible(other) && other.GetType().GetCustomAttributes<RequireComponent>(true)
                .SelectMany(need => new[] { need.m_Type0, need.m_Type1, need.m_Type2 })
                .Any(type => type != null && type != typeof(Collider) && type.IsInstanceOfType(component));

        /// <summary>A component and the bodies that must be in the same engine as it.</summary>
        static Component[] Tie(Component component) => (component switch
        {
            Joint joint => new Component[] { joint, joint.GetComponent<Rigidbody>(), joint.connectedBody },
            WheelCollider wheel => new Component[] { wheel, wheel.GetComponentInParent<Rigidbody>(true) },
            _ => new[] { component },
        }).Where(each => each != null).ToArray();

        void Convert()
        {
            Undo.IncrementCurrentGroup();
            int group = Undo.GetCurrentGroup();
            foreach (Component old in chosen) made[old] = (KeelComponent)Add(old.gameObject, Counterpart(old));
            foreach (Component old in chosen) Fill(old, made[old]);
            Dictionary<int, Component> byId = chosen.ToDictionary(old => old.GetInstanceID());
            foreach (Reference reference in references)
            {
                if (!byId.TryGetValue(reference.targetId, out Component old)) FollowIntoPrefab(reference);
                else reference.Set(TakesCapsule(reference, old) ? made[old].GetComponent<KeelCharacterController>().Twin : (Component)made[old]);
            }
            foreach (GameObject instance in chosen.Select(PrefabUtility.GetNearestPrefabInstanceRoot).Where(each => each != null).Distinct())
                notes.Add((instance, $"{instance.name} is an instance of a prefab, and is converted by overrides. Revert them if you convert the prefab."));
            foreach (Component old in Enumerable.Reverse(chosen)) Undo.DestroyObjectImmediate(old);
            Undo.SetCurrentGroupName("Convert to Keel");
            Undo.CollapseUndoOperations(group);
        }

        static Component Add(GameObject owner, Type type)
        {
            Component added = Undo.AddComponent(owner, type);
            Undo.RegisterCompleteObjectUndo(added, "Convert to Keel");
            return added;
        }

        void Fill(Component old, KeelComponent next)
        {
            foreach (string lost in Values.Copy(old, next, other => other == null ? null : made[other]))
                notes.Add((next, $"Keel has nothing for the {lost} of the {old.GetType().Name} of {old.name}."));
            if (next is KeelCharacterController controller && controller.Twin == null)
                controller.Fit((CapsuleCollider)Add(old.gameObject, typeof(CapsuleCollider)));
            if (next is KeelWheelCollider && old.GetComponentInParent<KeelRigidbody>(true) is var chassis && chassis != null
                && !chassis.TryGetComponent(out KeelVehicle _)) Add(chassis.gameObject, typeof(KeelVehicle));
        }

        /// <summary>Mends a field, such as a gun's bullet, whose component was replaced when its prefab was converted.</summary>
        void FollowIntoPrefab(Reference reference)
        {
            Type wanted = Counterparts.Components.Values.FirstOrDefault(type => reference.Takes(type) && !reference.Takes(typeof(MonoBehaviour)));
            if (wanted is null) return;
            Object target = EditorUtility.InstanceIDToObject(reference.targetId);
            if (target is KeelComponent) return;
            GameObject prefab = AssetDatabase.TryGetGUIDAndLocalFileIdentifier(reference.targetId, out string guid, out long _)
                ? AssetDatabase.LoadAssetAtPath<GameObject>(AssetDatabase.GUIDToAssetPath(guid))
                : null;
            Component[] found = prefab == null || target != null
                ? Array.Empty<Component>()
                : prefab.GetComponentsInChildren<Component>(true).Where(each => each != null && reference.Takes(each.GetType())).ToArray();
            if (found.Length == 1) reference.Set(found[0]);
            else if (prefab != null && target != null) notes.Add((reference.owner, $"{reference} needs the prefab {prefab.name} converted, and then this run again."));
            else notes.Add((reference.owner, $"{reference} must be assigned again."));
        }
    }
}
