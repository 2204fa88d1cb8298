using System;
using static Keel.Interop;
using static Keel.Native;

namespace Keel
{
    /// <summary>
    /// Immutable geometry that colliders and worlds share. They keep it alive, so it may be disposed early.
    /// </summary>
    public sealed unsafe partial class Shape : Resource
    {
        /// <summary>The material of a height field's cell that is not there.</summary>
        public const ushort Hole = KEEL_HOLE;

        Shape(ShapeId id) : base((ulong)id) { }

        public ShapeId Id => (ShapeId)Handle;

        private protected override KeelStatus Free() => keel_shape_destroy(Id);

        static Shape Made(KeelStatus status, ShapeId* id, Shape source = null)
        {
            GC.KeepAlive(source);
            Interop.Check(status);
            return new Shape(*id);
        }

        public static Shape Sphere(float radius)
        {
            ShapeId id;
            return Made(keel_shape_create_sphere(radius, &id), &id);
        }

        /// <summary>Along y. <paramref name="halfHeight"/> leaves out the caps.</summary>
        public static Shape Capsule(float radius, float halfHeight)
        {
            ShapeId id;
            return Made(keel_shape_create_capsule(radius, halfHeight, &id), &id);
        }

        public static Shape Box(KeelVec3 halfExtents)
        {
            ShapeId id;
            return Made(keel_shape_create_box(&halfExtents, &id), &id);
        }

        /// <summary>Along y.</summary>
        public static Shape Cylinder(float radius, float halfHeight)
        {
            ShapeId id;
            return Made(keel_shape_create_cylinder(radius, halfHeight, &id), &id);
        }

        /// <summary>Everything below y = 0.</summary>
        public static Shape Plane()
        {
            ShapeId id;
            return Made(keel_shape_create_plane(&id), &id);
        }

        /// <summary>It keeps the most prominent points: from 4 to 255, or with 0 as many as it can.</summary>
        public static Shape Hull(ReadOnlySpan<KeelVec3> points, int maxVertices = 0)
        {
            ShapeId id;
            fixed (KeelVec3* pinned = &Start(points))
            {
                KeelArray array = ToRead(pinned, points.Length);
                return Made(keel_shape_create_hull(&array, (uint)maxVertices, &id), &id);
            }
        }

        /// <summary>Three indices make a triangle. Unity's meshes need no change of winding.</summary>
        public static Shape Mesh(ReadOnlySpan<KeelVec3> vertices, ReadOnlySpan<int> indices) =>
            Mesh(KeelMeshDef.Default, vertices, indices);

        /// <summary>Here and below, the spans replace the arrays in <paramref name="def"/>.</summary>
        public static Shape Mesh(
            KeelMeshDef def, ReadOnlySpan<KeelVec3> vertices, ReadOnlySpan<int> indices,
            ReadOnlySpan<ushort> materials = default)
        {
            if (indices.Length % 3 != 0) throw Invalid($"{indices.Length} indices are not whole triangles");
            ShapeId id;
            fixed (KeelVec3* pinnedVertices = &Start(vertices))
            fixed (int* pinnedIndices = &Start(indices))
            fixed (ushort* pinnedMaterials = &Start(materials))
            {
                def.vertices = ToRead(pinnedVertices, vertices.Length);
                def.triangles = ToRead((Corners*)pinnedIndices, indices.Length / 3);
                def.materials = ToRead(pinnedMaterials, materials.Length);
                return Made(keel_shape_create_mesh(&def, &id), &id);
            }
        }

        /// <summary>
        /// A height for each sample and a material (or <see cref="Hole"/>) for each cell, with x running fastest.
        /// </summary>
        public static Shape HeightField(
            KeelHeightFieldDef def, ReadOnlySpan<float> heights, ReadOnlySpan<ushort> materials = default)
        {
            ShapeId id;
            fixed (float* pinnedHeights = &Start(heights))
            fixed (ushort* pinnedMaterials = &Start(materials))
            {
                def.heights = ToRead(pinnedHeights, heights.Length);
                def.materials = ToRead(pinnedMaterials, materials.Length);
                return Made(keel_shape_create_height_field(&def, &id), &id);
            }
        }

        /// <summary>
        /// A copy of this height field with a patch laid over it from sample (x, z). An empty span changes nothing.
        /// </summary>
        public Shape EditHeightField(
            int x, int z, KeelHeightFieldDef patch, ReadOnlySpan<float> heights,
            ReadOnlySpan<ushort> materials = default)
        {
            ShapeId id;
            fixed (float* pinnedHeights = &Start(heights))
            fixed (ushort* pinnedMaterials = &Start(materials))
            {
                patch.heights = ToRead(pinnedHeights, heights.Length);
                patch.materials = ToRead(pinnedMaterials, materials.Length);
                return Made(keel_shape_edit_height_field(Id, (uint)x, (uint)z, &patch, &id), &id, this);
            }
        }

        public static Shape Compound(ReadOnlySpan<KeelChild> children)
        {
            ShapeId id;
            fixed (KeelChild* pinned = &Start(children))
            {
                KeelArray array = ToRead(pinned, children.Length);
                return Made(keel_shape_create_compound(&array, &id), &id);
            }
        }

        /// <summary>A solid, from its signed distance at the points of a grid.</summary>
        public static Shape Field(KeelFieldDef def, ReadOnlySpan<float> distances)
        {
            ShapeId id;
            fixed (float* pinned = &Start(distances))
            {
                def.distances = ToRead(pinned, distances.Length);
                return Made(keel_shape_create_field(&def, &id), &id);
            }
        }

        /// <summary>A stretched copy. Nothing is cooked again.</summary>
        public Shape Scaled(KeelVec3 scale)
        {
            ShapeId id;
            return Made(keel_shape_create_scaled(Id, &scale, &id), &id, this);
        }

        /// <summary>Another level of detail, such as a convex decomposition. It may take seconds.</summary>
        public Shape Cook(KeelCookDef def)
        {
            ShapeId id;
            return Made(keel_shape_cook(Id, &def, &id), &id, this);
        }

        /// <summary>A compound's child, which the caller disposes, and its place.</summary>
        public Shape GetChild(int index, out KeelTransform transform)
        {
            ShapeId id;
            fixed (KeelTransform* place = &transform)
                return Made(keel_shape_get_child(Id, (uint)index, &id, place), &id, this);
        }

        struct Corners
        {
            public fixed int indices[3];
        }

        struct Edge
        {
            public fixed float ends[6];
        }
    }
}
