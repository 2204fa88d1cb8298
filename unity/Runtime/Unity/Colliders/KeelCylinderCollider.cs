using UnityEngine;

namespace Keel.Unity
{
    /// <summary>A truly round cylinder, which Unity lacks.</summary>
    [AddComponentMenu("Keel/Cylinder Collider")]
    public sealed class KeelCylinderCollider : KeelAxialCollider
    {
        private protected override Shape CreateShape((float radius, float halfHeight) size) =>
            Shape.Cylinder(size.radius, size.halfHeight);
    }
}
