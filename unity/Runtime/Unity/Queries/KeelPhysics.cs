using UnityEngine;

namespace Keel.Unity
{
    /// <summary>UnityEngine.Physics, with the same signatures and defaults. Call it from the main thread.</summary>
    public static partial class KeelPhysics
    {
        public const int IgnoreRaycastLayer = 4, DefaultRaycastLayers = ~IgnoreRaycastLayer, AllLayers = ~0;

        static Simulation Current => Simulation.Current;

        /// <summary>
        /// The components' world with their edits applied, for batches, threads and all that they lack. Do not
        /// dispose of it, or keep it from one Play to the next.
        /// </summary>
        public static World world => Current.Flush();

        public static Vector3 gravity
        {
            get => world.Settings.gravity.ToUnity();
            set
            {
                KeelSettings settings = world.Settings;
                settings.gravity = value.ToKeel();
                world.Settings = settings;
            }
        }

        public static float bounceThreshold
        {
            get => world.Settings.bounceThreshold;
            set
            {
                KeelSettings settings = world.Settings;
                settings.bounceThreshold = value;
                world.Settings = settings;
            }
        }

        public static bool queriesHitTriggers
        {
            get => (world.Settings.flags & KeelSettingsFlags.QueriesHitTriggers) != 0;
            set
            {
                KeelSettings settings = world.Settings;
                settings.flags = settings.flags.With(KeelSettingsFlags.QueriesHitTriggers, value);
                world.Settings = settings;
            }
        }

        public static bool queriesHitBackfaces
        {
            get => Current.queriesHitBackfaces;
            set => Current.queriesHitBackfaces = value;
        }

        /// <summary>If false, the world advances only in <see cref="Simulate"/>.</summary>
        public static bool autoSimulation { get => Current.autoSimulation; set => Current.autoSimulation = value; }

        /// <summary>If true, every query first looks at every transform, which is slow.</summary>
        public static bool autoSyncTransforms
        {
            get => Current.autoSyncTransforms;
            set => Current.autoSyncTransforms = value;
        }

        public static void Simulate(float step) => Current.Step(step);

        /// <summary>Lets queries see the changes to transforms and layers now, and not after the next step.</summary>
        public static void SyncTransforms() => Current.SyncTransforms();

        /// <summary>The component that made a collider, or null.</summary>
        public static KeelCollider FindCollider(ColliderId id) => Current.messenger.Find(id);

        public static void IgnoreLayerCollision(int layer1, int layer2, bool ignore = true)
        {
            if (GetIgnoreLayerCollision(layer1, layer2) != ignore)
                world.SetLayerMask(layer1, world.GetLayerMask(layer1) ^ 1ul << layer2);
        }

        public static bool GetIgnoreLayerCollision(int layer1, int layer2) =>
            (world.GetLayerMask(Layer(layer1)) >> Layer(layer2) & 1) == 0;

        static int Layer(int layer) =>
            (uint)layer < Simulation.LayerCount ? layer : throw Interop.Invalid($"layer {layer} is not from 0 to 31");

        /// <summary>It lasts until either collider is disabled or moves to another body.</summary>
        public static void IgnoreCollision(KeelCollider collider1, KeelCollider collider2, bool ignore = true)
        {
            if (AreLive(collider1, collider2)) world.SetIgnored(collider1.handle, collider2.handle, ignore);
        }

        public static bool GetIgnoreCollision(KeelCollider collider1, KeelCollider collider2) =>
            AreLive(collider1, collider2) && world.GetIgnored(collider1.handle, collider2.handle);

        static bool AreLive(KeelCollider a, KeelCollider b) =>
            a != b && a.id != ColliderId.None && b.id != ColliderId.None;

        /// <summary>Moving A by the direction times the distance parts the two. One of them must be convex.</summary>
        public static bool ComputePenetration(
            KeelCollider colliderA, Vector3 positionA, Quaternion rotationA,
            KeelCollider colliderB, Vector3 positionB, Quaternion rotationB, out Vector3 direction, out float distance)
        {
            var (mover, obstacle) = (colliderA.Placed(positionA, rotationA), colliderB.Placed(positionB, rotationB));
            bool isSwapped = !IsConvex(mover.shape);
            if (isSwapped) (mover, obstacle) = (obstacle, mover);
            KeelQuery query = KeelQuery.At(KeelQueryKind.Distance, mover.pose.position);
            (query.shape, query.rotation, query.maxDistance) = (mover.shape.Id, mover.pose.rotation, 0);
            bool overlaps = obstacle.shape.Query(obstacle.pose, query, out KeelHit hit) && hit.depth > 0;
            (direction, distance) = overlaps ? (hit.normal.ToUnity() * (isSwapped ? -1 : 1), hit.depth) : default;
            return overlaps;
        }

        static bool IsConvex(Shape shape) => shape.Info.kind <= KeelShapeKind.Hull;

        /// <summary>A point inside the collider is its own closest.</summary>
        public static Vector3 ClosestPoint(Vector3 point, KeelCollider collider, Vector3 position, Quaternion rotation)
        {
            var (shape, pose) = collider.Placed(position, rotation);
            bool isFound = shape.Query(pose, KeelQuery.At(KeelQueryKind.Distance, point.ToPosition()), out KeelHit hit);
            return isFound && hit.distance > 0 ? hit.point.ToUnity() : point;
        }
    }
}
