using UnityEngine;
using static Keel.Unity.Asking;

namespace Keel.Unity
{
    // Lists of hits are sorted, and a buffer that is too short gets the nearest.
    public static partial class KeelPhysics
    {
        public static bool Raycast(
            Vector3 origin, Vector3 direction, float maxDistance = Mathf.Infinity,
            int layerMask = DefaultRaycastLayers,
            QueryTriggerInteraction queryTriggerInteraction = QueryTriggerInteraction.UseGlobal) =>
            Point(origin).Cast(direction, maxDistance, layerMask, queryTriggerInteraction).Any();

        public static bool Raycast(
            Vector3 origin, Vector3 direction, out KeelRaycastHit hitInfo, float maxDistance = Mathf.Infinity,
            int layerMask = DefaultRaycastLayers,
            QueryTriggerInteraction queryTriggerInteraction = QueryTriggerInteraction.UseGlobal) =>
            Point(origin).Cast(direction, maxDistance, layerMask, queryTriggerInteraction).Closest(out hitInfo);

        public static KeelRaycastHit[] RaycastAll(
            Vector3 origin, Vector3 direction, float maxDistance = Mathf.Infinity,
            int layerMask = DefaultRaycastLayers,
            QueryTriggerInteraction queryTriggerInteraction = QueryTriggerInteraction.UseGlobal) =>
            Point(origin).Cast(direction, maxDistance, layerMask, queryTriggerInteraction).Hits<KeelRaycastHit>();

        public static int RaycastNonAlloc(
            Vector3 origin, Vector3 direction, KeelRaycastHit[] results, float maxDistance = Mathf.Infinity,
            int layerMask = DefaultRaycastLayers,
            QueryTriggerInteraction queryTriggerInteraction = QueryTriggerInteraction.UseGlobal) =>
            Point(origin).Cast(direction, maxDistance, layerMask, queryTriggerInteraction).Hits(results);

        public static bool Raycast(
            Ray ray, float maxDistance = Mathf.Infinity,
            int layerMask = DefaultRaycastLayers,
            QueryTriggerInteraction queryTriggerInteraction = QueryTriggerInteraction.UseGlobal) =>
            Point(ray.origin).Cast(ray.direction, maxDistance, layerMask, queryTriggerInteraction).Any();

        public static bool Raycast(
            Ray ray, out KeelRaycastHit hitInfo, float maxDistance = Mathf.Infinity,
            int layerMask = DefaultRaycastLayers,
            QueryTriggerInteraction queryTriggerInteraction = QueryTriggerInteraction.UseGlobal) =>
            Point(ray.origin).Cast(ray.direction, maxDistance, layerMask, queryTriggerInteraction).Closest(out hitInfo);

        public static KeelRaycastHit[] RaycastAll(
            Ray ray, float maxDistance = Mathf.Infinity,
            int layerMask = DefaultRaycastLayers,
            QueryTriggerInteraction queryTriggerInteraction = QueryTriggerInteraction.UseGlobal) =>
            Point(ray.origin).Cast(ray.direction, maxDistance, layerMask, queryTriggerInteraction)
                .Hits<KeelRaycastHit>();

        public static int RaycastNonAlloc(
            Ray ray, KeelRaycastHit[] results, float maxDistance = Mathf.Infinity,
            int layerMask = DefaultRaycastLayers,
            QueryTriggerInteraction queryTriggerInteraction = QueryTriggerInteraction.UseGlobal) =>
            Point(ray.origin).Cast(ray.direction, maxDistance, layerMask, queryTriggerInteraction).Hits(results);

        public static bool Linecast(
            Vector3 start, Vector3 end,
            int layerMask = DefaultRaycastLayers,
            QueryTriggerInteraction queryTriggerInteraction = QueryTriggerInteraction.UseGlobal) =>
            Raycast(start, end - start, Vector3.Distance(start, end), layerMask, queryTriggerInteraction);

        public static bool Linecast(
            Vector3 start, Vector3 end, out KeelRaycastHit hitInfo,
            int layerMask = DefaultRaycastLayers,
            QueryTriggerInteraction queryTriggerInteraction = QueryTriggerInteraction.UseGlobal) =>
            Raycast(start, end - start, out hitInfo, Vector3.Distance(start, end), layerMask, queryTriggerInteraction);

        public static bool SphereCast(
            Vector3 origin, float radius, Vector3 direction, out KeelRaycastHit hitInfo,
            float maxDistance = Mathf.Infinity,
            int layerMask = DefaultRaycastLayers,
            QueryTriggerInteraction queryTriggerInteraction = QueryTriggerInteraction.UseGlobal) =>
            Sphere(origin, radius).Cast(direction, maxDistance, layerMask, queryTriggerInteraction)
                .Closest(out hitInfo);

        public static KeelRaycastHit[] SphereCastAll(
            Vector3 origin, float radius, Vector3 direction, float maxDistance = Mathf.Infinity,
            int layerMask = DefaultRaycastLayers,
            QueryTriggerInteraction queryTriggerInteraction = QueryTriggerInteraction.UseGlobal) =>
            Sphere(origin, radius).Cast(direction, maxDistance, layerMask, queryTriggerInteraction)
                .Hits<KeelRaycastHit>();

        public static int SphereCastNonAlloc(
            Vector3 origin, float radius, Vector3 direction, KeelRaycastHit[] results,
            float maxDistance = Mathf.Infinity,
            int layerMask = DefaultRaycastLayers,
            QueryTriggerInteraction queryTriggerInteraction = QueryTriggerInteraction.UseGlobal) =>
            Sphere(origin, radius).Cast(direction, maxDistance, layerMask, queryTriggerInteraction).Hits(results);

        public static bool SphereCast(
            Ray ray, float radius, float maxDistance = Mathf.Infinity,
            int layerMask = DefaultRaycastLayers,
            QueryTriggerInteraction queryTriggerInteraction = QueryTriggerInteraction.UseGlobal) =>
            Sphere(ray.origin, radius).Cast(ray.direction, maxDistance, layerMask, queryTriggerInteraction).Any();

        public static bool SphereCast(
            Ray ray, float radius, out KeelRaycastHit hitInfo, float maxDistance = Mathf.Infinity,
            int layerMask = DefaultRaycastLayers,
            QueryTriggerInteraction queryTriggerInteraction = QueryTriggerInteraction.UseGlobal) =>
            Sphere(ray.origin, radius).Cast(ray.direction, maxDistance, layerMask, queryTriggerInteraction)
                .Closest(out hitInfo);

        public static KeelRaycastHit[] SphereCastAll(
            Ray ray, float radius, float maxDistance = Mathf.Infinity,
            int layerMask = DefaultRaycastLayers,
            QueryTriggerInteraction queryTriggerInteraction = QueryTriggerInteraction.UseGlobal) =>
            Sphere(ray.origin, radius).Cast(ray.direction, maxDistance, layerMask, queryTriggerInteraction)
                .Hits<KeelRaycastHit>();

        public static int SphereCastNonAlloc(
            Ray ray, float radius, KeelRaycastHit[] results, float maxDistance = Mathf.Infinity,
            int layerMask = DefaultRaycastLayers,
            QueryTriggerInteraction queryTriggerInteraction = QueryTriggerInteraction.UseGlobal) =>
            Sphere(ray.origin, radius).Cast(ray.direction, maxDistance, layerMask, queryTriggerInteraction)
                .Hits(results);

        public static bool CapsuleCast(
            Vector3 point1, Vector3 point2, float radius, Vector3 direction, float maxDistance = Mathf.Infinity,
            int layerMask = DefaultRaycastLayers,
            QueryTriggerInteraction queryTriggerInteraction = QueryTriggerInteraction.UseGlobal) =>
            Capsule(point1, point2, radius).Cast(direction, maxDistance, layerMask, queryTriggerInteraction).Any();

        public static bool CapsuleCast(
            Vector3 point1, Vector3 point2, float radius, Vector3 direction, out KeelRaycastHit hitInfo,
            float maxDistance = Mathf.Infinity,
            int layerMask = DefaultRaycastLayers,
            QueryTriggerInteraction queryTriggerInteraction = QueryTriggerInteraction.UseGlobal) =>
            Capsule(point1, point2, radius).Cast(direction, maxDistance, layerMask, queryTriggerInteraction)
                .Closest(out hitInfo);

        public static KeelRaycastHit[] CapsuleCastAll(
            Vector3 point1, Vector3 point2, float radius, Vector3 direction, float maxDistance = Mathf.Infinity,
            int layerMask = DefaultRaycastLayers,
            QueryTriggerInteraction queryTriggerInteraction = QueryTriggerInteraction.UseGlobal) =>
            Capsule(point1, point2, radius)
                .Cast(direction, maxDistance, layerMask, queryTriggerInteraction).Hits<KeelRaycastHit>();

        public static int CapsuleCastNonAlloc(
            Vector3 point1, Vector3 point2, float radius, Vector3 direction, KeelRaycastHit[] results,
            float maxDistance = Mathf.Infinity,
            int layerMask = DefaultRaycastLayers,
            QueryTriggerInteraction queryTriggerInteraction = QueryTriggerInteraction.UseGlobal) =>
            Capsule(point1, point2, radius).Cast(direction, maxDistance, layerMask, queryTriggerInteraction)
                .Hits(results);

        public static bool BoxCast(
            Vector3 center, Vector3 halfExtents, Vector3 direction,
            Quaternion orientation = default, float maxDistance = Mathf.Infinity,
            int layerMask = DefaultRaycastLayers,
            QueryTriggerInteraction queryTriggerInteraction = QueryTriggerInteraction.UseGlobal) =>
            Box(center, halfExtents, orientation).Cast(direction, maxDistance, layerMask, queryTriggerInteraction)
                .Any();

        public static bool BoxCast(
            Vector3 center, Vector3 halfExtents, Vector3 direction, out KeelRaycastHit hitInfo,
            Quaternion orientation = default, float maxDistance = Mathf.Infinity,
            int layerMask = DefaultRaycastLayers,
            QueryTriggerInteraction queryTriggerInteraction = QueryTriggerInteraction.UseGlobal) =>
            Box(center, halfExtents, orientation).Cast(direction, maxDistance, layerMask, queryTriggerInteraction)
                .Closest(out hitInfo);

        public static KeelRaycastHit[] BoxCastAll(
            Vector3 center, Vector3 halfExtents, Vector3 direction,
            Quaternion orientation = default, float maxDistance = Mathf.Infinity,
            int layerMask = DefaultRaycastLayers,
            QueryTriggerInteraction queryTriggerInteraction = QueryTriggerInteraction.UseGlobal) =>
            Box(center, halfExtents, orientation).Cast(direction, maxDistance, layerMask, queryTriggerInteraction)
                .Hits<KeelRaycastHit>();

        public static int BoxCastNonAlloc(
            Vector3 center, Vector3 halfExtents, Vector3 direction, KeelRaycastHit[] results,
            Quaternion orientation = default, float maxDistance = Mathf.Infinity,
            int layerMask = DefaultRaycastLayers,
            QueryTriggerInteraction queryTriggerInteraction = QueryTriggerInteraction.UseGlobal) =>
            Box(center, halfExtents, orientation).Cast(direction, maxDistance, layerMask, queryTriggerInteraction)
                .Hits(results);
    }
}
