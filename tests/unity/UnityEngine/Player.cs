using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using UnityEngine.LowLevel;
using UnityEngine.SceneManagement;

namespace UnityEngine.StandIn
{
    /// <summary>The editor's Play button and the player's loop. A frame allocates nothing once warm.</summary>
    public static class Player
    {
        public static readonly List<string> Errors = new List<string>(), Notes = new List<string>();
        public static readonly List<(Vector3 from, Vector3 to)> Lines = new List<(Vector3, Vector3)>();
        public static readonly Dictionary<string, float> Controls = new Dictionary<string, float>();
        /// <summary>The folder that has the project's Assets.</summary>
        public static string Project = "no-project";
        /// <summary>How often scripts have asked the engine about an object.</summary>
        public static long EngineCalls;

        internal static readonly List<GameObject> objects = new List<GameObject>();
        internal static readonly List<MonoBehaviour> scripts = new List<MonoBehaviour>();
        internal static readonly List<Rigidbody> rigidbodies = new List<Rigidbody>();
        internal static readonly List<Animator> animators = new List<Animator>();
        internal static readonly List<Object> doomed = new List<Object>();
        static readonly List<MonoBehaviour> due = new List<MonoBehaviour>();
        static double clock;

        const BindingFlags Any = BindingFlags.Public | BindingFlags.NonPublic;

        /// <summary>Enters play mode. Statics keep their values, as they do with domain reload switched off.</summary>
        public static void Play(Assembly package)
        {
            clock = Time.timeAsDouble = Time.fixedTimeAsDouble = 0;
            Application.isPlaying = true;
            foreach (Type type in package.GetTypes())
            foreach (MethodInfo method in type.GetMethods(Any | BindingFlags.Static))
                if (method.IsDefined(typeof(RuntimeInitializeOnLoadMethodAttribute))) method.Invoke(null, null);
            foreach (MonoBehaviour script in scripts.ToArray()) script.FollowState();
        }

        /// <summary>Leaves an empty scene, in edit mode.</summary>
        public static void Stop()
        {
            if (Application.isPlaying) Application.Quit();
            foreach (GameObject item in objects.ToArray()) item.Remove();
            if (objects.Count > 0) Errors.Add($"{objects[0].name} was made while the scene closed");
            Application.isPlaying = false;
            SceneManager.open.RemoveRange(1, SceneManager.open.Count - 1);
            rigidbodies.Clear();
            animators.Clear();
            Controls.Clear();
        }

        /// <summary>Adds a scene, with the objects that <paramref name="build"/> makes.</summary>
        public static Scene Load(string name, Action build) => SceneManager.Load(name, build);

        public static void Unload(Scene scene) => SceneManager.Unload(scene);

        /// <summary>Makes an object an asset, which is in no scene.</summary>
        public static GameObject Prefab(GameObject root)
        {
            root.MoveTo(null);
            root.SetActive(root.activeSelf);
            return root;
        }

        /// <summary>Gives an animator what it writes to the transforms in each of its updates.</summary>
        public static void SetClip(Animator animator, Action clip) => animator.clip = clip;

        public static void SetBone(Animator animator, HumanBodyBones bone, Transform place) =>
            animator.bones[bone] = place;

        /// <summary>Runs frames that each hold one fixed step.</summary>
        public static void Run(float seconds)
        {
            for (int frame = 0; frame < Math.Round(seconds / Time.fixedDeltaTime); frame++) Frame(Time.fixedDeltaTime);
        }

        public static void Frame(float deltaTime)
        {
            clock += deltaTime;
            foreach (PlayerLoopSystem phase in LowLevel.PlayerLoop.current.subSystemList)
            {
                bool isFixed = phase.type == typeof(PlayerLoop.FixedUpdate);
                while (isFixed && Time.fixedTimeAsDouble + Time.fixedDeltaTime <= clock)
                {
                    (Time.deltaTime, Time.timeAsDouble) =
                        (Time.fixedDeltaTime, Time.fixedTimeAsDouble += Time.fixedDeltaTime);
                    RunPhase(phase);
                }
                (Time.deltaTime, Time.timeAsDouble) = (deltaTime, clock);
                if (!isFixed) RunPhase(phase);
            }
            for (int i = 0; i < doomed.Count; i++) doomed[i].Remove();
            doomed.Clear();
        }

        static void RunPhase(PlayerLoopSystem phase)
        {
            foreach (PlayerLoopSystem stage in phase.subSystemList)
            {
                try
                {
                    stage.updateDelegate?.Invoke();
                }
                catch (Exception exception)
                {
                    Debug.LogException(exception, null);
                }
            }
        }

        internal static void StepRigidbodies()
        {
            foreach (Rigidbody body in rigidbodies) body.Step(Time.fixedDeltaTime);
        }

        internal static void Animate(AnimatorUpdateMode mode)
        {
            foreach (Animator animator in animators)
                if (animator != null && animator.enabled && animator.updateMode == mode) animator.clip?.Invoke();
        }

        public static void Broadcast(string message)
        {
            due.Clear();
            foreach (MonoBehaviour script in scripts) due.Add(script);
            foreach (MonoBehaviour script in due)
            {
                if (!script.isActiveAndEnabled || script.hasStarted) continue;
                script.hasStarted = true;
                script.Send("Start");
            }
            foreach (MonoBehaviour script in due)
                if (script.isActiveAndEnabled) script.Send(message);
        }

        /// <summary>Sets a serialized field as the Inspector does.</summary>
        public static void Inspect(Component component, string field, object value)
        {
            Fields(component).First(each => Serialized.NameOf(each) == field).SetValue(component, value);
            (component as MonoBehaviour)?.Send("OnValidate");
        }

        /// <summary>
        /// A recompile during play, as scripts see it: OnDisable, the loss of every field that Unity cannot serialize,
        /// and OnEnable. <paramref name="loseStatics"/> stands for the end of the old domain.
        /// </summary>
        public static void Recompile(Action loseStatics)
        {
            MonoBehaviour[] running = scripts.Where(script => script.isActiveAndEnabled).ToArray();
            foreach (MonoBehaviour script in running) script.enabled = false;
            loseStatics();
            foreach (MonoBehaviour script in scripts)
            {
                object fresh = Activator.CreateInstance(script.GetType(), true);
                foreach (FieldInfo field in Fields(script).Where(IsLost)) field.SetValue(script, field.GetValue(fresh));
            }
            foreach (MonoBehaviour script in running) script.enabled = true;
        }

        static bool IsLost(FieldInfo field) =>
            field.IsNotSerialized || field.IsInitOnly || !CanSerialize(field.FieldType);

        static bool CanSerialize(Type type) => type.IsArray ? CanSerialize(type.GetElementType())
            : type.IsSerializable && !type.IsGenericType || type.Namespace == "UnityEngine"
                || typeof(Object).IsAssignableFrom(type);

        static IEnumerable<FieldInfo> Fields(Component component) => Serialized.AllFields(component.GetType());
    }
}
