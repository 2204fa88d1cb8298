using UnityEngine;

namespace Keel.Unity
{
    /// <summary>Unity's rules for how a transform's scale acts on each kind of collider.</summary>
    static class Primitives
    {
        /// <summary>The least size. A scale of zero leaves a collider thin, as in Unity, and is no error.</summary>
        static float Sized(float size) => Mathf.Max(Mathf.Abs(size), 1e-5f);

        public static Shape Box(Vector3 size, Vector3 scale)
        {
            Vector3 half = 0.5f * Vector3.Scale(size, scale);
            return Shape.Box(new KeelVec3(Sized(half.x), Sized(half.y), Sized(half.z)));
        }

        public static Shape Sphere(float radius, Vector3 scale)
        {
            scale = scale.Abs();
            return Shape.Sphere(Sized(radius * Mathf.Max(scale.x, Mathf.Max(scale.y, scale.z))));
        }

        /// <summary>The size of a shape that is round about one axis.</summary>
        public static (float radius, float halfHeight) Axial(float radius, float height, int axis, Vector3 scale)
        {
            scale = scale.Abs();
            float across = Mathf.Max(scale[(axis + 1) % 3], scale[(axis + 2) % 3]);
            return (Sized(radius * across), Sized(0.5f * height * scale[axis]));
        }

        /// <summary>Turns y, along which Keel's round shapes lie, to an axis.</summary>
        public static Quaternion AlongAxis(int axis) =>
            axis == 1 ? Quaternion.identity : Quaternion.AngleAxis(90, axis == 0 ? Vector3.back : Vector3.right);

        /// <summary>The half height includes a cap.</summary>
        public static Shape Capsule((float radius, float halfHeight) size) =>
            Shape.Capsule(size.radius, Mathf.Max(size.halfHeight - size.radius, 0));

        public static Shape Stretched(Shape shape, Vector3 scale)
        {
            float Factor(int axis) => Mathf.Sign(scale[axis]) * Sized(scale[axis]);
            return shape.Scaled(new KeelVec3(Factor(0), Factor(1), Factor(2)));
        }
    }
}
