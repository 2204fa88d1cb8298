using System;
using System.Collections.Generic;
using UnityEngine;

namespace Keel.Unity
{
    /// <summary>Copies the poses of all rigid bodies to their transforms, with one native call.</summary>
    sealed class Poses
    {
        static readonly Comparison<KeelRigidbody> ByDepth = (a, b) => a.depth - b.depth;

        /// <summary>Parents come before their children, whose transforms they would otherwise disturb.</summary>
        readonly List<KeelRigidbody> bodies = new List<KeelRigidbody>(), nested = new List<KeelRigidbody>();
        readonly HashSet<KeelRigidbody> all = new HashSet<KeelRigidbody>();
        BodyId[] ids = { };
        KeelTransform[] transforms = { };
        KeelBodyState[] before = { };
        bool isStale, anyInterpolates;

        ReadOnlySpan<BodyId> Ids => new ReadOnlySpan<BodyId>(ids, 0, bodies.Count);

        /// <summary>A body has changed its parent or its interpolation.</summary>
        public void Invalidate() => isStale = true;

        public void Add(KeelRigidbody body) => isStale |= all.Add(body);
        public void Remove(KeelRigidbody body) => isStale |= all.Remove(body);

        void Refresh()
        {
            if (!isStale) return;
            isStale = anyInterpolates = false;
            bodies.Clear();
            nested.Clear();
            foreach (KeelRigidbody body in all) (body.depth == 0 ? bodies : nested).Add(body);
            nested.Sort(ByDepth);
            bodies.AddRange(nested);
            Interop.Grow(ref ids, bodies.Count);
            Interop.Grow(ref transforms, bodies.Count);
            Interop.Grow(ref before, bodies.Count);
            for (int i = 0; i < bodies.Count; i++)
            {
                (ids[i], bodies[i].poseIndex) = (bodies[i].handle, i);
                anyInterpolates |= bodies[i].interpolation != RigidbodyInterpolation.None;
            }
        }

        public void BeforeStep(World world)
        {
            Refresh();
            world.GetStates(Ids, before);
        }

        public Vector3 VelocityBeforeStep(KeelRigidbody body) =>
            body is null || body.poseIndex < 0 ? Vector3.zero : before[body.poseIndex].linearVelocity.ToUnity();

        public void AfterStep(World world)
        {
            world.GetTransforms(Ids, 1, transforms);
            for (int i = 0; i < bodies.Count; i++) bodies[i].ShowStep(transforms[i]);
        }

        public void Interpolate(World world, float sinceStep, float dt)
        {
            if (!WatchInterpolated()) return;
            float fraction = Mathf.Clamp01(sinceStep / dt);
            world.GetTransforms(Ids, fraction, transforms);
            for (int i = 0; i < bodies.Count; i++) bodies[i].ShowFrame(transforms[i], fraction, sinceStep);
        }

        public void Reset()
        {
            if (!WatchInterpolated()) return;
            foreach (KeelRigidbody body in bodies)
                if (IsDrawnApart(body)) body.ShowStepAgain();
        }

        static bool IsDrawnApart(KeelRigidbody body) =>
            body.interpolation != RigidbodyInterpolation.None || body.depth > 0;

        /// <summary>
        /// What a script has written to their transforms must not be lost. Says whether there are any.
        /// </summary>
        bool WatchInterpolated()
        {
            Refresh();
            if (!anyInterpolates) return false;
            foreach (KeelRigidbody body in bodies)
                if (IsDrawnApart(body)) body.Watch();
            return true;
        }
    }
}
