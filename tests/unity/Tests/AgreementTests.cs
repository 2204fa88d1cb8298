using System;
using System.Collections.Generic;
using Keel.Unity;
using UnityEngine;
using UnityEngine.StandIn;
using static Keel.Tests.Expect;
using static Keel.Tests.Scene;
using Object = UnityEngine.Object;

namespace Keel.Tests
{
    /// <summary>Order, timing and settings, as Unity's reference gives them.</summary>
    static class AgreementTests
    {
        sealed class Hook : MonoBehaviour
        {
            public Action enable, fixedUpdate, update;

            void OnEnable() => enable?.Invoke();
            void FixedUpdate() => fixedUpdate?.Invoke();
            void Update() => update?.Invoke();
        }

        public static void AScriptMayUseComponentsThatAreEnabledAfterIt()
        {
            var (shooter, bullet) = (Box(Vector3.zero, Vector3.one), new GameObject());
            bullet.SetActive(false);
            var (script, ball, body) = (bullet.AddComponent<Hook>(),
                bullet.AddComponent<KeelSphereCollider>(), bullet.AddComponent<KeelRigidbody>());
            body.useGravity = false;
            script.enable = () =>
            {
                Near(V(ball.bounds.size.x, body.inertiaTensor.x, 0), V(1, 0.1f, 0), 1e-5);
                body.AddForce(V(10, 0, 0), ForceMode.Impulse);
                KeelPhysics.IgnoreCollision(ball, shooter);
            };
            bullet.SetActive(true);
            Player.Run(0.1f);
            Near(body.position, V(1, 0, 0), 1e-4);

            bullet.SetActive(false);
            script.enable = () =>
            {
                True(body.id != BodyId.None);
                bullet.SetActive(false);
            };
            bullet.SetActive(true);
            Equal(KeelPhysics.world.Info.bodies, 1u);
        }

        public static void FixedUpdateSeesWhereAnInterpolatedBodyReallyIs()
        {
            foreach (var (rate, isKinematic) in new[] { (60, true), (144, true), (144, false), (20, false) })
            {
                KeelRigidbody body = WeightlessCube(V(0, rate + (isKinematic ? 5 : 0), 0));
                (body.isKinematic, body.interpolation) = (isKinematic, RigidbodyInterpolation.Interpolate);
                var (hook, steps) = (body.Add<Hook>(), 0);
                hook.fixedUpdate = () =>
                {
                    body.Move(body.transform.position + V(0.1f, 0, 0),
                        Quaternion.Euler(0, 0.5f, 0) * body.transform.rotation);
                    steps++;
                };
                hook.update = () =>
                {
                    double drawn = Math.Max(steps - 1 + (Time.timeAsDouble - Time.fixedTimeAsDouble) / 0.02, 0);
                    Near(body.transform.position.x, 0.1 * drawn, 1e-3);
                    Near(Quaternion.Angle(body.transform.rotation, Quaternion.identity), 0.5 * drawn, 0.01);
                };
                for (int frame = 0; frame < 2 * rate; frame++) Player.Frame(1f / rate);
                Near(body.position.x, 0.1 * steps, 1e-3);
                Near(steps, 100, 1);
                Object.DestroyImmediate(body.gameObject);
            }
        }

        public static void APlatformThatIsAnimatedWithPhysicsCarriesItsLoadInTheSameStep()
        {
            foreach (AnimatorUpdateMode mode in new[] { AnimatorUpdateMode.AnimatePhysics, AnimatorUpdateMode.Normal })
            {
                var animator = Place<Animator>(V(0, 0, 20 * (int)mode));
                BoxCollider deck = Child(animator.transform, V(0, -0.5f, 0)).Add<BoxCollider>();
                KeelRigidbody platform = deck.Add<KeelRigidbody>(),
                    load = Cube(animator.transform.position + V(0, 0.5f, 0));
                (deck.size, platform.isKinematic, animator.updateMode) = (V(10, 1, 10), true, mode);
                Player.Run(0.1f);
                Player.SetClip(animator, () => deck.transform.localPosition += V(Time.deltaTime, 0, 0));
                Player.Run(2);
                bool carries = mode == AnimatorUpdateMode.AnimatePhysics;
                Near(platform.position.x, carries ? 2 : 1.98, 1e-3);
                Near(platform.velocity.x, carries ? 1 : 0, 1e-3);
                // It slips until friction has brought it up to speed.
                Near(load.position.x, carries ? 2 - 1 / (2 * 0.6 * Gravity) : 0, 0.02);
            }
        }

        public static void DampingGivesUnitysTerminalSpeedAndStoppingDistance()
        {
            KeelPhysics.autoSimulation = false;
            KeelRigidbody falling = Cube(Vector3.zero), coasting = WeightlessCube(V(0, 5, 0));
            falling.drag = coasting.drag = 10;
            Place<KeelWorld>(Vector3.zero).allowSleep = false;
            foreach (float step in new[] { 0.02f, 0.05f, 0.005f })
            {
                (coasting.position, coasting.velocity) = (V(0, 5, 0), V(10, 0, 0));
                for (float time = 0; time < 2; time += step) KeelPhysics.Simulate(step);
                Near(-falling.velocity.y, Gravity * (1 - 10 * step) / 10, 1e-3);
                Near(coasting.position.x, 1 - 10 * step, 0.01);
            }
        }

        public static void ZeroInertiaLocksAnAxisAndABadValueHoldsBackNoOther()
        {
            KeelRigidbody body = WeightlessCube(Vector3.zero);
            body.inertiaTensor = V(0, 1, 1);
            body.AddTorque(V(1, 1, 0), ForceMode.Impulse);
            Player.Run(0.02f);
            Near(body.angularVelocity, V(0, 1, 0), 0.03);
            (body.inertiaTensor, body.useGravity) = (V(-1, 1, 1), true);
            Player.Run(1);
            Logged("inertia");
            Near(body.velocity.y, -Gravity, 0.01);
            Refused(() => body.AddForce(V(float.NaN, 0, 0), ForceMode.Impulse));
        }

        public static void ATurnedChildUnderAMirroredOrStretchedScaleIsWhereItIsDrawn()
        {
            var cases = new[] { (V(-1, 1, 1), V(20, 30, 40)), (V(2, -2, -2), V(20, 30, 40)),
                (V(1, 2, 3), V(0, 90, 0)), (V(-3, 1, 2), V(90, 0, 90)) };
            foreach (var (scale, angles) in cases)
            foreach (bool hasBody in new[] { false, true })
            {
                Transform top = new GameObject().transform,
                    middle = Child(top, V(0, 1, 0)), child = Child(middle, V(1, 2, 3));
                (top.rotation, middle.localScale, child.localRotation) =
                    (Quaternion.Euler(5, 50, 15), scale, Quaternion.Euler(angles.x, angles.y, angles.z));
                if (hasBody) (top.Add<KeelRigidbody>().isKinematic, top.localScale) = (true, V(1.5f, 1.5f, -1.5f));
                BoxCollider box = child.Add<BoxCollider>();
                (box.center, box.size) = (V(0.5f, 0, 1), V(1, 2, 3));
                for (int corner = 0; corner < 8; corner++)
                {
                    Vector3 reach =
                        Vector3.Scale(box.size, V((corner & 1) - 0.5f, (corner >> 1 & 1) - 0.5f, (corner >> 2) - 0.5f));
                    True(KeelPhysics.CheckSphere(child.TransformPoint(box.center + 0.99f * reach), 0),
                        $"{scale} misses a corner");
                    True(!KeelPhysics.CheckSphere(child.TransformPoint(box.center + 1.01f * reach), 0),
                        $"{scale} is too large");
                }
                Object.DestroyImmediate(top.gameObject);
            }
        }

        public static void QueriesBoundsAndStepsWorkInEditMode()
        {
            Player.Stop();
            BoxCollider floor = UnityFloor();
            KeelRigidbody crate = Cube(V(0, 3, 0));
            Near(crate.GetComponent<KeelCollider>().bounds.center, V(0, 3, 0), 1e-6);
            Near(V(Top(0, 0), Top(5, 0), 0), V(3.5f, 0, 0), 1e-5);
            floor.transform.position += Vector3.up;
            Near(Top(5, 0), 1, 1e-5);
            for (int step = 0; step < 100; step++) KeelPhysics.Simulate(0.02f);
            Near(crate.transform.position.y, 1.5, 0.01);
            True(Array.TrueForAll(floor.GetComponents<MonoBehaviour>(),
                added => added.hideFlags.HasFlag(HideFlags.DontSave)));
            KeelBoxCollider gone = Box(V(5, 5, 0), Vector3.one);
            Near(Top(5, 0), 5.5, 1e-5);
            Object.DestroyImmediate(gone);
            Near(Top(5, 0), 1, 1e-5);

            crate.transform.position = V(0, 4, 0);
            Program.Play();
            Player.Run(2);
            Near(crate.transform.position.y, 1.5, 0.01);
            Equal(KeelPhysics.world.Info.colliders, 2u);
        }

        public static void TheLaterOfUnitysAndKeelsSettingsHolds()
        {
            KeelRigidbody cube = Cube(Vector3.zero);
            try
            {
                Player.Run(0.02f);
                KeelPhysics.gravity = Vector3.left;
                Physics.gravity = Vector3.right;
                Player.Run(1);
                Near(cube.velocity.x, 1, 1e-4);
                KeelPhysics.gravity = Vector3.zero;
                Physics.simulationMode = SimulationMode.Script;
                double time = KeelPhysics.world.Time;
                Player.Run(1);
                True(KeelPhysics.world.Time == time && !KeelPhysics.autoSimulation);
                KeelPhysics.simulationMode = SimulationMode.Update;
                Player.Frame(0.007f);
                Near(KeelPhysics.world.Time - time, 0.007, 1e-6);
                Near(cube.velocity.x, 1, 1e-4);

                Physics.autoSyncTransforms = true;
                cube.transform.position = V(0, 9, 0);
                Near(Top(0, 0), 9.5, 1e-5);

                Physics.defaultMaxAngularSpeed = 7;
                KeelRigidbody top = WeightlessCube(V(9, 0, 0));
                top.angularVelocity = cube.angularVelocity = V(0, 20, 0);
                Player.Frame(0.02f);
                Near(V(top.angularVelocity.y, top.maxAngularVelocity, cube.angularVelocity.y), V(7, 7, 20), 1e-3);
            }
            finally
            {
                (Physics.gravity, Physics.simulationMode) = (V(0, -Gravity, 0), SimulationMode.FixedUpdate);
                (Physics.autoSyncTransforms, Physics.defaultMaxAngularSpeed) = (false, 50);
            }
        }

        public static void ASweepCastsEachSolidColliderOfABody()
        {
            KeelRigidbody body = WeightlessCube(Vector3.zero);
            Child(body.transform, V(2, 3, 0)).Add<SphereCollider>();
            Child(body.transform, V(3, 0, 0)).Add<SphereCollider>().isTrigger = true;
            KeelBoxCollider low = Box(V(5, 0, 0), Vector3.one), wall = Box(V(6, 0, 0), V(1, 20, 1));
            Box(V(2, 0, 0), Vector3.one).gameObject.layer = 9;
            KeelPhysics.IgnoreLayerCollision(0, 9);
            True(body.SweepTest(Vector3.right, out KeelRaycastHit hit) && hit.collider == wall);
            Near(hit.distance, 3, 1e-3);
            True(!body.SweepTest(Vector3.right, out DropIn.RaycastHit _, 2.9f)
                && !body.SweepTest(Vector3.left, out hit));
            KeelRaycastHit[] all = body.SweepTestAll(Vector3.right);
            True(all.Length == 2 && all[0].collider == wall && all[1].collider == low);
            Near(all[1].distance, 4, 1e-3);
        }

        public static void AColliderHasAMaterialOfItsOwn()
        {
            KeelBoxCollider first = Floor(), second = Box(V(0, 9, 0), Vector3.one);
            first.sharedMaterial = second.sharedMaterial = new KeelPhysicsMaterial("ice") { dynamicFriction = 0.1f };
            first.followsTransform = false;
            first.material.bounciness = 1;
            Player.Run(0.02f);
            first.material.staticFriction = 0.25f;
            Player.Run(0.02f);
            KeelColliderDef own = KeelPhysics.world.Get(first.id), shared = KeelPhysics.world.Get(second.id);
            Equal(
                (own.dynamicFriction, own.restitution, own.staticFriction, shared.restitution), (0.1f, 1f, 0.25f, 0f));
            Equal(second.sharedMaterial.name, "ice");
            Equal(Place<KeelMeshCollider>(Vector3.zero).bounds.size, Vector3.zero);
        }

        public static void ContactsFillAList()
        {
            Floor();
            var contacts = new List<KeelContact> { default };
            Cube(V(0, 0.5f, 0)).Add<Listener>().onEnter = collision => Equal(collision.GetContacts(contacts), 4);
            Player.Run(0.1f);
            True(contacts.Count == 4 && contacts.TrueForAll(contact => contact.normal == Vector3.up));
        }

        public static void AJointCanBeConfiguredInWorldSpace()
        {
            foreach (bool inWorld in new[] { false, true })
            {
                KeelRigidbody body = WeightlessCube(V(0, inWorld ? 9 : 0, 0));
                body.transform.rotation = Quaternion.Euler(0, 90, 0);
                var joint = body.Add<KeelConfigurableJoint>();
                joint.yMotion = joint.zMotion = ConfigurableJointMotion.Locked;
                (joint.configuredInWorldSpace, body.velocity) = (inWorld, V(1, 0, 1));
                Player.Run(0.1f);
                Near(body.velocity, inWorld ? Vector3.right : Vector3.forward, 1e-3);
            }
        }

        public static void AHingeBouncesOffItsLimitIfItIsFastEnough()
        {
            foreach (var (speed, rebound) in new[] { (3f, -1.5f), (-3f, 1.5f), (0.9f, 0) })
            {
                KeelRigidbody door = WeightlessCube(V(1, 9 * speed, 0));
                var hinge = door.Add<KeelHingeJoint>();
                (hinge.anchor, hinge.axis, hinge.useLimits) = (Vector3.left, Vector3.up, true);
                hinge.limits = new KeelJointLimits { min = -40, max = 40, bounciness = 0.5f, bounceMinVelocity = 1 };
                (door.angularVelocity, door.velocity) = (V(0, speed, 0), V(0, 0, -speed));
                Player.Run(0.7f / Mathf.Abs(speed) + 0.2f);
                Near(hinge.velocity * Mathf.Deg2Rad, rebound, 0.05);
            }
        }
    }
}
