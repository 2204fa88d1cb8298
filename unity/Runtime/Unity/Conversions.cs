using UnityEngine;

namespace Keel.Unity
{
    /// <summary>
    /// Between Unity's values and Keel's. No axis is flipped: the arithmetic is the same in either hand.
    /// </summary>
    public static class Conversions
    {
        public static KeelVec3 ToKeel(this Vector3 v) => new KeelVec3(v.x, v.y, v.z);
        public static KeelPosition ToPosition(this Vector3 v) => new KeelPosition(v.x, v.y, v.z);
        public static KeelQuat ToKeel(this Quaternion q) => new KeelQuat(q.x, q.y, q.z, q.w);
        public static Vector3 ToUnity(this KeelVec3 v) => new Vector3(v.x, v.y, v.z);
        public static Vector3 ToUnity(this KeelPosition p) => new Vector3((float)p.x, (float)p.y, (float)p.z);
        public static Quaternion ToUnity(this KeelQuat q) => new Quaternion(q.x, q.y, q.z, q.w);
        public static Color ToUnity(this KeelColor c) => new Color32(c.r, c.g, c.b, c.a);

        /// <summary>A mask of Unity's 32 layers as one of Keel's 64.</summary>
        public static ulong ToLayers(int mask) => (uint)mask;

        internal static KeelPose Pose(Vector3 position, Quaternion rotation) =>
            new KeelPose(position.ToPosition(), rotation.ToKeel());

        internal static Vector3 Abs(this Vector3 v) => new Vector3(Mathf.Abs(v.x), Mathf.Abs(v.y), Mathf.Abs(v.z));

        /// <summary>A point of a transform in the frame of its body, which has no scale.</summary>
        internal static Vector3 Scaled(this Transform transform, Vector3 point) =>
            transform.parent is null
                ? Vector3.Scale(point, transform.localScale)
                : Quaternion.Inverse(transform.rotation) * transform.TransformVector(point);

        /// <summary>
        /// Unity writes an infinite moment of inertia as zero. Much more than this would drown the others in rounding.
        /// </summary>
        internal static Vector3 WithFrozenAxes(Vector3 moments, float mass)
        {
            float frozen = 1e4f * (moments.Equals(Vector3.zero) ? 1e4f * mass : moments.magnitude);
            float Moment(int axis) => moments[axis] == 0 ? frozen : moments[axis];
            return new Vector3(Moment(0), Moment(1), Moment(2));
        }

        /// <summary>The tensor with these principal moments about these axes.</summary>
        internal static KeelSym3 Tensor(Vector3 moments, Quaternion axes)
        {
            Quaternion back = Quaternion.Inverse(axes);
            Vector3 Column(Vector3 axis) => axes * Vector3.Scale(moments, back * axis);
            Vector3 x = Column(Vector3.right), y = Column(Vector3.up), z = Column(Vector3.forward);
            return new KeelSym3 { xx = x.x, yy = y.y, zz = z.z, xy = x.y, xz = x.z, yz = y.z };
        }

        /// <summary>The inverse of <see cref="Tensor"/>, by Jacobi's rotations.</summary>
        internal static (Vector3 moments, Quaternion axes) Principal(KeelSym3 t)
        {
            const int Sweeps = 6;
            Quaternion axes = Quaternion.identity;
            float Entry(Vector3 a, Vector3 b)
            {
                (a, b) = (axes * a, axes * b);
                return a.x * (t.xx * b.x + t.xy * b.y + t.xz * b.z) + a.y * (t.xy * b.x + t.yy * b.y + t.yz * b.z)
                    + a.z * (t.xz * b.x + t.yz * b.y + t.zz * b.z);
            }
            Vector3 p = Vector3.right, q = Vector3.up, r = Vector3.forward;
            for (int turn = 0; turn < 3 * Sweeps; turn++, (p, q, r) = (q, r, p))
            {
                float gap = Entry(p, p) - Entry(q, q);
                float angle = 0.5f * Mathf.Atan2(2 * Entry(p, q) * Mathf.Sign(gap), Mathf.Abs(gap));
                axes = (axes * Quaternion.AngleAxis(angle * Mathf.Rad2Deg, r)).normalized;
            }
            return (new Vector3(Entry(p, p), Entry(q, q), Entry(r, r)), axes);
        }

        public static KeelForceMode ToKeel(this ForceMode mode) => mode switch
        {
            ForceMode.Impulse => KeelForceMode.Impulse,
            ForceMode.VelocityChange => KeelForceMode.VelocityChange,
            ForceMode.Acceleration => KeelForceMode.Acceleration,
            _ => KeelForceMode.Force,
        };
    }
}
