using System;
using System.Collections.Generic;
using System.Linq;
using Keel.Unity;
using UnityEditor;
using UnityEngine;
using Object = UnityEngine.Object;

namespace Keel.Editor
{
    /// <summary>
    /// Replaces Unity's bodies, joints, controllers and wheels with Keel's, as one step of Undo. A component that a
    /// script can hold only as Unity's stays for a later run, so that the reference is not lost.
    /// </summary>
    sealed class Converter
    {
        const string UndoName = "Convert to Keel";

        public readonly List<(Object about, string text)> notes = new List<(Object, string)>();

        readonly List<Component> chosen;
        readonly List<Reference> references;
        readonly Dictionary<Component, KeelComponent> made = new Dictionary<Component, KeelComponent>();

        public Converter(IEnumerable<GameObject> roots)
        {
            ILookup<bool, Component> byConvertible = roots
                .SelectMany(root => root.GetComponentsInChildren<Component>(true))
                .Where(each => each != null && !(each is Transform || each is ColliderMirror))
                .ToLookup(each => Counterparts.Of(each) != null);
            // Bodies come first, since the others require them.
            chosen = byConvertible[true].OrderBy(each => each is Rigidbody ? 0 : 1).ToList();
            references = byConvertible[false].SelectMany(Reference.AllIn).ToList();
        }

        public (int converted, int left) Run()
        {
            int left = LeaveWhatIsHeld();
            Undo.IncrementCurrentGroup();
            int group = Undo.GetCurrentGroup();
            foreach (Component old in chosen) made[old] = (KeelComponent)Add(old.gameObject, Counterparts.Of(old));
            foreach (Component old in chosen) Fill(old, made[old]);
            MoveReferences();
            NoteInstances();
            foreach (Component old in Enumerable.Reverse(chosen)) Undo.DestroyObjectImmediate(old);
            Undo.SetCurrentGroupName(UndoName);
            Undo.CollapseUndoOperations(group);
            return (made.Count, left);
        }

        void Note(Object about, string text) => notes.Add((about, text));

        static string Named(Component component) => $"{component.GetType().Name} of {component.name}";

        int LeaveWhatIsHeld()
        {
            ILookup<int, Reference> byTarget = references.ToLookup(reference => reference.targetId);
            var held = new HashSet<Component>();
            foreach (Component component in chosen)
            {
                if (!(Holdouts.Reason(component, byTarget[component.GetInstanceID()]) is string reason)) continue;
                held.Add(component);
                Note(component, $"The {Named(component)} stays, with all that is joined to it: {reason}.");
            }
            Holdouts.Spread(held, chosen);
            return chosen.RemoveAll(held.Contains);
        }

        static Component Add(GameObject owner, Type type)
        {
            Component added = Undo.AddComponent(owner, type);
            Undo.RegisterCompleteObjectUndo(added, UndoName);
            return added;
        }

        void Fill(Component old, KeelComponent next)
        {
            foreach (string lost in Values.Copy(old, next, other => other == null ? null : made[other]))
                Note(next, $"Keel has nothing for the {lost} of the {Named(old)}.");
            if (next is KeelCharacterController controller && controller.Twin == null)
                controller.Fit((CapsuleCollider)Add(old.gameObject, typeof(CapsuleCollider)));
            KeelRigidbody chassis = next is KeelWheelCollider ? old.GetComponentInParent<KeelRigidbody>(true) : null;
            if (chassis != null && !chassis.TryGetComponent(out KeelVehicle _))
                Add(chassis.gameObject, typeof(KeelVehicle));
        }

        void MoveReferences()
        {
            Dictionary<int, Component> byId = chosen.ToDictionary(old => old.GetInstanceID());
            foreach (Reference reference in references)
            {
                if (!byId.TryGetValue(reference.targetId, out Component old)) FollowIntoPrefab(reference);
                else if (reference.Takes(made[old].GetType())) reference.Set(made[old]);
                else reference.Set(((KeelCharacterController)made[old]).Twin);
            }
        }

        /// <summary>
        /// Mends a field, such as a gun's bullet, whose component went when its prefab was converted.
        /// </summary>
        void FollowIntoPrefab(Reference reference)
        {
            if (reference.Takes(typeof(MonoBehaviour)) || !Counterparts.Components.Values.Any(reference.Takes)) return;
            Object target = EditorUtility.InstanceIDToObject(reference.targetId);
            if (target is KeelComponent && target != null) return;
            GameObject prefab = reference.Prefab;
            if (prefab != null && target != null)
            {
                Note(reference.owner, $"{reference} needs the prefab {prefab.name} converted, and this run again.");
                return;
            }
            Component[] all = prefab == null
                ? Array.Empty<Component>()
                : prefab.GetComponentsInChildren<Component>(true);
            Component[] fitting = Array.FindAll(all, each => each != null && reference.Takes(each.GetType()));
            if (fitting.Length == 1) reference.Set(fitting[0]);
            else Note(reference.owner, $"{reference} must be assigned again.");
        }

        void NoteInstances()
        {
            foreach (GameObject root in chosen.Select(PrefabUtility.GetNearestPrefabInstanceRoot).Distinct())
                if (root != null)
                    Note(root, $"{root.name} is an instance of a prefab, and is converted by overrides. "
                        + "Revert them if you convert the prefab.");
        }
    }
}
