using System;
using System.IO;
using UnityEngine.StandIn;

namespace Keel.Tests
{
    /// <summary>An empty project in edit mode, with a folder that lasts until it is disposed.</summary>
    sealed class TemporaryProject : IDisposable
    {
        readonly string before = Player.Project;

        public TemporaryProject()
        {
            Player.Project = Path.Combine(Path.GetTempPath(), "keel-" + Path.GetRandomFileName());
            Directory.CreateDirectory(UnityEngine.Application.dataPath);
            UnityEditor.StandIn.Desk.Open(typeof(Editor.Converter).Assembly);
        }

        public void Dispose()
        {
            Directory.Delete(Player.Project, true);
            (Player.Project, Unity.MeshGeometry.readInEditor) = (before, null);
        }
    }
}
