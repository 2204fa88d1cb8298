using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;

namespace UnityEngine.StandIn
{
    /// <summary>The editor's Play button and the player's loop. A frame allocates nothing once warm.</summary>
    public static class Player
    {
        public static readonly List<string> Errors = new List<string>();
        public static readonly List<(Vector3 from, Vector3 to)> Lines = new List<(Vector3, Vector3)>();
        public static readonly Dictionary<string, float> Controls = new Dictionary<string, float>();

        internal static readonly List<GameObject> objects = new List<GameObject>();
        internal static readonly List<MonoBehaviour> scripts = new List<MonoBehaviour>();
        internal static readonly List<Rigidbody> rigidbodies = new List<Rigidbody>();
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
        }

        public static void Stop()
        {
            Application.Quit();
            foreach (GameObject item in objects.ToArray()) item.Remove();
            if (objects.Count > 0) Errors.Add($"{objects[0].name} was made while the scene closed");
            Application.isPlaying = false;
            rigidbodies.Clear();
            Controls.Clear();
        }

        /// <summary>Runs frames that each hold one fixed step.</summary>
        public static void Run(float seconds)
        {
            for (int frame = 0; frame < Math.Round(seconds / Time.fixedDeltaTime); frame++) Frame(Time.fixedDeltaTime);
        }

        public static void Frame(float deltaTime)
        {
            clock += deltaTime;
            Time.deltaTime = Time.fixedDeltaTime;
            while (Time.fixedTimeAsDouble + Time.fixedDeltaTime <= clock)
            {
                Time.timeAsDouble = Time.fixedTimeAsDouble += Time.fixedDeltaTime;
                Broadcast("FixedUpdate");
                foreach (Rigidbody body in rigidbodies) body.Step(Time.fixedDeltaTime);
            }
            (Time.deltaTime, Time.timeAsDouble) = (deltaTime, clock);
            Broadcast("Update");
            Broadcast("LateUpdate");
            for (int i = 0; i < doomed.Count; i++) doomed[i].Remove();
            doomed.Clear();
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
        public static void Inspect(MonoBehaviour script, string field, object value)
        {
            Fields(script).First(each => each.Name == field).SetValue(script, value);
            script.Send("OnValidate");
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

        static IEnumerable<FieldInfo> Fields(MonoBehaviour script)
        {
            for (Type type = script.GetType(); type != typeof(MonoBehaviour); type = type.BaseType)
                foreach (FieldInfo field in type.GetFields(Any | BindingFlags.Instance | BindingFlags.DeclaredOnly))
                    yield return field;
        }
    }
}
