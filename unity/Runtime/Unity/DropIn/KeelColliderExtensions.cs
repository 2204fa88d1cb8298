using Keel.Unity;

// In Unity's namespace, so that a script that has been moved over needs no other `using`.
namespace UnityEngine
{
    public static class KeelColliderExtensions
    {
        /// <summary>In place of `attachedRigidbody`, which knows only Unity's bodies.</summary>
        public static KeelRigidbody GetKeelRigidbody(this Collider collider) =>
            KeelPhysics.FindCollider(collider)?.attachedRigidbody;

        public static bool Raycast(this Collider collider, Ray ray,
            out Keel.DropIn.RaycastHit hitInfo, float maxDistance)
        {
            KeelRaycastHit hit = default;
            bool isHit = KeelPhysics.FindCollider(collider)?.Raycast(ray, out hit, maxDistance) ?? false;
            hitInfo = hit;
            return isHit;
        }
    }
}
