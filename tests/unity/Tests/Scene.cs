using System.Collections.Generic;
using Keel.Unity;
using UnityEngine;

namespace Keel.Tests
{
    /// <summary>Short ways to set a scene.</summary>
    static class Scene
    {
        public const float Gravity = 9.81f;

        public static Vector3 V(float x, float y, float z) => new Vector3(x, y, z);

        public static T Place<T>(Vector3 position) where T : Component
        {
            var made = new GameObject(typeof(T).Name);
            made.transform.position = position;
            return made.AddComponent<T>();
        }

        public static T Add<T>(this Component beside) where T : Component => beside.gameObject.AddComponent<T>();

        public static KeelBoxCollider Box(Vector3 center, Vector3 size)
        {
            var box = Place<KeelBoxCollider>(center);
            box.size = size;
            return box;
        }

        /// <summary>Its top is at y = 0.</summary>
        public static KeelBoxCollider Floor() => Box(V(0, -0.5f, 0), V(100, 1, 100));

        public static BoxCollider UnityFloor()
        {
            var floor = Place<BoxCollider>(V(0, -0.5f, 0));
            floor.size = V(1000, 1, 1000);
            return floor;
        }

        public static Transform Child(Transform parent, Vector3 localPosition)
        {
            Transform child = new GameObject().transform;
            child.SetParent(parent, false);
            child.localPosition = localPosition;
            return child;
        }

        /// <summary>The height of what is at a place, or NaN.</summary>
        public static float Top(float x, float z) =>
            KeelPhysics.Raycast(V(x, 50, z), Vector3.down, out KeelRaycastHit hit) ? hit.point.y : float.NaN;

        /// <summary>A metre across, and undamped.</summary>
        public static KeelRigidbody Cube(Vector3 position, float mass = 1)
        {
            var body = Place<KeelBoxCollider>(position).Add<KeelRigidbody>();
            (body.mass, body.angularDamping) = (mass, 0);
            return body;
        }

        public static KeelRigidbody WeightlessCube(Vector3 position, float mass = 1)
        {
            KeelRigidbody body = Cube(position, mass);
            body.useGravity = false;
            return body;
        }

        /// <summary>From -1 to 1 in x and z, clockwise from above as Unity draws it.</summary>
        public static Mesh Quad() => new Mesh
        {
            vertices = new[] { V(-1, 0, -1), V(-1, 0, 1), V(1, 0, 1), V(1, 0, -1) },
            triangles = new[] { 0, 1, 2, 0, 2, 3 },
        };

        /// <summary>With its corners one metre along each axis, and a volume of 4/3.</summary>
        public static Mesh Octahedron() => new Mesh
        {
            vertices = new[] { Vector3.right, Vector3.left, Vector3.up, Vector3.down, Vector3.forward, Vector3.back },
            triangles = new[] { 0, 2, 4, 2, 1, 4, 1, 3, 4, 3, 0, 4, 2, 0, 5, 1, 2, 5, 3, 1, 5, 0, 3, 5 },
        };
    }

    /// <summary>Keeps count of every message, without allocating.</summary>
    sealed class Listener : MonoBehaviour, IKeelCollisionEnter, IKeelCollisionStay, IKeelCollisionExit,
        IKeelTriggerEnter, IKeelTriggerStay, IKeelTriggerExit, IKeelJointBreak, IKeelControllerHit, IKeelWaterEnter,
            IKeelWaterExit
    {
        public int enters, stays, exits, triggerEnters, triggerStays, triggerExits, splashes, surfacings;
        public readonly HashSet<KeelCollider> inside = new HashSet<KeelCollider>(),
            walkedInto = new HashSet<KeelCollider>();
        public System.Action<KeelCollision> onEnter;
        public Vector3 lastImpulse;
        public float breakForce;
        public KeelSplash splash;

        public void OnKeelCollisionEnter(KeelCollision collision)
        {
            enters++;
            onEnter?.Invoke(collision);
        }

        public void OnKeelCollisionStay(KeelCollision collision) =>
            (stays, lastImpulse) = (stays + 1, collision.impulse);
        public void OnKeelCollisionExit(KeelCollision collision) => exits++;
        public void OnKeelTriggerEnter(KeelCollider other) => triggerEnters += inside.Add(other) ? 1 : 0;
        public void OnKeelTriggerStay(KeelCollider other) => triggerStays++;
        public void OnKeelTriggerExit(KeelCollider other) => triggerExits += inside.Remove(other) ? 1 : 0;
        public void OnKeelJointBreak(float force) => breakForce = force;
        public void OnKeelControllerHit(KeelControllerHit hit) => walkedInto.Add(hit.collider);
        public void OnKeelWaterEnter(KeelSplash entry) => (splashes, splash) = (splashes + 1, entry);
        public void OnKeelWaterExit(KeelSplash exit) => surfacings++;
    }
}
