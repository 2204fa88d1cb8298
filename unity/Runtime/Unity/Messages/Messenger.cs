using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace Keel.Unity
{
    /// <summary>Knows the component behind each handle, and turns a step's events into messages.</summary>
    sealed class Messenger
    {
        readonly Message<IKeelCollisionEnter, KeelCollision, DropIn.Collision> collisionEnter =
            new("CollisionEnter", (to, collision) => to.OnKeelCollisionEnter(collision), collision => collision.dropIn);
        readonly Message<IKeelCollisionStay, KeelCollision, DropIn.Collision> collisionStay =
            new("CollisionStay", (to, collision) => to.OnKeelCollisionStay(collision), collision => collision.dropIn);
        readonly Message<IKeelCollisionExit, KeelCollision, DropIn.Collision> collisionExit =
            new("CollisionExit", (to, collision) => to.OnKeelCollisionExit(collision), collision => collision.dropIn);
        readonly Message<IKeelTriggerEnter, KeelCollider, Collider> triggerEnter =
            new("TriggerEnter", (to, other) => to.OnKeelTriggerEnter(other), other => other);
        readonly Message<IKeelTriggerStay, KeelCollider, Collider> triggerStay =
            new("TriggerStay", (to, other) => to.OnKeelTriggerStay(other), other => other);
        readonly Message<IKeelTriggerExit, KeelCollider, Collider> triggerExit =
            new("TriggerExit", (to, other) => to.OnKeelTriggerExit(other), other => other);
        readonly Message<IKeelJointBreak, float, float> jointBreak =
            new("JointBreak", (to, force) => to.OnKeelJointBreak(force), null);
        readonly Message<IKeelControllerHit, KeelControllerHit, DropIn.ControllerColliderHit> controllerHit =
            new("ControllerHit", (to, hit) => to.OnKeelControllerHit(hit),
                new DropIn.ControllerColliderHit().Of, "OnControllerColliderHit");
        readonly Message<IKeelWaterEnter, KeelSplash, KeelSplash> waterEnter =
            new("WaterEnter", (to, splash) => to.OnKeelWaterEnter(splash), null, "OnKeelWaterEnter");
        readonly Message<IKeelWaterExit, KeelSplash, KeelSplash> waterExit =
            new("WaterExit", (to, splash) => to.OnKeelWaterExit(splash), null, "OnKeelWaterExit");

        public readonly Dictionary<ulong, KeelRigidbody> bodies = new();
        /// <summary>Joints and mechanisms.</summary>
        public readonly Dictionary<ulong, KeelComponent> breakables = new();
        public readonly Dictionary<ulong, KeelWater> waters = new();
        readonly Dictionary<ulong, KeelCollider> colliders = new();
        /// <summary>Colliders that are gone, but are named by the next step's exit events.</summary>
        readonly List<ColliderId> retired = new();
        /// <summary>The trigger pairs that overlap and have a script that wants to hear so.</summary>
        readonly Dictionary<(ulong, ulong), (KeelCollider, KeelCollider)> staying = new();
        readonly KeelCollision collision = new();

        KeelContactEvent[] contactEvents = { };
        KeelContactPoint[] points = { };
        KeelTriggerEvent[] triggerEvents = { };
        KeelJointEvent[] jointEvents = { };
        KeelWaterEvent[] waterEvents = { };

        public void Add(ColliderId id, KeelCollider collider) => colliders[(ulong)id] = collider;
        public void Retire(ColliderId id) => retired.Add(id);

        /// <summary>Null for a collider that was made through the world, with no component.</summary>
        public KeelCollider Find(ColliderId id)
        {
            colliders.TryGetValue((ulong)id, out KeelCollider found);
            (found as ColliderMirror)?.HandOut();
            return found;
        }

        /// <summary>The colliders of the pairs that are staying, two by two.</summary>
        public List<ulong> Staying
        {
            get => staying.Keys.SelectMany(pair => new[] { pair.Item1, pair.Item2 }).ToList();
            set
            {
                for (int i = 0; i + 1 < value.Count; i += 2)
                    if (colliders.TryGetValue(value[i], out KeelCollider a)
                        && colliders.TryGetValue(value[i + 1], out KeelCollider b))
                        staying[(value[i], value[i + 1])] = (a, b);
            }
        }

        /// <summary>For a world that has been loaded, where no old handle holds.</summary>
        public void Clear()
        {
            foreach (IDictionary known in new IDictionary[] { bodies, breakables, waters, colliders, staying })
                known.Clear();
            retired.Clear();
        }

        public void Deliver(World world, Poses poses)
        {
            // Those that the messages retire are needed for one step more.
            int expiring = retired.Count;
            DeliverTriggers(world);
            DeliverContacts(world, poses);
            DeliverBreaks(world);
            DeliverSplashes(world);
            for (int i = 0; i < expiring; i++) colliders.Remove((ulong)retired[i]);
            retired.RemoveRange(0, expiring);
        }

        void DeliverTriggers(World world)
        {
            int count = world.GetTriggerEvents(triggerEvents);
            if (Interop.Grow(ref triggerEvents, count)) world.GetTriggerEvents(triggerEvents);
            foreach (ref KeelTriggerEvent happened in triggerEvents.AsSpan(0, count))
            {
                (KeelCollider a, KeelCollider b) = (Find(happened.colliders0), Find(happened.colliders1));
                if (a is null || b is null) continue;
                (ulong first, ulong second) = ((ulong)happened.colliders0, (ulong)happened.colliders1);
                var pair = (Math.Min(first, second), Math.Max(first, second));
                if (happened.kind == KeelTriggerEventKind.Enter)
                {
                    if (WantsStay(a) || WantsStay(b)) staying[pair] = (a, b);
                    SendToBoth(triggerEnter, a, b);
                }
                else
                {
                    staying.Remove(pair);
                    SendToBoth(triggerExit, a, b);
                }
            }
            foreach (var (a, b) in staying.Values)
                if (UnityNames.AreInWorld(a, b)) SendToBoth(triggerStay, a, b);
        }

        bool WantsStay(KeelCollider collider) =>
            triggerStay.IsHeardBy(collider) || triggerStay.IsHeardBy(collider.Listener);

        /// <summary>A trigger message goes to each collider's object, and to its body's if that is another.</summary>
        static void SendToBoth<T>(Message<T, KeelCollider, Collider> message, KeelCollider a, KeelCollider b)
            where T : class
        {
            bool byUnityName = UnityNames.HearTrigger(a, b);
            for (int side = 0; side < 2; side++, (a, b) = (b, a))
            {
                Component body = a.Listener;
                bool isApart = a != null && body != null && body.gameObject != a.gameObject;
                message.Send(a, b, byUnityName);
                if (isApart) message.Send(body, b, byUnityName);
            }
        }

        void DeliverContacts(World world, Poses poses)
        {
            int count = world.GetContactEvents(contactEvents);
            if (count == 0) return;
            if (Interop.Grow(ref contactEvents, count)) world.GetContactEvents(contactEvents);
            if (Interop.Grow(ref points, world.GetContactPoints(points))) world.GetContactPoints(points);
            foreach (ref KeelContactEvent happened in contactEvents.AsSpan(0, count))
            {
                (KeelCollider a, KeelCollider b) = (Find(happened.colliders0), Find(happened.colliders1));
                if (a is null || b is null) continue;
                collision.points = happened.pointCount == 0 ? ArraySegment<KeelContactPoint>.Empty
                    : new ArraySegment<KeelContactPoint>(points, (int)happened.firstPoint, (int)happened.pointCount);
                Vector3 closing = a.VelocityBeforeStep(poses) - b.VelocityBeforeStep(poses);
                SendContact(happened, a, b, -1, closing);
                SendContact(happened, b, a, 1, closing);
            }
        }

        /// <summary>
        /// A collision message goes to the body's object if there is a body, and otherwise to the collider's.
        /// </summary>
        void SendContact(
            in KeelContactEvent happened, KeelCollider own, KeelCollider other, float side, Vector3 closing)
        {
            (collision.own, collision.collider, collision.side) = (own, other, side);
            (collision.relativeVelocity, collision.impulse) = (side * closing, side * happened.impulse.ToUnity());
            Component target = own.Listener ?? own;
            bool byUnityName = UnityNames.HearCollision(own, other);
            switch (happened.kind)
            {
                case KeelContactEventKind.Begin:
                    if (collisionStay.IsHeardBy(target)) own.ReportStay();
                    collisionEnter.Send(target, collision, byUnityName);
                    break;
                case KeelContactEventKind.Stay:
                    collisionStay.Send(target, collision, byUnityName);
                    break;
                case KeelContactEventKind.End:
                    collisionExit.Send(target, collision, byUnityName);
                    break;
            }
        }

        void DeliverBreaks(World world)
        {
            int count = world.GetJointEvents(jointEvents);
            if (Interop.Grow(ref jointEvents, count)) world.GetJointEvents(jointEvents);
            foreach (ref KeelJointEvent happened in jointEvents.AsSpan(0, count))
            {
                ulong broken = happened.joint != JointId.None ? (ulong)happened.joint : (ulong)happened.mechanism;
                if (happened.kind != KeelJointEventKind.Break
                    || !breakables.TryGetValue(broken, out KeelComponent joint)) continue;
                joint.enabled = false;
                UnityEngine.Object.Destroy(joint);
                jointBreak.Send(joint, happened.force.ToUnity().magnitude);
            }
        }

        void DeliverSplashes(World world)
        {
            int count = world.GetWaterEvents(waterEvents);
            if (Interop.Grow(ref waterEvents, count)) world.GetWaterEvents(waterEvents);
            foreach (ref KeelWaterEvent happened in waterEvents.AsSpan(0, count))
            {
                bodies.TryGetValue((ulong)happened.body, out KeelRigidbody body);
                waters.TryGetValue((ulong)happened.fluid, out KeelWater water);
                var splash =
                    new KeelSplash { water = water, point = happened.position.ToUnity(), speed = happened.speed };
                if (happened.kind == KeelWaterEventKind.Enter) waterEnter.Send(body, splash);
                if (happened.kind == KeelWaterEventKind.Exit) waterExit.Send(body, splash);
            }
        }

        public void DeliverHits(KeelCharacterController controller, Span<KeelHit> hits, Vector3 motion)
        {
            foreach (KeelHit hit in hits)
            {
                KeelCollider collider = Find(hit.collider);
                if (collider == null) continue;
                controllerHit.Send(controller, new KeelControllerHit
                {
                    controller = controller,
                    collider = collider,
                    point = hit.point.ToUnity(),
                    normal = hit.normal.ToUnity(),
                    moveDirection = motion.normalized,
                    moveLength = motion.magnitude,
                });
            }
        }
    }
}
