using System;
using UnityEngine;

namespace Keel.Unity
{
    // Each of Unity's queries is one of the shapes below, given to one of the ways of asking.
    public static partial class KeelPhysics
    {
        static KeelHit[] hits = new KeelHit[16];

        /// <summary>
        /// Any of Keel's queries as it stands. Unlike Unity's casts, it reports what it starts inside.
        /// </summary>
        public static bool Query(KeelQuery query, out KeelRaycastHit hitInfo)
        {
            bool isHit = Current.ForQuery().Query(query, out KeelHit hit);
            hitInfo = isHit ? new KeelRaycastHit(hit, FindCollider(hit.collider)) : default;
            return isHit;
        }

        static KeelQuery Sphere(Vector3 center, float radius) =>
            KeelQuery.At(KeelQueryKind.Overlap, center.ToPosition(), Mathf.Abs(radius));

        static KeelQuery Capsule(Vector3 point1, Vector3 point2, float radius)
        {
            KeelQuery query = Sphere(0.5f * (point1 + point2), radius);
            query.halfHeight = 0.5f * Vector3.Distance(point1, point2);
            if (point1 != point2) query.rotation = Quaternion.FromToRotation(Vector3.up, point2 - point1).ToKeel();
            return query;
        }

        /// <summary>A default argument cannot be the identity, so zero stands for it.</summary>
        static KeelQuery Box(Vector3 center, Vector3 halfExtents, Quaternion orientation)
        {
            KeelQuery query = Sphere(center, 0);
            query.halfExtents = halfExtents.Abs().ToKeel();
            if (!orientation.Equals(default)) query.rotation = orientation.ToKeel();
            return query;
        }

        static KeelQuery Filtered(this KeelQuery query, int layerMask, QueryTriggerInteraction triggers)
        {
            query.layers = Conversions.ToLayers(layerMask);
            query.flags = query.flags
                .With(KeelQueryFlags.SkipTriggers, triggers == QueryTriggerInteraction.Ignore)
                .With(KeelQueryFlags.HitTriggers, triggers == QueryTriggerInteraction.Collide);
            return query;
        }

        static KeelQuery Cast(
            this KeelQuery query, Vector3 direction, float maxDistance, int layerMask, QueryTriggerInteraction triggers)
        {
            (query.kind, query.direction, query.maxDistance) = (KeelQueryKind.Cast, direction.ToKeel(), maxDistance);
            query.flags = query.flags.With(KeelQueryFlags.BackFaces, queriesHitBackfaces);
            return query.Filtered(layerMask, triggers);
        }

        /// <summary>No ray reports what it starts inside, though the All and NonAlloc casts of shapes do.</summary>
        static KeelQuery Point(Vector3 origin)
        {
            KeelQuery query = Sphere(origin, 0);
            query.flags = KeelQueryFlags.SkipStartOverlaps;
            return query;
        }

        /// <summary>Unity answers such a cast with a miss, where Keel would refuse it.</summary>
        internal static bool GoesNowhere(in KeelQuery query) =>
            query.kind == KeelQueryKind.Cast
                && (query.maxDistance < 0 || query.direction.ToUnity().Equals(Vector3.zero));

        static bool Closest(this KeelQuery query, out KeelRaycastHit hitInfo)
        {
            hitInfo = default;
            query.flags |= KeelQueryFlags.SkipStartOverlaps;
            return !GoesNowhere(query) && Query(query, out hitInfo);
        }

        static bool Any(this KeelQuery query)
        {
            query.mode = KeelQueryMode.Any;
            if (query.kind == KeelQueryKind.Cast) query.flags |= KeelQueryFlags.SkipStartOverlaps;
            return !GoesNowhere(query) && Current.ForQuery().Query(query, Span<KeelHit>.Empty) > 0;
        }

        /// <summary>Every hit, from near to far. The span lasts until the next query.</summary>
        static Span<KeelHit> Gather(this KeelQuery query)
        {
            if (GoesNowhere(query)) return default;
            query.mode = KeelQueryMode.All;
            World asked = Current.ForQuery();
            int count = asked.Query(query, hits);
            if (Interop.Grow(ref hits, count)) asked.Query(query, hits);
            return new Span<KeelHit>(hits, 0, count);
        }

        static KeelRaycastHit[] Hits(this KeelQuery query)
        {
            Span<KeelHit> found = query.Gather();
            var results = new KeelRaycastHit[found.Length];
            Copy(found, query, results);
            return results;
        }

        static int Hits(this KeelQuery query, KeelRaycastHit[] results) => Copy(query.Gather(), query, results);

        static int Copy(Span<KeelHit> found, in KeelQuery query, Span<KeelRaycastHit> results)
        {
            int count = Mathf.Min(found.Length, results.Length);
            for (int i = 0; i < count; i++)
            {
                ref KeelRaycastHit result = ref results[i];
                result = new KeelRaycastHit(found[i], FindCollider(found[i].collider));
                // Scripts know a start overlap by these. `wayOut` and `native` keep the true values.
                if (result.startsInside)
                    (result.point, result.normal) = (Vector3.zero, -query.direction.ToUnity().normalized);
            }
            return count;
        }

        static KeelCollider[] Colliders(this KeelQuery query)
        {
            Span<KeelHit> found = query.Gather();
            var results = new KeelCollider[found.Length];
            Array.Resize(ref results, Copy(found, results));
            return results;
        }

        static int Colliders(this KeelQuery query, KeelCollider[] results) => Copy(query.Gather(), results);

        static int Copy(Span<KeelHit> found, KeelCollider[] results)
        {
            int count = 0;
            for (int i = 0; i < found.Length && count < results?.Length; i++)
                if (FindCollider(found[i].collider) is KeelCollider collider) results[count++] = collider;
            return count;
        }
    }
}
