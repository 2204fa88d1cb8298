using Keel.Unity;
using UnityEngine;
using UnityEngine.StandIn;
using static Keel.Tests.Expect;
using static Keel.Tests.Scene;

namespace Keel.Tests
{
    static class JointTests
    {
        static KeelConfigurableJoint Locked(KeelRigidbody body)
        {
            var joint = body.Add<KeelConfigurableJoint>();
            joint.xMotion = joint.yMotion = joint.zMotion = ConfigurableJointMotion.Locked;
            joint.angularXMotion = joint.angularYMotion = joint.angularZMotion = ConfigurableJointMotion.Locked;
            return joint;
        }

        public static void AHingeMotorTurnsInDegreesUpToItsLimit()
        {
            var hinge = WeightlessCube(V(1, 0, 0)).Add<KeelHingeJoint>();
            (hinge.anchor, hinge.axis, hinge.useMotor, hinge.useLimits) = (V(-1, 0, 0), Vector3.up, true, true);
            (hinge.motor, hinge.limits) =
                (new KeelJointMotor { targetVelocity = 90, force = 1000 }, new KeelJointLimits { min = 0, max = 270 });
            Player.Run(1);
            Near(hinge.velocity, 90, 0.5);
            Near(hinge.transform.position, Quaternion.Euler(0, 90, 0) * Vector3.right, 0.02);
            Player.Run(3);
            Near(hinge.angle, 270, 0.5);
            (hinge.useMotor, hinge.useSpring, hinge.spring) =
                (false, true, new KeelJointSpring { spring = 100, damper = 20, targetPosition = 30 });
            Player.Run(3);
            Near(hinge.angle, 30, 1);
        }

        public static void AFixedJointBearsItsLoadAndBreaksPastItsForce()
        {
            KeelRigidbody holder = Cube(V(0, 5, 0)), load = Cube(V(0, 3, 0), mass: 10);
            (holder.isKinematic, holder.transform.rotation, holder.transform.localScale) =
                (true, Quaternion.Euler(0, 0, 90), V(2, 1, 1));
            var (joint, heard) = (load.Add<KeelFixedJoint>(), load.Add<Listener>());
            (joint.connectedBody, joint.breakForce) = (holder, 150);
            Player.Run(0.4f);
            Near(load.position, V(0, 3, 0), 1e-3);
            Near(joint.connectedAnchor, V(-1, 0, 0), 1e-4);
            Near(joint.currentForce, V(0, 10 * Gravity, 0), 1);
            load.mass = 20;
            Player.Run(0.5f);
            True(joint == null && heard.breakForce > 150 && load.position.y < 2.5f);
        }

        public static void ASpringStretchesByWeightOverStiffness()
        {
            foreach (float slack in new[] { 0, 1f })
            {
                var spring = Cube(V(5 * slack, 0, 0), mass: 2).Add<KeelSpringJoint>();
                (spring.spring, spring.damper, spring.maxDistance) = (100, 25, slack);
                Player.Run(4);
                Near(spring.transform.position.y, -slack - 2 * Gravity / 100, 0.02);
            }
        }

        public static void ConfigurableTargetsActOppositelyUnlessTheBodiesAreSwapped()
        {
            foreach (bool swap in new[] { false, true })
            foreach (RotationDriveMode mode in new[] { RotationDriveMode.XYAndZ, RotationDriveMode.Slerp })
            {
                KeelRigidbody slider = WeightlessCube(Vector3.zero), turner = WeightlessCube(V(0, 9, 0));
                KeelConfigurableJoint slide = Locked(slider), turn = Locked(turner);
                var drive =
                    new KeelJointDrive { positionSpring = 1000, positionDamper = 60, maximumForce = float.MaxValue };
                (slide.axis, slide.xMotion, slide.xDrive, slide.targetPosition) =
                    (Vector3.forward, ConfigurableJointMotion.Free, drive, V(2, 0, 0));
                turn.angularXMotion = turn.angularYMotion = turn.angularZMotion = ConfigurableJointMotion.Free;
                turn.angularXDrive = turn.angularYZDrive = turn.slerpDrive = drive;
                (turn.targetRotation, turn.rotationDriveMode) = (Quaternion.Euler(30, 40, -20), mode);
                slide.swapBodies = turn.swapBodies = swap;
                Player.Run(2);
                Near(slider.position, V(0, 0, swap ? 2 : -2), 0.01);
                Near(Quaternion.Angle(turner.rotation,
                    swap ? turn.targetRotation : Quaternion.Inverse(turn.targetRotation)), 0, 0.5);
                Object.DestroyImmediate(slider.gameObject);
                Object.DestroyImmediate(turner.gameObject);
            }
        }

        public static void LimitedAxesShareOneRadius()
        {
            KeelPhysics.gravity = V(6, -8, 0);
            KeelConfigurableJoint slot = Locked(Cube(Vector3.zero)), disc = Locked(Cube(V(0, 0, 5)));
            slot.yMotion = disc.xMotion = disc.yMotion = ConfigurableJointMotion.Limited;
            slot.linearLimit = disc.linearLimit = new KeelSoftJointLimit { limit = 1 };
            Player.Run(2);
            Near(slot.transform.position, V(0, -1, 0), 0.01);
            Near(disc.transform.position, V(0.6f, -0.8f, 5), 0.01);
        }

        public static void ACharacterJointStopsAtItsSwingLimit()
        {
            KeelRigidbody arm = Cube(V(1, 0, 0));
            var joint = arm.Add<KeelCharacterJoint>();
            (joint.anchor, joint.swing2Limit) = (V(-1, 0, 0), new KeelSoftJointLimit { limit = 25 });
            Player.Run(2);
            Near(Vector3.Angle(arm.position, Vector3.right), 25, 0.5);
        }

        public static void AJointWaitsForItsDisabledBodyAndKeepsItsRestPose()
        {
            KeelRigidbody holder = Cube(V(0, 5, 0)), load = Cube(V(0, 3, 0));
            var joint = load.Add<KeelFixedJoint>();
            (holder.isKinematic, joint.connectedBody) = (true, holder);
            Player.Run(0.1f);
            holder.gameObject.SetActive(false);
            Player.Run(0.3f);
            True(joint.id == JointId.None && load.position.y < 2.7f);
            holder.gameObject.SetActive(true);
            Player.Run(2);
            Near(load.position, V(0, 3, 0), 0.01);
        }
    }
}
