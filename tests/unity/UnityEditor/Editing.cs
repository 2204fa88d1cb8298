// This folder stands in for the parts of UnityEditor that the package uses, as the one beside it does for UnityEngine.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using UnityEditor.StandIn;
using UnityEngine;
using UnityEngine.StandIn;
using Object = UnityEngine.Object;

namespace UnityEditor
{
    public class Undo
    {
        static readonly Stack<(int group, Action undo)> steps = new Stack<(int, Action)>();
        static int group;

        public static void IncrementCurrentGroup() => group++;
        public static int GetCurrentGroup() => group;
        public static void SetCurrentGroupName(string name) { }
        public static void CollapseUndoOperations(int groupIndex) { }

        internal static void Record(Action undo) => steps.Push((group, undo));

        public static Component AddComponent(GameObject gameObject, Type type)
        {
            int before = gameObject.components.Count;
            Component added = gameObject.AddComponent(type);
            foreach (Component each in gameObject.components.Skip(before)) Record(each.Remove);
            return added;
        }

        public static void RegisterCompleteObjectUndo(Object objectToUndo, string name)
        {
            foreach (FieldInfo field in Serialized.Fields(objectToUndo.GetType()))
            {
                object old = field.GetValue(objectToUndo);
                Record(() => field.SetValue(objectToUndo, old));
            }
        }

        public static void DestroyObjectImmediate(Object objectToUndo)
        {
            var component = (Component)objectToUndo;
            List<Component> beside = component.owner.components;
            foreach (RequireComponent need in beside.SelectMany(other => other.GetType().GetCustomAttributes<RequireComponent>(true)))
                if (need.m_Type0.IsInstanceOfType(component) && beside.Count(need.m_Type0.IsInstanceOfType) == 1)
                    Player.Errors.Add($"cannot remove {component.GetType().Name}, because another component depends on it");
            int index = beside.IndexOf(component);
            component.Remove();
            Record(() =>
            {
                component.isDestroyed = false;
                beside.Insert(index, component);
            });
        }

        public static void PerformUndo()
        {
            for (int last = steps.Peek().group; steps.Count > 0 && steps.Peek().group == last;) steps.Pop().undo();
        }
    }

    public enum SerializedPropertyType { Generic = -1, ObjectReference = 5 }

    public class SerializedObject : IDisposable
    {
        internal readonly List<Action> edits = new List<Action>();
        readonly Object target;

        public SerializedObject(Object obj) => target = obj;

        public SerializedProperty GetIterator() => new SerializedProperty(this, Slot.AllOf(target));
        public SerializedProperty FindProperty(string propertyPath) => GetIterator().Seek(propertyPath);
        public void Dispose() { }

        public bool ApplyModifiedProperties()
        {
            edits.ForEach(edit => edit());
            return edits.Count > 0;
        }
    }

    public class SerializedProperty
    {
        readonly SerializedObject owner;
        readonly IEnumerator<Slot> slots;

        internal SerializedProperty(SerializedObject owner, IEnumerable<Slot> slots) => (this.owner, this.slots) = (owner, slots.GetEnumerator());

        public string propertyPath => slots.Current.path;
        public string type => $"PPtr<${slots.Current.type.Name}>";
        public bool boolValue => (bool)slots.Current.Value;
        public int objectReferenceInstanceIDValue => (slots.Current.Value as Object)?.GetInstanceID() ?? 0;

        public SerializedPropertyType propertyType =>
            typeof(Object).IsAssignableFrom(slots.Current.type) ? SerializedPropertyType.ObjectReference : SerializedPropertyType.Generic;

        public Object objectReferenceValue
        {
            set
            {
                (Slot slot, object old) = (slots.Current, slots.Current.Value);
                owner.edits.Add(() => slot.Value = slot.type.IsInstanceOfType(value) ? value : null);
                owner.edits.Add(() => Undo.Record(() => slot.Value = old));
            }
        }

        public bool Next(bool enterChildren) => slots.MoveNext();

        internal SerializedProperty Seek(string path) => !Next(true) ? null : propertyPath == path ? this : Seek(path);
    }

    [AttributeUsage(AttributeTargets.Method)]
    public sealed class MenuItem : Attribute
    {
        public string menuItem;
        public bool validate;

        public MenuItem(string itemName, bool isValidateFunction = false) => (menuItem, validate) = (itemName, isValidateFunction);
    }

    [AttributeUsage(AttributeTargets.Method)] public sealed class InitializeOnLoadMethodAttribute : Attribute { }

    public sealed class EditorApplication
    {
        public delegate void CallbackFunction();

        public static CallbackFunction delayCall;

        public static bool isPlayingOrWillChangePlaymode => Application.isPlaying;
    }

    public class EditorUtility
    {
        public static bool DisplayDialog(string title, string message, string ok, string cancel) => Desk.AgreesToDialogs;

        public static Object InstanceIDToObject(int instanceID) =>
            Player.objects.SelectMany(each => each.components).FirstOrDefault(each => each.GetInstanceID() == instanceID);
    }

    public class SessionState
    {
        static readonly Dictionary<string, bool> flags = new Dictionary<string, bool>();

        public static bool GetBool(string key, bool defaultValue) => flags.GetValueOrDefault(key, defaultValue);
        public static void SetBool(string key, bool value) => flags[key] = value;
    }

    public enum StaticEditorFlags { BatchingStatic = 4 }

    public sealed class GameObjectUtility
    {
        public static bool AreStaticEditorFlagsSet(GameObject go, StaticEditorFlags flags) => go.isStatic;
    }
}

namespace UnityEditor.Callbacks
{
    [AttributeUsage(AttributeTargets.Method)] public sealed class DidReloadScripts : Attribute { }
}
