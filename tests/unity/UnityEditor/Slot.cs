using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine.StandIn;
using Object = UnityEngine.Object;

namespace UnityEditor.StandIn
{
    /// <summary>One stored value of a component: a field, or an item of an array.</summary>
    sealed class Slot
    {
        /// <summary>
        /// References that their fields can no longer hold. The Inspector shows them as "Type mismatch".
        /// </summary>
        static readonly Dictionary<(Object, string), object> mismatched = new Dictionary<(Object, string), object>();

        public string path;
        public Type type;
        Object owner;
        Func<object> get;
        Action<object> set;

        public object Value
        {
            get => get() ?? mismatched.GetValueOrDefault((owner, path));
            set
            {
                bool fits = value is null || type.IsInstanceOfType(value);
                mismatched[(owner, path)] = fits ? null : value;
                set(fits ? value : null);
            }
        }

        public static IEnumerable<Slot> AllOf(Object owner) => Serialized.Fields(owner.GetType()).SelectMany(field =>
            field.GetValue(owner) is Array array
                ? Enumerable.Range(0, array.Length).Select(i => new Slot
                {
                    owner = owner, path = $"{Serialized.NameOf(field)}.Array.data[{i}]",
                    type = field.FieldType.GetElementType(),
                    get = () => array.GetValue(i), set = value => array.SetValue(value, i),
                })
                : new[]
                {
                    new Slot
                    {
                        owner = owner, path = Serialized.NameOf(field), type = field.FieldType,
                        get = () => field.GetValue(owner), set = value => field.SetValue(owner, value),
                    },
                });
    }
}
