namespace Keel.Unity
{
    /// <summary>Its queries give Keel's colliders. Those of <see cref="DropIn.Physics"/> give Unity's.</summary>
    public sealed class KeelPhysics : KeelPhysicsBase<KeelRaycastHit, KeelCollider>
    {
        KeelPhysics() { }
    }
}
