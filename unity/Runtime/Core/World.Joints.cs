using System;
using static Keel.Interop;
using static Keel.Native;

namespace Keel
{
    public sealed unsafe partial class World
    {
        /// <summary>
        /// Describes a common joint between two bodies as they stand. Its frames are given in the world.
        /// </summary>
        public KeelJointDef JointPreset(
            KeelJointKind kind, BodyId first, BodyId second, KeelPose frame, KeelPose? secondFrame = null)
        {
            KeelJointDef def = KeelJointDef.Default;
            KeelPose other = secondFrame ?? frame;
            Check(keel_joint_def_preset(Id, kind, first, second, &frame, &other, &def));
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

        public void Set(ReadOnlySpan<JointId> joints, ReadOnlySpan<KeelJointDef> defs)
        {
            fixed (JointId* pinnedJoints = &Start(joints))
            fixed (KeelJointDef* pinnedDefs = &Start(defs))
            {
                KeelArray jointArray = ToRead(pinnedJoints, joints.Length);
                KeelArray defArray = ToRead(pinnedDefs, defs.Length);
                Check(keel_joint_set_batch(Id, &jointArray, &defArray));
            }
        }

        public KeelJointState GetState(JointId joint)
        {
            KeelJointState state;
            GetStates(new ReadOnlySpan<JointId>(&joint, 1), new Span<KeelJointState>(&state, 1));
            return state;
        }

        public void GetStates(ReadOnlySpan<JointId> joints, Span<KeelJointState> states)
        {
            fixed (JointId* pinnedJoints = &Start(joints))
            fixed (KeelJointState* pinnedStates = states)
            {
                KeelArray jointArray = ToRead(pinnedJoints, joints.Length);
                KeelBuffer stateBuffer = ToWrite(pinnedStates, states.Length);
                Check(keel_joint_get_states(Id, &jointArray, &stateBuffer));
            }
        }

        /// <summary>Lists the joints on a body.</summary>
        public int GetJoints(BodyId body, Span<JointId> joints)
        {
            uint count;
            fixed (JointId* pinned = joints)
            {
                KeelBuffer buffer = ToWrite(pinned, joints.Length);
                Check(keel_body_get_joints(Id, body, &buffer, &count));
            }
            return Count(count);
        }

        public int GetJointEvents(Span<KeelJointEvent> events)
        {
            uint count;
            fixed (KeelJointEvent* pinned = events)
            {
                KeelBuffer buffer = ToWrite(pinned, events.Length);
                Check(keel_world_get_joint_events(Id, &buffer, &count));
            }
            return Count(count);
        }
    }
}
