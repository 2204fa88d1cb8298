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
        /// A query with the less usual filters. Here and below, <paramref name="ignored"/> replaces the filter's list.
        /// </summary>
        public int Query(KeelQuery query, KeelQueryFilter filter, ReadOnlySpan<BodyId> ignored, Span<KeelHit> hits)
        {
            fixed (BodyId* pinned = &Start(ignored))
                return Query(&query, Ignoring(&filter, pinned, ignored.Length), hits);
        }

        static KeelQueryFilter* Ignoring(KeelQueryFilter* filter, BodyId* bodies, int count)
        {
            filter->ignoredBodies = ToRead(bodies, count);
            return filter;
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
        public void Query(ReadOnlySpan<KeelQuery> queries, Span<KeelHit> hits, Span<KeelQueryResult> results) =>
            Query(queries, null, hits, results);

        public void Query(
            ReadOnlySpan<KeelQuery> queries, KeelQueryFilter filter, ReadOnlySpan<BodyId> ignored, Span<KeelHit> hits,
            Span<KeelQueryResult> results)
        {
            fixed (BodyId* pinned = &Start(ignored))
                Query(queries, Ignoring(&filter, pinned, ignored.Length), hits, results);
        }

        void Query(
            ReadOnlySpan<KeelQuery> queries, KeelQueryFilter* filter, Span<KeelHit> hits, Span<KeelQueryResult> results)
        {
            fixed (KeelQuery* pinnedQueries = &Start(queries))
            fixed (KeelHit* pinnedHits = hits)
            fixed (KeelQueryResult* pinnedResults = results)
            {
                KeelArray queryArray = ToRead(pinnedQueries, queries.Length);
                KeelBuffer hitBuffer = ToWrite(pinnedHits, hits.Length);
                KeelBuffer resultBuffer = ToWrite(pinnedResults, results.Length);
                Check(keel_world_query_batch(Id, &queryArray, filter, &hitBuffer, &resultBuffer));
            }
        }
    }
}
