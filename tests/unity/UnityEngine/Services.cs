using System;
using System.Collections.Generic;
using UnityEngine.StandIn;

namespace UnityEngine
{
    public static class Time
    {
        public static float fixedDeltaTime { get; set; } = 0.02f;
        public static float deltaTime { get; internal set; }
        public static double timeAsDouble { get; internal set; }
        public static double fixedTimeAsDouble { get; internal set; }
    }

    public static class Application
    {
        public static event Action quitting;

        public static bool isPlaying { get; internal set; }
        public static string dataPath => Player.Project + "/Assets";
        public static string persistentDataPath => Player.Project;

        internal static void Quit() => quitting?.Invoke();
    }

    public static class Debug
    {
        public static void Log(object message) => Player.Notes.Add(message.ToString());
        public static void LogWarning(object message, Object context) => Player.Notes.Add(message.ToString());
        public static void LogException(Exception exception, Object context) => Player.Errors.Add(exception.ToString());
    }

    public static class Gizmos
    {
        public static Color color { get; set; }

        public static void DrawLine(Vector3 from, Vector3 to) => Player.Lines.Add((from, to));
    }

    public static class Input
    {
        public static float GetAxis(string axisName) => Player.Controls.GetValueOrDefault(axisName);
        public static bool GetButtonDown(string buttonName) => Player.Controls.Remove(buttonName);
    }

    public sealed class LineRenderer : Component
    {
        readonly Dictionary<int, Vector3> positions = new Dictionary<int, Vector3>();

        public int positionCount { get; set; }

        public void SetPosition(int index, Vector3 position) => positions[index] = position;
        public Vector3 GetPosition(int index) => positions[index];
    }
}
