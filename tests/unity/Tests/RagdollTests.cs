using System.Linq;
using Keel.Unity;
using UnityEngine;
using UnityEngine.StandIn;
using static Keel.Tests.Expect;
using static Keel.Tests.Scene;
using static UnityEngine.HumanBodyBones;

namespace Keel.Tests
{
    static class RagdollTests
    {
        /// <summary>
        /// In an A pose and in centimetres, with each bone's axes turned some way of their own, as a model's are.
        /// </summary>
        internal static Animator Person(bool hasChest = true)
        {
            var animator = new GameObject("Person").AddComponent<Animator>();
            Transform armature = Child(animator.transform, Vector3.zero);
            armature.localScale = 0.01f * Vector3.one;
            Transform Bone(HumanBodyBones name, Transform parent, float x, float y)
            {
                Transform bone = Child(parent, Vector3.zero);
                bone.SetPositionAndRotation(V(x, y, 0), Quaternion.Euler(37 * (int)name, 90, 11 * (int)name));
                Player.SetBone(animator, name, bone);
                return bone;
            }
            Transform hips = Bone(Hips, armature, 0, 0.95f), chest = Bone(Spine, hips, 0, 1.05f);
            if (hasChest) chest = Bone(Chest, chest, 0, 1.22f);
            Bone(Head, Bone(Neck, chest, 0, 1.48f), 0, 1.56f);
            foreach (var (side, next) in new[] { (-1, 0), (1, 1) })
            {
                Transform shoulder = Bone(LeftShoulder + next, chest, side * 0.05f, 1.42f);
                Transform elbow = Bone(
                    LeftLowerArm + next, Bone(LeftUpperArm + next, shoulder, side * 0.2f, 1.4f), side * 0.4f, 1.2f);
                Bone(LeftHand + next, elbow, side * 0.58f, 1.02f);
                Transform knee =
                    Bone(LeftLowerLeg + next, Bone(LeftUpperLeg + next, hips, side * 0.1f, 0.9f), side * 0.1f, 0.5f);
                Bone(LeftFoot + next, knee, side * 0.1f, 0.09f);
            }
            return animator;
        }

        static Vector3 At(this Animator animator, HumanBodyBones bone) => animator.GetBoneTransform(bone).position;

        public static void AKinematicRagdollLeavesTheAnimationAloneAndCanBeHit()
        {
            Animator person = Person();
            person.transform.SetPositionAndRotation(V(5, 0, 0), Quaternion.Euler(0, 180, 0));
            var ragdoll = person.Add<KeelRagdoll>();
            Player.Run(0.2f);
            Near(person.At(LeftHand), V(5.58f, 1.02f, 0), 1e-5);
            foreach (var (bone, x,
                y) in new[] { (LeftLowerArm, 0.49f, 1.11f), (RightLowerLeg, -0.1f, 0.3f), (Head, 0, 1.65f) })
                True(KeelPhysics.Raycast(V(5 + x, y, 5), Vector3.back, out KeelRaycastHit hit)
                    && hit.collider == ragdoll.GetBone(bone), $"{bone}");
            Equal(ragdoll.GetBone(LeftHand), ragdoll.GetBone(LeftLowerArm));
            ragdoll.enabled = false;
            Equal(KeelPhysics.world.Info.bodies, 0u);
        }

        public static void ALimpOneFallsWholeAndGetsUpAgain()
        {
            UnityFloor();
            foreach (bool hasChest in new[] { true, false })
            {
                Animator person = Person(hasChest);
                var (ragdoll, heard) = (person.Add<KeelRagdoll>(), person.Add<Listener>());
                Player.Run(0.1f);
                ragdoll.mode = KeelRigMode.Limp;
                ragdoll.GetBone(Spine).AddForceAtPosition(V(0, 0, -60), person.At(Neck), ForceMode.Impulse);
                float momentum = person.GetComponentsInChildren<KeelBone>()
                    .Sum(bone => KeelPhysics.world.Get(bone.part.body).mass * bone.velocity.z);
                Near(momentum, -60, 0.1);
                Near(person.GetComponentsInChildren<KeelBone>()
                    .Sum(bone => KeelPhysics.world.Get(bone.part.body).mass), 75, 0.01);
                Player.Run(4);
                True(person.At(Head).y < 0.4f && person.At(Hips).y > 0.05f
                    && heard.enters > 0, $"head at {person.At(Head)}");
                KeelBone shin = ragdoll.GetBone(LeftLowerLeg);
                Near(shin.transform.position, KeelPhysics.world.GetState(shin.part.body).position.ToUnity(), 0.01);

                ragdoll.mode = KeelRigMode.Kinematic;
                for (ragdoll.weight = 0; ragdoll.weight < 1; ragdoll.weight += 0.02f) Player.Frame(0.02f);
                Player.Run(0.1f);
                Near(person.At(RightHand), V(0.58f, 1.02f, 0), 1e-4);
                Object.DestroyImmediate(person.gameObject);
            }
        }

        public static void APoweredOneFollowsItsAnimationButForALimbWithNoStrength()
        {
            Animator person = Person();
            var ragdoll = person.Add<KeelRagdoll>();
            ragdoll.mode = KeelRigMode.Powered;
            Transform arm = person.GetBoneTransform(RightUpperArm);
            Quaternion rest = arm.rotation;
            Player.Run(0.1f);
            Player.SetClip(person,
                () => arm.rotation = Quaternion.Euler(0, 0, Mathf.Min(45 * (float)Time.timeAsDouble, 45)) * rest);
            ragdoll.GetBone(LeftUpperArm).strength = 0;
            Player.Run(3);
            Near(person.At(RightLowerArm), V(0.2f + 0.2f * Mathf.Sqrt(2), 1.4f, 0), 0.02);
            True(person.At(LeftLowerArm).x > -0.33f, $"the elbow is at {person.At(LeftLowerArm)}");
            NoGarbage(() => Player.Run(0.1f));
        }

        public static void ANewBalanceKeepsTheBodiesAndTheirMotion()
        {
            var ragdoll = Person().Add<KeelRagdoll>();
            ragdoll.mode = KeelRigMode.Limp;
            Player.Run(0.5f);
            (RigId rig, Vector3 velocity) = (ragdoll.id, ragdoll.GetBone(Hips).velocity);
            (ragdoll.frequency, ragdoll.balance) = (3, 1);
            KeelRigDef def = KeelPhysics.world.Get(ragdoll.id);
            True(ragdoll.id == rig && def.frequency == 3 && def.balance == 1 && velocity.y < -4);
            Near(ragdoll.GetBone(Hips).velocity, velocity, 1e-6);
        }

        public static void KneesAndElbowsBendOnlyTheWayThatAPersonsDo()
        {
            foreach (var (bone, end, way) in new[] { (LeftLowerLeg, LeftFoot, -1),
                (RightLowerLeg, RightFoot, -1), (LeftLowerArm, LeftHand, 1), (RightLowerArm, RightHand, 1) })
            foreach (int push in new[] { way, -way })
            {
                Animator person = Person();
                var ragdoll = person.Add<KeelRagdoll>();
                (ragdoll.mode, KeelPhysics.gravity) = (KeelRigMode.Powered, Vector3.zero);
                ragdoll.GetBone(bone).strength = 0;
                for (int step = 0; step < 25; step++)
                {
                    ragdoll.GetBone(bone).AddForceAtPosition(V(0, 0, 20 * push), person.At(end));
                    Player.Run(0.02f);
                }
                float bend = push * (person.At(end) - person.At(bone)).normalized.z;
                True(push == way ? bend > 0.5f : bend < 0.15f, $"{bone} bends {bend} when pushed {push}");
                Object.DestroyImmediate(person.gameObject);
            }
        }

        public static void AnAnimatorWithNoHumanoidIsNamed()
        {
            Place<KeelRagdoll>(Vector3.zero);
            Player.Run(0.1f);
            Logged("no humanoid avatar");
        }
    }
}
