using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;

namespace Keel.Editor
{
    /// <summary>The changes that all the scripts in a folder need.</summary>
    sealed class ProjectScripts
    {
        const string NeedsReferences = "add references to Keel.Unity and Keel.Core";

        readonly List<(Script script, List<ScriptChange> changes)> found;

        public ProjectScripts(string folder)
        {
            List<Script> scripts = Directory.GetFiles(folder, "*.cs", SearchOption.AllDirectories)
                .Select(path => path.Replace('\\', '/')).Where(path => !IsHidden(path.Substring(folder.Length)))
                .OrderBy(path => path, StringComparer.Ordinal).Select(path => new Script(path)).ToList();
            var ownTypes = new HashSet<string>(scripts.SelectMany(script => script.DeclaredTypes));
            found = scripts.ConvertAll(script => (script, script.FindChanges(ownTypes)));
            Changes = found.SelectMany(each => each.changes).ToList();
            IEnumerable<string> assemblies = Changes.Where(change => change.text != null)
                .Select(change => AssemblyOf(change.path, folder));
            foreach (string path in assemblies.Distinct().Where(path => path != null && !RefersToKeel(path)).ToList())
                Changes.Add(new ScriptChange { path = path, line = 1, advice = NeedsReferences });
        }

        public List<ScriptChange> Changes { get; }

        /// <summary>Unity does not import these.</summary>
        static bool IsHidden(string path) => path.Contains("~/") || path.Contains("/.");

        static string AssemblyOf(string path, string top)
        {
            string folder = Path.GetDirectoryName(path);
            if (folder.Length < top.Length) return null;
            string own = Directory.GetFiles(folder, "*.asmdef").FirstOrDefault();
            return own?.Replace('\\', '/') ?? AssemblyOf(folder, top);
        }

        static bool RefersToKeel(string assembly)
        {
            const string KeelUnityGuid = "7cf1fb0afd578ebd0ac6b94bcfa301a4";
            string text = File.ReadAllText(assembly);
            return text.Contains("\"Keel.Unity\"") || text.Contains(KeelUnityGuid);
        }

        public void Rewrite()
        {
            foreach (var (script, changes) in found) script.Rewrite(changes);
        }
    }
}
