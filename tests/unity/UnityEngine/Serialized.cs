using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;

[assembly: System.Runtime.CompilerServices.InternalsVisibleTo("UnityEditor")]

namespace UnityEngine.StandIn
{
    /// <summary>What Unity stores of a component, and the copies that it makes from that.</summary>
    public static class Serialized
    {
        const BindingFlags Own =
            BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance | BindingFlags.DeclaredOnly;

        /// <summary>Those declared below the stand-in's own base classes.</summary>
        internal static IEnumerable<FieldInfo> AllFields(Type type)
        {
            Type[] bases = { typeof(MonoBehaviour), typeof(Behaviour), typeof(Component), typeof(Object), null };
            for (; !bases.Contains(type); type = type.BaseType)
                foreach (FieldInfo field in type.GetFields(Own))
                    yield return field;
        }

        /// <summary>The fields that a scene stores. Of a built-in component, those are its properties.</summary>
        public static IEnumerable<FieldInfo> Fields(Type type) => AllFields(type).Where(field =>
            field.DeclaringType.Assembly == typeof(Object).Assembly && typeof(Component).IsAssignableFrom(type)
                ? field.Name.EndsWith("BackingField")
                : (field.IsPublic || field.IsDefined(typeof(SerializeField))) && !field.IsNotSerialized);

        /// <summary>A built-in component stores its property `mass` as `m_Mass`.</summary>
        public static string NameOf(FieldInfo field) => field.Name[0] != '<' ? field.Name
            : "m_" + char.ToUpperInvariant(field.Name[1]) + field.Name.Substring(2, field.Name.IndexOf('>') - 2);

        /// <summary>A field's value, with each object that it refers to replaced.</summary>
        internal static object Map(object value, Func<Object, Object> replace)
        {
            if (value is Object item) return replace(item);
            if (!(value is Array array)) return value;
            var copy = (Array)array.Clone();
            for (int i = 0; i < copy.Length; i++) copy.SetValue(Map(copy.GetValue(i), replace), i);
            return copy;
        }

        internal static Object Clone(Object original, Action<Transform> place)
        {
            if (original is ScriptableObject)
            {
                var asset = (Object)Activator.CreateInstance(original.GetType());
                foreach (FieldInfo field in Fields(asset.GetType())) field.SetValue(asset, field.GetValue(original));
                asset.name = original.name + "(Clone)";
                return asset;
            }
            GameObject top = original as GameObject ?? ((Component)original).gameObject;
            var copies = new Dictionary<Object, Object>();
            GameObject made = CopyTree(top, copies);
            made.name += "(Clone)";
            foreach (var (from, to) in copies.Where(pair => pair.Key is Component))
            foreach (FieldInfo field in Fields(from.GetType()))
                field.SetValue(to, Map(field.GetValue(from), item => copies.GetValueOrDefault(item, item)));
            made.SetActive(false);
            place(made.transform);
            foreach (Component component in made.GetComponentsInChildren<Component>(true)) component.Added();
            made.SetActive(top.activeSelf);
            return copies[original];
        }

        static GameObject CopyTree(GameObject from, Dictionary<Object, Object> copies)
        {
            var made = new GameObject(from.name) { layer = from.layer, tag = from.tag };
            made.SetActive(from.activeSelf);
            (copies[from], copies[from.transform]) = (made, made.transform);
            foreach (Component component in from.components.Skip(1))
            {
                Component copy = made.Attach(component.GetType());
                if (copy is Behaviour behaviour) behaviour.isEnabled = ((Behaviour)component).isEnabled;
                (copies[component], copy.hideFlags) = (copy, component.hideFlags);
            }
            foreach (Transform child in from.transform.children)
                CopyTree(child.owner, copies).transform.Link(made.transform);
            return made;
        }
    }
}
