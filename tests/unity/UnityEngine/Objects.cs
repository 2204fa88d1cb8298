using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using UnityEngine.SceneManagement;
using UnityEngine.StandIn;

namespace UnityEngine
{
    public class MissingReferenceException : SystemException { }

    [Flags]
    public enum HideFlags { None = 0, HideInHierarchy = 1, HideInInspector = 2, DontSave = 52 }

    public class Object
    {
        static int lastId;

        readonly int id = ++lastId;
        string ownName = "";
        internal bool isDestroyed;

        public string name { get => Named.ownName; set => Named.ownName = value; }
        public HideFlags hideFlags { get; set; }

        Object Named => this is Component component ? component.gameObject : this;

        static bool IsNull(Object item) => item is null || item.isDestroyed;

        // A destroyed object equals null.
        public static bool operator ==(Object a, Object b) =>
            a is null || b is null ? IsNull(a) && IsNull(b) : ReferenceEquals(a, b);
        public static bool operator !=(Object a, Object b) => !(a == b);
        public static implicit operator bool(Object item) => !IsNull(item);
        public override bool Equals(object other) => ReferenceEquals(this, other);
        public override int GetHashCode() => id;
        public int GetInstanceID() => id;

        public static void Destroy(Object item)
        {
            if (Application.isPlaying) Player.doomed.Add(item);
            else Player.Errors.Add("Destroy may not be called in edit mode");
        }

        public static void DestroyImmediate(Object item) => item.Remove();
        public static void DontDestroyOnLoad(Object item) => ((GameObject)item).MoveTo(SceneManager.lasting);

        public static T Instantiate<T>(T original) where T : Object => Instantiate(original, null);

        public static T Instantiate<T>(T original, Transform parent) where T : Object =>
            (T)Serialized.Clone(original, made => made.SetParent(parent, false));

        public static T Instantiate<T>(T original, Vector3 position, Quaternion rotation) where T : Object =>
            (T)Serialized.Clone(original, made => made.SetPositionAndRotation(position, rotation));

        internal virtual void Remove() => isDestroyed = true;

        /// <summary>Stands for a call into the engine.</summary>
        internal T Alive<T>(T value)
        {
            Player.EngineCalls++;
            return isDestroyed ? throw new MissingReferenceException() : value;
        }
    }

    public class ScriptableObject : Object
    {
        public static T CreateInstance<T>() where T : ScriptableObject => Activator.CreateInstance<T>();
    }

    public sealed class GameObject : Object
    {
        internal readonly List<Component> components = new List<Component>();
        /// <summary>That of a root. It is null for an asset.</summary>
        internal SceneData home;
        readonly Transform place;

        public GameObject(string name = "New Game Object")
        {
            this.name = name;
            place = AddComponent<Transform>();
            Player.objects.Add(this);
            MoveTo(SceneManager.open[0]);
        }

        public Transform transform => Alive(place);
        public Scene scene => new Scene(transform.root.owner.home);
        public int layer { get; set; }
        public string tag { get; set; } = "Untagged";
        public bool isStatic { get; set; }
        public bool activeSelf { get; private set; } = true;

        public bool activeInHierarchy =>
            Alive(activeSelf) && (place.parent is null ? home != null : place.parent.owner.activeInHierarchy);

        public void SetActive(bool value)
        {
            activeSelf = value;
            foreach (MonoBehaviour script in Scripts()) script.FollowState();
        }

        internal void MoveTo(SceneData next)
        {
            home?.roots.Remove(this);
            (home = next)?.roots.Add(this);
        }

        internal MonoBehaviour[] Scripts() => GetComponentsInChildren<MonoBehaviour>(true);

        public T AddComponent<T>() where T : Component => (T)AddComponent(typeof(T));

        public Component AddComponent(Type componentType)
        {
            foreach (RequireComponent need in componentType.GetCustomAttributes<RequireComponent>(true))
            foreach (Type required in new[] { need.m_Type0, need.m_Type1, need.m_Type2 })
                if (required != null && !components.Any(required.IsInstanceOfType)) AddComponent(required);
            Component component = Attach(componentType);
            if (!Application.isPlaying) (component as MonoBehaviour)?.Send("Reset");
            component.Added();
            return component;
        }

        internal Component Attach(Type type)
        {
            var component = (Component)Activator.CreateInstance(type, true);
            component.owner = this;
            components.Add(component);
            return component;
        }

        public T GetComponent<T>()
        {
            foreach (Component component in Alive(components))
                if (component is T found) return found;
            return default;
        }

        public bool TryGetComponent<T>(out T component) => (component = GetComponent<T>()) != null;
        public T[] GetComponents<T>() => Alive(components).OfType<T>().ToArray();

        public void GetComponents<T>(List<T> results)
        {
            results.Clear();
            foreach (Component component in Alive(components))
                if (component is T found) results.Add(found);
        }

        public T[] GetComponentsInChildren<T>(bool includeInactive = false) =>
            !includeInactive && !activeInHierarchy ? new T[0]
                : GetComponents<T>()
                    .Concat(place.children.SelectMany(child => child.owner.GetComponentsInChildren<T>(includeInactive)))
                    .ToArray();

        internal override void Remove()
        {
            if (isDestroyed) return;
            SetActive(false);
            foreach (Transform child in place.children.ToArray()) child.owner.Remove();
            Transform parent = place.parent;
            foreach (Component component in Enumerable.Reverse(components).ToArray()) component.Remove();
            parent?.children.Remove(place);
            parent?.ChildrenChanged();
            MoveTo(null);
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
        public T[] GetComponents<T>() => gameObject.GetComponents<T>();
        public void GetComponents<T>(List<T> results) => gameObject.GetComponents(results);
        public bool TryGetComponent<T>(out T component) => gameObject.TryGetComponent(out component);
        public T[] GetComponentsInChildren<T>() => gameObject.GetComponentsInChildren<T>();

        public T[] GetComponentsInChildren<T>(bool includeInactive) =>
            gameObject.GetComponentsInChildren<T>(includeInactive);

        public T GetComponentInParent<T>() => GetComponentInParent<T>(false);

        public T GetComponentInParent<T>(bool includeInactive)
        {
            for (Transform link = transform; !(link is null); link = link.parent)
                if ((includeInactive || link.owner.activeInHierarchy) && link.TryGetComponent(out T found))
                    return found;
            return default;
        }

        internal virtual void Added() { }

        internal override void Remove()
        {
            owner.components.Remove(this);
            base.Remove();
        }
    }

    public class Behaviour : Component
    {
        internal bool isEnabled = true;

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
