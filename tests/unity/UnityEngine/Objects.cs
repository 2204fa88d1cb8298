using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using UnityEngine.StandIn;

namespace UnityEngine
{
    public class MissingReferenceException : SystemException { }

    public class Object
    {
        internal bool isDestroyed;

        public string name { get; set; }
        public HideFlags hideFlags { get; set; }

        static bool IsNull(Object item) => item is null || item.isDestroyed;

        // A destroyed object equals null.
        public static bool operator ==(Object a, Object b) =>
            a is null || b is null ? IsNull(a) && IsNull(b) : ReferenceEquals(a, b);
        public static bool operator !=(Object a, Object b) => !(a == b);
        public static implicit operator bool(Object item) => !IsNull(item);
        public override bool Equals(object other) => ReferenceEquals(this, other);
        public override int GetHashCode() => base.GetHashCode();

        public static void Destroy(Object item) => Player.doomed.Add(item);
        public static void DestroyImmediate(Object item) => item.Remove();
        public static void DontDestroyOnLoad(Object item) { }

        internal virtual void Remove() => isDestroyed = true;

        internal T Alive<T>(T value) => isDestroyed ? throw new MissingReferenceException() : value;
    }

    public class ScriptableObject : Object
    {
        public static T CreateInstance<T>() where T : ScriptableObject => Activator.CreateInstance<T>();
    }

    public sealed class GameObject : Object
    {
        internal readonly List<Component> components = new List<Component>();
        readonly Transform place;

        public GameObject(string name = "New Game Object")
        {
            this.name = name;
            place = AddComponent<Transform>();
            Player.objects.Add(this);
        }

        public Transform transform => Alive(place);
        public int layer { get; set; }
        public string tag { get; set; } = "Untagged";
        public bool activeSelf { get; private set; } = true;
        public bool activeInHierarchy => activeSelf && (place.parent is null || place.parent.owner.activeInHierarchy);

        public void SetActive(bool value)
        {
            activeSelf = value;
            foreach (MonoBehaviour script in Scripts()) script.FollowState();
        }

        internal MonoBehaviour[] Scripts() =>
            components.OfType<MonoBehaviour>().Concat(place.children.SelectMany(child => child.owner.Scripts()))
                .ToArray();

        public T AddComponent<T>() where T : Component => (T)Add(typeof(T));

        Component Add(Type type)
        {
            foreach (Type required in type.GetCustomAttributes<RequireComponent>(true).SelectMany(each => each.types))
                if (!components.Any(required.IsInstanceOfType)) Add(required);
            var component = (Component)Activator.CreateInstance(type, true);
            (component.owner, component.name) = (this, name);
            components.Add(component);
            component.Added();
            return component;
        }

        public T GetComponent<T>()
        {
            foreach (Component component in Alive(components))
                if (component is T found) return found;
            return default;
        }

        public void GetComponents<T>(List<T> results)
        {
            results.Clear();
            foreach (Component component in Alive(components))
                if (component is T found) results.Add(found);
        }

        internal override void Remove()
        {
            if (isDestroyed) return;
            SetActive(false);
            foreach (Transform child in place.children.ToArray()) child.owner.Remove();
            foreach (Component component in Enumerable.Reverse(components).ToArray()) component.Remove();
            place.parent?.children.Remove(place);
            Player.objects.Remove(this);
            base.Remove();
        }
    }

    public class Component : Object
    {
        internal GameObject owner;

        public GameObject gameObject => Alive(owner);
        public Transform transform => gameObject.transform;

        public bool CompareTag(string tag) => gameObject.tag == tag;
        public T GetComponent<T>() => gameObject.GetComponent<T>();
        public void GetComponents<T>(List<T> results) => gameObject.GetComponents(results);
        public bool TryGetComponent<T>(out T component) => (component = GetComponent<T>()) != null;

        public T[] GetComponentsInChildren<T>() => !gameObject.activeInHierarchy ? new T[0]
            : owner.components.OfType<T>().Concat(transform.children.SelectMany(c => c.GetComponentsInChildren<T>()))
                .ToArray();

        internal virtual void Added() { }

        internal override void Remove()
        {
            owner.components.Remove(this);
            base.Remove();
        }
    }

    public class Transform : Component
    {
        internal readonly List<Transform> children = new List<Transform>();
        Transform above;

        public Vector3 localPosition { get; set; }
        public Quaternion localRotation { get; set; } = Quaternion.identity;
        public Vector3 localScale { get; set; } = Vector3.one;
        public Transform parent { get => above; set => SetParent(value, true); }
        public Vector3 lossyScale => above is null ? localScale : Vector3.Scale(above.lossyScale, localScale);
        public Vector3 right => rotation * Vector3.right;
        public Vector3 up => rotation * Vector3.up;
        public Vector3 forward => rotation * Vector3.forward;

        public Vector3 position
        {
            get => Alive(above) is null ? localPosition : above.TransformPoint(localPosition);
            set => localPosition = Alive(above) is null ? value : above.InverseTransformPoint(value);
        }

        public Quaternion rotation
        {
            get => above is null ? localRotation : above.rotation * localRotation;
            set => localRotation = (above is null ? value : Quaternion.Inverse(above.rotation) * value).normalized;
        }

        public void SetPositionAndRotation(Vector3 position, Quaternion rotation) =>
            (this.position, this.rotation) = (position, rotation);

        public Vector3 TransformPoint(Vector3 point) => position + rotation * Vector3.Scale(lossyScale, point);

        public Vector3 InverseTransformPoint(Vector3 point)
        {
            Vector3 turned = Quaternion.Inverse(rotation) * (point - position), scale = lossyScale;
            return new Vector3(turned.x / scale.x, turned.y / scale.y, turned.z / scale.z);
        }

        public void SetParent(Transform parent, bool worldPositionStays)
        {
            var (oldPosition, oldRotation) = (position, rotation);
            above?.children.Remove(this);
            (above = parent)?.children.Add(this);
            if (worldPositionStays) SetPositionAndRotation(oldPosition, oldRotation);
            foreach (MonoBehaviour script in owner.Scripts())
            {
                script.FollowState();
                if (script.owner.activeInHierarchy) script.Send("OnTransformParentChanged");
            }
        }
    }

    public class Behaviour : Component
    {
        bool isEnabled = true;

        public bool enabled
        {
            get => Alive(isEnabled);
            set
            {
                isEnabled = value;
                (this as MonoBehaviour)?.FollowState();
            }
        }

        /// <summary>True only once OnEnable has been sent.</summary>
        public bool isActiveAndEnabled { get; internal set; }
    }
}
