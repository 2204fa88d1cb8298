using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using static Keel.Tests.Expect;

namespace Keel.Tests
{
    static unsafe class LayoutTests
    {
        static IEnumerable<Type> Structs =>
            typeof(Native).Assembly.GetExportedTypes().Where(type => type.IsValueType && !type.IsEnum);

        static FieldInfo[] Fields(Type type) => type
            .GetFields(BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic)
                .OrderBy(field => field.MetadataToken).ToArray();

        static Type Plain(Type type) =>
            type.IsEnum ? Enum.GetUnderlyingType(type) : type.IsPointer ? typeof(IntPtr) : type;

        static IEnumerable<(int offset, Type type)> Leaves(Type type, int offset = 0) => Plain(type).IsPrimitive
            ? new[] { (offset, Plain(type)) }
            : Fields(type)
                .SelectMany(field => Leaves(field.FieldType, offset + (int)Marshal.OffsetOf(type, field.Name)));

        static object Call(string method, Type type) =>
            typeof(LayoutTests).GetMethod(method, BindingFlags.NonPublic | BindingFlags.Static).MakeGenericMethod(type)
                .Invoke(null, null);

        struct Padded<T> where T : unmanaged
        {
            public byte first;
            public T value;
        }

        static int Alignment<T>() where T : unmanaged => sizeof(Padded<T>) - sizeof(T);

        static string Describe<T>() where T : unmanaged => $"{typeof(T).Name} {sizeof(T)} {Alignment<T>()}"
            + string.Concat(Leaves(typeof(T)).Select(leaf => $" {leaf.offset}+{Marshal.SizeOf(leaf.type)}"));

        public static void EveryStructHasOneLayoutInCSharpCAndRust()
        {
            string[] Sorted(string lines) => lines.Trim().Split('\n').OrderBy(line => line, StringComparer.Ordinal)
                .ToArray();
            string[] managed = Sorted(string.Join("\n", Structs.Select(type => Call(nameof(Describe), type))));
            foreach (string other in new[] { Marshal.PtrToStringAnsi(Probe.probe_layout()),
                File.ReadAllText("rust-layout.txt") })
            {
                Equal(Sorted(other).Length, managed.Length);
                foreach (var (native, own) in Sorted(other).Zip(managed, ValueTuple.Create)) Equal(own, native);
            }
        }

        /// <summary>A value whose numbers count up, set field by field.</summary>
        static object Counting(Type type, ref int next)
        {
            if (type.IsEnum) return Enum.ToObject(type, next++);
            if (type.IsPrimitive) return Convert.ChangeType(next++, type);
            object value = Activator.CreateInstance(type);
            foreach (FieldInfo field in Fields(type).Where(field => !field.FieldType.IsPointer))
                field.SetValue(value, Counting(field.FieldType, ref next));
            return value;
        }

        static IEnumerable<double> Numbers(object value) => Plain(value.GetType()).IsPrimitive
            ? new[] { Convert.ToDouble(value) }
            : Fields(value.GetType()).Where(field => !field.FieldType.IsPointer)
                .SelectMany(field => Numbers(field.GetValue(value)));

        static bool RoundTrip<T>() where T : unmanaged
        {
            // As poorly aligned as the type allows.
            byte* room = stackalloc byte[sizeof(T) + 32];
            var record = (T*)(((ulong)room + 15) / 16 * 16 + (ulong)Alignment<T>());
            int next = 1;
            *record = (T)Counting(typeof(T), ref next);
            return Probe.probe_count_up(typeof(T).Name, record) == 0
                && Numbers(*record).SequenceEqual(Enumerable.Range(2, next - 1).Select(Convert.ToDouble));
        }

        public static void EveryFieldCrossesToCAndBackExactly()
        {
            foreach (Type type in Structs) True((bool)Call(nameof(RoundTrip), type), type.Name);
        }

        public static void NothingNeedsMarshallingOrCallsBack()
        {
            bool IsBlittable(Type type) => Plain(type).IsPrimitive && type != typeof(bool) && type != typeof(char);
            foreach (Type type in Structs) True(Leaves(type).All(leaf => IsBlittable(leaf.type)), type.Name);
            MethodInfo[] functions = typeof(Native).GetMethods(BindingFlags.Public | BindingFlags.Static);
            True(functions.Length > 100);
            foreach (MethodInfo function in functions)
            {
                IEnumerable<Type> parameters = function.GetParameters().Select(each => each.ParameterType);
                True(parameters.Append(function.ReturnType).All(IsBlittable), function.Name);
                Marshal.Prelink(function);
            }
        }
    }
}
