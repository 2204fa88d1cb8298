using UnityEngine;
using static Keel.Unity.Asking;

namespace Keel.Unity
{
    // The default layers differ between Check and Overlap, and the masks' names vary, because Unity's do.
    public static partial class KeelPhysics
    {
        public static bool CheckSphere(
            Vector3 position, float radius,
            int layerMask = DefaultRaycastLayers,
            QueryTriggerInteraction queryTriggerInteraction = QueryTriggerInteraction.UseGlobal) =>
            Sphere(position, radius).Filtered(layerMask, queryTriggerInteraction).Any();

        public static KeelCollider[] OverlapSphere(
            Vector3 position, float radius,
            int layerMask = AllLayers,
            QueryTriggerInteraction queryTriggerInteraction = QueryTriggerInteraction.UseGlobal) =>
            Sphere(position, radius).Filtered(layerMask, queryTriggerInteraction).Colliders<KeelCollider>();

        public static int OverlapSphereNonAlloc(
            Vector3 position, float radius, KeelCollider[] results,
            int layerMask = AllLayers,
            QueryTriggerInteraction queryTriggerInteraction = QueryTriggerInteraction.UseGlobal) =>
            Sphere(position, radius).Filtered(layerMask, queryTriggerInteraction).Colliders(results);

        public static bool CheckCapsule(
            Vector3 start, Vector3 end, float radius,
            int layerMask = DefaultRaycastLayers,
            QueryTriggerInteraction queryTriggerInteraction = QueryTriggerInteraction.UseGlobal) =>
            Capsule(start, end, radius).Filtered(layerMask, queryTriggerInteraction).Any();

        public static KeelCollider[] OverlapCapsule(
            Vector3 point0, Vector3 point1, float radius,
            int layerMask = AllLayers,
            QueryTriggerInteraction queryTriggerInteraction = QueryTriggerInteraction.UseGlobal) =>
            Capsule(point0, point1, radius).Filtered(layerMask, queryTriggerInteraction).Colliders<KeelCollider>();

        public static int OverlapCapsuleNonAlloc(
            Vector3 point0, Vector3 point1, float radius, KeelCollider[] results,
            int layerMask = AllLayers,
            QueryTriggerInteraction queryTriggerInteraction = QueryTriggerInteraction.UseGlobal) =>
            Capsule(point0, point1, radius).Filtered(layerMask, queryTriggerInteraction).Colliders(results);

        public static bool CheckBox(
            Vector3 center, Vector3 halfExtents, Quaternion orientation = default,
            int layermask = DefaultRaycastLayers,
            QueryTriggerInteraction queryTriggerInteraction = QueryTriggerInteraction.UseGlobal) =>
            Box(center, halfExtents, orientation).Filtered(layermask, queryTriggerInteraction).Any();

        public static KeelCollider[] OverlapBox(
            Vector3 center, Vector3 halfExtents, Quaternion orientation = default,
            int layerMask = AllLayers,
            QueryTriggerInteraction queryTriggerInteraction = QueryTriggerInteraction.UseGlobal) =>
            Box(center, halfExtents, orientation)
                .Filtered(layerMask, queryTriggerInteraction).Colliders<KeelCollider>();

        public static int OverlapBoxNonAlloc(
            Vector3 center, Vector3 halfExtents, KeelCollider[] results, Quaternion orientation = default,
            int mask = AllLayers,
            QueryTriggerInteraction queryTriggerInteraction = QueryTriggerInteraction.UseGlobal) =>
            Box(center, halfExtents, orientation).Filtered(mask, queryTriggerInteraction).Colliders(results);
    }
}
