using System.Linq;
using Keel.Unity;
using UnityEngine;
using UnityEngine.StandIn;
using static Keel.Tests.Expect;
using static Keel.Tests.Scene;

namespace Keel.Tests
{
    static class MechanismTests
    {
        static KeelHingeJoint Axle(float x, float speed = 0)
        {
            var hinge = WeightlessCube(V(x, 0, 0)).Add<KeelHingeJoint>();
            (hinge.axis, hinge.useMotor, hinge.motor) =
                (Vector3.forward, speed != 0, new KeelJointMotor { targetVelocity = speed, force = 100 });
            return hinge;
        }

        public static void GearsKeepTheirRatioThroughAHingeThatComesAndGoes()
        {
            var gear = Place<KeelGear>(Vector3.zero);
            Player.Run(0.02f);
            (gear.first, gear.second, gear.ratio) = (Axle(0, 90), Axle(3), -3);
            Player.Run(1);
            Near(gear.second.angle, -30, 0.5);
            gear.second.gameObject.SetActive(false);
            Equal(gear.id, MechanismId.None);
            gear.second.gameObject.SetActive(true);
            gear.ratio = 2;
            Player.Run(0.5f);
            Near(gear.second.velocity, 45, 0.1);
        }

        public static void ARackGoesAlongItsAxisByThePinionsRadius()
        {
            foreach (bool isSwapped in new[] { false, true })
            {
                var slide = WeightlessCube(V(0, isSwapped ? 5 : -5, 0)).Add<KeelConfigurableJoint>();
                slide.yMotion = slide.zMotion = slide.angularXMotion = slide.angularYMotion =
                    slide.angularZMotion = ConfigurableJointMotion.Locked;
                var drive = slide.Add<KeelRackAndPinion>();
                (slide.swapBodies, drive.rack, drive.pinion, drive.radius) =
                    (isSwapped, slide, Axle(isSwapped ? 9 : 6, 90), 0.25f);
                Player.Run(1);
                Near(slide.transform.position.x, 0.25 * drive.pinion.angle * Mathf.Deg2Rad, 1e-3);
                Near(drive.pinion.angle, 90, 1);
            }
        }

        public static void APulleyIsAtwoodsMachineAWinchAndCanBreak()
        {
            KeelRigidbody heavy = Cube(Vector3.zero, 3), light = Cube(V(4, 0, 0));
            var (rope, heard) = (heavy.Add<KeelPulley>(), heavy.Add<Listener>());
            (rope.connectedBody, rope.pulley, rope.connectedPulley) = (light, V(0, 20, 0), V(4, 20, 0));
            Player.Run(1);
            Near(light.velocity.y, Gravity / 2, 0.02);
            (rope.winchForce, rope.winchSpeed) = (1000, -1);
            Player.Run(0.2f);
            Near(heavy.velocity.y + light.velocity.y, 1, 0.01);
            rope.breakForce = 10;
            Player.Run(0.1f);
            True(rope == null);
            Near(heard.breakForce, 10, 0.01);
        }

        public static void ACartFacesAlongItsPathAndKeepsItsLapsWhenItsMotorChanges()
        {
            var path = Cube(V(10, 0, 0)).Add<KeelPath>();
            path.points = Enumerable.Range(0, 16)
                .Select(i => Child(null, Quaternion.Euler(0, -22.5f * i, 0) * V(10, 0, 0))).ToArray();
            (path.closed, path.motorForce, path.motorSpeed) = (true, 1000, 20);
            Player.Run(4);
            path.motorSpeed = 5;
            Player.Run(2);
            Near(V(path.length, path.distance, path.speed), V(20 * Mathf.PI, 90, 5), 0.5);
            Near(path.transform.position.magnitude, 10, 0.01);
            Near(path.transform.forward, path.GetComponent<KeelRigidbody>().velocity.normalized, 0.02);
            Near(path.transform.up, Vector3.up, 0.01);
            path.points = new Transform[3];
            Player.Run(0.1f);
            Logged("point 0");
        }

        public static void ABlastThrowsWhatItSeesAndUnitysWallsShield()
        {
            KeelRigidbody open = WeightlessCube(V(5, 0, 0), 10), covered = WeightlessCube(V(-5, 0, 0), 10);
            Place<BoxCollider>(V(-2, 0, 0)).size = V(0.2f, 4, 4);
            var blast = Place<KeelBlastSource>(Vector3.zero);
            (blast.radius, blast.detonateOnStart) = (1000, true);
            Player.Run(0.1f);
            Near(open.velocity.x, 200 / (4.5 * 4.5) / 10, 0.07);
            Equal(covered.velocity, Vector3.zero);
        }
    }
}
