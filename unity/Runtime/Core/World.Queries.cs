using System;
using static Keel.Interop;
using static Keel.Native;

namespace Keel
{
    public sealed unsafe partial class World
    {
        public bool Query(KeelQuery query, out KeelHit hit)
        {
            KeelHit found = default;
            int count = Query(query, new Span<KeelHit>(&found, 1));
            hit = found;
            return count > 0;
        }

        /// <summary>A span that is too short gets the nearest hits. Queries may run on many threads at once.</summary>
        public int Query(KeelQuery query, Span<KeelHit> hits) => Query(&query, null, hits);

        /// <summary>
        /// A query with the less usual filters. <paramref name="ignored"/> replaces the filter's own list.
        /// </summary>
        public int Query(KeelQuery query, KeelQueryFilter filter, ReadOnlySpan<BodyId> ignored, Span<KeelHit> hits)
        {
            fixed (BodyId* pinned = &Start(ignored))
            {
                filter.ignoredBodies = ToRead(pinned, ignored.Length);
                return Query(&query, &filter, hits);
            }
        }

        int Query(KeelQuery* query, KeelQueryFilter* filter, Span<KeelHit> hits)
        {
            uint count;
            fixed (KeelHit* pinned = hits)
            {
                KeelBuffer buffer = ToWrite(pinned, hits.Length);
                Check(keel_world_query(Id, query, filter, &buffer, &count));
            }
            return Count(count);
        }

        /// <summary>
        /// Runs queries on the world's threads. Each gets an equal run of the hits, and its own status.
        /// </summary>
        public void Query(ReadOnlySpan<KeelQuery> queries, Span<KeelHit> hits, Span<KeelQueryResult> results)
        {
            fixed (KeelQuery* pinnedQueries = &Start(queries))
            fixed (KeelHit* pinnedHits = hits)
            fixed (KeelQueryResult* pinnedResults = results)
            {
                KeelArray queryArray = ToRead(pinnedQueries, queries.Length);
                KeelBuffer hitBuffer = ToWrite(pinnedHits, hits.Length);
                KeelBuffer resultBuffer = ToWrite(pinnedResults, results.Length);
                Check(keel_world_query_batch(Id, &queryArray, null, &hitBuffer, &resultBuffer));
            }
        }

        /// <summary>Sweeps a query's shape along the arc that a body would fly, up to its first hit.</summary>
        public KeelLanding CastTrajectory(
            KeelQuery query, KeelTrajectory trajectory, Span<KeelPosition> path, out KeelHit hit)
        {
            KeelLanding landing = KeelLanding.Default;
            KeelHit found = default;
            fixed (KeelPosition* pinned = path)
            {
                KeelBuffer points = ToWrite(pinned, path.Length), hits = ToWrite(&found, 1);
                Check(keel_world_cast_trajectory(Id, &query, &trajectory, null, &points, &hits, &landing));
            }
            hit = found;
            return landing;
        }
    }
}
