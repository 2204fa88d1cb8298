using Keel.Unity;
using UnityEngine;

// The types of this namespace take the place of Unity's of the same names, by an alias. Where Keel.Unity's give a
// KeelCollider, these give Unity's own Collider.
namespace Keel.DropIn
{
    public sealed class Physics : KeelPhysicsBase<RaycastHit, Collider>
    {
        Physics() { }
    }
}
