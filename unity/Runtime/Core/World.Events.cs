using System;
using static Keel.Native;

namespace Keel
{
    public sealed unsafe partial class World
    {
        static readonly Lister WorldGetContactEvents = keel_world_get_contact_events;
        static readonly Lister WorldGetContactPoints = keel_world_get_contact_points;
        static readonly Lister WorldGetTriggerEvents = keel_world_get_trigger_events;
        static readonly Lister WorldGetBodyEvents = keel_world_get_body_events;
        static readonly Lister<ColliderId> ColliderGetOverlaps = keel_collider_get_overlaps;
        static readonly Lister<ColliderId> ColliderGetContacts = keel_collider_get_contacts;

        /// <summary>Every list of events is that of the last step, and stays as it is until the next.</summary>
        public int GetContactEvents(Span<KeelContactEvent> events) => List(WorldGetContactEvents, events);

        /// <summary>Lists the points that the contact events refer to.</summary>
        public int GetContactPoints(Span<KeelContactPoint> points) => List(WorldGetContactPoints, points);

        public int GetTriggerEvents(Span<KeelTriggerEvent> events) => List(WorldGetTriggerEvents, events);

        public int GetBodyEvents(Span<KeelBodyEvent> events) => List(WorldGetBodyEvents, events);

        /// <summary>Lists what is in a trigger, or the triggers that a collider is in.</summary>
        public int GetOverlaps(ColliderId collider, Span<ColliderId> others) =>
            List(ColliderGetOverlaps, collider, others);

        public int GetContacts(ColliderId collider, Span<KeelContactPoint> points) =>
            List(ColliderGetContacts, collider, points);
    }
}
