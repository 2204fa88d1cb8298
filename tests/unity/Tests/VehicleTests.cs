using System.Linq;
using Keel.Unity;
using UnityEngine;
using UnityEngine.StandIn;
using static Keel.Tests.Expect;
using static Keel.Tests.Scene;

namespace Keel.Tests
{
    static class VehicleTests
    {
        const float Mass = 1500, Wheelbase = 3;

        /// <summary>With the default wheels, at rest on y = 0. The front two come first.</summary>
        internal static (KeelRigidbody, KeelWheelCollider[]) Car(float x = 0)
        {
            var hull = Place<BoxCollider>(V(x, 0.65f, 0));
            var body = hull.Add<KeelRigidbody>();
            (hull.size, body.mass) = (V(1.8f, 0.5f, 4), Mass);
            return (body, Enumerable.Range(0, 4)
                .Select(i => Child(body.transform, V(i % 2 * 2 - 1, 0, (0.5f - i / 2) * Wheelbase))
                .Add<KeelWheelCollider>()).ToArray());
        }

        public static void WheelsBearTheCarAtTheirTargetAndLetItSleep()
        {
            BoxCollider road = UnityFloor();
            var (car, wheels) = Car();
            Player.Run(1);
            car.mass = 2 * Mass;
            Player.Run(4);
            Near(car.position.y, 0.65, 0.005);
            True(wheels[0].GetGroundHit(out KeelWheelHit hit) && hit.collider == road && car.IsSleeping());
            Near(hit.force, Mass * Gravity / 2, 50);
            Near(hit.forwardDir + 2 * hit.sidewaysDir, V(2, 0, 1), 1e-3);
            wheels[0].GetWorldPose(out Vector3 hub, out _);
            Near(hub, V(-1, 0.5f, 1.5f), 0.005);
            car.position += 5 * Vector3.up;
            Player.Run(0.1f);
            True(!wheels[0].isGrounded && wheels[0].attachedRigidbody == car);
        }

        public static void EachWheelIsDrivenSteeredAndBrakedAsUnitysIs()
        {
            UnityFloor();
            var (car, wheels) = Car();
            foreach (KeelWheelCollider wheel in wheels) (wheel.wheelDampingRate, wheel.motorTorque) = (0, 200);
            Player.Run(4);
            // Each wheel's spin adds half its mass, and rolling resists with 1.2% of the weight.
            float speed = 4 * (4 * 200 / 0.5f - 0.012f * Mass * Gravity) / (Mass + 40);
            Near(car.velocity, V(0, 0, speed), 0.05);
            Near(wheels[0].rpm, speed / Mathf.PI * 60, 5);

            foreach (KeelWheelCollider wheel in wheels) wheel.motorTorque = 30;
            wheels[0].steerAngle = wheels[1].steerAngle = 10;
            Player.Run(2);
            Near(car.velocity.magnitude / car.angularVelocity.y, Wheelbase / System.Math.Tan(10 * Mathf.Deg2Rad), 0.9);
            NoGarbage(() =>
            {
                wheels[0].steerAngle += 1;
                Player.Run(0.02f);
            });
            foreach (KeelWheelCollider wheel in wheels) wheel.brakeTorque = Mathf.Infinity;
            Player.Run(2);
            Near(car.velocity.magnitude, 0, 0.02);
        }

        public static void TheEngineDrivesThroughItsGearsAndTheVisualsFollow()
        {
            UnityFloor();
            var (car, wheels) = Car();
            var vehicle = car.Add<KeelVehicle>();
            foreach (KeelWheelCollider wheel in wheels) wheel.driveShare = 1;
            wheels[0].maxSteerAngle = wheels[1].maxSteerAngle = 30;
            (wheels[3].visual, car.interpolation, vehicle.throttle) =
                (new GameObject().transform, RigidbodyInterpolation.Interpolate, 1);
            for (int frame = 0; frame < 8 * 60; frame++) Player.Frame(1f / 60);
            True(vehicle.gear >= 2 && vehicle.speed > 20, $"{vehicle.speed} m/s in gear {vehicle.gear}");
            Near(vehicle.engineRpm, wheels[0].rpm * vehicle.gearRatios[vehicle.gear - 1], 100);
            Near(car.transform.InverseTransformPoint(wheels[3].visual.position), V(1, -0.15f, -1.5f), 0.03);
            (vehicle.throttle, vehicle.steering) = (0, 0.05f);
            Player.Run(1);
            True(car.angularVelocity.y > 0.1f);
            (vehicle.steering, vehicle.brake) = (0, 1);
            Player.Run(8);
            Near(vehicle.speed, 0, 0.02);

            vehicle.gearRatios = new float[13];
            Player.Run(0.1f);
            Logged("13 gears");
        }

        public static void ALostWheelLeavesTheOthers()
        {
            UnityFloor();
            var (car, wheels) = Car();
            Player.Run(0.1f);
            Object.DestroyImmediate(wheels[0].gameObject);
            wheels[1].enabled = false;
            Player.Run(2);
            True(car.transform.forward.y < -0.05f && wheels[2].isGrounded && !wheels[1].isGrounded);
        }
    }
}
