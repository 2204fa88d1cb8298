using System;
using System.IO;
using UnityEngine.StandIn;

namespace Keel.Tests
{
    /// <summary>An empty project folder for the stand-in, until it is disposed.</summary>
    sealed class TemporaryProject : IDisposable
    {
        readonly string before = Player.Project;

        public TemporaryProject()
        {
            Player.Project = Path.Combine(Path.GetTempPath(), "keel-" + Path.GetRandomFileName());
            Directory.CreateDirectory(UnityEngine.Application.dataPath);
        }

        public void Dispose()
        {
            Directory.Delete(Player.Project, true);
            Player.Project = before;
        }
    }
}
