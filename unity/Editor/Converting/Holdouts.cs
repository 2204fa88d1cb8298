using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using Keel.Unity;
using UnityEngine;

namespace Keel.Editor
{
    /// <summary>Finds the components that must stay Unity's for now.</summary>
    static class Holdouts
    {
        /// <summary>Null if nothing holds it.</summary>
        public static string Reason(Component component, IEnumerable<Reference> referencesToIt)
        {
            if (referencesToIt.FirstOrDefault(each => !each.CanFollow(component)) is Reference holder)
                return $"{holder} takes only Unity's";
            foreach (Component other in component.GetComponents<Component>())
                if (Requires(other, component)) return $"{other.GetType().Name} requires Unity's";
            return component switch
            {
                Rigidbody _ when component.TryGetComponent(out KeelRigidbody _) => "the object has Keel's already",
                Joint joint when joint.connectedArticulationBody != null => "Keel has no ArticulationBody",
                _ => null,
            };
        }

        /// <summary>Adds all that is joined to what is held, or to a body that is not among the candidates.</summary>
        public static void Spread(HashSet<Component> held, IReadOnlyCollection<Component> candidates)
        {
            var known = new HashSet<Component>(candidates);
            List<Component[]> ties = candidates.Select(each => Tie(each).Where(end => end != null).ToArray()).ToList();
            for (int before = -1; before != held.Count;)
            {
                before = held.Count;
                foreach (Component[] tie in ties)
                    if (tie.Any(end => held.Contains(end) || !known.Contains(end))) held.UnionWith(tie);
            }
        }

        /// <summary>A component, and the bodies that must be in the same engine as it.</summary>
        static Component[] Tie(Component component) => component switch
        {
            Joint joint => new Component[] { joint, joint.GetComponent<Rigidbody>(), joint.connectedBody },
            WheelCollider wheel => new Component[] { wheel, wheel.GetComponentInParent<Rigidbody>(true) },
            _ => new[] { component },
        };

        static bool Requires(Component other, Component component)
        {
            if (other == null || Counterparts.Of(other) != null) return false;
            // A controller leaves a capsule, which will do for a script that needs any collider.
            bool IsIt(Type type) => type != null && type != typeof(Collider) && type.IsInstanceOfType(component);
            return other.GetType().GetCustomAttributes<RequireComponent>(true)
                .Any(need => IsIt(need.m_Type0) || IsIt(need.m_Type1) || IsIt(need.m_Type2));
        }
    }
}
