using System;
using System.IO;
using System.Linq;
using System.Text.RegularExpressions;
using UnityEditor;
using UnityEditor.Build;

namespace Keel.Editor
{
    /// <summary>Stops a build that would have no native library, and cooks the meshes of any other.</summary>
    sealed class BuildPreparer : BuildPlayerProcessor
    {
        public override void PrepareForBuild(BuildPlayerContext context)
        {
            if (Obstacle(context.BuildPlayerOptions.target) is string obstacle)
                throw new BuildFailedException(obstacle);
            MeshCooker.Cook(context.BuildPlayerOptions.scenes);
        }

        static string Obstacle(BuildTarget target)
        {
            PluginImporter[] libraries = PluginImporter.GetAllImporters()
                .Where(plugin => Path.GetFileNameWithoutExtension(plugin.assetPath) is "keel" or "libkeel").ToArray();
            if (libraries.Length == 0)
                return "This copy of Keel has no native library. Install it from its `upm` branch, or from a release.";
            string[] cpus = libraries.Where(plugin => plugin.GetCompatibleWithPlatform(target))
                .Select(plugin => plugin.GetPlatformData(target, "CPU")).ToArray();
            if (cpus.Length > 0) return target == BuildTarget.Android ? AndroidObstacle(cpus) : null;
            string had = string.Join(", ", libraries.Select(each => Regex.Replace(each.assetPath, ".*Plugins/", "")));
            return $"Keel has no native library for {target}, so its physics cannot run there. This copy has {had}.";
        }

        static string AndroidObstacle(string[] cpus)
        {
            string[] lacking = Enum.GetValues(typeof(AndroidArchitecture)).Cast<AndroidArchitecture>()
                .Where(cpu => cpu != AndroidArchitecture.All && (PlayerSettings.Android.targetArchitectures & cpu) != 0)
                .Select(cpu => cpu.ToString()).Except(cpus, StringComparer.OrdinalIgnoreCase).ToArray();
            if (lacking.Length == 0) return null;
            return $"Keel has no native library for Android on {string.Join(" or ", lacking)}. "
                + $"In the Player settings, choose IL2CPP and only {string.Join(" or ", cpus)}.";
        }
    }
}
