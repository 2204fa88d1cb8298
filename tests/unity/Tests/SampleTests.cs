using Keel.Samples;
using System.Linq;
using Keel.Unity;
using UnityEngine;
using UnityEngine.StandIn;
using static Keel.Tests.Expect;
using static Keel.Tests.Scene;

namespace Keel.Tests
{
    static class SampleTests
    {
        public static void TheCharacterWalksJumpsAndStaysCrouchedUnderACeiling()
        {
            Floor();
            Box(V(0, 2, 10), V(9, 1, 4));
            KeelBoxCollider wall = Box(V(0, 0, -2.5f), V(9, 9, 1));
            var hero = Place<ThirdPersonCharacter>(V(0, 1.08f, 0));
            var controller = hero.GetComponent<KeelCharacterController>();
            hero.view = new GameObject().transform;
            Player.Run(0.2f);
            Near(hero.view.position.z, wall.bounds.center.z + 0.5 + 0.25, 1e-3);
            Player.Controls["Jump"] = 1;
            Player.Run(0.5f);
            Near(hero.transform.position.y, 1.08 + 25 / (2 * Gravity), 0.08);
            Player.Run(1);

            Player.Controls["Vertical"] = Player.Controls["Fire3"] = 1;
            Player.Run(2);
            Near(hero.transform.position, V(0, 1.08f, 10), 0.02);
            (Player.Controls["Vertical"], Player.Controls["Fire3"]) = (0, 1);
            Player.Run(0.2f);
            Equal(controller.height, 1.2f);
            Player.Controls["Vertical"] = 1;
            Player.Run(1);
            Equal(controller.height, 2f);
            Near(hero.transform.position, V(0, 1.08f, 15), 0.02);
        }

        public static void TheEnemySeesFromInsideItsOwnColliderAndStrikesWithinReach()
        {
            var enemy = Place<KeelCapsuleCollider>(Vector3.zero).Add<Enemy>();
            KeelRigidbody player = WeightlessCube(Vector3.zero);
            player.gameObject.tag = "Player";
            Box(V(4, 0, 4), Vector3.one);
            bool SeesAt(Vector3 position)
            {
                player.position = position;
                Player.Run(0.02f);
                return enemy.Target != null;
            }
            True(SeesAt(V(0, 0, 9)) && !SeesAt(V(0, 0, 17)) && !SeesAt(V(0, 0, -1.5f)) && !SeesAt(V(8, 0, 8)));
            Equal(enemy.Blows, 0);
            True(SeesAt(V(0, 0, 2)));
            Player.Run(0.1f);
            Equal(enemy.Blows, 1);
            Near(player.velocity, V(0, 0, 4), 1e-3);
        }

        public static void TheGrenadeLandsWhereItsPreviewSays()
        {
            Floor();
            var thrower = Place<GrenadePreview>(V(0, 1.5f, 0));
            thrower.transform.rotation = Quaternion.Euler(-40, 30, 0);
            Player.Run(0.02f);
            var line = thrower.GetComponent<LineRenderer>();
            Near(line.GetPosition(0), V(0, 1.5f, 0), 1e-5);
            Near(line.GetPosition(line.positionCount - 1), thrower.Landing.Value + V(0, 0.1f, 0), 1e-3);
            Vector3? landed = null;
            thrower.Throw().Add<Listener>().onEnter = collision => landed ??= collision.GetContact(0).point;
            Player.Run(3);
            // A contact is reported for the step in which it happens, and a step is 15 cm of level flight.
            Near(landed.Value, thrower.Landing.Value, 0.2);
            True(thrower.Landing.Value.magnitude > 12);
        }

        public static void TheBoatFloatsDrivesAndTurns()
        {
            var boat = Place<Boat>(V(0, 0.3f, 0));
            boat.water = Place<KeelWater>(Vector3.zero);
            Player.Run(10);
            Near(boat.GetComponent<KeelBuoyancy>().immersion.volume, 0.5, 0.02);
            Player.Controls["Vertical"] = 1;
            Player.Run(5);
            True(boat.transform.position.z > 5
                && Mathf.Abs(boat.transform.position.x) < 1, $"at {boat.transform.position}");
            Player.Controls["Horizontal"] = 1;
            Player.Run(2);
            True(boat.transform.forward.x > 0.2f
                && boat.transform.up.y > 0.9f, $"heading {boat.transform.forward}, up {boat.transform.up}");
        }

        public static void TheRagdollSwingsWithoutStretchingItsChain()
        {
            var sample = Place<RagdollOnChain>(V(0, 6, 0));
            Player.Run(0.02f);
            sample.Torso.AddForce(V(150, 0, 100), ForceMode.Impulse);
            KeelJoint[] joints = sample.GetComponentsInChildren<KeelJoint>();
            Equal(joints.Length, 20);
            float widestGap = 0, widestSwing = 0;
            for (int frame = 0; frame < 300; frame++)
            {
                Player.Frame(0.016f);
                widestGap = Mathf.Max(widestGap, joints.Max(joint => KeelPhysics.world.GetState(joint.id).linearError));
                widestSwing = Mathf.Max(widestSwing, sample.Torso.transform.position.x);
            }
            Near(widestGap, 0, 0.01);
            True(widestSwing > 0.8f && sample.Torso.position.y > 3, $"swung {widestSwing}, to {sample.Torso.position}");
        }

        public static void TheManualsFirstProgramDropsABox() => Near(FallingBox.Run(), 0.5, 0.01);
    }
}
