using System;
using UnityEngine;

namespace Keel.Unity
{
    /// <summary>
    /// Places interpolated bodies before any script's Update, so that a camera sees where they are drawn.
    /// </summary>
    [AddComponentMenu(""), DefaultExecutionOrder(-32000)]
    sealed class Interpolator : MonoBehaviour
    {
        [NonSerialized] public Simulation simulation;

        void Update() =>
            simulation?.Interpolate((float)(Time.timeAsDouble - Time.fixedTimeAsDouble), Time.fixedDeltaTime);
    }
}
