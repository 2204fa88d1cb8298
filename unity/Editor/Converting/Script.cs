using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text;
using System.Text.RegularExpressions;

namespace Keel.Editor
{
    /// <summary>
    /// Finds the lines of one script that tie it to Unity's physics. It reads names and not types, so the compiler may
    /// find a few more.
    /// </summary>
    sealed class Script
    {
        static readonly Regex CommentOrString = new Regex(string.Join("|",
            @"//[^\n]*", @"(?s:/\*.*?\*/)", @"'(\\.|[^'\\\n])'", @"@""([^""]|"""")*""", @"\$?""(\\.|[^""\\\n])*"""));
        /// <summary>One that has no parameter is called as it stands.</summary>
        static readonly Regex Message =
            new Regex(@"\bOn(Collision(?:Enter|Stay|Exit)|ControllerColliderHit)(?=\s*\(\s*[^\s)])");
        static readonly Regex Lacking = new Regex(@"\b(ArticulationBody|ConstantForce|PhysicsScene"
            + @"|((Ray|Sphere|Box|Capsule)cast|Overlap\w+|ClosestPoint)Command)\b");
        /// <summary>Such as `bodies[0].mass` or `GetComponent&lt;Rigidbody&gt;().mass`.</summary>
        static readonly Regex MemberAccess =
            new Regex(@"(<(?<owner>\w+)>\(\)|(?<owner>\w+)(\[[^\]]*\])?)\??\.(?=(?<member>\w+))");

        readonly string path;
        readonly Encoding encoding;
        /// <summary>As they are, with any carriage return; and with comments and strings blanked.</summary>
        readonly string[] lines, code;
        readonly string allCode;

        public Script(string path)
        {
            // Latin-1 keeps every byte of a file that has no mark, whatever its encoding is.
            using var reader = new StreamReader(path, Encoding.GetEncoding("ISO-8859-1"), true);
            string text = reader.ReadToEnd();
            allCode = CommentOrString.Replace(text, Blanked);
            (this.path, encoding, lines, code) = (path, reader.CurrentEncoding, text.Split('\n'), allCode.Split('\n'));
        }

        public IEnumerable<string> DeclaredTypes =>
            Regex.Matches(allCode, @"\b(?:class|struct|enum|interface)\s+(\w+)").Select(match => match.Groups[1].Value);

        /// <summary>The holes of an interpolated string are code.</summary>
        static string Blanked(Match match)
        {
            string blanked = match.Value[0] == '$' ? @"\{[^{}]*\}|." : ".";
            return Regex.Replace(match.Value, blanked, part => part.Length > 1 ? part.Value : " ");
        }

        bool Has(string pattern) => Regex.IsMatch(allCode, pattern);

        /// <param name="ownTypes">The project's own, which hide Unity's of the same names.</param>
        public List<ScriptChange> FindChanges(ISet<string> ownTypes)
        {
            Type[] named = Counterparts.All.Keys.Where(type => allCode.Contains(type.Name)).ToArray();
            int import = Array.FindIndex(code, line => Regex.IsMatch(line, @"\busing\s+UnityEngine\s*;"));
            Type[] used = named.Where(
                type => import >= 0 && !ownTypes.Contains(type.Name) && Has($@"(?<![\w.]){type.Name}\b")).ToArray();
            List<ScriptChange> changes = used.Where(type => !Has($@"\busing\s+{type.Name}\s*="))
                .OrderBy(type => type.Name, StringComparer.Ordinal).Select(type => Alias(type, import)).ToList();

            ILookup<string, Type> variables = used
                .SelectMany(type => VariablesOf(type).Append(type.Name).Select(name => (name, type)))
                .ToLookup(each => each.name, each => each.type);
            for (int i = 0; i < lines.Length; i++)
            {
                string text = Rewritten(i, named, variables);
                if (text != lines[i]) changes.Add(new ScriptChange { path = path, line = i + 1, text = text });
                changes.AddRange(Advice(code[i], variables).Distinct()
                    .Select(advice => new ScriptChange { path = path, line = i + 1, advice = advice }));
            }
            return changes;
        }

        ScriptChange Alias(Type type, int import)
        {
            string indent = Regex.Match(lines[import], @"^[ \t]*").Value,
                end = lines[import].EndsWith("\r") ? "\r" : "";
            string text = $"{indent}using {type.Name} = {Counterparts.All[type].FullName};{end}";
            return new ScriptChange { path = path, line = import + 1, isAdded = true, text = text };
        }

        IEnumerable<string> VariablesOf(Type type)
        {
            string declared = $@"(?<![\w.]){type.Name}(\[\]|>)?\s+(?<name>\w+)(\s*,\s*(?<name>\w+)(?=\s*[,;=]))*";
            string inferred = $@"\bvar\s+(?<name>\w+)\s*=[^;]*<{type.Name}>\(\)\s*;";
            return Regex.Matches(allCode, declared + "|" + inferred)
                .SelectMany(match => match.Groups["name"].Captures.Select(capture => capture.Value));
        }

        bool Uses2D => Has(@"\b(Collider|Collision|RaycastHit)2D\b");

        IEnumerable<Group> AttachedBodies(string line, ILookup<string, Type> variables) =>
            Regex.Matches(line, @"(\w*)(?:\[[^\]]*\])?\??\.(attachedRigidbody)\b")
                .Where(match => !variables.Contains(match.Groups[1].Value) && !Has(@"\bKeelCollider\b"))
                .Select(match => match.Groups[2]);

        string Rewritten(int index, Type[] named, ILookup<string, Type> variables)
        {
            string line = code[index];
            var edits = new List<(Group old, string text)>();
            foreach (Match message in Message.Matches(line))
                edits.Add((message, "OnKeel" + message.Groups[1].Value.Replace("Collider", "")));
            edits.AddRange(AttachedBodies(line, variables).Where(_ => !Uses2D)
                .Select(member => (member, "GetKeelRigidbody()")));
            foreach (Type type in named)
            foreach (Match name in Regex.Matches(line, $@"\bUnityEngine\.{type.Name}\b"))
                edits.Add((name, Counterparts.All[type].FullName));
            return edits.OrderByDescending(edit => edit.old.Index)
                .Aggregate(lines[index],
                    (text, edit) => text.Remove(edit.old.Index, edit.old.Length).Insert(edit.old.Index, edit.text));
        }

        IEnumerable<string> Advice(string line, ILookup<string, Type> variables)
        {
            foreach (Match name in Lacking.Matches(line)) yield return $"{name} works only with Unity's physics";
            if (AttachedBodies(line, variables).Any() && Uses2D)
                yield return "if this is a 3D collider, write GetKeelRigidbody() for attachedRigidbody";
            if (Regex.IsMatch(line, @"\bRaycastHit\[\].*\.SweepTestAll\b"))
                yield return "SweepTestAll gives Keel.Unity.KeelRaycastHit[], so write var";
            foreach (Match access in MemberAccess.Matches(line))
            foreach (Type type in variables[access.Groups["owner"].Value])
            {
                string member = access.Groups["member"].Value;
                if (HasMember(type, member) && !HasMember(Counterparts.All[type], member))
                    yield return $"Keel has nothing for {type.Name}.{member}";
            }
        }

        static bool HasMember(Type type, string name) => type.GetMember(name).Length > 0;

        /// <summary>Makes the changes that need no decision.</summary>
        public void Rewrite(IEnumerable<ScriptChange> changes)
        {
            ILookup<int, ScriptChange> byLine = changes.Where(change => change.text != null)
                .ToLookup(change => change.line - 1);
            if (byLine.Count == 0) return;
            IEnumerable<string> Changed(string line, int index) =>
                byLine[index].Where(change => change.isAdded).Select(change => change.text)
                .Prepend(byLine[index].FirstOrDefault(change => !change.isAdded)?.text ?? line);
            File.WriteAllText(path, string.Join("\n", lines.SelectMany(Changed)), encoding);
        }
    }
}
