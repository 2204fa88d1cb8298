using UnityEngine;

namespace Keel.Unity
{
    /// <summary>
    /// Which messages go to methods of Unity's names. Those expect none about a collider that has gone. And where
    /// Unity's physics has both colliders and moves either, it calls them itself.
    /// </summary>
    static class UnityNames
    {
        public static bool HearTrigger(KeelCollider a, KeelCollider b) =>
            AreInWorld(a, b) && !(AreUnitys(a, b) && (IsMovedByUnity(a.Twin) || IsMovedByUnity(b.Twin)));

        public static bool HearCollision(KeelCollider a, KeelCollider b) =>
            AreInWorld(a, b) && !(AreUnitys(a, b) && (FallsInUnity(a.Twin) || FallsInUnity(b.Twin)));

        public static bool AreInWorld(KeelCollider a, KeelCollider b) =>
            a.handle != ColliderId.None && b.handle != ColliderId.None;

        static bool AreUnitys(KeelCollider a, KeelCollider b) => IsLive(a.Twin) && IsLive(b.Twin);

        static bool IsLive(Collider collider) => collider != null && collider.enabled;

        static bool IsMovedByUnity(Collider collider) =>
            collider is CharacterController || collider.attachedRigidbody != null;

        static bool FallsInUnity(Collider collider) =>
            collider.attachedRigidbody != null && !collider.attachedRigidbody.isKinematic;
    }
}
