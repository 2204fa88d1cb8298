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

        /// <summary>The least size. A scale of zero leaves a collider thin, as in Unity, and is no error.</summary>
        private protected static float Sized(float size) => Mathf.Max(Mathf.Abs(size), 1e-5f);

        /// <summary>False while it lacks its mesh or terrain.</summary>
        private protected virtual bool HasGeometry => true;

        private protected override bool HasMoved
        {
            get
            {
                if (handle == ColliderId.None) return false;
                var (position, rotation) = Place();
                return !position.Equals(seenPosition) || !rotation.Equals(seenRotation);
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
            KeelRigidbody above = KeelRigidbody.Above(transform);
            bool isWanted = HasGeometry && (above is null || above.handle != BodyId.None && above.detectCollisions);
            if (!isWanted || !ReferenceEquals(above, body)) Release();
            if (!isWanted) return;
            if (body is null) (body = above)?.attached.Add(this);

            Shape shape = CurrentShape;
            (seenPosition, seenRotation) = Place();
            Vector3 offset = Vector3.Scale(Center, shapeScale);
            if (body is null)
            {
                PlaceOwnBody();
                (def.body, def.transform) = (ownBody, new KeelTransform(offset.ToKeel(), Turn.ToKeel()));
            }
            else
            {
                Vector3 origin = Vector3.Scale(seenPosition, body.transform.lossyScale) + seenRotation * offset;
                (def.body, def.transform) =
                    (body.handle, new KeelTransform(origin.ToKeel(), (seenRotation * Turn).ToKeel()));
            }

            def.shape = shape.Id == appliedShape ? ShapeId.Same : shape.Id;
            if (handle != ColliderId.None) World.Set(handle, def);
            else simulation.messenger.Add(handle = World.CreateCollider(def), this);
            appliedShape = shape.Id;
        }

        void PlaceOwnBody()
        {
            KeelBodyDef def = ownBody == BodyId.None ? KeelBodyDef.Default : World.Get(ownBody);
            (def.type, def.position, def.rotation) =
                (KeelBodyType.Static, seenPosition.ToPosition(), seenRotation.ToKeel());
            if (ownBody == BodyId.None) ownBody = World.CreateBody(def);
            else World.Set(ownBody, def);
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
        }
    }
}
