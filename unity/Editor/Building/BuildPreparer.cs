using System;
using System.IO;
using System.Linq;
using UnityEditor;
using UnityEditor.Build;

namespace Keel.Editor
{
    /// <summary>Stops a build that would have no native library, and cooks the meshes of any other.</summary>
    sealed class BuildPreparer : BuildPlayerProcessor
    {
        public override void PrepareForBuild(BuildPlayerContext context)
        {
            RequireLibrary(context.BuildPlayerOptions.target);
            MeshCooker.Cook(context.BuildPlayerOptions.scenes);
        }

        static void RequireLibrary(BuildTarget target)
        {
            PluginImporter[] libraries = PluginImporter.GetAllImporters()
                .Where(plugin => Path.GetFileNameWithoutExtension(plugin.assetPath) is "keel" or "libkeel").ToArray();
            string[] cpus = libraries.Where(plugin => plugin.GetCompatibleWithPlatform(target))
                .Select(plugin => plugin.GetPlatformData(target, "CPU")).ToArray();
            if (libraries.Length == 0)
                throw new BuildFailedException("This copy of Keel has no native library. Install it from its `upm` branch or from a release's tarball.");
            if (cpus.Length == 0)
                throw new BuildFailedException($"Keel has no native library for {target}, so its physics cannot run there. This copy has "
                    + string.Join(", ", libraries.Select(plugin => plugin.assetPath.Split(new[] { "Plugins/" }, StringSplitOptions.None).Last())) + ".");
            if (target != BuildTarget.Android) return;
            string[] lacking = Enum.GetValues(typeof(AndroidArchitecture)).Cast<AndroidArchitecture>()
                .Where(cpu => cpu != AndroidArchitecture.All && (PlayerSettings.Android.targetArchitectures & cpu) != 0)
                .Select(cpu => cpu.ToString()).Except(cpus, StringComparer.OrdinalIgnoreCase).ToArray();
            if (lacking.Length > 0)
                throw new BuildFailedException(
                    $"Keel has no native library for Android on {string.Join(" or ", lacking)}. In the Player settings, choose IL2CPP and only {string.Join(" or ", cpus)}.");
        }
    }
}
