using UnityEngine;

namespace Keel.Unity
{
    [AddComponentMenu("Keel/Capsule Collider")]
    public sealed class KeelCapsuleCollider : KeelAxialCollider
    {
        private protected override Shape CreateShape((float radius, float halfHeight) size) => Primitives.Capsule(size);
    }
}
