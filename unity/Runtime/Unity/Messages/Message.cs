using System;
using System.Collections;
using System.Collections.Generic;
using System.Reflection;
using UnityEngine;

namespace Keel.Unity
{
    /// <summary>
    /// Sends one message to the scripts of an object: through its interface, or else to a method of Keel's name or of
    /// Unity's. As in Unity, disabled scripts hear it too.
    /// </summary>
    sealed class Message<TListener, TArgument, TDropIn> where TListener : class
    {
        const BindingFlags Own =
            BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;

        readonly string unityName, keelName;
        readonly Action<TListener, TArgument> call;
        readonly Func<TArgument, TDropIn> toDropIn;
        readonly Dictionary<Type, (MethodInfo method, Type parameter)> handlers = new();
        // A listener may cause the same message again, as by moving another character.
        readonly Stack<List<MonoBehaviour>> spareLists = new Stack<List<MonoBehaviour>>();
        readonly object[] arguments = new object[1];

        public Message(string name, Action<TListener, TArgument> call,
            Func<TArgument, TDropIn> toDropIn, string unityName = null) =>
            (keelName, this.unityName, this.call, this.toDropIn) =
                ("OnKeel" + name, unityName ?? "On" + name, call, toDropIn);

        public bool IsHeardBy(Component target)
        {
            if (target == null) return false;
            List<MonoBehaviour> scripts = ScriptsOf(target);
            bool isHeard = false;
            foreach (MonoBehaviour script in scripts)
                isHeard |= script is TListener || script != null && !(HandlerOf(script.GetType()).method is null);
            Return(scripts);
            return isHeard;
        }

        /// <param name="byUnityName">False if Unity sends this message itself, or never would.</param>
        public void Send(Component target, TArgument argument, bool byUnityName = true)
        {
            if (target == null || !target.gameObject.activeInHierarchy) return;
            List<MonoBehaviour> scripts = ScriptsOf(target);
            foreach (MonoBehaviour script in scripts)
            {
                if (script == null) continue;
                try
                {
                    if (script is TListener listener) call(listener, argument);
                    else Invoke(script, argument, byUnityName);
                }
                catch (Exception exception)
                {
                    Debug.LogException((exception as TargetInvocationException)?.InnerException ?? exception, script);
                }
            }
            Return(scripts);
        }

        void Invoke(MonoBehaviour script, TArgument argument, bool byUnityName)
        {
            var (method, parameter) = HandlerOf(script.GetType());
            if (method is null || !byUnityName && method.Name == unityName) return;
            if (parameter != null)
                arguments[0] = parameter == typeof(TArgument) ? argument : (object)toDropIn(argument);
            if (method.Invoke(script, parameter is null ? null : arguments) is IEnumerator routine)
                script.StartCoroutine(routine);
        }

        (MethodInfo method, Type parameter) HandlerOf(Type script) =>
            handlers.TryGetValue(script, out var handler) ? handler : handlers[script] = FindHandler(script);

        (MethodInfo, Type) FindHandler(Type script)
        {
            for (Type type = script; type != typeof(MonoBehaviour); type = type.BaseType)
            foreach (MethodInfo method in type.GetMethods(Own))
            {
                if (method.Name != keelName && method.Name != unityName) continue;
                ParameterInfo[] parameters = method.GetParameters();
                if (parameters.Length == 0) return (method, null);
                Type taken = parameters[0].ParameterType;
                if (parameters.Length == 1 && (taken == typeof(TArgument) || taken == typeof(TDropIn)))
                    return (method, taken);
            }
            return default;
        }

        List<MonoBehaviour> ScriptsOf(Component target)
        {
            List<MonoBehaviour> scripts = spareLists.Count > 0 ? spareLists.Pop() : new List<MonoBehaviour>();
            target.GetComponents(scripts);
            return scripts;
        }

        void Return(List<MonoBehaviour> scripts)
        {
            scripts.Clear();
            spareLists.Push(scripts);
        }
    }
}
