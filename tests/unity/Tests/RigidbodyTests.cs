using System.Linq;
using Keel.Unity;
using UnityEngine;
using UnityEngine.StandIn;
using static Keel.Tests.Expect;
using static Keel.Tests.Scene;

namespace Keel.Tests
{
    static class RigidbodyTests
    {
        public static void ACubeFallsAndRestsOnTheFloor()
        {
            Floor();
            KeelRigidbody cube = Cube(V(1, 10, 2));
            Player.Run(1);
            Near(cube.linearVelocity, V(0, -Gravity, 0), 1e-3);
            Near(cube.transform.position, V(1, 10 - Gravity / 2, 2), 0.03);
            Player.Run(3);
            Near(cube.transform.position, V(1, 0.5f, 2), 0.01);
            True(cube.IsSleeping());
            cube.WakeUp();
            True(!cube.IsSleeping());
        }

        public static void EachForceModeHasUnitysUnit()
        {
            foreach (var (mode, speed) in new[] { (ForceMode.Force, 0.05f), (ForceMode.Impulse, 2.5f),
                (ForceMode.VelocityChange, 10), (ForceMode.Acceleration, 0.2f) })
            {
                KeelRigidbody cube = WeightlessCube(V(0, 5 * (int)mode, 0), mass: 4);
                cube.AddForce(10, 0, 0, mode);
                Player.Run(0.1f);
                Near(cube.velocity, V(speed, 0, 0), 1e-5);
            }
        }

        public static void AnImpulseOffCenterSpinsItByItsInertia()
        {
            KeelRigidbody cube = WeightlessCube(Vector3.zero, mass: 6);
            cube.AddForceAtPosition(V(0, 0, 2), V(0.5f, 0, 0), ForceMode.Impulse);
            cube.position = V(0, 9, 0);
            Equal(cube.angularVelocity, Vector3.zero);
            Player.Run(0.02f);
            Near(cube.angularVelocity, V(0, -1, 0), 1e-5);
            Near(cube.GetPointVelocity(cube.position + V(1, 0, 0)), V(0, 0, 1 + 2f / 6), 1e-5);
        }

        public static void AnExplosionFadesWithDistance()
        {
            KeelRigidbody near = WeightlessCube(V(2.5f, 0, 0)), far = WeightlessCube(V(-9, 0, 0));
            foreach (KeelRigidbody cube in new[] { near, far })
                cube.AddExplosionForce(10, Vector3.zero, 8, 0, ForceMode.Impulse);
            Player.Run(0.02f);
            Near(near.velocity, V(7.5f, 0, 0), 1e-4);
            Equal(far.velocity, Vector3.zero);
        }

        public static void ConstraintsFreezeTheAxesThatTheyName()
        {
            KeelRigidbody cube = Cube(Vector3.zero);
            cube.constraints = RigidbodyConstraints.FreezePositionY | RigidbodyConstraints.FreezeRotationX
                | RigidbodyConstraints.FreezeRotationZ;
            cube.AddForce(Vector3.one, ForceMode.Impulse);
            cube.AddTorque(Vector3.one / 6, ForceMode.Impulse);
            Player.Run(0.2f);
            Near(cube.velocity, V(1, 0, 1), 1e-4);
            Near(cube.angularVelocity, V(0, 1, 0), 1e-4);
        }

        public static void ChildCollidersMakeOneBody()
        {
            var body = Place<KeelRigidbody>(V(0, 5, 0));
            (body.mass, body.transform.localScale) = (12, 2 * Vector3.one);
            KeelBoxCollider plank = Box(V(1, 5, 0), V(1.5f, 1, 0.5f));
            plank.transform.rotation = Quaternion.Euler(10, 20, 30);
            plank.transform.parent = body.transform;
            Equal(plank.attachedRigidbody, body);
            Near(body.worldCenterOfMass, V(1, 5, 0), 1e-5);
            // A box of 3 by 2 by 1 has moments of 5, 10 and 13, and the least is about its length.
            int[] order = Enumerable.Range(0, 3).OrderBy(axis => body.inertiaTensor[axis]).ToArray();
            Near(V(body.inertiaTensor[order[0]], body.inertiaTensor[order[1]], body.inertiaTensor[order[2]]),
                V(5, 10, 13), 1e-3);
            Vector3 length =
                body.inertiaTensorRotation * new[] { Vector3.right, Vector3.up, Vector3.forward }[order[0]];
            Near(Mathf.Abs(Vector3.Dot(length, plank.transform.right)), 1, 1e-5);

            plank.transform.localPosition = V(0, 0, 1);
            KeelPhysics.SyncTransforms();
            Near(body.centerOfMass, V(0, 0, 2), 1e-5);
            Object.DestroyImmediate(body);
            True(plank.attachedRigidbody is null && KeelPhysics.CheckSphere(V(0, 5, 2), 0.1f));
        }

        public static void ItsOwnInertiaAndCenterReplaceThoseOfItsColliders()
        {
            KeelRigidbody cube = WeightlessCube(Vector3.zero);
            (cube.centerOfMass, cube.inertiaTensor, cube.inertiaTensorRotation) =
                (V(0, -1, 0), V(2, 3, 4), Quaternion.Euler(0, 90, 0));
            cube.AddTorque(V(4, 0, 0), ForceMode.Impulse);
            Player.Run(0.02f);
            Near(cube.angularVelocity, V(1, 0, 0), 1e-5);
            Near(cube.worldCenterOfMass, V(0, -1, 0), 1e-6);
            cube.ResetInertiaTensor();
            cube.ResetCenterOfMass();
            Near(cube.inertiaTensor, Vector3.one / 6, 1e-5);
        }

        public static void MovingItsTransformTeleportsIt()
        {
            KeelRigidbody cube = WeightlessCube(Vector3.zero);
            (cube.velocity, cube.interpolation) = (Vector3.right, RigidbodyInterpolation.Interpolate);
            Player.Run(0.1f);
            cube.transform.position = V(0, 7, 0);
            Player.Frame(0.001f);
            Player.Run(1);
            Near(cube.position, V(1, 7, 0), 1e-4);
        }

        public static void AKinematicMovePushesWhatItMeets()
        {
            KeelRigidbody pusher = Cube(Vector3.zero), pushed = WeightlessCube(V(1.5f, 0, 0));
            pusher.isKinematic = true;
            for (int step = 1; step <= 50; step++)
            {
                pusher.MovePosition(V(0.04f * step, 0, 0));
                Player.Run(0.02f);
            }
            Player.Run(0.1f);
            Near(pusher.transform.position, V(2, 0, 0), 1e-4);
            Near(pushed.velocity, V(2, 0, 0), 0.1);
        }

        public static void InterpolationIsSmoothAtAnyFrameRate()
        {
            KeelRigidbody lagging = WeightlessCube(Vector3.zero), leading = WeightlessCube(V(0, 3, 0)),
                plain = WeightlessCube(V(0, 6, 0));
            (lagging.interpolation, leading.interpolation) =
                (RigidbodyInterpolation.Interpolate, RigidbodyInterpolation.Extrapolate);
            lagging.velocity = leading.velocity = plain.velocity = V(10, 0, 0);
            Player.Run(0.02f);
            for (int frame = 0; frame < 100; frame++)
            {
                Player.Frame(frame % 10 == 0 ? 0.047f : 0.007f);
                Near(lagging.transform.position.x, 10 * (Time.timeAsDouble - 0.02), 1e-3);
                Near(leading.transform.position.x, 10 * Time.timeAsDouble, 1e-3);
                Near(plain.transform.position.x, 10 * Time.fixedTimeAsDouble, 1e-3);
            }
        }

        public static void ANestedBodyIsNotDraggedByItsParentUnlessItIsKinematic()
        {
            KeelRigidbody child = WeightlessCube(V(0, 3, 0)), rider = Cube(V(0, -3, 0)),
                parent = WeightlessCube(Vector3.zero);
            child.transform.parent = rider.transform.parent = parent.transform;
            (parent.velocity, parent.interpolation, rider.isKinematic) =
                (Vector3.right, RigidbodyInterpolation.Interpolate, true);
            for (int frame = 0; frame < 150; frame++) Player.Frame(0.007f);
            Near(child.transform.position, V(0, 3, 0), 1e-5);
            Near(rider.transform.localPosition, V(0, -3, 0), 1e-5);
            Near(rider.position, V(1.02f, -3, 0), 0.03);
        }

        public static void ABadValueIsLoggedOnceAndStopsNothingElse()
        {
            KeelRigidbody bad = Cube(Vector3.zero), good = Cube(V(5, 0, 0));
            Player.Inspect(bad, "m_Mass", float.NaN);
            Player.Run(1);
            Logged("mass");
            True(good.position.y < -4);
            bad.mass = 2;
            Player.Run(1);
            True(bad.position.y < -4 && bad.GetComponent<KeelCollider>().id != ColliderId.None);
        }

        public static void AFrameOfComponentsAllocatesNothing()
        {
            Floor();
            Place<KeelWater>(V(0, 0.2f, 0));
            var (zone, walker) = (Box(Vector3.zero, 20 * Vector3.one), Place<KeelCharacterController>(V(-5, 1.1f, 0)));
            (zone.isTrigger, Place<KeelWorld>(Vector3.zero).allowSleep) = (true, false);
            Listener heard = zone.Add<Listener>(), felt = walker.Add<Listener>();
            KeelRigidbody[] cubes = Enumerable.Range(0, 10).Select(i => Cube(V(2 * i, 0.5f, 0), 900)).ToArray();
            Listener bounced = cubes[0].Add<Listener>();
            var joint = cubes[1].Add<KeelConfigurableJoint>();
            cubes[2].interpolation = RigidbodyInterpolation.Interpolate;
            Place<KeelFloater>(V(0, 0, 9)).GetComponent<Rigidbody>().mass = 500;
            var (hits, found) = (new KeelRaycastHit[16], new KeelCollider[16]);
            NoGarbage(() =>
            {
                for (int frame = 0; frame < 100; frame++)
                {
                    if (frame % 50 == 10) cubes[0].AddForce(V(0, 2, 0), ForceMode.VelocityChange);
                    joint.targetPosition = V(0, frame, 0);
                    Player.Frame(0.016f);
                    walker.SimpleMove(Vector3.forward);
                    if (!KeelPhysics.Raycast(V(4, 5, 0), Vector3.down, out KeelRaycastHit hit)
                        || hit.rigidbody != cubes[2]) throw new Failure(0, "missed");
                    KeelPhysics.SphereCastNonAlloc(V(-2, 0.5f, 0), 0.2f, Vector3.right, hits);
                    KeelPhysics.OverlapBoxNonAlloc(Vector3.zero, 5 * Vector3.one, found);
                }
            });
            True(bounced.enters >= 4 && bounced.stays > 0 && heard.triggerStays > 0 && felt.walkedInto.Count > 0);
        }
    }
}
