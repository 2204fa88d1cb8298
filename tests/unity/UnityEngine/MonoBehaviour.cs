using System;
using System.Collections;
using System.Collections.Generic;
using System.Reflection;
using UnityEngine.StandIn;

namespace UnityEngine
{
    public class MonoBehaviour : Behaviour
    {
        readonly Dictionary<string, Action> messages = new Dictionary<string, Action>();
        bool isAwake;
        internal bool hasStarted;
        internal int order;

        internal override void Added()
        {
            order = GetType().GetCustomAttribute<DefaultExecutionOrder>()?.order ?? 0;
            int index = Player.scripts.FindLastIndex(script => script.order <= order);
            Player.scripts.Insert(index + 1, this);
            FollowState();
        }

        /// <summary>Sends Awake, OnEnable or OnDisable if one is due. In edit mode none is.</summary>
        internal void FollowState()
        {
            if (isDestroyed || !Application.isPlaying) return;
            if (owner.activeInHierarchy && !isAwake)
            {
                isAwake = true;
                Send("Awake");
            }
            bool isOn = enabled && owner.activeInHierarchy;
            if (isOn == isActiveAndEnabled) return;
            isActiveAndEnabled = isOn;
            Send(isOn ? "OnEnable" : "OnDisable");
        }

        internal override void Remove()
        {
            if (isDestroyed) return;
            // It is told that it is disabled, though `enabled` stays as it was.
            if (isActiveAndEnabled)
            {
                isActiveAndEnabled = false;
                Send("OnDisable");
            }
            if (isAwake) Send("OnDestroy");
            Player.scripts.Remove(this);
            base.Remove();
        }

        /// <summary>Runs it up to its first yield, and no further.</summary>
        public Coroutine StartCoroutine(IEnumerator routine) => routine.MoveNext() ? new Coroutine() : null;

        internal void SendIfActive(string message)
        {
            if (isAwake && !isDestroyed && owner.activeInHierarchy) Send(message);
        }

        internal void Send(string message)
        {
            if (!messages.TryGetValue(message, out Action method)) messages[message] = method = Find(message);
            try
            {
                method?.Invoke();
            }
            catch (Exception exception)
            {
                Debug.LogException(exception, this);
            }
        }

        Action Find(string message)
        {
            const BindingFlags Own =
                BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;
            for (Type type = GetType(); type != typeof(MonoBehaviour); type = type.BaseType)
                if (type.GetMethod(message, Own) is MethodInfo method)
                    return (Action)Delegate.CreateDelegate(typeof(Action), this, method);
            return null;
        }
    }

    public sealed class Coroutine { }

    public enum RuntimeInitializeLoadType { SubsystemRegistration = 4 }

    [AttributeUsage(AttributeTargets.Field)] public sealed class SerializeField : Attribute { }
    [AttributeUsage(AttributeTargets.Field)] public sealed class HideInInspector : Attribute { }
    [AttributeUsage(AttributeTargets.Class)] public sealed class DisallowMultipleComponent : Attribute { }

    [AttributeUsage(AttributeTargets.Field)]
    public sealed class TooltipAttribute : Attribute { public TooltipAttribute(string tooltip) { } }

    [AttributeUsage(AttributeTargets.Field)]
    public sealed class HeaderAttribute : Attribute { public HeaderAttribute(string header) { } }

    [AttributeUsage(AttributeTargets.Field)]
    public sealed class MinAttribute : Attribute { public MinAttribute(float min) { } }

    [AttributeUsage(AttributeTargets.Field)]
    public sealed class RangeAttribute : Attribute { public RangeAttribute(float min, float max) { } }

    public sealed class AddComponentMenu : Attribute { public AddComponentMenu(string menuName) { } }
    public sealed class CreateAssetMenuAttribute : Attribute { public string menuName { get; set; } }

    [AttributeUsage(AttributeTargets.Method)]
    public sealed class RuntimeInitializeOnLoadMethodAttribute : Attribute
    {
        public RuntimeInitializeOnLoadMethodAttribute(RuntimeInitializeLoadType loadType) { }
    }

    [AttributeUsage(AttributeTargets.Class, AllowMultiple = true)]
    public sealed class RequireComponent : Attribute
    {
        public Type m_Type0, m_Type1, m_Type2;

        public RequireComponent(Type first) => m_Type0 = first;
        public RequireComponent(Type first, Type second, Type third) =>
            (m_Type0, m_Type1, m_Type2) = (first, second, third);
    }

    [AttributeUsage(AttributeTargets.Class)]
    public class DefaultExecutionOrder : Attribute
    {
        public DefaultExecutionOrder(int order) => this.order = order;

        public int order { get; }
    }
}
