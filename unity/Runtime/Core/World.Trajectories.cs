using System;
using static Keel.Interop;
using static Keel.Native;

namespace Keel
{
    public sealed unsafe partial class World
    {
        /// <summary>Sweeps a query's shape along the arc that a body would fly, up to its first hit.</summary>
        public KeelLanding CastTrajectory(
            KeelQuery query, KeelTrajectory trajectory, Span<KeelPosition> path, out KeelHit hit) =>
            CastTrajectory(&query, &trajectory, null, path, out hit);

        public KeelLanding CastTrajectory(
            KeelQuery query, KeelTrajectory trajectory, KeelQueryFilter filter, ReadOnlySpan<BodyId> ignored,
            Span<KeelPosition> path, out KeelHit hit)
        {
            fixed (BodyId* pinned = &Start(ignored))
                return CastTrajectory(&query, &trajectory, Ignoring(&filter, pinned, ignored.Length), path, out hit);
        }

        KeelLanding CastTrajectory(
            KeelQuery* query, KeelTrajectory* trajectory, KeelQueryFilter* filter, Span<KeelPosition> path,
            out KeelHit hit)
        {
            KeelLanding landing = KeelLanding.Default;
            KeelHit found = default;
            fixed (KeelPosition* pinned = path)
            {
                KeelBuffer points = ToWrite(pinned, path.Length), hits = ToWrite(&found, 1);
                Check(keel_world_cast_trajectory(Id, query, trajectory, filter, &points, &hits, &landing));
            }
            hit = found;
            return landing;
        }

        /// <summary>
        /// Casts on the world's threads. Each gets an equal run of the paths and of the hits, and its own status.
        /// </summary>
        public void CastTrajectories(
            ReadOnlySpan<KeelQuery> queries, ReadOnlySpan<KeelTrajectory> trajectories, Span<KeelPosition> paths,
            Span<KeelHit> hits, Span<KeelLanding> landings) =>
            CastTrajectories(queries, trajectories, KeelQueryFilter.Default, default, paths, hits, landings);

        public void CastTrajectories(
            ReadOnlySpan<KeelQuery> queries, ReadOnlySpan<KeelTrajectory> trajectories, KeelQueryFilter filter,
            ReadOnlySpan<BodyId> ignored, Span<KeelPosition> paths, Span<KeelHit> hits, Span<KeelLanding> landings)
        {
            fixed (KeelQuery* pinnedQueries = &Start(queries))
            fixed (KeelTrajectory* pinnedTrajectories = &Start(trajectories))
            fixed (BodyId* pinnedIgnored = &Start(ignored))
            fixed (KeelPosition* pinnedPaths = paths)
            fixed (KeelHit* pinnedHits = hits)
            fixed (KeelLanding* pinnedLandings = landings)
            {
                KeelArray queryArray = ToRead(pinnedQueries, queries.Length);
                KeelArray trajectoryArray = ToRead(pinnedTrajectories, trajectories.Length);
                KeelBuffer pathBuffer = ToWrite(pinnedPaths, paths.Length);
                KeelBuffer hitBuffer = ToWrite(pinnedHits, hits.Length);
                KeelBuffer landingBuffer = ToWrite(pinnedLandings, landings.Length);
                Check(keel_world_cast_trajectory_batch(
                    Id, &queryArray, &trajectoryArray, Ignoring(&filter, pinnedIgnored, ignored.Length), &pathBuffer,
                    &hitBuffer, &landingBuffer));
            }
        }
    }
}
