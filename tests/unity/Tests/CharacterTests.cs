using System.Linq;
using Keel.Unity;
using UnityEngine;
using UnityEngine.StandIn;
using static Keel.Tests.Expect;
using static Keel.Tests.Scene;

namespace Keel.Tests
{
    static class CharacterTests
    {
        const float Standing = 1.08f;

        /// <summary>Moves it as scripts written for Unity do, with gravity of their own.</summary>
        static void Walk(KeelCharacterController controller, Vector3 velocity, float seconds)
        {
            for (float time = 0, fall = 0; time < seconds - 0.01f; time += 0.02f)
            {
                Player.Frame(0.02f);
                fall = controller.isGrounded ? -2 : fall - Gravity * Time.deltaTime;
                controller.Move((velocity + fall * Vector3.up) * Time.deltaTime);
            }
        }

        public static void MoveAddsNoGravityAndReportsWhatItHits()
        {
            KeelBoxCollider floor = Floor(), wall = Box(V(3.5f, 0, 0), V(1, 9, 90));
            var controller = Place<KeelCharacterController>(V(0, 3, 0));
            Listener heard = controller.Add<Listener>();
            Equal(controller.Move(V(1, 0, 0)), CollisionFlags.None);
            Near(controller.transform.position, V(1, 3, 0), 1e-5);
            Equal(controller.Move(V(0, -5, 0)), CollisionFlags.Below);
            Walk(controller, V(3, 0, 2), 2);
            Equal(controller.collisionFlags, CollisionFlags.Below | CollisionFlags.Sides);
            Near(controller.transform.position, V(3 - 0.58f, Standing, 4), 0.02);
            Near(controller.velocity, V(0, 0, 2), 0.02);
            True(heard.walkedInto.SetEquals(new KeelCollider[] { floor, wall }) && controller.groundCollider == floor);
        }

        public static void ItClimbsAStepButNotALedge()
        {
            Floor();
            Box(V(12, 0, 0), V(20, 0.5f, 9));
            Box(V(16, 0.25f, 0), V(20, 1, 9));
            var controller = Place<KeelCharacterController>(V(0, Standing, 0));
            Walk(controller, V(3, 0, 0), 4);
            Near(controller.transform.position.y, Standing + 0.25, 0.02);
            Near(controller.transform.position.x, 5.5, 0.15);
        }

        public static void ItStandsStillOnAGentleSlope()
        {
            Floor().transform.rotation = Quaternion.Euler(0, 0, 30);
            var controller = Place<KeelCharacterController>(V(0, 1.5f, 0));
            Walk(controller, Vector3.zero, 1);
            Vector3 settled = controller.transform.position;
            Walk(controller, Vector3.zero, 2);
            Near(controller.transform.position, settled, 2e-3);
        }

        public static void ItIsAColliderThatFollowsItsTransform()
        {
            Floor();
            KeelBoxCollider zone = Box(V(20, 1, 0), Vector3.one);
            zone.isTrigger = true;
            var (controller, heard) = (Place<KeelCharacterController>(V(0, Standing, 0)), zone.Add<Listener>());
            True(KeelPhysics.Raycast(V(0, 9, 0), Vector3.down, out KeelRaycastHit hit) && hit.collider == controller);
            Near(hit.point.y, Standing + 1, 1e-3);
            Equal(KeelPhysics.world.GetState(controller.characterId).collider, controller.id);
            Near(controller.bounds.size, V(1, 2, 1), 1e-4);
            controller.transform.position = V(20, Standing, 0);
            Walk(controller, Vector3.zero, 0.1f);
            True(heard.inside.Contains(controller));
            controller.enabled = false;
            Equal(controller.Move(Vector3.up), CollisionFlags.None);
            Player.Run(0.02f);
            Equal(heard.triggerExits, 1);
        }

        public static void OnlyOneWithAMassIsPushed()
        {
            Floor();
            foreach (float mass in new[] { 0f, 80f })
            {
                var controller = Place<KeelCharacterController>(V(mass / 10, Standing, 0));
                controller.mass = mass;
                controller.AddForce(V(0, 0, 240), ForceMode.Impulse);
                Walk(controller, Vector3.zero, 2);
                Near(controller.transform.position.z, mass > 0 ? 9 / (2 * 0.6 * Gravity) : 0, 0.05);
            }
        }

        public static void ItRidesAPlatform()
        {
            KeelRigidbody lift = Floor().Add<KeelRigidbody>();
            lift.isKinematic = true;
            var controller = Place<KeelCharacterController>(V(0, Standing, 0));
            for (int step = 1; step <= 100; step++)
            {
                lift.MovePosition(lift.position + V(0.02f, 0.01f, 0));
                Player.Run(0.02f);
                controller.SimpleMove(Vector3.zero);
            }
            Near(controller.transform.position, V(2, 1 + Standing, 0), 0.05);
        }
    }
}
