// Written by `make bindings` from Queries/KeelPhysics*.cs. Edit those.
using Keel.Unity;
using UnityEngine;
using static Keel.Unity.Asking;

namespace Keel.DropIn
{
    /// <summary>UnityEngine.Physics, with the same signatures and defaults. Call it from the main thread.</summary>
    public static partial class Physics
    {
        public const int IgnoreRaycastLayer = 4, DefaultRaycastLayers = ~IgnoreRaycastLayer, AllLayers = ~0;

        static Simulation Current => Simulation.Current;

        /// <summary>
        /// The components' world with their edits applied, for batches, threads and all that they lack. Do not
        /// dispose of it, or keep it from one Play to the next.
        /// </summary>
        public static World world => Current.CatchUp();

        /// <summary>For its settings, which need no look at the scene.</summary>
        static World Settled
        {
            get
            {
                Current.settings.Follow(Current.World);
                return Current.World;
            }
        }

        public static Vector3 gravity
        {
            get => Settled.Settings.gravity.ToUnity();
            set => ProjectSettings.Write(Settled, gravity: value);
        }

        public static float bounceThreshold
        {
            get => Settled.Settings.bounceThreshold;
            set => ProjectSettings.Write(Settled, bounceThreshold: value);
        }

        public static bool queriesHitTriggers
        {
            get => (Settled.Settings.flags & KeelSettingsFlags.QueriesHitTriggers) != 0;
            set => ProjectSettings.Write(Settled, queriesHitTriggers: value);
        }

        public static bool queriesHitBackfaces
        {
            get => Current.settings.queriesHitBackfaces.Value;
            set => Current.settings.queriesHitBackfaces.Value = value;
        }

        public static SimulationMode simulationMode
        {
            get => Current.settings.mode.Value;
            set => Current.settings.mode.Value = value;
        }

        /// <summary>If false, the world advances only in <see cref="Simulate"/>.</summary>
        public static bool autoSimulation
        {
            get => simulationMode != SimulationMode.Script;
            set => simulationMode = value ? SimulationMode.FixedUpdate : SimulationMode.Script;
        }

        /// <summary>If true, every query first looks at every transform that may move, which is slow.</summary>
        public static bool autoSyncTransforms
        {
            get => Current.settings.autoSyncTransforms.Value;
            set => Current.settings.autoSyncTransforms.Value = value;
        }

        /// <summary>In radians a second, for the bodies that are enabled from now on.</summary>
        public static float defaultMaxAngularSpeed
        {
            get => UnityEngine.Physics.defaultMaxAngularSpeed;
            set => UnityEngine.Physics.defaultMaxAngularSpeed = value;
        }

        public static void Simulate(float step) => Current.Step(step);

        /// <summary>Lets queries see the changes to transforms and layers now, and not after the next step.</summary>
        public static void SyncTransforms() => Current.SyncTransforms();

        /// <summary>
        /// Reads the colliders on and below an object afresh, for the changes that Unity does not announce. With no
        /// object, it reads every scene.
        /// </summary>
        public static void Refresh(GameObject root = null)
        {
            Current.scenery.Want();
            foreach (GameObject top in root is null ? Current.scenery.Roots().ToArray() : new[] { root })
            {
                Current.scenery.Inspect(top.transform);
                foreach (KeelCollider collider in top.GetComponentsInChildren<KeelCollider>()) collider.Reread();
            }
        }

        /// <summary>The component that made a collider, or null.</summary>
        public static KeelCollider FindCollider(ColliderId id) => Current.messenger.Find(id);

        /// <summary>The component that mirrors one of Unity's colliders or takes its place, or null.</summary>
        public static KeelCollider FindCollider(Collider collider) =>
            collider == null ? null : Current.scenery.Find(collider);

        static KeelCollider Known(Collider collider) =>
            FindCollider(Interop.NotNull(collider, nameof(collider)))
                ?? throw Interop.Invalid($"the collider {collider} is not mirrored");

        public static void IgnoreLayerCollision(int layer1, int layer2, bool ignore = true)
        {
            if (GetIgnoreLayerCollision(layer1, layer2) != ignore)
                Settled.SetLayerMask(layer1, Settled.GetLayerMask(layer1) ^ 1ul << layer2);
        }

        public static bool GetIgnoreLayerCollision(int layer1, int layer2) =>
            (Settled.GetLayerMask(Layer(layer1)) >> Layer(layer2) & 1) == 0;

        static int Layer(int layer) =>
            (uint)layer < ProjectSettings.LayerCount
                ? layer
                : throw Interop.Invalid($"layer {layer} is not from 0 to 31");

        /// <summary>It lasts until either collider is disabled or moves to another body.</summary>
        public static void IgnoreCollision(KeelCollider collider1, KeelCollider collider2, bool ignore = true)
        {
            if (AreLive(collider1, collider2)) Settled.SetIgnored(collider1.handle, collider2.handle, ignore);
        }

        public static bool GetIgnoreCollision(KeelCollider collider1, KeelCollider collider2) =>
            AreLive(collider1, collider2) && Settled.GetIgnored(collider1.handle, collider2.handle);

        public static void IgnoreCollision(Collider collider1, Collider collider2, bool ignore = true) =>
            IgnoreCollision(FindCollider(collider1), FindCollider(collider2), ignore);

        public static bool GetIgnoreCollision(Collider collider1, Collider collider2) =>
            GetIgnoreCollision(FindCollider(collider1), FindCollider(collider2));

        static bool AreLive(KeelCollider a, KeelCollider b) =>
            a && b && a != b && a.id != ColliderId.None && b.id != ColliderId.None;

        /// <summary>Moving A by the direction times the distance parts the two. One of them must be convex.</summary>
        public static bool ComputePenetration(
            KeelCollider colliderA, Vector3 positionA, Quaternion rotationA,
            KeelCollider colliderB, Vector3 positionB, Quaternion rotationB, out Vector3 direction, out float distance)
        {
            var (mover, obstacle) = (colliderA.Placed(positionA, rotationA), colliderB.Placed(positionB, rotationB));
            bool isSwapped = !Asking.IsConvex(mover.shape);
            if (isSwapped) (mover, obstacle) = (obstacle, mover);
            KeelQuery query = KeelQuery.At(KeelQueryKind.Distance, mover.pose.position);
            (query.shape, query.rotation, query.maxDistance) = (mover.shape.Id, mover.pose.rotation, 0);
            bool overlaps = obstacle.shape.Query(obstacle.pose, query, out KeelHit hit) && hit.depth > 0;
            (direction, distance) = overlaps ? (hit.normal.ToUnity() * (isSwapped ? -1 : 1), hit.depth) : default;
            return overlaps;
        }

        public static bool ComputePenetration(
            Collider colliderA, Vector3 positionA, Quaternion rotationA,
            Collider colliderB, Vector3 positionB, Quaternion rotationB, out Vector3 direction, out float distance) =>
            ComputePenetration(
                Known(colliderA), positionA, rotationA, Known(colliderB),
                positionB, rotationB, out direction, out distance);

        /// <summary>A point inside the collider is its own closest.</summary>
        public static Vector3 ClosestPoint(Vector3 point, KeelCollider collider, Vector3 position, Quaternion rotation)
        {
            var (shape, pose) = collider.Placed(position, rotation);
            bool isFound = shape.Query(pose, KeelQuery.At(KeelQueryKind.Distance, point.ToPosition()), out KeelHit hit);
            return isFound && hit.distance > 0 ? hit.point.ToUnity() : point;
        }

        public static Vector3 ClosestPoint(Vector3 point, Collider collider, Vector3 position, Quaternion rotation) =>
            ClosestPoint(point, Known(collider), position, rotation);

        /// <summary>
        /// Any of Keel's queries as it stands. Unlike Unity's casts, it reports what it starts inside.
        /// </summary>
        public static bool Query(KeelQuery query, out RaycastHit hitInfo) => query.First(out hitInfo);
    }
}

namespace Keel.DropIn
{
    // Lists of hits are sorted, and a buffer that is too short gets the nearest.
    public static partial class Physics
    {
        public static bool Raycast(
            Vector3 origin, Vector3 direction, float maxDistance = Mathf.Infinity,
            int layerMask = DefaultRaycastLayers,
            QueryTriggerInteraction queryTriggerInteraction = QueryTriggerInteraction.UseGlobal) =>
            Point(origin).Cast(direction, maxDistance, layerMask, queryTriggerInteraction).Any();

        public static bool Raycast(
            Vector3 origin, Vector3 direction, out RaycastHit hitInfo, float maxDistance = Mathf.Infinity,
            int layerMask = DefaultRaycastLayers,
            QueryTriggerInteraction queryTriggerInteraction = QueryTriggerInteraction.UseGlobal) =>
            Point(origin).Cast(direction, maxDistance, layerMask, queryTriggerInteraction).Closest(out hitInfo);

        public static RaycastHit[] RaycastAll(
            Vector3 origin, Vector3 direction, float maxDistance = Mathf.Infinity,
            int layerMask = DefaultRaycastLayers,
            QueryTriggerInteraction queryTriggerInteraction = QueryTriggerInteraction.UseGlobal) =>
            Point(origin).Cast(direction, maxDistance, layerMask, queryTriggerInteraction).Hits<RaycastHit>();

        public static int RaycastNonAlloc(
            Vector3 origin, Vector3 direction, RaycastHit[] results, float maxDistance = Mathf.Infinity,
            int layerMask = DefaultRaycastLayers,
            QueryTriggerInteraction queryTriggerInteraction = QueryTriggerInteraction.UseGlobal) =>
            Point(origin).Cast(direction, maxDistance, layerMask, queryTriggerInteraction).Hits(results);

        public static bool Raycast(
            Ray ray, float maxDistance = Mathf.Infinity,
            int layerMask = DefaultRaycastLayers,
            QueryTriggerInteraction queryTriggerInteraction = QueryTriggerInteraction.UseGlobal) =>
            Point(ray.origin).Cast(ray.direction, maxDistance, layerMask, queryTriggerInteraction).Any();

        public static bool Raycast(
            Ray ray, out RaycastHit hitInfo, float maxDistance = Mathf.Infinity,
            int layerMask = DefaultRaycastLayers,
            QueryTriggerInteraction queryTriggerInteraction = QueryTriggerInteraction.UseGlobal) =>
            Point(ray.origin).Cast(ray.direction, maxDistance, layerMask, queryTriggerInteraction).Closest(out hitInfo);

        public static RaycastHit[] RaycastAll(
            Ray ray, float maxDistance = Mathf.Infinity,
            int layerMask = DefaultRaycastLayers,
            QueryTriggerInteraction queryTriggerInteraction = QueryTriggerInteraction.UseGlobal) =>
            Point(ray.origin).Cast(ray.direction, maxDistance, layerMask, queryTriggerInteraction)
                .Hits<RaycastHit>();

        public static int RaycastNonAlloc(
            Ray ray, RaycastHit[] results, float maxDistance = Mathf.Infinity,
            int layerMask = DefaultRaycastLayers,
            QueryTriggerInteraction queryTriggerInteraction = QueryTriggerInteraction.UseGlobal) =>
            Point(ray.origin).Cast(ray.direction, maxDistance, layerMask, queryTriggerInteraction).Hits(results);

        public static bool Linecast(
            Vector3 start, Vector3 end,
            int layerMask = DefaultRaycastLayers,
            QueryTriggerInteraction queryTriggerInteraction = QueryTriggerInteraction.UseGlobal) =>
            Raycast(start, end - start, Vector3.Distance(start, end), layerMask, queryTriggerInteraction);

        public static bool Linecast(
            Vector3 start, Vector3 end, out RaycastHit hitInfo,
            int layerMask = DefaultRaycastLayers,
            QueryTriggerInteraction queryTriggerInteraction = QueryTriggerInteraction.UseGlobal) =>
            Raycast(start, end - start, out hitInfo, Vector3.Distance(start, end), layerMask, queryTriggerInteraction);

        public static bool SphereCast(
            Vector3 origin, float radius, Vector3 direction, out RaycastHit hitInfo,
            float maxDistance = Mathf.Infinity,
            int layerMask = DefaultRaycastLayers,
            QueryTriggerInteraction queryTriggerInteraction = QueryTriggerInteraction.UseGlobal) =>
            Sphere(origin, radius).Cast(direction, maxDistance, layerMask, queryTriggerInteraction)
                .Closest(out hitInfo);

        public static RaycastHit[] SphereCastAll(
            Vector3 origin, float radius, Vector3 direction, float maxDistance = Mathf.Infinity,
            int layerMask = DefaultRaycastLayers,
            QueryTriggerInteraction queryTriggerInteraction = QueryTriggerInteraction.UseGlobal) =>
            Sphere(origin, radius).Cast(direction, maxDistance, layerMask, queryTriggerInteraction)
                .Hits<RaycastHit>();

        public static int SphereCastNonAlloc(
            Vector3 origin, float radius, Vector3 direction, RaycastHit[] results,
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
            Ray ray, float radius, out RaycastHit hitInfo, float maxDistance = Mathf.Infinity,
            int layerMask = DefaultRaycastLayers,
            QueryTriggerInteraction queryTriggerInteraction = QueryTriggerInteraction.UseGlobal) =>
            Sphere(ray.origin, radius).Cast(ray.direction, maxDistance, layerMask, queryTriggerInteraction)
                .Closest(out hitInfo);

        public static RaycastHit[] SphereCastAll(
            Ray ray, float radius, float maxDistance = Mathf.Infinity,
            int layerMask = DefaultRaycastLayers,
            QueryTriggerInteraction queryTriggerInteraction = QueryTriggerInteraction.UseGlobal) =>
            Sphere(ray.origin, radius).Cast(ray.direction, maxDistance, layerMask, queryTriggerInteraction)
                .Hits<RaycastHit>();

        public static int SphereCastNonAlloc(
            Ray ray, float radius, RaycastHit[] results, float maxDistance = Mathf.Infinity,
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
            Vector3 point1, Vector3 point2, float radius, Vector3 direction, out RaycastHit hitInfo,
            float maxDistance = Mathf.Infinity,
            int layerMask = DefaultRaycastLayers,
            QueryTriggerInteraction queryTriggerInteraction = QueryTriggerInteraction.UseGlobal) =>
            Capsule(point1, point2, radius).Cast(direction, maxDistance, layerMask, queryTriggerInteraction)
                .Closest(out hitInfo);

        public static RaycastHit[] CapsuleCastAll(
            Vector3 point1, Vector3 point2, float radius, Vector3 direction, float maxDistance = Mathf.Infinity,
            int layerMask = DefaultRaycastLayers,
            QueryTriggerInteraction queryTriggerInteraction = QueryTriggerInteraction.UseGlobal) =>
            Capsule(point1, point2, radius)
                .Cast(direction, maxDistance, layerMask, queryTriggerInteraction).Hits<RaycastHit>();

        public static int CapsuleCastNonAlloc(
            Vector3 point1, Vector3 point2, float radius, Vector3 direction, RaycastHit[] results,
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
            Vector3 center, Vector3 halfExtents, Vector3 direction, out RaycastHit hitInfo,
            Quaternion orientation = default, float maxDistance = Mathf.Infinity,
            int layerMask = DefaultRaycastLayers,
            QueryTriggerInteraction queryTriggerInteraction = QueryTriggerInteraction.UseGlobal) =>
            Box(center, halfExtents, orientation).Cast(direction, maxDistance, layerMask, queryTriggerInteraction)
                .Closest(out hitInfo);

        public static RaycastHit[] BoxCastAll(
            Vector3 center, Vector3 halfExtents, Vector3 direction,
            Quaternion orientation = default, float maxDistance = Mathf.Infinity,
            int layerMask = DefaultRaycastLayers,
            QueryTriggerInteraction queryTriggerInteraction = QueryTriggerInteraction.UseGlobal) =>
            Box(center, halfExtents, orientation).Cast(direction, maxDistance, layerMask, queryTriggerInteraction)
                .Hits<RaycastHit>();

        public static int BoxCastNonAlloc(
            Vector3 center, Vector3 halfExtents, Vector3 direction, RaycastHit[] results,
            Quaternion orientation = default, float maxDistance = Mathf.Infinity,
            int layerMask = DefaultRaycastLayers,
            QueryTriggerInteraction queryTriggerInteraction = QueryTriggerInteraction.UseGlobal) =>
            Box(center, halfExtents, orientation).Cast(direction, maxDistance, layerMask, queryTriggerInteraction)
                .Hits(results);
    }
}

namespace Keel.DropIn
{
    // The default layers differ between Check and Overlap, and the masks' names vary, because Unity's do.
    public static partial class Physics
    {
        public static bool CheckSphere(
            Vector3 position, float radius,
            int layerMask = DefaultRaycastLayers,
            QueryTriggerInteraction queryTriggerInteraction = QueryTriggerInteraction.UseGlobal) =>
            Sphere(position, radius).Filtered(layerMask, queryTriggerInteraction).Any();

        public static Collider[] OverlapSphere(
            Vector3 position, float radius,
            int layerMask = AllLayers,
            QueryTriggerInteraction queryTriggerInteraction = QueryTriggerInteraction.UseGlobal) =>
            Sphere(position, radius).Filtered(layerMask, queryTriggerInteraction).Colliders<Collider>();

        public static int OverlapSphereNonAlloc(
            Vector3 position, float radius, Collider[] results,
            int layerMask = AllLayers,
            QueryTriggerInteraction queryTriggerInteraction = QueryTriggerInteraction.UseGlobal) =>
            Sphere(position, radius).Filtered(layerMask, queryTriggerInteraction).Colliders(results);

        public static bool CheckCapsule(
            Vector3 start, Vector3 end, float radius,
            int layerMask = DefaultRaycastLayers,
            QueryTriggerInteraction queryTriggerInteraction = QueryTriggerInteraction.UseGlobal) =>
            Capsule(start, end, radius).Filtered(layerMask, queryTriggerInteraction).Any();

        public static Collider[] OverlapCapsule(
            Vector3 point0, Vector3 point1, float radius,
            int layerMask = AllLayers,
            QueryTriggerInteraction queryTriggerInteraction = QueryTriggerInteraction.UseGlobal) =>
            Capsule(point0, point1, radius).Filtered(layerMask, queryTriggerInteraction).Colliders<Collider>();

        public static int OverlapCapsuleNonAlloc(
            Vector3 point0, Vector3 point1, float radius, Collider[] results,
            int layerMask = AllLayers,
            QueryTriggerInteraction queryTriggerInteraction = QueryTriggerInteraction.UseGlobal) =>
            Capsule(point0, point1, radius).Filtered(layerMask, queryTriggerInteraction).Colliders(results);

        public static bool CheckBox(
            Vector3 center, Vector3 halfExtents, Quaternion orientation = default,
            int layermask = DefaultRaycastLayers,
            QueryTriggerInteraction queryTriggerInteraction = QueryTriggerInteraction.UseGlobal) =>
            Box(center, halfExtents, orientation).Filtered(layermask, queryTriggerInteraction).Any();

        public static Collider[] OverlapBox(
            Vector3 center, Vector3 halfExtents, Quaternion orientation = default,
            int layerMask = AllLayers,
            QueryTriggerInteraction queryTriggerInteraction = QueryTriggerInteraction.UseGlobal) =>
            Box(center, halfExtents, orientation)
                .Filtered(layerMask, queryTriggerInteraction).Colliders<Collider>();

        public static int OverlapBoxNonAlloc(
            Vector3 center, Vector3 halfExtents, Collider[] results, Quaternion orientation = default,
            int mask = AllLayers,
            QueryTriggerInteraction queryTriggerInteraction = QueryTriggerInteraction.UseGlobal) =>
            Box(center, halfExtents, orientation).Filtered(mask, queryTriggerInteraction).Colliders(results);
    }
}
