using System;
using System.IO;
using System.Linq;
using System.Reflection;
using Keel.Editor;
using Keel.Unity;
using UnityEditor;
using UnityEditor.StandIn;
using UnityEngine;
using UnityEngine.StandIn;
using static Keel.Tests.Expect;
using static Keel.Tests.Scene;

namespace Keel.Tests
{
    static class ConvertTests
    {
        public const string Command = "Tools/Keel/Convert Scene or Prefab";

        sealed class Holder : MonoBehaviour
        {
            public Component[] anything;
            public Collider collider;
            public Rigidbody unitys;
            public KeelRigidbody keels;
        }

        static bool Noted(string words) => Player.Notes.Any(note => note.Contains(words));

        /// <summary>Some other value of the same type, that is valid for any setting.</summary>
        static object Changed(object value)
        {
            switch (value)
            {
                case float number: return float.IsInfinity(number) ? 77 : 0.5f * number + 0.3f;
                case bool flag: return !flag;
                case Vector3 vector: return vector + V(1, 2, 3);
                case Quaternion _: return Quaternion.Euler(10, 20, 30);
                case LayerMask _: return (LayerMask)5;
                case Enum choice:
                    return Enum.GetValues(choice.GetType()).Cast<object>().Last(other => !other.Equals(choice));
                case ValueType _:
                    foreach (FieldInfo part in value.GetType()
                        .GetFields(BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic))
                        part.SetValue(value, Changed(part.GetValue(value)));
                    return value;
                default: return value;
            }
        }

        static object Member(object owner, string name) =>
            owner.GetType().GetProperty(name)?.GetValue(owner) ?? owner.GetType().GetField(name)?.GetValue(owner);

        public static void EveryValueIsCarriedOverOrReported()
        {
            using var project = new TemporaryProject();
            string[] unstored = { "velocity", "angularVelocity", "solverIterations",
                "detectCollisions", "motorTorque", "brakeTorque", "steerAngle", "enableProjection" };
            int compared = 0;
            foreach (var (unity, keel) in Counterparts.Components)
            {
                var owner = new GameObject();
                Component old = owner.AddComponent(unity);
                PropertyInfo[] settings = unity.GetProperties()
                    .Where(each => each.CanWrite && each.PropertyType.IsValueType
                        && each.Name != "hideFlags" && !unstored.Contains(each.Name))
                    .Where(each => unity != typeof(WheelCollider) || each.DeclaringType == unity).ToArray();
                foreach (PropertyInfo setting in settings) setting.SetValue(old, Changed(setting.GetValue(old)));
                object[] values = settings.Select(setting => setting.GetValue(old)).ToArray();
                Desk.Choose(Command);
                Component made = owner.GetComponents<Component>().Single(keel.IsInstanceOfType);
                True(old == null);
                void Compare(object before, object after, string name)
                {
                    compared++;
                    if (after is null) True(Noted($"the {name} of"), $"{unity.Name}.{name} is lost unsaid");
                    else if (before.GetType() == after.GetType())
                    True(before.Equals(after), $"{unity.Name}.{name} is {after}, not {before}");
                    else
                        foreach (MemberInfo part in before.GetType().GetMembers()
                            .Where(each => each is FieldInfo || each is PropertyInfo))
                            Compare(Member(before, part.Name), Member(after, part.Name), $"{name}.{part.Name}");
                }
                for (int i = 0; i < settings.Length; i++)
                    Compare(values[i], Member(made, settings[i].Name), settings[i].Name);
            }
            True(compared >= 200, $"only {compared} values");
        }

        public static void ReferencesFollowAndOneUndoPutsAllBack()
        {
            using var project = new TemporaryProject();
            var (anchor, hinge, walker) = (Place<Rigidbody>(Vector3.zero),
                Place<HingeJoint>(Vector3.up), Place<CharacterController>(Vector3.right));
            var (second, holder) = (hinge.Add<HingeJoint>(), Place<Holder>(Vector3.zero));
            (hinge.connectedBody, second.breakForce, walker.height, holder.collider) = (anchor, 5, 3, walker);
            holder.anything = new Component[] { anchor, second, walker, holder };
            hinge.gameObject.SetActive(false);
            GameObject[] owners = { anchor.gameObject, hinge.gameObject, walker.gameObject };
            Component[] before = owners.SelectMany(owner => owner.GetComponents<Component>()).ToArray();
            Desk.Instances.Add(owners[2]);

            Desk.Choose(Command);
            KeelHingeJoint[] hinges = owners[1].GetComponents<KeelHingeJoint>();
            True(hinges[0].connectedBody == owners[0].GetComponent<KeelRigidbody>() && hinges[1].breakForce == 5);
            True(holder.anything.SequenceEqual(new Component[]
                { hinges[0].connectedBody, hinges[1], owners[2].GetComponent<KeelCharacterController>(), holder }));
            True(holder.collider is CapsuleCollider { height: 3 }
                && Noted("converted 5 components") && Noted("instance of a prefab"));

            Undo.PerformUndo();
            True(owners.SelectMany(owner => owner.GetComponents<Component>()).SequenceEqual(before));
            True(holder.collider == walker && holder.anything[1] == second && hinge.connectedBody == anchor);
        }

        public static void WhatAScriptHoldsAsUnitysStaysWithAllThatIsJoinedToIt()
        {
            using var project = new TemporaryProject();
            var (held, chained, free) =
                (Place<Rigidbody>(Vector3.zero), Place<FixedJoint>(Vector3.zero), Place<Rigidbody>(Vector3.zero));
            var (wheel, floater) =
                (Child(chained.transform, Vector3.zero).Add<WheelCollider>(), Place<KeelFloater>(Vector3.zero));
            Place<Holder>(Vector3.zero).unitys = chained.connectedBody = held;
            Desk.Choose(Command);
            True(held && chained && wheel && floater.GetComponent<Rigidbody>() && !free);
            True(Noted("Holder.unitys") && Noted("KeelFloater requires")
                && Noted("converted 1 components, and left 5"));
        }

        public static void AFieldThatHeldAPrefabsBodyGetsKeels()
        {
            using var project = new TemporaryProject();
            GameObject prefab = Desk.SavePrefab(Place<Rigidbody>(Vector3.zero).gameObject, "Assets/Bullet.prefab");
            var holder = Place<Holder>(Vector3.zero);
            Desk.SetStored(holder, "keels", prefab.GetComponent<Rigidbody>());
            Desk.Choose(Command);
            True(holder.keels == null && Noted("needs the prefab"));
            Desk.OpenPrefab = prefab;
            Desk.Choose(Command);
            Desk.OpenPrefab = null;
            Desk.Choose(Command);
            True(holder.keels != null && holder.keels.gameObject == prefab);
        }

        static string Write(string name, string text)
        {
            string path = $"{Application.dataPath}/{name}";
            Directory.CreateDirectory(Path.GetDirectoryName(path));
            File.WriteAllText(path, text.Replace('\'', '"'));
            return path;
        }

        public static void TheReportNamesEachLineThatNeedsAChangeAndNoOther()
        {
            using var project = new TemporaryProject();
            Write("Lib/Lib.asmdef", "{}");
            Write("Old~/Skipped.cs", "using UnityEngine; class Skipped { Rigidbody body; }");
            Write(
                "Own.cs",
                "using UnityEngine;\nclass Joint { Joint next; Rigidbody2D flat; "
                + "void OnTriggerEnter(Collider other) { } void OnCollisionEnter() { } }");
            Write("Flat.cs",
                "using UnityEngine;\nclass Flat { void Touch(Collider2D other) => other.attachedRigidbody.Sleep(); }");
            string path = Write("Lib/Deep/Mixed.cs", string.Join("\n",
                "using UnityEngine;",
                "class Mixed { // A HingeJoint.",
                "  string words = 'Collision // ', more = $'WheelHit {Physics.sleepThreshold}'; /* RaycastHit",
                "  */ Rigidbody[] bodies; UnityEngine.FixedJoint weld; Joint own;",
                "  void Tune() { bodies[0].solverIterations = 9; bodies[1].mass = 2; own.massScale = 1; }",
                "  ArticulationBody arm;",
                "}"));
            string before = File.ReadAllText(path);
            Desk.Choose(Command);
            Equal(string.Join("\n", Player.Notes.Skip(1)), string.Join("\n",
                "Assets/Flat.cs:2: if this is a 3D collider, write GetKeelRigidbody() for attachedRigidbody",
                "Assets/Lib/Deep/Mixed.cs:1: add using Physics = Keel.DropIn.Physics;",
                "Assets/Lib/Deep/Mixed.cs:1: add using Rigidbody = Keel.Unity.KeelRigidbody;",
                "Assets/Lib/Deep/Mixed.cs:3: Keel has nothing for Physics.sleepThreshold",
                "Assets/Lib/Deep/Mixed.cs:4: write */ Rigidbody[] bodies; Keel.Unity.KeelFixedJoint weld; Joint own;",
                "Assets/Lib/Deep/Mixed.cs:5: Keel has nothing for Rigidbody.solverIterations",
                "Assets/Lib/Deep/Mixed.cs:6: ArticulationBody works only with Unity's physics",
                "Assets/Lib/Lib.asmdef:1: add references to Keel.Unity and Keel.Core"));
            Equal(File.ReadAllText(path), before);
        }

        public static void RewritingKeepsAFilesEncodingAndLineEndsAndIsDoneOnce()
        {
            using var project = new TemporaryProject();
            const string Before =
                "using UnityEngine;\r\n// Größe\r\n"
                + "class A { void OnCollisionExit(Collision c) => base.OnCollisionExit(c); }\r\n";
            string after = Before.Replace("OnColl", "OnKeelColl")
                .Replace("//", "using Collision = Keel.DropIn.Collision;\r\n//"), path = Write("A.cs", "");
            foreach (var encoding in new[] { new System.Text.UTF8Encoding(false), System.Text.Encoding.UTF8,
                System.Text.Encoding.Unicode, System.Text.Encoding.GetEncoding("ISO-8859-1") })
            {
                File.WriteAllText(path, Before, encoding);
                new ProjectScripts(Application.dataPath).Rewrite();
                True(File.ReadAllBytes(path).SequenceEqual(encoding.GetPreamble().Concat(encoding.GetBytes(after))),
                    encoding.WebName);
                Equal(new ProjectScripts(Application.dataPath).Changes.Count, 0);
            }
        }
    }
}
