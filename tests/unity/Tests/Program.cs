using System;
using System.Diagnostics;
using System.Linq;
using System.Reflection;
using Keel.Unity;
using UnityEngine.StandIn;

namespace Keel.Tests
{
    /// <summary>
    /// Runs each public static method of the classes whose names end in Tests, each in a Play of its own.
    /// </summary>
    static class Program
    {
        public static bool IsMono => Type.GetType("Mono.Runtime") != null;

        public static void Play() => Player.Play(typeof(KeelPhysics).Assembly);

        static int Main(string[] arguments)
        {
            MethodInfo[] tests = typeof(Program).Assembly.GetTypes()
                .Where(type => type.Name.EndsWith("Tests"))
                .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static))
                .Where(test => IsMono || !test.IsDefined(typeof(MonoOnly)))
                .Where(test => arguments.All(Name(test).Contains))
                .ToArray();
            var clock = Stopwatch.StartNew();
            int failed = tests.Count(test => !Passes(test));
            var (runtime, seconds) = (IsMono ? "Mono" : ".NET", clock.Elapsed.TotalSeconds);
            Console.WriteLine($"{runtime}: {tests.Length - failed} passed, {failed} failed, in {seconds:F1} s");
            return failed > 0 || tests.Length == 0 ? 1 : 0;
        }

        static string Name(MethodInfo test) => $"{test.DeclaringType.Name}.{test.Name}";

        static bool Passes(MethodInfo test)
        {
            Player.Errors.Clear();
            Player.Notes.Clear();
            Play();
            try
            {
                test.Invoke(null, null);
            }
            catch (TargetInvocationException thrown)
            {
                Player.Errors.Add(
                    thrown.InnerException is Failure failure ? failure.Message : thrown.InnerException.ToString());
            }
            Player.Stop();
            foreach (string error in Player.Errors.Distinct()) Console.WriteLine($"FAILED {Name(test)}: {error}");
            return Player.Errors.Count == 0;
        }
    }

    /// <summary>For a test that unloads an AppDomain, which .NET 8 cannot.</summary>
    sealed class MonoOnly : Attribute { }
}
