using System;
using System.Collections.Generic;
using UnityEngine;

namespace Keel.Unity
{
    /// <summary>
    /// The wheels below a body that faces z, with an engine and a gearbox for those that have a drive share. A wheel
    /// adds one to its body if that has none.
    /// </summary>
    [AddComponentMenu("Keel/Vehicle"), DisallowMultipleComponent, RequireComponent(typeof(KeelRigidbody))]
    public sealed class KeelVehicle : KeelComponent
    {
        const float RadiansPerRpm = Mathf.PI / 30, MaxSteering = 1.5f, MaxTorque = 1e9f;

        [Tooltip("In N m: the engine's peak.")]
        [SerializeField, Min(0)] float m_MaxTorque = 300;
        [SerializeField, Min(1)] float m_IdleRpm = 850;
        [SerializeField, Min(1)] float m_MaxRpm = 6700;
        [Tooltip("The engine's turns for each of the wheels', in up to 12 forward gears.")]
        [SerializeField] float[] m_GearRatios = { 13, 8.2f, 5.8f, 4.4f, 3.5f, 2.8f };
        [SerializeField, Min(0)] float m_ReverseRatio = 12;
        [SerializeField] bool m_Automatic = true;
        [SerializeField] bool m_AntiLock = true;
        [Tooltip("In N for each metre by which the two wheels of an axle are compressed differently.")]
        [SerializeField, Min(0)] float m_AntiRoll;
        [Tooltip("The share of an axle's torque that its differential can pass from one wheel to the other.")]
        [SerializeField, Range(0, 1)] float m_LimitedSlip;
        [Tooltip("In m²: its frontal area times its coefficient of drag.")]
        [SerializeField, Min(0)] float m_DragArea;
        [SerializeField] KeelWheelCast m_Cast;

        [NonSerialized] readonly List<KeelWheelCollider> wheels = new List<KeelWheelCollider>();
        [NonSerialized] KeelWheelDef[] wheelDefs = { };
        [NonSerialized] KeelWheelState[] states = { };
        [NonSerialized] float[] torques = { };
        [NonSerialized] KeelVehicleDef def;
        [NonSerialized] VehicleId handle;
        [NonSerialized] KeelRigidbody chassis;
        /// <summary>What its springs were last fitted to.</summary>
        [NonSerialized] (float mass, Vector3 center, float gravity) load;
        [NonSerialized] KeelVehicleInput input;

        /// <summary>
        /// For calls to <see cref="KeelPhysics.world"/>. It is None while it is disabled or has no wheel.
        /// </summary>
        public VehicleId id => Flushed(ref handle);

        public float maxTorque { get => m_MaxTorque; set => Set(ref m_MaxTorque, value); }
        public float idleRpm { get => m_IdleRpm; set => Set(ref m_IdleRpm, value); }
        public float maxRpm { get => m_MaxRpm; set => Set(ref m_MaxRpm, value); }

        /// <summary>After editing the array, assign it again.</summary>
        public float[] gearRatios
        {
            get => m_GearRatios;
            set => Replace(ref m_GearRatios, value ?? Array.Empty<float>());
        }

        public float reverseRatio { get => m_ReverseRatio; set => Set(ref m_ReverseRatio, value); }
        public bool automatic { get => m_Automatic; set => Set(ref m_Automatic, value); }
        public bool antiLock { get => m_AntiLock; set => Set(ref m_AntiLock, value); }
        public float antiRoll { get => m_AntiRoll; set => Set(ref m_AntiRoll, value); }
        public float limitedSlip { get => m_LimitedSlip; set => Set(ref m_LimitedSlip, value); }
        public float dragArea { get => m_DragArea; set => Set(ref m_DragArea, value); }
        public KeelWheelCast cast { get => m_Cast; set => Set(ref m_Cast, value); }

        /// <summary>From -1 to 1. With automatic gears, a negative one brakes and then reverses.</summary>
        public float throttle { get => input.throttle; set => input.throttle = Mathf.Clamp(value, -1, 1); }
        public float brake { get => input.brake; set => input.brake = Mathf.Clamp01(value); }
        public float handbrake { get => input.handbrake; set => input.handbrake = Mathf.Clamp01(value); }
        /// <summary>From -1, to the left, to 1.</summary>
        public float steering { get => input.steering; set => input.steering = Mathf.Clamp(value, -1, 1); }
        /// <summary>-1 is reverse, and 0 neutral. Automatic gears ignore what is written.</summary>
        public int gear { get => m_Automatic ? State.gear : input.gear; set => input.gear = value; }
        /// <summary>Forward, in m/s.</summary>
        public float speed => State.speed;
        public float engineRpm => State.engineSpeed / RadiansPerRpm;

        internal KeelRigidbody Chassis => chassis;

        KeelVehicleState State => id == VehicleId.None ? default : World.GetState(handle);

        internal KeelWheelState? StateOf(KeelWheelCollider wheel)
        {
            int index = handle == VehicleId.None ? -1 : wheels.IndexOf(wheel);
            if (index < 0) return null;
            World.GetWheelStates(stackalloc[] { handle }, 1, states);
            return states[index];
        }

        void LateUpdate()
        {
            Flush();
            foreach (KeelWheelCollider wheel in wheels)
            {
                if (wheel.visual == null) continue;
                wheel.GetWorldPose(out Vector3 position, out Quaternion rotation);
                wheel.visual.SetPositionAndRotation(position, rotation);
            }
        }

        private protected override void Apply()
        {
            TryGetComponent(out KeelRigidbody body);
            KeelWheelCollider[] found = body?.IsMade() == true
                ? Array.FindAll(GetComponentsInChildren<KeelWheelCollider>(), wheel => wheel.IsOf(body))
                : Array.Empty<KeelWheelCollider>();
            try
            {
                if (found.Length == 0) Release();
                else Fit(body, found);
            }
            catch (KeelException)
            {
                Release();
                throw;
            }
        }

        void Fit(KeelRigidbody body, KeelWheelCollider[] found)
        {
            if (chassis is null) (chassis = body).attached.Add(this);
            wheels.Clear();
            wheels.AddRange(found);
            wheelDefs = Array.ConvertAll(found, wheel => wheel.Describe(transform));
            (states, torques) = (new KeelWheelState[found.Length], new float[found.Length]);
            PairAxles();
            def = Describe();
            AimWheels();
            if (handle == VehicleId.None) handle = World.CreateVehicle(def, wheelDefs);
            else World.Set(handle, def, wheelDefs);
            load = Load;
        }

        /// <summary>Two wheels are of one axle if they are on opposite sides, and level with each other.</summary>
        void PairAxles()
        {
            for (int i = 0; i < wheelDefs.Length; i++)
            {
                KeelWheelDef own = wheelDefs[i];
                int partner = Array.FindIndex(wheelDefs, 0, i, other =>
                    other.position.x * own.position.x < 0
                        && Mathf.Abs(other.position.z - own.position.z) < 0.5f * own.radius);
                (wheelDefs[i].partner, wheelDefs[i].antiRoll, wheelDefs[i].lockingShare) =
                    (partner, m_AntiRoll, m_LimitedSlip);
            }
        }

        KeelVehicleDef Describe()
        {
            const int MaxGears = 12;
            if (m_GearRatios.Length > MaxGears)
                throw Interop.Invalid($"there are {m_GearRatios.Length} gears; {MaxGears} is the most");
            KeelVehicleDef made = KeelVehicleDef.Default;
            made.flags = made.flags.With(KeelVehicleFlags.Automatic, m_Automatic)
                .With(KeelVehicleFlags.AntiLock, m_AntiLock);
            (made.chassis, made.cast, made.dragArea) = (chassis.handle, m_Cast, m_DragArea);
            made.layers = World.GetLayerMask(wheels[0].gameObject.layer);
            (made.idleSpeed, made.maxEngineSpeed) = (m_IdleRpm * RadiansPerRpm, m_MaxRpm * RadiansPerRpm);
            (made.shiftSpeed, made.reverseRatio) = (0.93f * made.maxEngineSpeed, m_ReverseRatio);
            Span<float> ratios =
                System.Runtime.InteropServices.MemoryMarshal.CreateSpan(ref made.gearRatios0, MaxGears);
            ratios.Clear();
            m_GearRatios.CopyTo(ratios);
            if (m_MaxTorque == 0 || !wheels.Exists(wheel => wheel.driveShare > 0)) return made;

            // A petrol engine's, as Keel's preset car has it.
            float peak = m_MaxTorque;
            (made.torqueCurve0, made.torqueCurve1, made.torqueCurve2, made.torqueCurve3) =
                (0.6f * peak, 0.78f * peak, 0.9f * peak, 0.98f * peak);
            (made.torqueCurve4, made.torqueCurve5, made.torqueCurve6, made.torqueCurve7) =
                (peak, 0.98f * peak, 0.92f * peak, 0.8f * peak);
            (made.engineBraking, made.clutchTorque, made.engineInertia) = (0.2f * peak, 2 * peak, 7e-4f * peak);
            return made;
        }

        (float, Vector3, float) Load
        {
            get
            {
                KeelBodyDef body = World.Get(chassis.handle);
                return (body.mass, body.centerOfMass.ToUnity(),
                    body.gravityScale * World.Settings.gravity.ToUnity().magnitude);
            }
        }

        /// <summary>Whether a script steers any wheel itself.</summary>
        bool IsSteeredByWheel => wheels.Exists(wheel => wheel.steerAngle != 0);

        bool IsBrakedByWheel => Array.Exists(wheelDefs, wheel => wheel.handbrakeTorque > 0);

        /// <summary>
        /// Keel steers and brakes a whole vehicle. To work single wheels, those two controls are held at full, and each
        /// wheel is given its own amount as its greatest. Says whether any has changed.
        /// </summary>
        bool AimWheels()
        {
            bool byWheel = IsSteeredByWheel, hasChanged = false;
            def.ackermann = byWheel ? 0 : 1;
            for (int i = 0; i < wheels.Count; i++)
            {
                KeelWheelCollider wheel = wheels[i];
                float degrees = byWheel ? wheel.steerAngle + steering * wheel.maxSteerAngle : wheel.maxSteerAngle;
                var aim = (Mathf.Clamp(degrees * Mathf.Deg2Rad, -MaxSteering, MaxSteering),
                    Mathf.Min(Mathf.Abs(wheel.brakeTorque) + handbrake * wheel.maxHandbrakeTorque, MaxTorque));
                hasChanged |= aim != (wheelDefs[i].maxSteering, wheelDefs[i].handbrakeTorque);
                (wheelDefs[i].maxSteering, wheelDefs[i].handbrakeTorque) = aim;
            }
            return hasChanged;
        }

        private protected override void BeforeStep()
        {
            if (handle == VehicleId.None) return;
            var (ackermann, oldLoad) = (def.ackermann, load);
            load = Load;
            if (AimWheels() || def.ackermann != ackermann || !load.Equals(oldLoad)) World.Set(handle, def, wheelDefs);
            World.GetWheelStates(stackalloc[] { handle }, 1, states);
            for (int i = 0; i < wheels.Count; i++) torques[i] = wheels[i].motorTorque - Drag(i);
            KeelVehicleInput given = input;
            (given.vehicle, given.handbrake, given.steering) =
                (handle, IsBrakedByWheel ? 1 : 0, IsSteeredByWheel ? 1 : steering);
            World.SetInputs(stackalloc[] { given }, torques);
        }

        /// <summary>
        /// The torque of a wheel's damping. A wheel that all but stands has none, which would keep it awake.
        /// </summary>
        float Drag(int wheel)
        {
            const float Standing = 0.1f;
            float spin = states[wheel].spin, most = wheelDefs[wheel].inertia / simulation.StepLength;
            return Mathf.Abs(spin) < Standing ? 0 : Mathf.Min(wheels[wheel].wheelDampingRate, most) * spin;
        }

        internal override void MapHandles(Func<ulong, ulong> map) => handle = (VehicleId)map((ulong)handle);

        internal override void AfterLoad()
        {
            if (handle == VehicleId.None) return;
            KeelWheelDef[] saved = new KeelWheelDef[wheelDefs.Length];
            def.chassis = chassis.handle;
            bool isSame = World.Get(handle, saved).Equals(def);
            for (int i = 0; i < saved.Length; i++) isSame &= saved[i].Equals(wheelDefs[i]);
            if (!isSame) MarkDirty();
        }

        private protected override void Release()
        {
            if (handle != VehicleId.None) World.Destroy(handle);
            chassis?.attached.Remove(this);
            wheels.Clear();
            (handle, chassis) = (VehicleId.None, null);
        }
    }
}
