// Unity's own physics components hold their values here, and collide with nothing.
namespace UnityEngine
{
#if UNITY_6000_0_OR_NEWER
    public enum PhysicsMaterialCombine { Average = 0, Multiply = 1, Minimum = 2, Maximum = 3 }

    public class PhysicsMaterial : Object
    {
        public PhysicsMaterialCombine frictionCombine { get; set; }
        public PhysicsMaterialCombine bounceCombine { get; set; }
#else
    public enum PhysicMaterialCombine { Average = 0, Multiply = 1, Minimum = 2, Maximum = 3 }

    public class PhysicMaterial : Object
    {
        public PhysicMaterialCombine frictionCombine { get; set; }
        public PhysicMaterialCombine bounceCombine { get; set; }
#endif
        public float dynamicFriction { get; set; } = 0.6f;
        public float staticFriction { get; set; } = 0.6f;
        public float bounciness { get; set; }
    }

    public class Collider : Component
    {
        public bool enabled { get; set; } = true;
        public bool isTrigger { get; set; }
        public float contactOffset { get; set; } = 0.01f;
#if UNITY_6000_0_OR_NEWER
        public PhysicsMaterial sharedMaterial { get; set; }
#else
        public PhysicMaterial sharedMaterial { get; set; }
#endif
#if !UNITY_2021
        public LayerMask includeLayers { get; set; }
        public LayerMask excludeLayers { get; set; }
#endif
        public Rigidbody attachedRigidbody => GetComponentInParent<Rigidbody>();
    }

    public class BoxCollider : Collider
    {
        public Vector3 center { get; set; }
        public Vector3 size { get; set; } = Vector3.one;
    }

    public class SphereCollider : Collider
    {
        public Vector3 center { get; set; }
        public float radius { get; set; } = 0.5f;
    }

    public class CapsuleCollider : Collider
    {
        public Vector3 center { get; set; }
        public float radius { get; set; } = 0.5f;
        public float height { get; set; } = 1;
        public int direction { get; set; } = 1;
    }

    public class MeshCollider : Collider
    {
        public Mesh sharedMesh { get; set; }
        public bool convex { get; set; }
    }

    public class CharacterController : Collider
    {
        public Vector3 center { get; set; }
        public float radius { get; set; } = 0.5f;
        public float height { get; set; } = 2;
        public float slopeLimit { get; set; } = 45;
        public float stepOffset { get; set; } = 0.3f;
        public float skinWidth { get; set; } = 0.08f;
        public float minMoveDistance { get; set; } = 0.001f;
        public bool enableOverlapRecovery { get; set; } = true;
        public bool detectCollisions { get; set; } = true;
        public bool isGrounded => throw Physics.Absent;

        public CollisionFlags Move(Vector3 motion) => throw Physics.Absent;
        public bool SimpleMove(Vector3 speed) => throw Physics.Absent;
    }

    public struct WheelFrictionCurve
    {
        public float extremumSlip { get; set; }
        public float extremumValue { get; set; }
        public float asymptoteSlip { get; set; }
        public float asymptoteValue { get; set; }
        public float stiffness { get; set; }
    }

    public class WheelCollider : Collider
    {
        public Vector3 center { get; set; }
        public float radius { get; set; } = 0.5f;
        public float mass { get; set; } = 20;
        public float suspensionDistance { get; set; } = 0.3f;
        public float wheelDampingRate { get; set; } = 0.25f;
        public float forceAppPointDistance { get; set; }
        public float motorTorque { get; set; }
        public float brakeTorque { get; set; }
        public float steerAngle { get; set; }

        public JointSpring suspensionSpring { get; set; } =
            new JointSpring { spring = 35000, damper = 4500, targetPosition = 0.5f };

        public WheelFrictionCurve forwardFriction { get; set; } = new WheelFrictionCurve
            { extremumSlip = 0.4f, extremumValue = 1, asymptoteSlip = 0.8f, asymptoteValue = 0.5f, stiffness = 1 };

        public WheelFrictionCurve sidewaysFriction { get; set; } = new WheelFrictionCurve
            { extremumSlip = 0.2f, extremumValue = 1, asymptoteSlip = 0.5f, asymptoteValue = 0.75f, stiffness = 1 };

        public void GetWorldPose(out Vector3 pos, out Quaternion quat) => throw Physics.Absent;
    }

    public struct RaycastHit
    {
        public Collider collider => throw Physics.Absent;
        public Rigidbody rigidbody => throw Physics.Absent;
        public Vector3 point => throw Physics.Absent;
        public Vector2 textureCoord => throw Physics.Absent;
    }

    public struct ContactPoint { }
    public struct WheelHit { }

    public class Collision
    {
        public Collider collider => throw Physics.Absent;
        public Vector3 relativeVelocity => throw Physics.Absent;
    }

    public class ControllerColliderHit
    {
        public Collider collider => throw Physics.Absent;
        public Vector3 moveDirection => throw Physics.Absent;
    }
}
