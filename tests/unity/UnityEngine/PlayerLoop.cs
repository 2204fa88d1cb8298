using System;
using System.Linq;
using UnityEngine.PlayerLoop;
using UnityEngine.StandIn;

namespace UnityEngine.PlayerLoop
{
    public struct EarlyUpdate
    {
        public struct PhysicsResetInterpolatedTransformPosition { }
    }

    public struct FixedUpdate
    {
        public struct ScriptRunBehaviourFixedUpdate { }
        public struct DirectorFixedUpdate { }
        public struct PhysicsFixedUpdate { }
    }

    public struct PreUpdate
    {
        public struct PhysicsUpdate { }
    }

    public struct Update
    {
        public struct ScriptRunBehaviourUpdate { }
    }

    public struct PreLateUpdate
    {
        public struct DirectorUpdateAnimationEnd { }
        public struct ScriptRunBehaviourLateUpdate { }
    }
}

namespace UnityEngine.LowLevel
{
    public struct PlayerLoopSystem
    {
        public delegate void UpdateFunction();

        public Type type;
        public PlayerLoopSystem[] subSystemList;
        public UpdateFunction updateDelegate;
    }

    public class PlayerLoop
    {
        internal static PlayerLoopSystem current = Group<object>(
            Group<EarlyUpdate>(Stage<EarlyUpdate.PhysicsResetInterpolatedTransformPosition>(null)),
            Group<FixedUpdate>(
                Stage<FixedUpdate.ScriptRunBehaviourFixedUpdate>(() => Player.Broadcast("FixedUpdate")),
                Stage<FixedUpdate.DirectorFixedUpdate>(() => Player.Animate(AnimatorUpdateMode.AnimatePhysics)),
                Stage<FixedUpdate.PhysicsFixedUpdate>(Player.StepRigidbodies)),
            Group<PreUpdate>(Stage<PreUpdate.PhysicsUpdate>(null)),
            Group<Update>(Stage<Update.ScriptRunBehaviourUpdate>(() => Player.Broadcast("Update"))),
            Group<PreLateUpdate>(
                Stage<PreLateUpdate.DirectorUpdateAnimationEnd>(() => Player.Animate(AnimatorUpdateMode.Normal)),
                Stage<PreLateUpdate.ScriptRunBehaviourLateUpdate>(() => Player.Broadcast("LateUpdate"))));

        public static PlayerLoopSystem GetCurrentPlayerLoop() => Copy(current);
        public static void SetPlayerLoop(PlayerLoopSystem loop) => current = Copy(loop);

        static PlayerLoopSystem Copy(PlayerLoopSystem system)
        {
            system.subSystemList = system.subSystemList?.Select(Copy).ToArray();
            return system;
        }

        static PlayerLoopSystem Group<T>(params PlayerLoopSystem[] stages) =>
            new PlayerLoopSystem { type = typeof(T), subSystemList = stages };

        static PlayerLoopSystem Stage<T>(PlayerLoopSystem.UpdateFunction run) =>
            new PlayerLoopSystem { type = typeof(T), updateDelegate = run };
    }
}
