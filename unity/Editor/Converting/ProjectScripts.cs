using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;

namespace Keel.Editor
{
    /// <summary>The changes that all the scripts in a folder need.</summary>
    sealed class ProjectScripts
    {
        readonly List<(Script script, List<ScriptChange> changes)> found;

        public ProjectScripts(string folder)
        {
            List<Script> scripts = Directory.GetFiles(folder, "*.cs", SearchOption.AllDirectories)
                .Select(path => path.Replace('\\', '/')).Where(path => !IsHidden(path.Substring(folder.Length)))
                .OrderBy(path => path, StringComparer.Ordinal).Select(path => new Script(path)).ToList();
            var ownTypes = new HashSet<string>(scripts.SelectMany(script => script.DeclaredTypes));
            found = scripts.ConvertAll(script => (script, script.FindChanges(ownTypes)));
            Changes = found.SelectMany(each => each.changes).ToList();
            Changes.AddRange(Changes.Where(change => change.text != null).Select(change => AssemblyOf(change.path, folder))
                .Distinct().Where(path => path != null && !RefersToKeel(path))
                .Select(path => new ScriptChange { path = path, line = 1, advice = "add references to Keel.Unity and Keel.Core" }).ToList());
        }

        public List<ScriptChange> Changes { get; }

        /// <summary>Unity does not import these.</summary>
        static bool IsHidden(string path) => path.Contains("~/") || path.Contains("/.");

        static string AssemblyOf(string script, string top)
        {
            for (string folder = Path.GetDirectoryName(script); folder.Length >= top.Length; folder = Path.GetDirectoryName(folder))
                if (Directory.GetFiles(folder, "*.asmdef").FirstOrDefault() is string assembly) return assembly.Replace('\\', '/');
            return null;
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
