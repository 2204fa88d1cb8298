using UnityEngine;

namespace Keel.Unity
{
    /// <summary>Everything below its transform's x-z plane. It cannot be dynamic.</summary>
    [AddComponentMenu("Keel/Plane Collider")]
    public sealed class KeelPlaneCollider : KeelShapeCollider
    {
        private protected override Shape CreateShape(Vector3 scale) => Shape.Plane();
    }
}
