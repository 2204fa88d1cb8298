// 500 cars drive in circles over a height field at 60 Hz, with a ray for each wheel. Each engine has its own default
// car and settings, on the same chassis and hubs. A step's time includes reading speeds and setting inputs.
#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/JobSystemThreadPool.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/BroadPhase/ObjectVsBroadPhaseLayerFilterTable.h>
#include <Jolt/Physics/Collision/ObjectLayerPairFilterTable.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/HeightFieldShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/Physics/Vehicle/VehicleCollisionTester.h>
#include <Jolt/Physics/Vehicle/VehicleConstraint.h>
#include <Jolt/Physics/Vehicle/WheeledVehicleController.h>
#include <Jolt/RegisterTypes.h>
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <keel.hpp>
#include <memory>
#include <vector>

namespace {

constexpr int CARS = 500, COLUMNS = 23, SAMPLES = 1024, WARM_UP = 300, STEPS = 600;
constexpr float DT = 1.0f / 60, SPACING = 42, MASS = 1400, SPEED = 9, STEERING = 0.2f;
constexpr KeelVec3 HALF = {0.9f, 0.25f, 2.1f};

float height_at(float x, float z) { return 1.2f * sinf(0.11f * x) * cosf(0.13f * z) + 0.05f * sinf(0.9f * x + 0.7f * z); }

std::vector<float> heights() {
    std::vector<float> all;
    for (int i = 0; i < SAMPLES * SAMPLES; i++) all.push_back(height_at(i % SAMPLES, i / SAMPLES));
    return all;
}

KeelPosition start_of(int car) {
    float x = SPACING * (1 + car % COLUMNS), z = SPACING * (1 + car / COLUMNS);
    return {x, height_at(x, z) + 1.0, z};
}

float throttle_at(float speed) { return std::clamp(0.2f + 0.5f * (SPEED - speed), 0.01f, 1.0f); }

struct KeelCars {
    keel::World world;
    std::vector<KeelVehicle> cars;
    std::vector<KeelVehicleInput> inputs;
    std::vector<KeelVehicleState> states{CARS};
    std::vector<KeelWheelDef> wheels;

    explicit KeelCars(uint32_t threads) {
        keel::WorldDef def;
        def.threads = threads;
        world = keel::World::create(def).value();
        std::vector<float> samples = heights();
        KeelHeightFieldDef field;
        keel_height_field_def_init(&field, sizeof field);
        field.samples_x = field.samples_z = SAMPLES;
        field.heights = *keel::Span<const float>(samples).raw();
        world.create_collider(world.create_body(keel::BodyDef()).value(), keel::Shape::height_field(field).value()).check();
        keel::Shape box = keel::Shape::box(HALF).value();
        for (int car = 0; car < CARS; car++) {
            keel::BodyDef body;
            body.type = KEEL_BODY_DYNAMIC, body.position = start_of(car), body.mass = MASS;
            body.flags |= KEEL_BODY_OWN_MASS;
            KeelBody chassis = world.create_body(body).value();
            world.create_collider(chassis, box).check();
            KeelVehicleDef preset = world.vehicle_preset(KEEL_VEHICLE_CAR, chassis, wheels).value();
            cars.push_back(world.create_vehicle(preset, wheels).value());
            inputs.push_back({cars.back(), 0, 0, 0, STEERING / wheels[0].max_steering, 0, 0});
        }
    }

    float step() {
        float sum = 0;
        world.vehicle_states(cars, states).check();
        for (int car = 0; car < CARS; car++) inputs[car].throttle = throttle_at(states[car].speed), sum += states[car].speed;
        world.set_vehicle_inputs(inputs).check();
        world.step(DT).check();
        return sum / CARS;
    }
};

using namespace JPH;

struct JoltCars {
    BroadPhaseLayerInterfaceTable trees{2, 2};
    ObjectLayerPairFilterTable pairs{2};
    std::unique_ptr<ObjectVsBroadPhaseLayerFilterTable> tree_filter;
    TempAllocatorImpl temp{64 << 20};
    std::unique_ptr<JobSystem> jobs;
    PhysicsSystem system;
    std::vector<Ref<VehicleConstraint>> cars;

    JoltCars(uint32_t threads, const std::vector<KeelWheelDef>& wheels) {
        for (uint8 layer : {0, 1}) trees.MapObjectToBroadPhaseLayer(layer, BroadPhaseLayer(layer)), pairs.EnableCollision(layer, 1);
        tree_filter.reset(new ObjectVsBroadPhaseLayerFilterTable(trees, 2, pairs, 2));
        if (threads > 1) jobs.reset(new JobSystemThreadPool(cMaxPhysicsJobs, cMaxPhysicsBarriers, threads - 1));
        else jobs.reset(new JobSystemSingleThreaded(cMaxPhysicsJobs));
        system.Init(CARS + 1, 0, 10240, 10240, trees, *tree_filter, pairs);
        BodyInterface& bodies = system.GetBodyInterfaceNoLock();
        ShapeRefC terrain = HeightFieldShapeSettings(heights().data(), Vec3::sZero(), Vec3::sOne(), SAMPLES).Create().Get();
        BodyCreationSettings ground(terrain, RVec3::sZero(), Quat::sIdentity(), EMotionType::Static, 0);
        ground.mFriction = 1;
        bodies.CreateAndAddBody(ground, EActivation::DontActivate);

        VehicleConstraintSettings vehicle;
        for (const KeelWheelDef& def : wheels) {
            auto* wheel = new WheelSettingsWV;
            // Jolt's wheel hangs from here, on a spring of 0.3 to 0.5 m.
            wheel->mPosition = Vec3(def.position.x, def.position.y + 0.4f, def.position.z);
            wheel->mRadius = def.radius, wheel->mWidth = def.width, wheel->mMaxSteerAngle = def.max_steering;
            vehicle.mWheels.push_back(wheel);
        }
        auto* controller = new WheeledVehicleControllerSettings;
        controller->mDifferentials.resize(2);
        vehicle.mAntiRollBars.resize(2);
        for (int axle : {0, 1}) {
            controller->mDifferentials[axle].mEngineTorqueRatio = 0.5f;
            controller->mDifferentials[axle].mRightWheel = vehicle.mAntiRollBars[axle].mRightWheel = 2 * axle;
            controller->mDifferentials[axle].mLeftWheel = vehicle.mAntiRollBars[axle].mLeftWheel = 2 * axle + 1;
        }
        vehicle.mController = controller;
        ShapeRefC box = new BoxShape(Vec3(HALF.x, HALF.y, HALF.z));
        Ref<VehicleCollisionTester> rays = new VehicleCollisionTesterRay(1);
        for (int car = 0; car < CARS; car++) {
            KeelPosition at = start_of(car);
            BodyCreationSettings body(box, RVec3(at.x, at.y, at.z), Quat::sIdentity(), EMotionType::Dynamic, 1);
            body.mOverrideMassProperties = EOverrideMassProperties::CalculateInertia;
            body.mMassPropertiesOverride.mMass = MASS;
            Body* chassis = bodies.CreateBody(body);
            bodies.AddBody(chassis->GetID(), EActivation::Activate);
            cars.push_back(new VehicleConstraint(*chassis, vehicle));
            cars.back()->SetVehicleCollisionTester(rays);
            system.AddConstraint(cars.back());
            system.AddStepListener(cars.back());
        }
        system.OptimizeBroadPhase();
    }

    float step() {
        float sum = 0;
        for (VehicleConstraint* car : cars) {
            float speed = car->GetVehicleBody()->GetLinearVelocity().Dot(car->GetVehicleBody()->GetRotation().RotateAxisZ());
            static_cast<WheeledVehicleController*>(car->GetController())->SetDriverInput(throttle_at(speed), -STEERING / 0.55f, 0, 0);
            sum += speed;
        }
        system.Update(DT, 1, &temp, jobs.get());
        return sum / CARS;
    }
};

struct Tally {
    double milliseconds = 0, speed = 0;

    template <class Cars>
    void run(Cars& cars, int steps) {
        auto start = std::chrono::steady_clock::now();
        for (int step = 0; step < steps; step++) speed += cars.step() / STEPS;
        milliseconds += std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count() / STEPS;
    }
};

}  // namespace

extern "C" int race_cars() {
    RegisterDefaultAllocator();
    Factory::sInstance = new Factory;
    RegisterTypes();
    bool is_met = true;
    for (uint32_t threads : {1, 2}) {
        KeelCars keel(threads);
        JoltCars jolt(threads, keel.wheels);
        Tally own, peer;
        Tally().run(keel, WARM_UP), Tally().run(jolt, WARM_UP);
        // In turns, so that the machine's noise falls on both.
        for (int turn = 0; turn < 10; turn++) own.run(keel, STEPS / 10), peer.run(jolt, STEPS / 10);
        printf("%u threads: Keel %.2f ms at %.1f m/s, Jolt %.2f ms at %.1f m/s, ratio %.2f\n", threads, own.milliseconds,
               own.speed, peer.milliseconds, peer.speed, peer.milliseconds / own.milliseconds);
        is_met &= peer.milliseconds >= 2 * own.milliseconds;
    }
    return !is_met;
}
