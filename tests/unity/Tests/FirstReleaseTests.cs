using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Text.RegularExpressions;
using Keel.Unity;
using UnityEngine;
using UnityEngine.StandIn;
using static Keel.Tests.Expect;
using Object = UnityEngine.Object;

namespace Keel.Tests
{
    /// <summary>
    /// Saved/FirstRelease.unity has every component of the first release, written from that release's classes and .meta
    /// files, with each field changed from its default. After a `#` is what that release's public property read.
    /// </summary>
    static class FirstReleaseTests
    {
        static Type ScriptOf(string guid)
        {
            string meta = Directory.GetFiles(Repository.PathOf("unity"), "*.cs.meta", SearchOption.AllDirectories)
                .Single(file => File.ReadAllText(file).Contains(guid));
            return typeof(KeelPhysics).Assembly.GetType(
                "Keel.Unity." + Path.GetFileName(meta).Replace(".cs.meta", ""), true);
        }

        static FieldInfo Field(Type type, string name) =>
            Serialized.Fields(type).SingleOrDefault(field => field.Name == name)
                ?? throw new Failure(0, $"{type.Name} has lost {name}");

        static object Parse(Queue<string> words, Type type, Dictionary<string, Object> objects)
        {
            string word = words.Dequeue();
            if (word == "[")
            {
                var items = new List<object>();
                while (words.Peek() != "]") items.Add(Parse(words, type.GetElementType(), objects));
                var array = Array.CreateInstance(type.GetElementType(), items.Count);
                Array.Copy(items.ToArray(), array, items.Count);
                return array;
            }
            if (typeof(Object).IsAssignableFrom(type)) return objects[words.ElementAt(1)];
            if (type == typeof(LayerMask)) return (LayerMask)int.Parse(words.ElementAt(1));
            if (type.IsEnum) return Enum.ToObject(type, int.Parse(word));
            if (word != "{")
                return type == typeof(bool)
                    ? word == "1"
                    : Convert.ChangeType(word, type, CultureInfo.InvariantCulture);
            object value = Activator.CreateInstance(type);
            while ((word = words.Dequeue()) != "}")
                Field(type, word).SetValue(value, Parse(words, Field(type, word).FieldType, objects));
            return value;
        }

        public static void ItsSceneOpensWithEveryValueAndPlays()
        {
            Player.Stop();
            string[] documents = File.ReadAllText(Repository.PathOf("tests/unity/Saved/FirstRelease.unity"))
                .Split("--- !u!114 &").Skip(1).ToArray();
            var terrain = new TerrainData { heightmapResolution = 3, size = Vector3.one };
            var objects = new Dictionary<string, Object> { ["4300000"] = Scene.Octahedron(), ["15600000"] = terrain };
            string IdOf(string document) => document.Substring(0, document.IndexOf('\n'));
            foreach (string document in documents)
            {
                Type type = ScriptOf(Regex.Match(document, @"guid: (\w+)").Groups[1].Value);
                string owner = Regex.Match(document, @"m_GameObject: \{fileID: (\d+)").Groups[1].Value;
                if (!objects.ContainsKey(owner))
                    objects[owner] = Scene.Child(null, Scene.V(0, 0, 30 * objects.Count)).gameObject;
                objects[IdOf(document)] = owner == "0"
                    ? (Object)Activator.CreateInstance(type)
                    : ((GameObject)objects[owner]).AddComponent(type);
            }
            int values = 0;
            foreach (string document in documents)
            {
                Object opened = objects[IdOf(document)];
                Match[] lines = Regex.Matches(document, @"  (m_\w+): (.*) # (\w+) = (.*)").ToArray();
                foreach (Match line in lines)
                {
                    FieldInfo field = Field(opened.GetType(), line.Groups[1].Value);
                    var words = new Queue<string>(
                        Regex.Matches(line.Groups[2].Value, @"[\w.+-]+|[][{}]").Select(word => word.Value));
                    field.SetValue(opened, Parse(words, field.FieldType, objects));
                }
                foreach (Match line in lines)
                {
                    object read = opened.GetType().GetProperty(line.Groups[3].Value).GetValue(opened);
                    // A struct may have gained fields, at its end.
                    True(Describe(read).StartsWith(line.Groups[4].Value),
                        $"{opened.GetType().Name}.{line.Groups[3]} is {Describe(read)}");
                }
                values += lines.Length;
            }
            Equal(values, 210);

            Program.Play();
            foreach (Object opened in objects.Values)
                if (opened.GetType().GetProperty("id")?.GetValue(opened) is object id)
                    True(Convert.ToUInt64(id) != 0, $"{opened} is not in the world");
            KeelColliderDef box = KeelPhysics.world.Get(objects.Values.OfType<KeelBoxCollider>().First().id);
            Equal((box.frictionCombine, box.restitutionCombine), (KeelCombine.Minimum, KeelCombine.Multiply));
            Player.Run(0.1f);
        }

        static string Describe(object value) => value switch
        {
            Object asset => asset.GetType().Name,
            LayerMask mask => Describe(mask.value),
            IConvertible plain => plain.ToString(CultureInfo.InvariantCulture),
            Array array => string.Concat(array.Cast<object>().Select(Describe)),
            _ =>
                string.Concat(
                    value.GetType().GetFields().Select(field => $"{field.Name} {Describe(field.GetValue(value))};")),
        };
    }
}
