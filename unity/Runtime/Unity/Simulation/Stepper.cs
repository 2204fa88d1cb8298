using System;
using UnityEngine;

namespace Keel.Unity
{
    /// <summary>Steps the world after every script's FixedUpdate, as Unity does.</summary>
    [AddComponentMenu(""), DefaultExecutionOrder(32000)]
    sealed class Stepper : MonoBehaviour
    {
        [NonSerialized] Simulation simulation;

        public static void Drive(Simulation simulation)
        {
            var driver = new GameObject("Keel") { hideFlags = HideFlags.HideInHierarchy };
            DontDestroyOnLoad(driver);
            driver.AddComponent<Stepper>().simulation = simulation;
            driver.AddComponent<Interpolator>().simulation = simulation;
        }

        void FixedUpdate()
        {
            // After a domain reload, the new simulation has a driver of its own.
            if (simulation == null) Destroy(gameObject);
            else if (simulation.autoSimulation) simulation.Step(Time.fixedDeltaTime);
        }
    }
}
