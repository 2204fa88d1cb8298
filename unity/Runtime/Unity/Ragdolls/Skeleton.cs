using System;
using System.Collections.Generic;
using UnityEngine;
using static UnityEngine.HumanBodyBones;

namespace Keel.Unity
{
    /// <summary>Keel's skeleton of a person, fitted to the bones of an Animator's humanoid.</summary>
    sealed class Skeleton
    {
        /// <summary>In metres: the height at which the model is asked for.</summary>
        const float ModelHeight = 1.8f;
        const int Belly = 1, Ribs = 2, Skull = 3, FirstLimb = 4, FirstFoot = 9;

        /// <summary>In the model's order. Its first side is at +x, which in Unity is the right.</summary>
        static readonly HumanBodyBones[] Names =
        {
            Hips, Spine, Chest, Head,
            RightUpperArm, RightLowerArm, RightHand, RightUpperLeg, RightLowerLeg, RightFoot,
            LeftUpperArm, LeftLowerArm, LeftHand, LeftUpperLeg, LeftLowerLeg, LeftFoot,
        };

        /// <summary>
        /// Each comes after its parent. Those between two of the humanoid's, such as shoulders, have no body.
        /// </summary>
        public readonly Transform[] bones;
        public readonly KeelBoneDef[] defs;

        readonly Transform root;
        readonly List<Transform> order = new List<Transform>();
        readonly Transform[] human;
        /// <summary>In a T pose, within the root and at the world's scale.</summary>
        readonly (Vector3 position, Quaternion rotation)[] bind;

        public Skeleton(Animator animator, float mass)
        {
            if (!animator.isHuman) throw Interop.Invalid($"the Animator of {animator.name} has no humanoid avatar");
            (root, human) = (animator.transform, Array.ConvertAll(Names, animator.GetBoneTransform));
            if (animator.GetBoneTransform(Neck) is var neck && neck != null) human[Skull] = neck;
            // A humanoid need not have a chest.
            if (human[Ribs] == null) human[Ribs] = human[Belly];
            int missing = Array.FindIndex(human, bone => bone == null);
            if (missing >= 0)
                throw Interop.Invalid($"{animator.name} has no {Names[missing]}; switch off Optimize Game Objects");
            Array.ForEach(human, Add);
            bones = order.ToArray();
            bind = Array.ConvertAll(bones, bone => Within(root, bone));

            KeelBoneDef[] model = KeelBoneDef.Humanoid(ModelHeight, mass);
            for (int i = FirstLimb; i < model.Length; i++)
                if (Next(model, i) is int next) Straighten(i, next, Rise(model, next));
            float height = Bind(Skull).position.y - Bind(FirstFoot).position.y;
            float scale = height / (Origin(model, Skull).y - Origin(model, FirstFoot).y);
            model = KeelBoneDef.Humanoid(scale * ModelHeight, mass);

            defs = new KeelBoneDef[bones.Length];
            Array.Fill(defs, KeelBoneDef.Default);
            if (human[Ribs] == human[Belly]) JoinTrunk(model);
            for (int i = 0; i < model.Length; i++) defs[order.IndexOf(human[i])] = Fitted(model, i);
            for (int i = 0; i < defs.Length; i++)
            {
                int parent = defs[i].parent = order.IndexOf(bones[i].parent);
                defs[i].bind = parent < 0
                    ? Relative((Vector3.zero, Quaternion.identity), bind[i])
                    : Relative(bind[parent], bind[i]);
            }
        }

        public static (Vector3 position, Quaternion rotation) Within(Transform frame, Transform bone)
        {
            Quaternion back = Quaternion.Inverse(frame.rotation);
            return (back * (bone.position - frame.position), back * bone.rotation);
        }

        static KeelTransform Relative(
            (Vector3 position, Quaternion rotation) frame, (Vector3 position, Quaternion rotation) pose)
        {
            Quaternion back = Quaternion.Inverse(frame.rotation);
            return new KeelTransform(
                (back * (pose.position - frame.position)).ToKeel(), (back * pose.rotation).normalized.ToKeel());
        }

        void Add(Transform bone)
        {
            if (bone == root || order.Contains(bone)) return;
            Add(bone.parent);
            order.Add(bone);
        }

        (Vector3 position, Quaternion rotation) Bind(int index) => bind[order.IndexOf(human[index])];

        /// <summary>From its parent's origin to its own.</summary>
        static Vector3 Rise(KeelBoneDef[] model, int index) => model[index].bind.translation.ToUnity();

        static Vector3 Origin(KeelBoneDef[] model, int index) =>
            index < 0 ? Vector3.zero : Rise(model, index) + Origin(model, model[index].parent);

        /// <summary>The bone at its far end.</summary>
        static int? Next(KeelBoneDef[] model, int index) =>
            index + 1 < model.Length && model[index + 1].parent == index ? index + 1 : (int?)null;

        /// <summary>The joints' limits are measured from a T pose, and the character may stand in another.</summary>
        void Straighten(int index, int next, Vector3 direction)
        {
            Vector3 pivot = Bind(index).position;
            Quaternion turn = Quaternion.FromToRotation(Bind(next).position - pivot, direction);
            for (int i = 0; i < bones.Length; i++)
                if (bones[i].IsChildOf(human[index]))
                    bind[i] = (pivot + turn * (bind[i].position - pivot), turn * bind[i].rotation);
        }

        /// <summary>Gives the chest the belly's joint and mass, and a place between the two.</summary>
        static void JoinTrunk(KeelBoneDef[] model)
        {
            ref KeelBoneDef belly = ref model[Belly], ribs = ref model[Ribs];
            Vector3 rise = ribs.bind.translation.ToUnity();
            ribs.transform.translation =
                (0.5f * (belly.transform.translation.ToUnity() + rise + ribs.transform.translation.ToUnity())).ToKeel();
            (ribs.mass, ribs.radius, ribs.friction) =
                (ribs.mass + belly.mass, ribs.radius + 0.25f * rise.y, belly.friction);
            model[Skull].bind.translation = (model[Skull].bind.translation.ToUnity() + rise).ToKeel();
        }

        /// <summary>The model's bones are not turned, and have lengths of their own.</summary>
        KeelBoneDef Fitted(KeelBoneDef[] model, int index)
        {
            KeelBoneDef def = model[index];
            float Length(int next) => Vector3.Distance(Bind(next).position, Bind(index).position);
            float stretch = Next(model, index) is int end ? Length(end) / Rise(model, end).magnitude : 1;
            if (index >= FirstLimb) def.halfHeight = Mathf.Max(stretch * (def.halfHeight + def.radius) - def.radius, 0);
            Quaternion back = Quaternion.Inverse(Bind(index).rotation);
            def.transform = new KeelTransform(
                (back * (stretch * def.transform.translation.ToUnity())).ToKeel(),
                (back * def.transform.rotation.ToUnity()).normalized.ToKeel());
            def.jointAxes = (back * def.jointAxes.ToUnity()).normalized.ToKeel();
            return def;
        }
    }
}
