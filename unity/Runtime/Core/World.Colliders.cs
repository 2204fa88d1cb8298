using System;
using static Keel.Interop;
using static Keel.Native;

namespace Keel
{
    public sealed unsafe partial class World
    {
        static readonly Mapper ColliderCreateBatch = keel_collider_create_batch;
        static readonly Sender ColliderDestroyBatch = keel_collider_destroy_batch;
        static readonly Lister<BodyId> BodyGetColliders = keel_body_get_colliders;
        static readonly Lister<ColliderId> ColliderGetMaterials = keel_collider_get_materials;

        public ColliderId CreateCollider(KeelColliderDef def)
        {
            ColliderId collider;
            Check(keel_collider_create(Id, &def, &collider));
            return collider;
        }

        public ColliderId CreateCollider(BodyId body, Shape shape) =>
            CreateCollider(body, shape, KeelColliderDef.Default);

        /// <summary>The body and the shape replace those in <paramref name="def"/>.</summary>
        public ColliderId CreateCollider(BodyId body, Shape shape, KeelColliderDef def)
        {
            (def.body, def.shape) = (body, NotNull(shape, nameof(shape)).Id);
            ColliderId collider = CreateCollider(def);
            GC.KeepAlive(shape);
            return collider;
        }

        public void Destroy(ColliderId collider) => Check(keel_collider_destroy(Id, collider));

        /// <summary>Its shape reads as <see cref="ShapeId.Same"/>.</summary>
        public KeelColliderDef Get(ColliderId collider)
        {
            KeelColliderDef def = KeelColliderDef.Default;
            Check(keel_collider_get(Id, collider, &def));
            return def;
        }

        public void Set(ColliderId collider, KeelColliderDef def) => Check(keel_collider_set(Id, collider, &def));

        public void CreateColliders(ReadOnlySpan<KeelColliderDef> defs, Span<ColliderId> colliders) =>
            Map(ColliderCreateBatch, defs, colliders);

        public void Destroy(ReadOnlySpan<ColliderId> colliders) => Send(ColliderDestroyBatch, colliders);

        public int GetColliders(BodyId body, Span<ColliderId> colliders) => List(BodyGetColliders, body, colliders);

        public int GetMaterials(ColliderId collider, Span<KeelMaterial> materials) =>
            List(ColliderGetMaterials, collider, materials);

        /// <summary>Sets the table of materials that a mesh's or height field's triangles name.</summary>
        public void SetMaterials(ColliderId collider, ReadOnlySpan<KeelMaterial> materials)
        {
            fixed (KeelMaterial* pinned = &Start(materials))
            {
                KeelArray array = ToRead(pinned, materials.Length);
                Check(keel_collider_set_materials(Id, collider, &array));
            }
        }

        /// <summary>A bit for each layer that this one meets.</summary>
        public ulong GetLayerMask(int layer)
        {
            ulong mask;
            Check(keel_world_get_layer_mask(Id, (uint)layer, &mask));
            return mask;
        }

        public void SetLayerMask(int layer, ulong mask) => Check(keel_world_set_layer_mask(Id, (uint)layer, mask));

        public bool GetIgnored(ColliderId a, ColliderId b)
        {
            uint ignored;
            Check(keel_collider_get_ignored(Id, a, b, &ignored));
            return ignored != 0;
        }

        public void SetIgnored(ColliderId a, ColliderId b, bool ignored) =>
            Check(keel_collider_set_ignored(Id, a, b, ignored ? 1u : 0));
    }
}
