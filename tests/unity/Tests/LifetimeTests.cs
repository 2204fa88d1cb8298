using System;
using System.IO;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Keel.Unity;
using UnityEngine;
using UnityEngine.StandIn;
using static Keel.Tests.Expect;
using static Keel.Tests.Scene;

namespace Keel.Tests
{
    static class LifetimeTests
    {
        static int Workers() => Directory.GetDirectories("/proc/self/task").Count(task =>
        {
            try
            {
                return File.ReadAllText(task + "/comm").StartsWith("keel");
            }
            catch (Exception exception) when (exception is IOException || exception is UnauthorizedAccessException)
            {
                return false;
            }
        });

        /// <summary>
        /// The kernel lists a thread for a moment after it has been joined, and names it after it has started.
        /// </summary>
        static void ExpectWorkers(int count) =>
            True(SpinWait.SpinUntil(() => Workers() == count, 10_000), $"{Workers()} workers, not {count}");

        /// <summary>A hundred cubes with listeners, on the calling thread and four more.</summary>
        static ulong PlayCubes(int steps)
        {
            Place<KeelWorld>(Vector3.zero).threads = 5;
            Floor();
            Listener[] listeners = Enumerable.Range(0, 100)
                .Select(i => Cube(V(i % 5 * 1.1f + i / 25 * 0.2f, 0.6f + i / 25 * 1.1f, i / 5 % 5 * 1.1f)))
                .Select(cube => cube.Add<Listener>()).ToArray();
            int mainThread = Environment.CurrentManagedThreadId;
            foreach (Listener listener in listeners)
                listener.onEnter = _ => Equal(Environment.CurrentManagedThreadId, mainThread);
            Player.Run(steps * Time.fixedDeltaTime);
            True(listeners[0].enters > 0 && Player.Errors.Count == 0);
            return KeelPhysics.world.Hash;
        }

        static World abandoned;

        sealed class Guest : MarshalByRefObject
        {
            public ulong Play(bool stops)
            {
                Program.Play();
                ulong hash = PlayCubes(15);
                ExpectWorkers(4);
                if (stops) Player.Stop();
                else abandoned = Pile.Build(100, threads: 5);
                return hash;
            }
        }

        static ulong PlayInNewDomain(bool stops)
        {
            AppDomain domain = AppDomain.CreateDomain("scripts");
            object guest =
                typeof(AppDomain).GetMethod("CreateInstanceAndUnwrap", new[] { typeof(string), typeof(string) })
                .Invoke(domain, new object[] { typeof(Guest).Assembly.FullName, typeof(Guest).FullName });
            ulong hash = ((Guest)guest).Play(stops);
            AppDomain.Unload(domain);
            return hash;
        }

        [MonoOnly]
        public static void FiftyDomainReloadsLeaveNoThreadOrMemoryBehind()
        {
            ulong hash = PlayInNewDomain(stops: true);
            long baseline = Probe.probe_live_bytes();
            for (int reload = 0; reload < 50; reload++)
            {
                // Every tenth domain is unloaded in mid-play, and with a second world that nobody has disposed.
                Equal(PlayInNewDomain(stops: reload % 10 != 0), hash);
                ExpectWorkers(0);
                Equal(Probe.probe_live_bytes(), baseline);
            }
            using (Pile.Build(100)) True(Probe.probe_live_bytes() > baseline);
        }

        public static void AHundredWorldsInTurnAndTwoAtOnceHaveOneHash()
        {
            ulong hash = Probe.probe_pile_hash(30, 600);
            for (int run = 0; run < 100; run++) Equal(Pile.Hash(30, 600), hash);
            using var start = new Barrier(2);
            Task<ulong> Racer() => Task.Factory.StartNew(() =>
            {
                start.SignalAndWait();
                return Pile.Hash(30, 600);
            }, TaskCreationOptions.LongRunning);
            foreach (Task<ulong> racer in new[] { Racer(), Racer() }) Equal(racer.Result, hash);
        }

        public static void PlayWithoutADomainReloadStartsAfresh()
        {
            ulong hash = PlayCubes(30);
            for (int play = 0; play < 5; play++)
            {
                (KeelPhysics.gravity, KeelPhysics.autoSimulation) = (Vector3.up, false);
                Player.Stop();
                ExpectWorkers(0);
                Program.Play();
                Equal(PlayCubes(30), hash);
            }
        }

        sealed class LastWords : MonoBehaviour
        {
            public bool hasSpoken;

            void OnDestroy() => hasSpoken = !KeelPhysics.Raycast(Vector3.up, Vector3.down);
        }

        public static void AQueryWhileTheSceneClosesLeavesNoObjectBehind()
        {
            Floor();
            var last = Place<LastWords>(Vector3.zero);
            Player.Stop();
            True(last.hasSpoken);
        }

        public static void ARecompileInMidSwingChangesNothing()
        {
            (Vector3, float) Swing(bool recompiles)
            {
                var hinge = Cube(V(2, 0, 0)).Add<KeelHingeJoint>();
                (hinge.anchor, hinge.axis) = (V(-2, 0, 0), Vector3.forward);
                Player.Run(0.4f);
                if (recompiles) Player.Recompile(Simulation.Shutdown);
                Player.Run(0.4f);
                var result = (hinge.transform.position, hinge.angle);
                Player.Stop();
                Program.Play();
                return result;
            }
            var ((position, angle), (positionAfter, angleAfter)) = (Swing(false), Swing(true));
            True(angle < -60);
            Near(positionAfter, position, 0.01);
            Near(angleAfter, angle, 0.3);
        }

        public static void AWorldThatIsForgottenIsFreed()
        {
            // On another thread, so that no stack is left holding it.
            var thread = new Thread(() => Pile.Build(1, threads: 3));
            thread.Start();
            thread.Join();
            True(SpinWait.SpinUntil(() =>
            {
                GC.Collect();
                GC.WaitForPendingFinalizers();
                return Workers() == 0;
            }, 10_000));
        }
    }
}
