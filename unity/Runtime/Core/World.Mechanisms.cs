using System;
using static Keel.Interop;
using static Keel.Native;

namespace Keel
{
    public unsafe partial struct KeelMechanismDef
    {
        /// <summary>A gear or rack without play, a rope that can go slack, or a free run along a path.</summary>
        public static KeelMechanismDef Preset(KeelMechanismKind kind)
        {
            KeelMechanismDef def = Default;
            Check(keel_mechanism_def_preset(kind, &def));
            return def;
        }
    }

    public sealed unsafe partial class World
    {
        static readonly Mapper MechanismGetStates = keel_mechanism_get_states;
        static readonly Lister WorldGetMechanisms = keel_world_get_mechanisms;

        /// <summary>A path runs through the points, and banks by the normals if there are any.</summary>
        public MechanismId CreateMechanism(
            KeelMechanismDef def, ReadOnlySpan<KeelPosition> points = default, ReadOnlySpan<KeelVec3> normals = default)
        {
            MechanismId mechanism;
            fixed (KeelPosition* pinnedPoints = &Start(points))
            fixed (KeelVec3* pinnedNormals = &Start(normals))
            {
                (def.points, def.normals) = (ToRead(pinnedPoints, points.Length), ToRead(pinnedNormals, normals.Length));
                Check(keel_mechanism_create(Id, &def, &mechanism));
            }
            return mechanism;
        }

        public void Destroy(MechanismId mechanism) => Check(keel_mechanism_destroy(Id, mechanism));

        public KeelMechanismDef Get(MechanismId mechanism)
        {
            KeelMechanismDef def = KeelMechanismDef.Default;
            Check(keel_mechanism_get(Id, mechanism, &def));
            return def;
        }

        /// <summary>Without points, it runs on the path that the description's `pathOf` names.</summary>
        public void Set(
            MechanismId mechanism, KeelMechanismDef def, ReadOnlySpan<KeelPosition> points = default,
            ReadOnlySpan<KeelVec3> normals = default)
        {
            fixed (KeelPosition* pinnedPoints = &Start(points))
            fixed (KeelVec3* pinnedNormals = &Start(normals))
            {
                (def.points, def.normals) = (ToRead(pinnedPoints, points.Length), ToRead(pinnedNormals, normals.Length));
                Check(keel_mechanism_set(Id, mechanism, &def));
            }
        }

        public KeelMechanismState GetState(MechanismId mechanism) =>
            MapOne<MechanismId, KeelMechanismState>(MechanismGetStates, mechanism);

        public void GetStates(ReadOnlySpan<MechanismId> mechanisms, Span<KeelMechanismState> states) =>
            Map(MechanismGetStates, mechanisms, states);

        public int GetMechanisms(Span<MechanismId> mechanisms) => List(WorldGetMechanisms, mechanisms);
    }
}
