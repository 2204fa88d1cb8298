using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using Keel.Unity;
using UnityEngine;
using static Keel.Tests.Expect;

namespace Keel.Tests
{
    /// <summary>The rules that the public interface keeps.</summary>
    static class InterfaceTests
    {
        static IEnumerable<Type> Exported =>
            typeof(World).Assembly.GetExportedTypes().Concat(typeof(KeelPhysics).Assembly.GetExportedTypes());

        public static void NoClassIsOpenToInheritance()
        {
            foreach (Type type in Exported.Where(type => type.IsClass))
                True(type.IsSealed || type.IsAbstract, type.Name);
        }

        public static void ScenesStoreOnlyPrivateFieldsNamedAsUnitysAre()
        {
            const BindingFlags Own = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic;
            foreach (Type type in Exported.Where(typeof(UnityEngine.Object).IsAssignableFrom))
            foreach (FieldInfo field in type.GetFields(Own).Where(field => field.DeclaringType == type))
                True(!field.IsPublic && field.IsDefined(typeof(SerializeField)) == field.Name.StartsWith("m_"),
                    $"{type.Name}.{field.Name}");
        }

        public static void EveryFieldOfFlagsHasATypeOfItsOwn()
        {
            foreach (FieldInfo field in Exported.Select(type => type.GetField("flags")).Where(field => field != null))
                True(field.FieldType.IsDefined(typeof(FlagsAttribute)), field.DeclaringType.Name);
        }
    }
}
