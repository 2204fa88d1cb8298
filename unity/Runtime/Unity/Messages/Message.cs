using System;
using System.Collections.Generic;
using UnityEngine;

namespace Keel.Unity
{
    /// <summary>Calls one interface on the scripts of an object. As in Unity, disabled scripts hear it too.</summary>
    sealed class Message<TListener, TArgument> where TListener : class
    {
        readonly Action<TListener, TArgument> call;
        // A listener may cause the same message again, as by moving another character.
        readonly Stack<List<TListener>> spareLists = new Stack<List<TListener>>();

        public Message(Action<TListener, TArgument> call) => this.call = call;

        public bool IsHeardBy(Component target) => target != null && target.TryGetComponent(out TListener _);

        public void Send(Component target, TArgument argument)
        {
            if (target == null || !target.gameObject.activeInHierarchy) return;
            List<TListener> listeners = spareLists.Count > 0 ? spareLists.Pop() : new List<TListener>();
            target.GetComponents(listeners);
            foreach (TListener listener in listeners)
            {
                var script = listener as Component;
                try
                {
                    if (script != null) call(listener, argument);
                }
                catch (Exception exception)
                {
                    Debug.LogException(exception, script);
                }
            }
            listeners.Clear();
            spareLists.Push(listeners);
        }
    }
}
