using System;
using System.Runtime.CompilerServices;
using UnityEngine;
using UnityEngine.StandIn;

namespace Keel.Tests
{
    sealed class Failure : Exception
    {
        public Failure(int line, string message) : base($"line {line}: {message}") { }
    }

    static class Expect
    {
        public static void True(bool holds, string what = "it is false", [CallerLineNumber] int line = 0)
        {
            if (!holds) throw new Failure(line, what);
        }

        public static void Equal<T>(T actual, T expected, [CallerLineNumber] int line = 0) =>
            True(Equals(actual, expected), $"{actual} is not {expected}", line);

        public static void Near(double actual, double expected, double tolerance, [CallerLineNumber] int line = 0) =>
            True(Math.Abs(actual - expected) <= tolerance, $"{actual} is not {expected} ± {tolerance}", line);

        public static void Near(Vector3 actual, Vector3 expected, double tolerance, [CallerLineNumber] int line = 0) =>
            True(Vector3.Distance(actual, expected) <= tolerance, $"{actual} is not {expected} ± {tolerance}", line);

        public static KeelException Refused(Action call, [CallerLineNumber] int line = 0) =>
            Throws<KeelException>(call, line);

        public static T Throws<T>(Action call, [CallerLineNumber] int line = 0) where T : Exception
        {
            try
            {
                call();
            }
            catch (T exception)
            {
                return exception;
            }
            throw new Failure(line, "it was not refused");
        }

        /// <summary>Exactly one error has been logged, and it has these words.</summary>
        public static void Logged(string words, [CallerLineNumber] int line = 0)
        {
            True(Player.Errors.Count == 1
                && Player.Errors[0].Contains(words), $"{Player.Errors.Count} errors were logged", line);
            Player.Errors.Clear();
        }

        /// <summary>The second of two runs allocates no managed memory.</summary>
        public static void NoGarbage(Action run, [CallerLineNumber] int line = 0)
        {
            long Allocated(Action action)
            {
                long before = GC.GetAllocatedBytesForCurrentThread();
                action();
                return GC.GetAllocatedBytesForCurrentThread() - before;
            }
            True(
                Allocated(() => GC.KeepAlive(new object())) > 0, "this runtime does not count small allocations", line);
            run();
            Equal(Allocated(run), 0, line);
        }
    }
}
