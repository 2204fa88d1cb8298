using System;
using static Keel.Interop;
using static Keel.Native;

namespace Keel
{
    public sealed unsafe partial class World
    {
        /// <summary>Every list of events is that of the last step, and stays as it is until the next.</summary>
        public int GetContactEvents(Span<KeelContactEvent> events)
        {
            uint count;
            fixed (KeelContactEvent* pinned = events)
            {
                KeelBuffer buffer = ToWrite(pinned, events.Length);
                Check(keel_world_get_contact_events(Id, &buffer, &count));
            }
            return Count(count);
        }

        /// <summary>Lists the points that the contact events refer to.</summary>
        public int GetContactPoints(Span<KeelContactPoint> points)
        {
            uint count;
            fixed (KeelContactPoint* pinned = points)
            {
                KeelBuffer buffer = ToWrite(pinned, points.Length);
                Check(keel_world_get_contact_points(Id, &buffer, &count));
            }
            return Count(count);
        }

        public int GetTriggerEvents(Span<KeelTriggerEvent> events)
        {
            uint count;
            fixed (KeelTriggerEvent* pinned = events)
            {
                KeelBuffer buffer = ToWrite(pinned, events.Length);
                Check(keel_world_get_trigger_events(Id, &buffer, &count));
            }
            return Count(count);
        }

        public int GetBodyEvents(Span<KeelBodyEvent> events)
        {
            uint count;
            fixed (KeelBodyEvent* pinned = events)
            {
                KeelBuffer buffer = ToWrite(pinned, events.Length);
                Check(keel_world_get_body_events(Id, &buffer, &count));
            }
            return Count(count);
        }

        /// <summary>Lists what is in a trigger, or the triggers that a collider is in.</summary>
        public int GetOverlaps(ColliderId collider, Span<ColliderId> others)
        {
            uint count;
            fixed (ColliderId* pinned = others)
            {
                KeelBuffer buffer = ToWrite(pinned, others.Length);
                Check(keel_collider_get_overlaps(Id, collider, &buffer, &count));
            }
            return Count(count);
        }

        public int GetContacts(ColliderId collider, Span<KeelContactPoint> points)
        {
            uint count;
            fixed (KeelContactPoint* pinned = points)
            {
                KeelBuffer buffer = ToWrite(pinned, points.Length);
                Check(keel_collider_get_contacts(Id, collider, &buffer, &count));
            }
            return Count(count);
        }
    }
}
