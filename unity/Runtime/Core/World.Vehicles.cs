using System;
using static Keel.Interop;
using static Keel.Native;

namespace Keel
{
    public sealed unsafe partial class World
    {
        static readonly Assigner VehicleSetInputs = keel_vehicle_set_inputs;
        static readonly Mapper VehicleGetInputs = keel_vehicle_get_inputs;
        static readonly Mapper VehicleGetStates = keel_vehicle_get_states;
        static readonly Lister WorldGetVehicles = keel_world_get_vehicles;

        /// <summary>Describes a common vehicle, fitted to a chassis' mass and to the bounds of its colliders.</summary>
        public KeelVehicleDef VehiclePreset(KeelVehicleKind kind, BodyId chassis, out KeelWheelDef[] wheels)
        {
            KeelVehicleDef def = KeelVehicleDef.Default;
            uint count;
            Check(keel_vehicle_def_preset(Id, kind, chassis, &def, null, &count));
            fixed (KeelWheelDef* pinned = wheels = new KeelWheelDef[count])
            {
                KeelBuffer buffer = ToWrite(pinned, wheels.Length);
                Check(keel_vehicle_def_preset(Id, kind, chassis, &def, &buffer, &count));
            }
            return def;
        }

        public VehicleId CreateVehicle(KeelVehicleDef def, ReadOnlySpan<KeelWheelDef> wheels)
        {
            VehicleId vehicle;
            fixed (KeelWheelDef* pinned = &Start(wheels))
            {
                KeelArray array = ToRead(pinned, wheels.Length);
                Check(keel_vehicle_create(Id, &def, &array, &vehicle));
            }
            return vehicle;
        }

        public void Destroy(VehicleId vehicle) => Check(keel_vehicle_destroy(Id, vehicle));

        /// <summary>Also writes as many of its wheels' descriptions as fit.</summary>
        public KeelVehicleDef Get(VehicleId vehicle, Span<KeelWheelDef> wheels = default)
        {
            KeelVehicleDef def = KeelVehicleDef.Default;
            uint count;
            fixed (KeelWheelDef* pinned = wheels)
            {
                KeelBuffer buffer = ToWrite(pinned, wheels.Length);
                Check(keel_vehicle_get(Id, vehicle, &def, &buffer, &count));
            }
            return def;
        }

        public void Set(VehicleId vehicle, KeelVehicleDef def, ReadOnlySpan<KeelWheelDef> wheels)
        {
            fixed (KeelWheelDef* pinned = &Start(wheels))
            {
                KeelArray array = ToRead(pinned, wheels.Length);
                Check(keel_vehicle_set(Id, vehicle, &def, &array));
            }
        }

        public void SetInput(KeelVehicleInput input) => SetInputs(new ReadOnlySpan<KeelVehicleInput>(&input, 1));

        /// <summary>The torques, if there are any, are for each wheel of each vehicle in turn.</summary>
        public void SetInputs(ReadOnlySpan<KeelVehicleInput> inputs, ReadOnlySpan<float> torques = default) =>
            Assign(VehicleSetInputs, inputs, torques);

        public KeelVehicleInput GetInput(VehicleId vehicle) =>
            MapOne<VehicleId, KeelVehicleInput>(VehicleGetInputs, vehicle);

        public void GetInputs(ReadOnlySpan<VehicleId> vehicles, Span<KeelVehicleInput> inputs) =>
            Map(VehicleGetInputs, vehicles, inputs);

        public KeelVehicleState GetState(VehicleId vehicle) =>
            MapOne<VehicleId, KeelVehicleState>(VehicleGetStates, vehicle);

        public void GetStates(ReadOnlySpan<VehicleId> vehicles, Span<KeelVehicleState> states) =>
            Map(VehicleGetStates, vehicles, states);

        /// <summary>Writes each wheel of each vehicle in turn, a fraction of the way through the last step.</summary>
        public void GetWheelStates(ReadOnlySpan<VehicleId> vehicles, float fraction, Span<KeelWheelState> states)
        {
            fixed (VehicleId* pinnedVehicles = &Start(vehicles))
            fixed (KeelWheelState* pinnedStates = states)
            {
                KeelArray array = ToRead(pinnedVehicles, vehicles.Length);
                KeelBuffer buffer = ToWrite(pinnedStates, states.Length);
                Check(keel_vehicle_get_wheel_states(Id, &array, fraction, &buffer));
            }
        }

        public int GetVehicles(Span<VehicleId> vehicles) => List(WorldGetVehicles, vehicles);
    }
}
