using System;
using static Keel.Native;

namespace Keel
{
    public sealed unsafe partial class World
    {
        static readonly Assigner JointSetBatch = keel_joint_set_batch;
        static readonly Sender JointSetTargets = keel_joint_set_targets;
        static readonly Mapper JointGetStates = keel_joint_get_states;
        static readonly Lister<BodyId> BodyGetJoints = keel_body_get_joints;
        static readonly Lister WorldGetJointEvents = keel_world_get_joint_events;
        static readonly Lister WorldGetJoints = keel_world_get_joints;

        /// <summary>
        /// Describes a common joint between two bodies as they stand. Its frames are given in the world.
        /// </summary>
        public KeelJointDef JointPreset(
            KeelJointKind kind, BodyId bodyA, BodyId bodyB, KeelPose frameA, KeelPose? frameB = null)
        {
            KeelJointDef def = KeelJointDef.Default;
            KeelPose other = frameB ?? frameA;
            Check(keel_joint_def_preset(Id, kind, bodyA, bodyB, &frameA, &other, &def));
            return def;
        }

        public JointId CreateJoint(KeelJointDef def)
        {
            JointId joint;
            Check(keel_joint_create(Id, &def, &joint));
            return joint;
        }

        public void Destroy(JointId joint) => Check(keel_joint_destroy(Id, joint));

        public KeelJointDef Get(JointId joint)
        {
            KeelJointDef def = KeelJointDef.Default;
            Check(keel_joint_get(Id, joint, &def));
            return def;
        }

        public void Set(JointId joint, KeelJointDef def) => Check(keel_joint_set(Id, joint, &def));

        public void Set(ReadOnlySpan<JointId> joints, ReadOnlySpan<KeelJointDef> defs) =>
            Assign(JointSetBatch, joints, defs);

        /// <summary>Changes only what drives aim at.</summary>
        public void SetTargets(ReadOnlySpan<KeelJointTarget> targets) => Send(JointSetTargets, targets);

        public KeelJointState GetState(JointId joint) => MapOne<JointId, KeelJointState>(JointGetStates, joint);

        public void GetStates(ReadOnlySpan<JointId> joints, Span<KeelJointState> states) =>
            Map(JointGetStates, joints, states);

        public int GetJoints(Span<JointId> joints) => List(WorldGetJoints, joints);

        /// <summary>Lists the joints on a body.</summary>
        public int GetJoints(BodyId body, Span<JointId> joints) => List(BodyGetJoints, body, joints);

        public int GetJointEvents(Span<KeelJointEvent> events) => List(WorldGetJointEvents, events);
    }
}
