// Constructors and constants for the generated structs. Their fields are declared in Native.g.cs alone.
namespace Keel
{
    public partial struct KeelVec3
    {
        public KeelVec3(float x, float y, float z) => (this.x, this.y, this.z) = (x, y, z);

        public override string ToString() => $"({x}, {y}, {z})";
    }

    public partial struct KeelPosition
    {
        public KeelPosition(double x, double y, double z) => (this.x, this.y, this.z) = (x, y, z);

        public override string ToString() => $"({x}, {y}, {z})";
    }

    public partial struct KeelQuat
    {
        public KeelQuat(float x, float y, float z, float w) => (this.x, this.y, this.z, this.w) = (x, y, z, w);

        public static KeelQuat Identity => new KeelQuat(0, 0, 0, 1);

        public override string ToString() => $"({x}, {y}, {z}, {w})";
    }

    public partial struct KeelPose
    {
        public KeelPose(KeelPosition position, KeelQuat rotation) =>
            (this.position, this.rotation) = (position, rotation);

        public KeelPose(KeelPosition position) : this(position, KeelQuat.Identity) { }
    }

    public partial struct KeelTransform
    {
        public KeelTransform(KeelVec3 translation, KeelQuat rotation) =>
            (this.translation, this.rotation) = (translation, rotation);

        public KeelTransform(KeelVec3 translation) : this(translation, KeelQuat.Identity) { }
    }

    public partial struct KeelHit
    {
        /// <summary>The child or triangle of a hit that has none.</summary>
        public const uint NoPart = Native.KEEL_NO_PART;
    }

    public partial struct KeelQuery
    {
        /// <summary>A ray that finds the closest hit. Give it a radius or half extents to cast a shape.</summary>
        public static KeelQuery Ray(KeelPosition origin, KeelVec3 direction, float maxDistance = float.PositiveInfinity)
        {
            KeelQuery query = defaults;
            (query.position, query.direction, query.maxDistance) = (origin, direction, maxDistance);
            return query;
        }

        /// <summary>A query of another kind about a point, or with a radius about a sphere.</summary>
        public static KeelQuery At(KeelQueryKind kind, KeelPosition position, float radius = 0)
        {
            KeelQuery query = defaults;
            (query.kind, query.position, query.radius) = (kind, position, radius);
            return query;
        }

        // Saves a native call in each query.
        static readonly KeelQuery defaults = Default;
    }
}
