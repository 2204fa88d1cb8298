using System;
using System.IO;
using System.Linq;
using System.Text.RegularExpressions;
using UnityEditor.StandIn;

namespace UnityEditor
{
    public enum BuildTarget { StandaloneOSX = 2, StandaloneWindows = 5, iOS = 9, Android = 13, StandaloneWindows64 = 19, WebGL = 20, StandaloneLinux64 = 24 }

    [Flags] public enum AndroidArchitecture : uint { None = 0, ARMv7 = 1, ARM64 = 2, X86_64 = 8, All = 0xffffffff }

    public sealed class PlayerSettings
    {
        public class Android
        {
            public static AndroidArchitecture targetArchitectures { get; set; } = AndroidArchitecture.ARMv7;
        }
    }

    public struct BuildPlayerOptions
    {
        public string[] scenes { get; set; }
        public BuildTarget target { get; set; }
    }

    public class EditorBuildSettingsScene
    {
        public string path { get; set; }
        public bool enabled { get; set; } = true;
    }

    public class EditorBuildSettings
    {
        public static EditorBuildSettingsScene[] scenes => Desk.Scenes.Keys.Select(path => new EditorBuildSettingsScene { path = path }).ToArray();
    }

    /// <summary>It reads the .meta files below the project's folder.</summary>
    public sealed class PluginImporter
    {
        public string assetPath { get; private set; }

        public static PluginImporter[] GetAllImporters() =>
            Directory.GetFiles(UnityEngine.StandIn.Player.Project, "*.meta", SearchOption.AllDirectories).OrderBy(meta => meta)
                .Where(meta => File.ReadAllText(meta).Contains("PluginImporter:"))
                .Select(meta => new PluginImporter { assetPath = Path.ChangeExtension(meta, null) }).ToArray();

        public bool GetCompatibleWithPlatform(BuildTarget platform) => Settings(platform).Contains("enabled: 1");
        public string GetPlatformData(BuildTarget platform, string key) => Regex.Match(Settings(platform), key + ": (.*)").Groups[1].Value;

        string Settings(BuildTarget platform)
        {
            string name = platform switch
            {
                BuildTarget.StandaloneOSX => "OSXUniversal",
                BuildTarget.StandaloneWindows => "Win",
                BuildTarget.StandaloneWindows64 => "Win64",
                BuildTarget.StandaloneLinux64 => "Linux64",
                _ => platform.ToString(),
            };
            return File.ReadAllText(assetPath + ".meta").Split("- first:").FirstOrDefault(entry => entry.Contains($": {name}\n    second:")) ?? "";
        }
    }
}

namespace UnityEditor.Build
{
    public class BuildFailedException : Exception
    {
        public BuildFailedException(string message) : base(message) { }
    }

    public class BuildPlayerContext
    {
        public BuildPlayerOptions BuildPlayerOptions { get; internal set; }
    }

    public abstract class BuildPlayerProcessor
    {
        public abstract void PrepareForBuild(BuildPlayerContext buildPlayerContext);
    }

    public interface IProcessSceneWithReport
    {
        int callbackOrder { get; }

        void OnProcessScene(UnityEngine.SceneManagement.Scene scene, Reporting.BuildReport report);
    }
}

namespace UnityEditor.Build.Reporting
{
    public sealed class BuildReport { }
}
