using UnityEngine;

namespace Keel.Unity
{
    [AddComponentMenu("Keel/Fixed Joint")]
    public sealed class KeelFixedJoint : KeelJoint
    {
        private protected override void Describe(ref KeelJointDef def)
        {
            LockPosition(ref def);
            def.angular0.motion = def.angular1.motion = def.angular2.motion = KeelJointMotion.Locked;
        }
    }
}
