using System;
using UnityEngine;

namespace Keel.Unity
{
    /// <summary>Each of Unity's queries is one of the shapes here, given to one of the ways of asking.</summary>
    static class Asking
    {
        /// <summary>In metres: Keel's largest shape. Scripts write infinity for "everything".</summary>
        const float MaxSize = 1e6f;

        static KeelHit[] hits = new KeelHit[16];

        /// <summary>Turns a hit or a collider into the type that the caller's class of queries gives.</summary>
        static class Given<T>
        {
            public static readonly Func<KeelRaycastHit, T> Hit =
                (Func<KeelRaycastHit, KeelRaycastHit>)(hit => hit) as Func<KeelRaycastHit, T>
                ?? (Func<KeelRaycastHit, DropIn.RaycastHit>)(hit => hit) as Func<KeelRaycastHit, T>;

            public static readonly Func<KeelCollider, T> Collider =
                (Func<KeelCollider, KeelCollider>)(collider => collider) as Func<KeelCollider, T>
                ?? (Func<KeelCollider, Collider>)(collider => collider) as Func<KeelCollider, T>;
        }

        public static KeelRaycastHit Hit(in KeelHit hit) => new KeelRaycastHit(hit, KeelPhysics.FindCollider(hit.collider));

        public static bool IsConvex(Shape shape) => shape.Info.kind <= KeelShapeKind.Hull;

        static float Sized(float size) => Math.Min(Mathf.Abs(size), MaxSize);

        public static KeelQuery Sphere(Vector3 center, float radius) =>
            KeelQuery.At(KeelQueryKind.Overlap, center.ToPosition(), Sized(radius));

        public static KeelQuery Capsule(Vector3 point1, Vector3 point2, float radius)
        {
            KeelQuery query = Sphere(0.5f * (point1 + point2), radius);
            query.halfHeight = 0.5f * Vector3.Distance(point1, point2);
            if (point1 != point2) query.rotation = Quaternion.FromToRotation(Vector3.up, point2 - point1).ToKeel();
            return query;
        }

        /// <summary>A default argument cannot be the identity, so zero stands for it.</summary>
        public static KeelQuery Box(Vector3 center, Vector3 halfExtents, Quaternion orientation)
        {
            KeelQuery query = Sphere(center, 0);
            query.halfExtents = new KeelVec3(Sized(halfExtents.x), Sized(halfExtents.y), Sized(halfExtents.z));
            if (!orientation.Equals(default)) query.rotation = orientation.ToKeel();
            return query;
        }

        public static KeelQuery Filtered(this KeelQuery query, int layerMask, QueryTriggerInteraction triggers)
        {
            query.layers = Conversions.ToLayers(layerMask);
            query.flags = query.flags
                .With(KeelQueryFlags.SkipTriggers, triggers == QueryTriggerInteraction.Ignore)
                .With(KeelQueryFlags.HitTriggers, triggers == QueryTriggerInteraction.Collide);
            return query;
        }

        public static KeelQuery Cast(
            this KeelQuery query, Vector3 direction, float maxDistance, int layerMask, QueryTriggerInteraction triggers)
        {
            (query.kind, query.direction, query.maxDistance) = (KeelQueryKind.Cast, direction.ToKeel(), maxDistance);
            query.flags = query.flags.With(KeelQueryFlags.BackFaces, KeelPhysics.queriesHitBackfaces);
            return query.Filtered(layerMask, triggers);
        }

        /// <summary>No ray reports what it starts inside, though the All and NonAlloc casts of shapes do.</summary>
        public static KeelQuery Point(Vector3 origin)
        {
            KeelQuery query = Sphere(origin, 0);
            query.flags = KeelQueryFlags.SkipStartOverlaps;
            return query;
        }

        /// <summary>Unity answers such a cast with a miss, where Keel would refuse it.</summary>
        public static bool GoesNowhere(in KeelQuery query) =>
            query.kind == KeelQueryKind.Cast
                && (query.maxDistance < 0 || query.direction.ToUnity().Equals(Vector3.zero));

        public static bool First<THit>(this KeelQuery query, out THit hitInfo)
        {
            bool isHit = Simulation.Current.ForQuery().Query(query, out KeelHit hit);
            hitInfo = isHit ? Given<THit>.Hit(Hit(hit)) : default;
            return isHit;
        }

        public static bool Closest<THit>(this KeelQuery query, out THit hitInfo)
        {
            hitInfo = default;
            query.flags |= KeelQueryFlags.SkipStartOverlaps;
            return !GoesNowhere(query) && query.First(out hitInfo);
        }

        public static bool Any(this KeelQuery query)
        {
            query.mode = KeelQueryMode.Any;
            if (query.kind == KeelQueryKind.Cast) query.flags |= KeelQueryFlags.SkipStartOverlaps;
            return !GoesNowhere(query) && Simulation.Current.ForQuery().Query(query, Span<KeelHit>.Empty) > 0;
        }

        /// <summary>From near to far. The span lasts until the next query.</summary>
        public static Span<KeelHit> Gather(World world, in KeelQuery query)
        {
            if (GoesNowhere(query)) return default;
            int count = world.Query(query, hits);
            if (Interop.Grow(ref hits, count)) world.Query(query, hits);
            return new Span<KeelHit>(hits, 0, count);
        }

        static Span<KeelHit> All(this KeelQuery query)
        {
            query.mode = KeelQueryMode.All;
            return Gather(Simulation.Current.ForQuery(), query);
        }

        public static THit[] Hits<THit>(this KeelQuery query)
        {
            Span<KeelHit> found = query.All();
            var results = new THit[found.Length];
            CopyHits(found, query, results);
            return results;
        }

        public static int Hits<THit>(this KeelQuery query, THit[] results) => CopyHits(query.All(), query, results);

        static int CopyHits<THit>(Span<KeelHit> found, in KeelQuery query, THit[] results)
        {
            int count = Mathf.Min(found.Length, results?.Length ?? 0);
            for (int i = 0; i < count; i++)
            {
                KeelRaycastHit result = Hit(found[i]);
                // Scripts know a start overlap by these. `wayOut` and `native` keep the true values.
                if (result.startsInside)
                    (result.point, result.normal) = (Vector3.zero, -query.direction.ToUnity().normalized);
                results[i] = Given<THit>.Hit(result);
            }
            return count;
        }

        public static TCollider[] Colliders<TCollider>(this KeelQuery query)
        {
            Span<KeelHit> found = query.All();
            var results = new TCollider[found.Length];
            Array.Resize(ref results, CopyColliders(found, results));
            return results;
        }

        public static int Colliders<TCollider>(this KeelQuery query, TCollider[] results) => CopyColliders(query.All(), results);

        static int CopyColliders<TCollider>(Span<KeelHit> found, TCollider[] results)
        {
            int count = 0;
            for (int i = 0; i < found.Length && count < results?.Length; i++)
                if (KeelPhysics.FindCollider(found[i].collider) is KeelCollider collider)
                    results[count++] = Given<TCollider>.Collider(collider);
            return count;
        }
    }
}
