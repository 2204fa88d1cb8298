using System;
using static Keel.Interop;
using static Keel.Native;

namespace Keel
{
    public sealed unsafe partial class Shape
    {
        public KeelShapeInfo Info
        {
            get
            {
                KeelShapeInfo info = KeelShapeInfo.Default;
                Check(keel_shape_get_info(Id, &info));
                return info;
            }
        }

        /// <summary>What cooking found in a mesh.</summary>
        public KeelMeshReport GetMeshReport()
        {
            KeelMeshReport report = KeelMeshReport.Default;
            Check(keel_shape_get_mesh_report(Id, &report));
            return report;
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

        /// <summary>Runs each query against its shape at its pose, on this thread. Each has its own status.</summary>
        public static void Query(
            ReadOnlySpan<ShapeId> shapes, ReadOnlySpan<KeelPose> poses, ReadOnlySpan<KeelQuery> queries,
            Span<KeelHit> hits, Span<KeelQueryResult> results)
        {
            fixed (ShapeId* pinnedShapes = &Start(shapes))
            fixed (KeelPose* pinnedPoses = &Start(poses))
            fixed (KeelQuery* pinnedQueries = &Start(queries))
            fixed (KeelHit* pinnedHits = hits)
            fixed (KeelQueryResult* pinnedResults = results)
            {
                KeelArray shapeArray = ToRead(pinnedShapes, shapes.Length);
                KeelArray poseArray = ToRead(pinnedPoses, poses.Length);
                KeelArray queryArray = ToRead(pinnedQueries, queries.Length);
                KeelBuffer hitBuffer = ToWrite(pinnedHits, hits.Length);
                KeelBuffer resultBuffer = ToWrite(pinnedResults, results.Length);
                Interop.Check(keel_shape_query_batch(&shapeArray, &poseArray, &queryArray, &hitBuffer, &resultBuffer));
            }
        }

        /// <summary>
        /// Finds the triangles of two meshes or height fields that touch, with the other placed in this one's frame.
        /// Each pair is two indices, this one's first. Returns how many pairs there are.
        /// </summary>
        public int FindTouchingTriangles(Shape other, KeelTransform transform, Span<int> pairs)
        {
            uint count;
            ShapeId otherId = NotNull(other, nameof(other)).Id;
            fixed (int* pinned = pairs)
            {
                KeelBuffer buffer = ToWrite((long*)pinned, pairs.Length / 2);
                Check(keel_shape_find_touching_triangles(Id, otherId, &transform, &buffer, &count));
            }
            GC.KeepAlive(other);
            return Count(count);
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

        /// <summary>The edges past which water would get in, with two ends for each.</summary>
        public KeelVec3[] FindOpenEdges()
        {
            uint count;
            Check(keel_shape_find_open_edges(Id, null, &count));
            var ends = new KeelVec3[2 * count];
            fixed (KeelVec3* pinned = ends)
            {
                KeelBuffer edges = ToWrite((Edge*)pinned, ends.Length / 2);
                Check(keel_shape_find_open_edges(Id, &edges, &count));
            }
            return ends;
        }
    }
}
