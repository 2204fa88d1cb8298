using System;
using UnityEngine;

namespace Keel.Unity
{
    /// <summary>A collider on the nearest rigid body above it, or else on a static body of its own.</summary>
    public abstract class KeelShapeCollider : KeelCollider
    {
        [NonSerialized] BodyId ownBody;
        [NonSerialized] ShapeId appliedShape;
        [NonSerialized] Vector3 seenPosition;
        [NonSerialized] Quaternion seenRotation;
        [NonSerialized] bool isCoasting;

        private protected virtual KeelRigidbody Bearer => KeelRigidbody.Above(transform);

        /// <summary>The Unity body that moves it, if it has none of Keel's.</summary>
        private protected virtual Rigidbody Carrier => null;

        private protected override bool HasMoved
        {
            get
            {
                if (handle == ColliderId.None) return false;
                var (position, rotation) = Place();
                return isCoasting || !position.Equals(seenPosition) || !rotation.Equals(seenRotation);
            }
        }

        /// <summary>
        /// In the world, or unscaled in its body's frame. Local values keep their bits as the body moves.
        /// </summary>
        (Vector3, Quaternion) Place()
        {
            if (body is null) return (transform.position, transform.rotation);
            (Vector3 position, Quaternion rotation, Transform top) =
                (Vector3.zero, Quaternion.identity, body.transform);
            for (Transform link = transform; link != top && link != null; link = link.parent)
            {
                position = link.localPosition + link.localRotation * Vector3.Scale(link.localScale, position);
                rotation = link.localRotation * rotation;
            }
            return (position, rotation);
        }

        private protected override void Apply()
        {
            KeelColliderDef def = Describe();
            KeelRigidbody above = Bearer;
            bool isWanted = HasGeometry && (above is null || above.IsMade() && above.detectCollisions);
            if (!isWanted || !ReferenceEquals(above, body)) Release();
            if (!isWanted) return;
            if (body is null) (body = above)?.attached.Add(this);

            Shape shape = CurrentShape;
            (seenPosition, seenRotation) = Place();
            if (body is null)
            {
                PlaceOwnBody();
                (def.body, def.transform) = (ownBody, new KeelTransform(Offset.ToKeel(), Turn.ToKeel()));
            }
            else
            {
                (def.body, def.transform) = (body.handle, PlaceOnBody());
            }

            def.shape = shape.Id == appliedShape ? ShapeId.Same : shape.Id;
            if (handle != ColliderId.None) World.Set(handle, def);
            else simulation.messenger.Add(handle = World.CreateCollider(def), this);
            appliedShape = shape.Id;
            SpareWearer();
        }

        KeelTransform PlaceOnBody()
        {
            Transform top = body.transform;
            if (top == transform) return new KeelTransform(Offset.ToKeel(), Turn.ToKeel());
            // A mirrored scale above it changes which way it is turned, so the local rotations will not do.
            Quaternion back = Quaternion.Inverse(top.rotation), turn = back * transform.rotation;
            Vector3 origin = back * top.TransformVector(seenPosition) + turn * Offset;
            return new KeelTransform(origin.ToKeel(), (turn * Turn).normalized.ToKeel());
        }

        void PlaceOwnBody()
        {
            KeelBodyDef def = ownBody == BodyId.None ? KeelBodyDef.Default : World.Get(ownBody);
            (def.position, def.rotation) = (seenPosition.ToPosition(), seenRotation.ToKeel());
            def.type = Carrier is null ? KeelBodyType.Static : KeelBodyType.Kinematic;
            var (speed, spin) = Carrier is null
                ? default
                : (Carrier.GetPointVelocity(seenPosition), Carrier.angularVelocity);
            (def.flags, def.centerOfMass) = (def.flags | KeelBodyFlags.OwnCenter, default);
            (def.linearVelocity, def.angularVelocity) = (speed.ToKeel(), spin.ToKeel());
            isCoasting = speed != Vector3.zero || spin != Vector3.zero;
            if (ownBody == BodyId.None) ownBody = World.CreateBody(def);
            else World.Set(ownBody, def);
        }

        internal override void MapHandles(Func<ulong, ulong> map)
        {
            base.MapHandles(map);
            ownBody = (BodyId)map((ulong)ownBody);
        }

        private protected override void Release()
        {
            if (handle != ColliderId.None)
            {
                World.Destroy(handle);
                simulation.messenger.Retire(handle);
            }
            if (ownBody != BodyId.None) World.Destroy(ownBody);
            body?.attached.Remove(this);
            (handle, ownBody, body, appliedShape) = (ColliderId.None, BodyId.None, null, ShapeId.None);
            isCoasting = false;
        }
    }
}
