using System.IO;
using System.Linq;
using Keel.Unity;
using UnityEngine;
using UnityEngine.StandIn;
using static Keel.Tests.Expect;
using static Keel.Tests.Scene;

namespace Keel.Tests
{
    static class SaveTests
    {
        /// <summary>
        /// Something of every kind. The order in which they reach the world, and so their handles, can differ.
        /// </summary>
        static (KeelRigidbody[] crates, KeelHingeJoint hinge, Listener zone) Build(bool isShuffled = false)
        {
            if (isShuffled)
            {
                KeelRigidbody passing = Cube(Vector3.zero);
                Player.Run(0.02f);
                Object.DestroyImmediate(passing.gameObject);
            }
            UnityFloor();
            KeelRigidbody[] crates = Enumerable.Range(0, 12)
                .Select(i => Place<BoxCollider>(V(10 + 0.3f * i, 0.6f + 1.1f * i, 0.1f * i)).Add<KeelRigidbody>())
                .ToArray();
            if (isShuffled) True(crates[0].id != BodyId.None);
            var (hinge, zone) = (Cube(V(-10, 5, 0)).Add<KeelHingeJoint>(), Box(V(10, 0, 0), 4 * Vector3.one));
            (hinge.anchor, hinge.axis, zone.isTrigger) = (V(-2, 0, 0), Vector3.forward, true);
            var rope = Cube(V(-20, 5, 0), 2).Add<KeelPulley>();
            (rope.connectedBody, rope.pulley, rope.connectedPulley) =
                (Cube(V(-25, 5, 0)), V(-20, 50, 0), V(-25, 50, 0));
            VehicleTests.Car(30).Item2[2].motorTorque = 300;
            RagdollTests.Person().Add<KeelRagdoll>().mode = KeelRigMode.Limp;
            Place<KeelWater>(V(10, 0.2f, 0)).size = V(5, 1, 5);
            Place<KeelCharacterController>(V(50, 1.08f, 0));
            return (crates, hinge, zone.Add<Listener>());
        }

        public static void AGameGoesOnFromItsSaveBitForBitInThisRunOrALaterOne()
        {
            using var project = new TemporaryProject();
            Program.Play();
            var (crates, _, zone) = Build();
            var file = Place<KeelSaveFile>(Vector3.zero);
            file.Save();
            Player.Run(0.7f);
            file.Save();
            (Vector3, Vector3, int) PlayOn()
            {
                (Vector3 start, int stays) = (crates[11].transform.position, zone.triggerStays);
                Player.Run(1);
                return (start, crates[11].transform.position, zone.triggerStays - stays);
            }
            var (wanted, bytes) = (PlayOn(), KeelPhysics.world.ToBytes());
            True(wanted.Item3 > 50);
            file.Load();
            Equal(PlayOn(), wanted);
            Equal(Stored.FirstDifference(bytes, KeelPhysics.world.ToBytes()), null);

            Player.Stop();
            Program.Play();
            (crates, _, zone) = Build(isShuffled: true);
            Place<KeelSaveFile>(Vector3.zero).Load();
            Equal(PlayOn(), wanted);
            True(KeelPhysics.Raycast(V(50, 9, 0), Vector3.down, out KeelRaycastHit hit)
                && hit.collider is KeelCharacterController);
            Equal(Directory.GetFiles(Player.Project).Length, 1);
        }

        public static void WhatTheSaveLacksStaysButAJointThatHadBrokenDoesNot()
        {
            var (crates, hinge, _) = Build();
            hinge.enabled = false;
            byte[] bytes = KeelSaveFile.ToBytes();
            (hinge.enabled, crates[11].isKinematic) = (true, true);
            KeelRigidbody bullet = WeightlessCube(V(0, 50, 0));
            bullet.velocity = Vector3.right;
            Player.Run(1);
            KeelSaveFile.FromBytes(bytes);
            Player.Run(1);
            Near(bullet.position, V(2, 50, 0), 1e-4);
            Near(crates[11].position.y, 12.7, 1e-4);
            True(!hinge.enabled && hinge.transform.position.y < 1);
        }

        public static void ASaveThatDoesNotFitIsRefusedAndChangesNothing()
        {
            var (crates, _, _) = Build();
            crates[3].name = "Barrel";
            byte[] bytes = KeelSaveFile.ToBytes();
            Player.Run(0.1f);
            ulong hash = KeelPhysics.world.Hash;
            foreach (byte[] bad in new[]
                { bytes.Skip(1).ToArray(), new byte[3], bytes.Select((b, i) => i == 50 ? (byte)~b : b).ToArray() })
                True(Refused(() => KeelSaveFile.FromBytes(bad)).Message.Contains("damaged"));
            crates[3].name = "Keg";
            True(Refused(() => KeelSaveFile.FromBytes(bytes)).Message.Contains("Main/Barrel"));
            Equal(KeelPhysics.world.Hash, hash);
        }
    }
}
