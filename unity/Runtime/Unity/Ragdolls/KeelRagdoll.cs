using System;
using UnityEngine;

namespace Keel.Unity
{
    /// <summary>
    /// Gives an Animator's humanoid a body for each limb, which follows the animation as firmly as you ask.
    /// </summary>
    [AddComponentMenu("Keel/Ragdoll"), DisallowMultipleComponent, RequireComponent(typeof(Animator))]
    public sealed class KeelRagdoll : KeelComponent
    {
        [SerializeField] KeelRigMode m_Mode = KeelRigMode.Kinematic;
        [Tooltip("Powered, it multiplies every strength. Kinematic, it blends from how the ragdoll lay.")]
        [SerializeField, Range(0, 1)] float m_Weight = 1;
        [SerializeField, Min(0.001f)] float m_Mass = 75;
        [Tooltip("In Hz: how briskly each joint follows the animation.")]
        [SerializeField, Min(0)] float m_Frequency = 10;
        [Tooltip("The greatest force that holds its hips to the animation, as a multiple of its weight.")]
        [SerializeField, Min(0)] float m_Balance = 5;

        struct Limb
        {
            /// <summary>Null if it has no body.</summary>
            public KeelBone bone;
            /// <summary>
            /// The local pose that the animation last gave it, and the one that was then written over that.
            /// </summary>
            public (Vector3 position, Quaternion rotation) animated, shown;
            public bool isRoot;
        }

        [NonSerialized] RigId handle;
        [NonSerialized] Skeleton skeleton;
        [NonSerialized] Limb[] limbs = { };
        [NonSerialized] KeelTransform[] poses;
        [NonSerialized] float[] strengths;
        [NonSerialized] KeelRigDrive driven;
        [NonSerialized] float builtMass;

        /// <summary>For calls to <see cref="KeelPhysics.world"/>. It is None while the component is disabled.</summary>
        public RigId id => Flushed(ref handle);

        public KeelRigMode mode { get => m_Mode; set => m_Mode = value; }
        public float weight { get => m_Weight; set => m_Weight = Mathf.Clamp01(value); }
        /// <summary>A change to this makes the bodies anew, at rest.</summary>
        public float mass { get => m_Mass; set => Set(ref m_Mass, value); }
        public float frequency { get => m_Frequency; set => Set(ref m_Frequency, value); }
        public float balance { get => m_Balance; set => Set(ref m_Balance, value); }

        /// <summary>The body that bears one of the humanoid's bones: a hand's is its forearm's.</summary>
        public KeelBone GetBone(HumanBodyBones name)
        {
            Transform place = id == RigId.None ? null : GetComponent<Animator>().GetBoneTransform(name);
            return place == null ? null : place.GetComponentInParent<KeelBone>();
        }

        /// <summary>
        /// Puts it in the animation's pose at once. Without this, a jump of its transform is a fast motion.
        /// </summary>
        public void Teleport()
        {
            if (id != RigId.None) Drive(KeelRigFlags.Teleport);
        }

        private protected override void BeforeStep()
        {
            if (handle != RigId.None) Drive();
        }

        void LateUpdate()
        {
            if (id == RigId.None) return;
            TakeAnimation();
            bool isBlended = simulation.settings.mode.Value == SimulationMode.FixedUpdate;
            Show(isBlended
                ? Mathf.Clamp01((float)(Time.timeAsDouble - Time.fixedTimeAsDouble) / Time.fixedDeltaTime)
                : 1);
        }

        internal void Drive(KeelRigFlags flags = KeelRigFlags.None)
        {
            TakeAnimation();
            for (int i = 0; i < limbs.Length; i++)
            {
                Transform bone = skeleton.bones[i];
                var (position, rotation) = Skeleton.Within(bone.parent, bone);
                (poses[i], strengths[i]) =
                    (new KeelTransform(position.ToKeel(), rotation.ToKeel()), limbs[i].bone?.strength ?? 1);
            }
            driven = new KeelRigDrive
            {
                rig = handle, mode = m_Mode, weight = m_Weight, flags = flags,
                pose = Conversions.Pose(transform.position, transform.rotation),
            };
            World.Drive(stackalloc[] { driven }, poses, strengths);
            Show(1);
        }

        /// <summary>
        /// A bone that is still as it was shown has not been animated since, and goes back to its last animation.
        /// </summary>
        void TakeAnimation()
        {
            for (int i = 0; i < limbs.Length; i++)
            {
                ref Limb limb = ref limbs[i];
                if (limb.bone is null) continue;
                Transform bone = skeleton.bones[i];
                if (bone.localPosition.Equals(limb.shown.position)) bone.localPosition = limb.animated.position;
                if (bone.localRotation.Equals(limb.shown.rotation)) bone.localRotation = limb.animated.rotation;
                limb.animated = limb.shown = (bone.localPosition, bone.localRotation);
            }
        }

        void Show(float fraction)
        {
            if (driven.mode == KeelRigMode.Kinematic && driven.weight == 1) return;
            World.GetTransforms(stackalloc[] { handle }, KeelBoneSpace.Rig, fraction, poses);
            (Vector3 origin, Quaternion turn) = (driven.pose.position.ToUnity(), driven.pose.rotation.ToUnity());
            for (int i = 0; i < limbs.Length; i++)
            {
                if (limbs[i].bone is null) continue;
                Transform bone = skeleton.bones[i];
                // Only the root is moved, so the skin never stretches.
                if (limbs[i].isRoot) bone.position = origin + turn * poses[i].translation.ToUnity();
                bone.rotation = turn * poses[i].rotation.ToUnity();
                limbs[i].shown = (bone.localPosition, bone.localRotation);
            }
        }

        private protected override void Apply()
        {
            if (!simulation.isPlaying) return;
            if (handle == RigId.None || builtMass != m_Mass) Build();
            KeelRigDef def = World.Get(handle);
            if ((def.frequency, def.balance) == (m_Frequency, m_Balance)) return;
            (def.frequency, def.balance) = (m_Frequency, m_Balance);
            World.Set(handle, def);
        }

        void Build()
        {
            TakeAnimation();
            Release();
            skeleton = new Skeleton(GetComponent<Animator>(), m_Mass);
            KeelRigDef def = KeelRigDef.Default;
            (def.mode, def.pose) = (m_Mode, Conversions.Pose(transform.position, transform.rotation));
            (builtMass, def.frequency, def.balance) = (m_Mass, m_Frequency, m_Balance);
            handle = World.CreateRig(def, skeleton.defs);

            int count = skeleton.bones.Length, root = Array.FindIndex(skeleton.defs, bone => bone.radius > 0);
            var parts = new KeelRigPart[count];
            World.GetParts(handle, parts);
            (limbs, poses, strengths) = (new Limb[count], new KeelTransform[count], new float[count]);
            for (int i = 0; i < count; i++)
            {
                if (parts[i].body == BodyId.None) continue;
                Transform place = skeleton.bones[i];
                if (!place.TryGetComponent(out KeelBone bone)) bone = place.gameObject.AddComponent<KeelBone>();
                bone.Bind(this, parts[i], skeleton.defs[i]);
                var local = (place.localPosition, place.localRotation);
                limbs[i] = new Limb { bone = bone, animated = local, shown = local, isRoot = i == root };
            }
            Drive(KeelRigFlags.Teleport);
        }

        internal override void MapHandles(Func<ulong, ulong> map) => handle = (RigId)map((ulong)handle);

        private protected override void Release()
        {
            if (handle == RigId.None) return;
            foreach (Limb limb in limbs) limb.bone?.Bind(this, default, default);
            World.Destroy(handle);
            (handle, limbs) = (RigId.None, Array.Empty<Limb>());
        }
    }
}
