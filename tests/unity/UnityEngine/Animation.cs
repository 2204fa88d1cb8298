using System;
using System.Collections.Generic;
using UnityEngine.StandIn;

namespace UnityEngine
{
    public enum AnimatorUpdateMode { Normal, AnimatePhysics, UnscaledTime }

    public enum HumanBodyBones
    {
        Hips, LeftUpperLeg, RightUpperLeg, LeftLowerLeg, RightLowerLeg, LeftFoot, RightFoot, Spine, Chest, Neck, Head,
        LeftShoulder, RightShoulder, LeftUpperArm, RightUpperArm, LeftLowerArm, RightLowerArm, LeftHand, RightHand,
    }

    public class Animator : Behaviour
    {
        internal readonly Dictionary<HumanBodyBones, Transform> bones = new Dictionary<HumanBodyBones, Transform>();
        internal Action clip;

        public AnimatorUpdateMode updateMode { get; set; }
        public bool isHuman => bones.Count > 0;

        public Transform GetBoneTransform(HumanBodyBones humanBoneId) => bones.GetValueOrDefault(humanBoneId);

        internal override void Added() => Player.animators.Add(this);
    }

    public sealed class Animation : Behaviour
    {
        public bool animatePhysics { get; set; }
    }
}
