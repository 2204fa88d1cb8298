using System.Collections.Generic;
using UnityEngine;
#if UNITY_6000_0_OR_NEWER
using Combine = UnityEngine.PhysicsMaterialCombine;
using UnityMaterial = UnityEngine.PhysicsMaterial;
#else
using Combine = UnityEngine.PhysicMaterialCombine;
using UnityMaterial = UnityEngine.PhysicMaterial;
#endif

namespace Keel.Unity
{
    /// <summary>
    /// The values of the materials that Unity's colliders use. Each is read once a step, however many use it.
    /// </summary>
    sealed class UnityMaterials
    {
        public sealed class Entry
        {
            public UnityMaterial material;
            public (float sliding, float sticking, float bounce, KeelCombine friction, KeelCombine bouncing) values;
            public int version;

            public void Describe(ref KeelColliderDef def) =>
                (def.dynamicFriction, def.staticFriction, def.restitution,
                    def.frictionCombine, def.restitutionCombine) = values;

            public bool Read()
            {
                var now = (material.dynamicFriction, material.staticFriction, material.bounciness,
                    ByName(material.frictionCombine), ByName(material.bounceCombine));
                if (now == values) return false;
                (values, version) = (now, version + 1);
                return true;
            }
        }

        readonly Dictionary<UnityMaterial, Entry> entries = new Dictionary<UnityMaterial, Entry>();
        readonly List<UnityMaterial> destroyed = new List<UnityMaterial>();

        /// <summary>Keel numbers Minimum and Multiply the other way round.</summary>
        static KeelCombine ByName(Combine combine) => combine switch
        {
            Combine.Minimum => KeelCombine.Minimum,
            Combine.Multiply => KeelCombine.Multiply,
            Combine.Maximum => KeelCombine.Maximum,
            _ => KeelCombine.Average,
        };

        /// <summary>Null if it has no material.</summary>
        public Entry Of(Collider collider)
        {
            UnityMaterial material = collider.sharedMaterial;
            if (material == null) return null;
            if (!entries.TryGetValue(material, out Entry entry))
                (entries[material] = entry = new Entry { material = material }).Read();
            return entry;
        }

        public void Watch()
        {
            foreach (Entry entry in entries.Values)
            {
                if (entry.material == null) destroyed.Add(entry.material);
                if (entry.material == null || entry.Read()) KeelPhysicsMaterial.edits++;
            }
            foreach (UnityMaterial material in destroyed) entries.Remove(material);
            destroyed.Clear();
        }
    }
}
