using System.Linq;
using Keel.Unity;
using UnityEngine;
using UnityEngine.StandIn;
using static Keel.Tests.Expect;
using static Keel.Tests.Scene;

namespace Keel.Tests
{
    static class MessageTests
    {
        public static void ACollisionLooksRightFromBothSides()
        {
            KeelBoxCollider floor = Floor();
            KeelRigidbody cube = Cube(V(0, 0.6f, 0), mass: 2);
            Listener above = cube.Add<Listener>(), below = floor.Add<Listener>();
            System.Action<KeelCollision> Sees(Component other, float up) => collision =>
            {
                True(collision.gameObject == other.gameObject && collision.contacts.Length > 0);
                Near(collision.GetContact(0).normal, up * Vector3.up, 1e-4);
                Near(collision.GetContact(0).point.y, 0, 0.11);
                Near(collision.relativeVelocity, up * V(-1, 3.2f, 0), 0.25);
            };
            (above.onEnter, below.onEnter, cube.velocity) = (Sees(floor, 1), Sees(cube, -1), V(1, -3, 0));
            Player.Run(2);
            Near(above.lastImpulse, V(0, 2 * Gravity * 0.02f, 0), 0.01);
            Near(below.lastImpulse, -above.lastImpulse, 0);
            True(above.stays > 10 && above.stays < 90 && cube.IsSleeping());
            cube.velocity = V(0, 9, 0);
            Player.Run(0.2f);
            Equal((above.enters, above.exits, below.enters, below.exits), (1, 1, 1, 1));
        }

        public static void TriggerMessagesFollowUnitysMatrix()
        {
            for (int kinds = 0; kinds < 36; kinds++)
            {
                (int a, int b) = (kinds / 6, kinds % 6);
                // Static, dynamic and kinematic; and then the same as triggers.
                Listener Make(int kind, float y)
                {
                    KeelBoxCollider box = Box(V(5 * kinds, y, 0), Vector3.one);
                    box.isTrigger = kind >= 3;
                    if (kind % 3 > 0) box.Add<KeelRigidbody>().isKinematic = kind % 3 == 2;
                    return box.Add<Listener>();
                }
                Listener first = Make(a, 0), second = Make(b, 0.9f);
                Player.Run(0.02f);
                bool hasTrigger = a >= 3 || b >= 3;
                var wanted = (hasTrigger && a % 3 + b % 3 > 0 ? 1 : 0, !hasTrigger && (a == 1 || b == 1) ? 1 : 0);
                Equal((a, b, (first.triggerEnters, first.enters), (second.triggerEnters, second.enters)),
                    (a, b, wanted, wanted));
            }
        }

        public static void ATriggerHearsOfWhatIsDestroyedOrDisabledInIt()
        {
            KeelBoxCollider zone = Box(Vector3.zero, 10 * Vector3.one);
            zone.isTrigger = true;
            Listener heard = zone.Add<Listener>();
            KeelRigidbody[] cubes = Enumerable.Range(0, 3).Select(i => WeightlessCube(V(2 * i, 0, 0))).ToArray();
            Listener last = cubes[2].Add<Listener>();
            Player.Run(2);
            Equal((heard.inside.Count, heard.triggerStays), (3, 300));
            Object.Destroy(cubes[0].gameObject);
            cubes[1].gameObject.SetActive(false);
            Player.Run(0.04f);
            Equal(heard.inside.Count, 1);
            Object.DestroyImmediate(zone.gameObject);
            Player.Run(0.02f);
            Equal((last.triggerEnters, last.triggerExits), (1, 1));
        }

        public static void ABodyHearsForTheCollidersBelowIt()
        {
            Floor();
            Box(V(0, 2, 0), V(9, 0.1f, 9)).isTrigger = true;
            var body = Place<KeelRigidbody>(V(0, 3, 0));
            KeelBoxCollider part = Box(V(0, 3, 0), Vector3.one);
            part.transform.parent = body.transform;
            Listener onBody = body.Add<Listener>(), onPart = part.Add<Listener>();
            Player.Run(2);
            Equal((onBody.enters, onBody.triggerExits, onPart.enters, onPart.triggerExits), (1, 1, 0, 1));
        }

        public static void AListenerMayThrowDestroyCreateAndQuery()
        {
            Listener floor = Floor().Add<Listener>();
            Cube(V(0, 1, 0)).Add<Listener>().onEnter = _ => throw new System.Exception("a script's own mistake");
            Cube(V(3, 1, 0)).Add<Listener>().onEnter = collision =>
            {
                Object.DestroyImmediate(collision.GetContact(0).thisCollider.gameObject);
                Cube(V(9, 1, 0));
                True(KeelPhysics.CheckSphere(V(9, 1, 0), 0.1f) && !KeelPhysics.CheckSphere(V(3, 0.5f, 0), 0.1f));
            };
            Player.Run(2);
            Logged("own mistake");
            Equal((floor.enters, floor.exits), (3, 1));
        }
    }
}
