using System;
using System.Collections.Generic;
using UnityEngine;

namespace Keel.Unity
{
    /// <summary>
    /// A component that has something in the native world while it is enabled. Its serialized fields are the truth, so
    /// it is rebuilt from them after a domain reload. Edits wait until the next step, query or read, which makes the
    /// order in which components are enabled and set up irrelevant.
    /// </summary>
    [DefaultExecutionOrder(-31000)]
    public abstract class KeelComponent : MonoBehaviour
    {
        /// <summary>Null while it is disabled.</summary>
        [NonSerialized] internal Simulation simulation;
        [NonSerialized] bool isDirty;
        /// <summary>
        /// It has been disabled by its destruction or by a domain reload, which leave `enabled` true.
        /// </summary>
        [NonSerialized] bool isRetired;

        private protected World World => simulation.World;

        internal bool IsOn => this != null && !isRetired && enabled && gameObject.activeInHierarchy;

        /// <summary>Whether each step calls <see cref="Watch"/> and <see cref="BeforeStep"/>.</summary>
        internal virtual bool IsWatched => true;

        /// <summary>Makes the native object, or brings it up to date.</summary>
        private protected abstract void Apply();

        /// <summary>Destroys the native object, if there is one.</summary>
        private protected abstract void Release();

        /// <summary>Notices the changes that Unity does not announce, such as those to a transform.</summary>
        internal virtual void Watch() { }

        /// <summary>Gives the world what it needs for the coming step, once all edits have been applied.</summary>
        private protected virtual void BeforeStep() { }

        private protected virtual void OnEnter() { }

        /// <summary>Passes each of its handles through a function, for saving and loading.</summary>
        internal virtual void MapHandles(Func<ulong, ulong> map) { }

        /// <summary>Takes up the state of a loaded world, once every component has its handles there.</summary>
        internal virtual void AfterLoad() { }

        /// <summary>
        /// What the world has of its properties, if applying them again would wake its bodies. It has no handles.
        /// </summary>
        internal virtual object Description => null;

        private protected void OnEnable()
        {
            isRetired = false;
            Enter();
        }

        private protected void OnDisable()
        {
            isRetired = IsOn;
            Withdraw();
        }

        internal void Enter()
        {
            Simulation current = Simulation.Current;
            if (simulation != null || !IsOn) return;
            (simulation = current).members.Add(this);
            UpdateWatch();
            MarkDirty();
            OnEnter();
        }

        /// <summary>
        /// Says whether it is in the world. A script's OnEnable may use it before its own has been sent.
        /// </summary>
        internal bool Attend()
        {
            if (simulation != null || !Application.isPlaying || !IsOn) return simulation != null;
            Enter();
            simulation.early.Add(this);
            return true;
        }

        internal void Withdraw()
        {
            if (simulation == null) return;
            Simulation left = simulation;
            Release();
            (simulation, isDirty) = (null, false);
            left.Leave(this);
        }

        private protected void UpdateWatch()
        {
            if (IsWatched) simulation?.watched.Add(this);
            else simulation?.watched.Remove(this);
        }

        private protected virtual void OnValidate() => MarkDirty();

        private protected void OnDidApplyAnimationProperties() => OnValidate();

        internal void MarkDirty()
        {
            if (simulation == null || isDirty) return;
            isDirty = true;
            simulation.Queue(this);
        }

        /// <summary>For when what it is attached to is about to go.</summary>
        internal void Rebuild()
        {
            if (simulation == null) return;
            Release();
            MarkDirty();
        }

        /// <summary>Applies its edits. A bad value is logged against this component, and stops no other.</summary>
        internal void Commit()
        {
            if (!isDirty) return;
            isDirty = false;
            try
            {
                // In edit mode nothing tells it that it has been destroyed.
                if (this != null) Apply();
            }
            catch (KeelException exception)
            {
                Debug.LogException(exception, this);
            }
        }

        internal void Prepare()
        {
            try
            {
                BeforeStep();
            }
            catch (KeelException exception)
            {
                Debug.LogException(exception, this);
            }
        }

        /// <summary>Applies every component's edits.</summary>
        private protected void Flush()
        {
            if (!Attend()) return;
            if (!simulation.isPlaying && this != null) Watch();
            simulation.Flush();
        }

        /// <summary>A field as it is once those edits have been applied.</summary>
        private protected T Flushed<T>(ref T field)
        {
            Flush();
            return field;
        }

        private protected bool Set<T>(ref T field, T value)
        {
            if (EqualityComparer<T>.Default.Equals(field, value)) return false;
            Replace(ref field, value);
            return true;
        }

        /// <summary>For structs that could not be compared without boxing them.</summary>
        private protected void Replace<T>(ref T field, T value)
        {
            field = value;
            MarkDirty();
        }
    }
}
