using System.Collections.Generic;
using UnityEngine;

namespace Keel.Unity
{
    // Casts of the body's solid, convex colliders, against the layers that each of them meets.
    public sealed partial class KeelRigidbody
    {
        static readonly List<KeelRaycastHit> swept = new List<KeelRaycastHit>();

        public bool SweepTest(
            Vector3 direction, out KeelRaycastHit hitInfo, float maxDistance = Mathf.Infinity,
            QueryTriggerInteraction queryTriggerInteraction = QueryTriggerInteraction.UseGlobal)
        {
            Sweep(direction, maxDistance, queryTriggerInteraction, KeelQueryMode.Closest);
            hitInfo = swept.Count > 0 ? swept[0] : default;
            return swept.Count > 0;
        }

        public bool SweepTest(
            Vector3 direction, out DropIn.RaycastHit hitInfo, float maxDistance = Mathf.Infinity,
            QueryTriggerInteraction queryTriggerInteraction = QueryTriggerInteraction.UseGlobal)
        {
            bool isHit = SweepTest(direction, out KeelRaycastHit hit, maxDistance, queryTriggerInteraction);
            hitInfo = hit;
            return isHit;
        }

        /// <summary>The first hit on each collider, from near to far.</summary>
        public KeelRaycastHit[] SweepTestAll(
            Vector3 direction, float maxDistance = Mathf.Infinity,
            QueryTriggerInteraction queryTriggerInteraction = QueryTriggerInteraction.UseGlobal)
        {
            Sweep(direction, maxDistance, queryTriggerInteraction, KeelQueryMode.All);
            var seen = new HashSet<ColliderId>();
            return swept.FindAll(hit => seen.Add(hit.native.collider)).ToArray();
        }

        void Sweep(Vector3 direction, float maxDistance, QueryTriggerInteraction triggers, KeelQueryMode mode)
        {
            swept.Clear();
            Simulation.Current.ForQuery();
            if (id == BodyId.None) return;
            (Vector3 at, Quaternion turned) = (position, rotation);
            foreach (KeelComponent component in attached)
            {
                if (!(component is KeelCollider part) || part.handle == ColliderId.None || part.isTrigger) continue;
                if (!Asking.IsConvex(part.CurrentShape)) continue;
                KeelColliderDef def = World.Get(part.handle);
                int layers = (int)((World.GetLayerMask((int)def.layer) | def.includeLayers) & ~def.excludeLayers);
                KeelQuery query = Asking.Point(at + turned * def.transform.translation.ToUnity())
                    .Cast(direction, maxDistance, layers, triggers);
                (query.shape, query.rotation) =
                    (part.CurrentShape.Id, (turned * def.transform.rotation.ToUnity()).ToKeel());
                (query.ignoredBody, query.mode) = (handle, mode);
                foreach (KeelHit hit in Asking.Gather(World, query)) swept.Add(Asking.Hit(hit));
            }
            swept.Sort((a, b) => a.distance.CompareTo(b.distance));
        }
    }
}
