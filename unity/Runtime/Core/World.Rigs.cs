using System;
using static Keel.Interop;
using static Keel.Native;

namespace Keel
{
    public unsafe partial struct KeelBoneDef
    {
        /// <summary>The 16 bones of a person in a T pose; see keel_bone_def_humanoid.</summary>
        public static KeelBoneDef[] Humanoid(float height, float mass)
        {
            uint count;
            Check(keel_bone_def_humanoid(height, mass, null, &count));
            var bones = new KeelBoneDef[count];
            fixed (KeelBoneDef* pinned = bones)
            {
                KeelBuffer buffer = ToWrite(pinned, bones.Length);
                Check(keel_bone_def_humanoid(height, mass, &buffer, &count));
            }
            return bones;
        }
    }

    public sealed unsafe partial class World
    {
        static readonly Lister<RigId> RigGetParts = keel_rig_get_parts;
        static readonly Lister WorldGetRigs = keel_world_get_rigs;

        public RigId CreateRig(KeelRigDef def, ReadOnlySpan<KeelBoneDef> bones, KeelColliderDef? collider = null)
        {
            RigId rig;
            KeelColliderDef template = collider ?? KeelColliderDef.Default;
            fixed (KeelBoneDef* pinned = &Start(bones))
            {
                KeelArray array = ToRead(pinned, bones.Length);
                Check(keel_rig_create(Id, &def, &array, &template, &rig));
            }
            return rig;
        }

        public void Destroy(RigId rig) => Check(keel_rig_destroy(Id, rig));

        public KeelRigDef Get(RigId rig)
        {
            KeelRigDef def = KeelRigDef.Default;
            Check(keel_rig_get(Id, rig, &def));
            return def;
        }

        public void Set(RigId rig, KeelRigDef def) => Check(keel_rig_set(Id, rig, &def));

        /// <summary>The spans hold each bone of each rig in turn. An empty one keeps what was last given.</summary>
        public void Drive(
            ReadOnlySpan<KeelRigDrive> drives, ReadOnlySpan<KeelTransform> bones = default,
            ReadOnlySpan<float> strengths = default)
        {
            fixed (KeelRigDrive* pinnedDrives = &Start(drives))
            fixed (KeelTransform* pinnedBones = &Start(bones))
            fixed (float* pinnedStrengths = &Start(strengths))
            {
                KeelArray driveArray = ToRead(pinnedDrives, drives.Length), boneArray = ToRead(pinnedBones, bones.Length);
                KeelArray strengthArray = ToRead(pinnedStrengths, strengths.Length);
                Check(keel_rig_drive(Id, &driveArray, &boneArray, &strengthArray));
            }
        }

        /// <summary>Writes each bone of each rig in turn, a fraction of the way through the last step.</summary>
        public void GetTransforms(ReadOnlySpan<RigId> rigs, KeelBoneSpace space, float fraction, Span<KeelTransform> bones)
        {
            fixed (RigId* pinnedRigs = &Start(rigs))
            fixed (KeelTransform* pinnedBones = bones)
            {
                KeelArray array = ToRead(pinnedRigs, rigs.Length);
                KeelBuffer buffer = ToWrite(pinnedBones, bones.Length);
                Check(keel_rig_get_transforms(Id, &array, space, fraction, &buffer));
            }
        }

        public int GetParts(RigId rig, Span<KeelRigPart> parts) => List(RigGetParts, rig, parts);

        public int GetRigs(Span<RigId> rigs) => List(WorldGetRigs, rigs);
    }
}
