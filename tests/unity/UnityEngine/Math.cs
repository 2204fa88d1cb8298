// This folder stands in for the parts of UnityEngine that the package uses. It is written from Unity's manual, and
// declares nothing that Unity lacks, apart from the namespace UnityEngine.StandIn.
using System;

namespace UnityEngine
{
    public static class Mathf
    {
        public const float PI = MathF.PI, Infinity = float.PositiveInfinity, Deg2Rad = PI / 180, Rad2Deg = 180 / PI;

        public static float Abs(float f) => Math.Abs(f);
        public static float Sign(float f) => f >= 0 ? 1 : -1;
        public static float Sqrt(float f) => MathF.Sqrt(f);
        public static float Sin(float f) => MathF.Sin(f);
        public static float Cos(float f) => MathF.Cos(f);
        public static float Atan2(float y, float x) => MathF.Atan2(y, x);
        public static float Min(float a, float b) => a < b ? a : b;
        public static float Max(float a, float b) => a > b ? a : b;
        public static int Min(int a, int b) => Math.Min(a, b);
        public static int Max(int a, int b) => Math.Max(a, b);
        public static float Clamp(float value, float min, float max) => value < min ? min : value > max ? max : value;
        public static int Clamp(int value, int min, int max) => Math.Clamp(value, min, max);
        public static float Clamp01(float value) => Clamp(value, 0, 1);
    }

    public struct Vector2
    {
        public float x, y;

        public Vector2(float x, float y) => (this.x, this.y) = (x, y);
    }

    public struct Vector3 : IEquatable<Vector3>
    {
        public float x, y, z;

        public Vector3(float x, float y, float z) => (this.x, this.y, this.z) = (x, y, z);

        public static Vector3 zero => default;
        public static Vector3 one => new Vector3(1, 1, 1);
        public static Vector3 right => new Vector3(1, 0, 0);
        public static Vector3 up => new Vector3(0, 1, 0);
        public static Vector3 forward => new Vector3(0, 0, 1);
        public static Vector3 left => -right;
        public static Vector3 down => -up;
        public static Vector3 back => -forward;

        public float this[int index] => index == 0 ? x : index == 1 ? y : z;
        public float sqrMagnitude => Dot(this, this);
        public float magnitude => MathF.Sqrt(sqrMagnitude);
        public Vector3 normalized => magnitude > 1e-5f ? this / magnitude : zero;

        public static Vector3 operator +(Vector3 a, Vector3 b) => new Vector3(a.x + b.x, a.y + b.y, a.z + b.z);
        public static Vector3 operator -(Vector3 a, Vector3 b) => new Vector3(a.x - b.x, a.y - b.y, a.z - b.z);
        public static Vector3 operator -(Vector3 a) => new Vector3(-a.x, -a.y, -a.z);
        public static Vector3 operator *(Vector3 a, float d) => new Vector3(a.x * d, a.y * d, a.z * d);
        public static Vector3 operator *(float d, Vector3 a) => a * d;
        public static Vector3 operator /(Vector3 a, float d) => new Vector3(a.x / d, a.y / d, a.z / d);
        // Approximate, where Equals is exact.
        public static bool operator ==(Vector3 a, Vector3 b) => (a - b).sqrMagnitude < 1e-10f;
        public static bool operator !=(Vector3 a, Vector3 b) => !(a == b);

        public static float Dot(Vector3 a, Vector3 b) => a.x * b.x + a.y * b.y + a.z * b.z;
        public static Vector3 Scale(Vector3 a, Vector3 b) => new Vector3(a.x * b.x, a.y * b.y, a.z * b.z);
        public static float Distance(Vector3 a, Vector3 b) => (a - b).magnitude;
        public static Vector3 Min(Vector3 a, Vector3 b) =>
            new Vector3(Mathf.Min(a.x, b.x), Mathf.Min(a.y, b.y), Mathf.Min(a.z, b.z));
        public static Vector3 Max(Vector3 a, Vector3 b) => -Min(-a, -b);
        public static Vector3 ClampMagnitude(Vector3 a, float most) => a.magnitude > most ? a.normalized * most : a;
        public static Vector3 ProjectOnPlane(Vector3 a, Vector3 normal) =>
            a - normal.normalized * Dot(a, normal.normalized);

        public static Vector3 Cross(Vector3 a, Vector3 b) =>
            new Vector3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);

        public static float Angle(Vector3 a, Vector3 b) =>
            MathF.Atan2(Cross(a, b).magnitude, Dot(a, b)) * Mathf.Rad2Deg;

        public bool Equals(Vector3 other) => x == other.x && y == other.y && z == other.z;
        public override bool Equals(object other) => other is Vector3 vector && Equals(vector);
        public override int GetHashCode() => HashCode.Combine(x, y, z);
        public override string ToString() => $"({x}, {y}, {z})";
    }

    public struct Quaternion : IEquatable<Quaternion>
    {
        public float x, y, z, w;

        public Quaternion(float x, float y, float z, float w) => (this.x, this.y, this.z, this.w) = (x, y, z, w);

        Quaternion(Vector3 axis, float w) : this(axis.x, axis.y, axis.z, w) { }

        Vector3 Axis => new Vector3(x, y, z);

        public static Quaternion identity => new Quaternion(0, 0, 0, 1);

        public Quaternion normalized
        {
            get
            {
                float length = MathF.Sqrt(Dot(this, this));
                return length > 0 ? new Quaternion(Axis / length, w / length) : identity;
            }
        }

        public static Quaternion operator *(Quaternion a, Quaternion b) => new Quaternion(
            a.w * b.Axis + b.w * a.Axis + Vector3.Cross(a.Axis, b.Axis), a.w * b.w - Vector3.Dot(a.Axis, b.Axis));

        public static Vector3 operator *(Quaternion q, Vector3 v) =>
            v + 2 * Vector3.Cross(q.Axis, Vector3.Cross(q.Axis, v) + q.w * v);

        public static float Dot(Quaternion a, Quaternion b) => Vector3.Dot(a.Axis, b.Axis) + a.w * b.w;
        public static Quaternion Inverse(Quaternion q) => new Quaternion(-q.Axis, q.w);

        public static float Angle(Quaternion a, Quaternion b)
        {
            Quaternion turn = Inverse(a) * b;
            return 2 * MathF.Atan2(turn.Axis.magnitude, Math.Abs(turn.w)) * Mathf.Rad2Deg;
        }

        public static Quaternion AngleAxis(float angle, Vector3 axis)
        {
            float half = 0.5f * angle * Mathf.Deg2Rad;
            return new Quaternion(axis.normalized * MathF.Sin(half), MathF.Cos(half));
        }

        public static Quaternion Slerp(Quaternion a, Quaternion b, float t)
        {
            Quaternion turn = Inverse(a) * b;
            float length = turn.Axis.magnitude;
            return length == 0
                ? a
                : a * AngleAxis(Angle(a, b) * Mathf.Clamp01(t), turn.Axis / length * Mathf.Sign(turn.w));
        }

        public static Quaternion Euler(float x, float y, float z) =>
            AngleAxis(y, Vector3.up) * AngleAxis(x, Vector3.right) * AngleAxis(z, Vector3.forward);

        public static Quaternion FromToRotation(Vector3 from, Vector3 to)
        {
            (from, to) = (from.normalized, to.normalized);
            float w = 1 + Vector3.Dot(from, to);
            if (w > 1e-6f) return new Quaternion(Vector3.Cross(from, to), w).normalized;
            return AngleAxis(180, Vector3.Cross(from, Math.Abs(from.x) < 0.9f ? Vector3.right : Vector3.up));
        }

        public static Quaternion LookRotation(Vector3 forward) => LookRotation(forward, Vector3.up);

        public static Quaternion LookRotation(Vector3 forward, Vector3 upwards)
        {
            Quaternion aim = FromToRotation(Vector3.forward, forward);
            Vector3 up = Inverse(aim) * upwards;
            return aim * AngleAxis(MathF.Atan2(-up.x, up.y) * Mathf.Rad2Deg, Vector3.forward);
        }

        public bool Equals(Quaternion other) => Axis.Equals(other.Axis) && w == other.w;
        public override string ToString() => $"({x}, {y}, {z}, {w})";
    }

    public struct Ray
    {
        public Ray(Vector3 origin, Vector3 direction) => (this.origin, this.direction) = (origin, direction.normalized);

        public Vector3 origin { get; }
        public Vector3 direction { get; }
    }

    public struct Bounds
    {
        public Bounds(Vector3 center, Vector3 size) => (this.center, this.size) = (center, size);

        public Vector3 center { get; }
        public Vector3 size { get; }
    }

    public struct Color
    {
        public float r, g, b, a;
    }

    public struct Color32
    {
        public byte r, g, b, a;

        public Color32(byte r, byte g, byte b, byte a) => (this.r, this.g, this.b, this.a) = (r, g, b, a);

        public static implicit operator Color(Color32 c) =>
            new Color { r = c.r / 255f, g = c.g / 255f, b = c.b / 255f, a = c.a / 255f };
    }

    public struct LayerMask
    {
        public int value { get; set; }

        public static implicit operator int(LayerMask mask) => mask.value;
        public static implicit operator LayerMask(int value) => new LayerMask { value = value };
    }
}
