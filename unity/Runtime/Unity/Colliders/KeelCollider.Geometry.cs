using UnityEngine;

namespace Keel.Unity
{
    // Questions about one collider. They use its transform as it is now, and need no world.
    public abstract partial class KeelCollider
    {
        /// <summary>A shape with more triangles than this is too slow to draw as lines.</summary>
        const int MaxGizmoTriangles = 5000;

        /// <summary>Its shape, and the pose of that if its transform stood there.</summary>
        internal (Shape shape, KeelPose pose) Placed(Vector3 position, Quaternion rotation) =>
            (CurrentShape, Conversions.Pose(position + rotation * Offset, rotation * Turn));

        (Shape shape, KeelPose pose) Placed() => Placed(transform.position, transform.rotation);

        bool IsSolid => IsOn && HasGeometry;

        /// <summary>A box around it on the world's axes. It is empty while the collider is disabled.</summary>
        public Bounds bounds
        {
            get
            {
                if (!IsSolid) return new Bounds(transform.position, Vector3.zero);
                var (placed, pose) = Placed();
                KeelShapeInfo info = placed.Info;
                (Vector3 min, Vector3 max, Quaternion turn) =
                    (info.bounds.min.ToUnity(), info.bounds.max.ToUnity(), pose.rotation.ToUnity());
                bool isRound = info.kind == KeelShapeKind.Sphere || info.kind == KeelShapeKind.Capsule;
                Vector3 rounding = Vector3.one * (isRound ? max.x - min.x : 0), core = max - min - rounding;
                Vector3 size = (turn * Vector3.right).Abs() * core.x + (turn * Vector3.up).Abs() * core.y
                    + (turn * Vector3.forward).Abs() * core.z;
                return new Bounds(pose.position.ToUnity() + turn * (0.5f * (min + max)), size + rounding);
            }
        }

        /// <summary>
        /// A point inside it is its own closest. Unlike Unity's, it works on any mesh and on terrain.
        /// </summary>
        public Vector3 ClosestPoint(Vector3 position) =>
            KeelPhysics.ClosestPoint(position, this, transform.position, transform.rotation);

        public Vector3 ClosestPointOnBounds(Vector3 position)
        {
            Bounds box = bounds;
            Vector3 from = position - box.center, half = 0.5f * box.size;
            float Within(int axis) => Mathf.Clamp(from[axis], -half[axis], half[axis]);
            return box.center + new Vector3(Within(0), Within(1), Within(2));
        }

        public bool Raycast(Ray ray, out KeelRaycastHit hitInfo, float maxDistance)
        {
            hitInfo = default;
            KeelQuery query = KeelQuery.Ray(ray.origin.ToPosition(), ray.direction.ToKeel(), maxDistance);
            if (!IsSolid || Asking.GoesNowhere(query)) return false;
            var (placed, pose) = Placed();
            if (!placed.Query(pose, query, out KeelHit hit) || hit.depth > 0) return false;
            hitInfo = new KeelRaycastHit(hit, this);
            return true;
        }

        /// <summary>Draws it in edit mode too, where there is no world.</summary>
        private protected virtual void OnDrawGizmosSelected()
        {
            try
            {
                DrawShape();
            }
            catch (KeelException)
            {
                // A size that is still being typed. Play logs it if it stays.
            }
        }

        void DrawShape()
        {
            var (placed, pose) = Placed();
            var (vertices, indices) = placed.Tessellate();
            if (indices.Length > 3 * MaxGizmoTriangles) return;
            Vector3 Corner(int i) => pose.position.ToUnity() + pose.rotation.ToUnity() * vertices[indices[i]].ToUnity();
            Gizmos.color = new Color32(145, 244, 139, 192);
            for (int i = 0; i < indices.Length; i += 3) KeelWorld.DrawTriangle(Corner(i), Corner(i + 1), Corner(i + 2));
        }
    }
}
