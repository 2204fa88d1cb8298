using System;
using static Keel.Interop;
using static Keel.Native;

namespace Keel
{
    /// <summary>
    /// Immutable geometry that colliders and worlds share. They keep it alive, so it may be disposed early.
    /// </summary>
    public sealed unsafe class Shape : Resource
    {
        Shape(ShapeId id) : base((ulong)id) { }

        public ShapeId Id => (ShapeId)Handle;

        private protected override KeelStatus Destroy(ulong handle) => keel_shape_destroy((ShapeId)handle);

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

        public static Shape Hull(ReadOnlySpan<KeelVec3> points, int maxVertices = 255)
        {
            ShapeId id;
            fixed (KeelVec3* pinned = &Start(points))
            {
                KeelArray array = ToRead(pinned, points.Length);
                return Made(keel_shape_create_hull(&array, (uint)maxVertices, &id), &id);
            }
        }

        /// <summary>Three indices make a triangle. Unity's meshes need no change of winding.</summary>
        public static Shape Mesh(
            ReadOnlySpan<KeelVec3> vertices, ReadOnlySpan<int> indices, bool twoSided = false,
                ReadOnlySpan<ushort> materials = default)
        {
            if (indices.Length % 3 != 0)
                throw new ArgumentException($"{indices.Length} indices are not whole triangles", nameof(indices));
            ShapeId id;
            fixed (KeelVec3* pinnedVertices = &Start(vertices))
            fixed (int* pinnedIndices = &Start(indices))
            fixed (ushort* pinnedMaterials = &Start(materials))
            {
                KeelMeshDef def = KeelMeshDef.Default;
                def.flags = twoSided ? KEEL_MESH_TWO_SIDED : 0;
                def.vertices = ToRead(pinnedVertices, vertices.Length);
                def.triangles = ToRead((Corners*)pinnedIndices, indices.Length / 3);
                def.materials = ToRead(pinnedMaterials, materials.Length);
                return Made(keel_shape_create_mesh(&def, &id), &id);
            }
        }

        /// <summary>
        /// A height for each sample and a material (or KEEL_HOLE) for each cell, with x running fastest.
        /// </summary>
        public static Shape HeightField(
            int samplesX, int samplesZ, float spacingX, float spacingZ, ReadOnlySpan<float> heights,
                ReadOnlySpan<ushort> materials = default)
        {
            ShapeId id;
            fixed (float* pinnedHeights = &Start(heights))
            fixed (ushort* pinnedMaterials = &Start(materials))
            {
                KeelHeightFieldDef def = KeelHeightFieldDef.Default;
                (def.samplesX, def.samplesZ, def.spacingX, def.spacingZ) =
                    ((uint)samplesX, (uint)samplesZ, spacingX, spacingZ);
                def.heights = ToRead(pinnedHeights, heights.Length);
                def.materials = ToRead(pinnedMaterials, materials.Length);
                return Made(keel_shape_create_height_field(&def, &id), &id);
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

        public KeelShapeInfo Info
        {
            get
            {
                KeelShapeInfo info = KeelShapeInfo.Default;
                Check(keel_shape_get_info(Id, &info));
                return info;
            }
        }

        /// <summary>Runs a query against this shape alone, with no world.</summary>
        public bool Query(KeelPose pose, KeelQuery query, out KeelHit hit)
        {
            KeelHit found = default;
            KeelBuffer buffer = ToWrite(&found, 1);
            uint count;
            Check(keel_shape_query(Id, &pose, &query, &buffer, &count));
            hit = found;
            return count > 0;
        }

        /// <summary>The shape as triangles, with three indices for each.</summary>
        public (KeelVec3[] vertices, int[] indices) Tessellate()
        {
            uint vertexCount, triangleCount;
            Check(keel_shape_tessellate(Id, null, null, &vertexCount, &triangleCount));
            var (vertices, indices) = (new KeelVec3[vertexCount], new int[3 * triangleCount]);
            fixed (KeelVec3* pinnedVertices = vertices)
            fixed (int* pinnedIndices = indices)
            {
                KeelBuffer points = ToWrite(pinnedVertices, vertices.Length);
                KeelBuffer triangles = ToWrite((Corners*)pinnedIndices, indices.Length / 3);
                Check(keel_shape_tessellate(Id, &points, &triangles, &vertexCount, &triangleCount));
            }
            return (vertices, indices);
        }

        struct Corners
        {
            public fixed int indices[3];
        }
    }
}
