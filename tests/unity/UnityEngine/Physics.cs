using System;
using UnityEngine.StandIn;

namespace UnityEngine
{
    public enum ForceMode { Force = 0, Impulse = 1, VelocityChange = 2, Acceleration = 5 }
    public enum QueryTriggerInteraction { UseGlobal, Ignore, Collide }
    public enum RigidbodyInterpolation { None, Interpolate, Extrapolate }
    public enum CollisionDetectionMode { Discrete, Continuous, ContinuousDynamic, ContinuousSpeculative }
#if !UNITY_2021
    public enum SimulationMode { FixedUpdate, Update, Script }
#endif
    [Flags] public enum CollisionFlags { None = 0, Sides = 1, Above = 2, Below = 4 }

    [Flags]
    public enum RigidbodyConstraints
    {
        None = 0, FreezePositionX = 2, FreezePositionY = 4, FreezePositionZ = 8, FreezePosition = 14,
        FreezeRotationX = 16, FreezeRotationY = 32, FreezeRotationZ = 64, FreezeRotation = 112, FreezeAll = 126,
    }

    public class Physics
    {
        public static Vector3 gravity { get; set; } = new Vector3(0, -9.81f, 0);
        public static float bounceThreshold { get; set; } = 2;
        public static bool queriesHitTriggers { get; set; } = true;
        public static bool queriesHitBackfaces { get; set; }
        public static bool autoSyncTransforms { get; set; }
        public static float defaultMaxAngularSpeed { get; set; } = 50;
        public static float sleepThreshold { get; set; } = 0.005f;
#if UNITY_2021
        public static bool autoSimulation { get; set; } = true;
#else
        public static SimulationMode simulationMode { get; set; }
#endif

        internal static Exception Absent => new NotSupportedException("the stand-in has no collisions of its own");

        static readonly bool[,] ignored = new bool[32, 32];

        public static bool GetIgnoreLayerCollision(int layer1, int layer2) => ignored[layer1, layer2];
        public static void IgnoreLayerCollision(int layer1, int layer2, bool ignore) =>
            ignored[layer1, layer2] = ignored[layer2, layer1] = ignore;

        public static bool Raycast(Vector3 origin, Vector3 direction, out RaycastHit hitInfo, float maxDistance) =>
            throw Absent;
        public static Collider[] OverlapSphere(Vector3 position, float radius) => throw Absent;
        public static void IgnoreCollision(Collider collider1, Collider collider2) => throw Absent;
    }

    /// <summary>A free body under semi-implicit Euler. It collides with nothing.</summary>
    public class Rigidbody : Component
    {
        Vector3 force, torque;

        public float mass { get; set; } = 1;
#if UNITY_6000_0_OR_NEWER
        public float linearDamping { get; set; }
        public float angularDamping { get; set; } = 0.05f;
#else
        public float drag { get; set; }
        public float angularDrag { get; set; } = 0.05f;
#endif
#if !UNITY_2021
        public bool automaticCenterOfMass { get; set; } = true;
        public bool automaticInertiaTensor { get; set; } = true;
        public LayerMask excludeLayers { get; set; }
#endif
        public bool useGravity { get; set; } = true;
        public RigidbodyInterpolation interpolation { get; set; }
        public CollisionDetectionMode collisionDetectionMode { get; set; }
        public RigidbodyConstraints constraints { get; set; }
        public int solverIterations { get; set; } = 6;
        public bool isKinematic { get; set; }
        public Vector3 velocity { get; set; }
        public Vector3 angularVelocity { get; set; }
        public Vector3 centerOfMass { get; set; }
        public Vector3 inertiaTensor { get; set; } = Vector3.one;
        public Quaternion inertiaTensorRotation { get; set; } = Quaternion.identity;
        public Vector3 position => transform.position;
        public Quaternion rotation => transform.rotation;
        public Vector3 worldCenterOfMass => position;

        public Vector3 GetPointVelocity(Vector3 point) => velocity + Vector3.Cross(angularVelocity, point - position);
        public void AddForce(Vector3 force) => this.force += force;
        public void AddForce(Vector3 force, ForceMode mode) => throw Physics.Absent;
        public void MovePosition(Vector3 position) => throw Physics.Absent;
        public void AddTorque(Vector3 torque) => this.torque += torque;

        internal override void Added() => Player.rigidbodies.Add(this);

        internal void Step(float dt)
        {
            if (isDestroyed || isKinematic) return;
            Vector3 local = Quaternion.Inverse(rotation) * torque, inertia = inertiaTensor;
            velocity += ((useGravity ? Physics.gravity : Vector3.zero) + force / mass) * dt;
            angularVelocity += rotation * new Vector3(
                local.x / inertia.x, local.y / inertia.y, local.z / inertia.z) * dt;
            Quaternion turn = Quaternion.AngleAxis(angularVelocity.magnitude * dt * Mathf.Rad2Deg, angularVelocity);
            transform.SetPositionAndRotation(position + velocity * dt, turn * rotation);
            force = torque = Vector3.zero;
        }
    }
}
