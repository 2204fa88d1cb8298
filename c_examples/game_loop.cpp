// Keel inside a C++ engine: its allocator, profiler and job system, a fixed step under an uneven frame rate,
// interpolated poses, events, tiles that stream in the background, and an audio thread that casts rays.
// It then runs the same game with no helpers and a steady frame rate, and checks that nothing differs.
#include <keel.hpp>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cmath>
#include <condition_variable>
#include <cstdio>
#include <deque>
#include <functional>
#include <future>
#include <map>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

namespace {

constexpr float STEP = 1.0f / 60;
constexpr int STEPS = 240, SIDE = 12, LAYERS = 3;
// After a stall the game slows down, rather than falling ever further behind.
constexpr float LONGEST_FRAME = 0.1f;
// A tile is a square of paving stones. One is asked for this many steps before it is needed.
constexpr int TILE_SIDE = 20, STEPS_PER_TILE = 40, LIVE_TILES = 2;

// Stands for an engine's allocator.
struct Heap {
    std::atomic<uint64_t> held{0}, calls_in_steps{0};
    static inline thread_local bool is_stepping = false;

    void* allocate(uint64_t size, uint64_t alignment) {
        if (std::align_val_t(alignment) > ALIGNMENT) return nullptr;
        void* memory = ::operator new(size, ALIGNMENT, std::nothrow);
        held += memory ? size : 0;
        calls_in_steps += is_stepping;
        return memory;
    }

    void deallocate(void* memory, uint64_t size) {
        held -= size;
        ::operator delete(memory, ALIGNMENT);
    }

    static constexpr std::align_val_t ALIGNMENT{128};
};

// Stands for Tracy or Superluminal. It sums each zone's time over all threads.
class Profiler {
public:
    uint64_t begin(const KeelZone& zone) {
        open_.push_back(zone.name);
        return now();
    }

    void end(uint64_t began) {
        std::lock_guard lock(mutex_);
        nanoseconds_[open_.back()] += now() - began;
        open_.pop_back();
    }

    void print() const {
        for (const auto& [name, time] : nanoseconds_) {
            std::printf("%-18s %8.2f ms\n", name.c_str(), 1e-6 * double(time));
        }
    }

private:
    static uint64_t now() { return std::chrono::steady_clock::now().time_since_epoch() / std::chrono::nanoseconds(1); }

    static inline thread_local std::vector<const char*> open_;
    std::mutex mutex_;
    std::map<std::string, uint64_t> nanoseconds_;
};

// Stands for the job system that an engine already has.
class JobSystem {
public:
    explicit JobSystem(unsigned workers) {
        while (workers--) threads_.emplace_back([this] { work(); });
    }

    ~JobSystem() {
        for (size_t i = 0; i < threads_.size(); i++) submit(nullptr);
        for (std::thread& thread : threads_) thread.join();
    }

    void submit(std::function<void()> job) {
        std::lock_guard lock(mutex_);
        queue_.push_back(std::move(job));
        has_jobs_.notify_one();
    }

private:
    void work() {
        while (std::function<void()> job = take()) job();
    }

    std::function<void()> take() {
        std::unique_lock lock(mutex_);
        has_jobs_.wait(lock, [this] { return !queue_.empty(); });
        std::function<void()> job = std::move(queue_.front());
        queue_.pop_front();
        return job;
    }

    std::mutex mutex_;
    std::condition_variable has_jobs_;
    std::deque<std::function<void()>> queue_;
    std::vector<std::thread> threads_;
};

// The engine's own record. Keel reads `body` and writes `drawn` in place, with no copy between.
struct Crate {
    KeelBody body = 0;
    KeelTransform drawn{};
    bool has_landed = false;
};

// The road runs along x, beside the crates.
keel::Tile prepare_tile(int number) {
    keel::Shape stone = keel::Shape::box({0.5f, 0.1f, 0.5f}).value();
    std::vector<keel::BodyDef> bodies(TILE_SIDE * TILE_SIDE);
    std::vector<keel::ColliderDef> colliders(bodies.size());
    for (int i = 0; i < TILE_SIDE * TILE_SIDE; i++) {
        bodies[i].position = {double(number * TILE_SIDE + i % TILE_SIDE), 0.1, double(40 + i / TILE_SIDE)};
        colliders[i].body = i;
        colliders[i].shape = stone.handle();
    }
    return keel::Tile::create(bodies, colliders).value();
}

class Game {
public:
    explicit Game(const keel::Pool& pool) {
        keel::WorldDef def;
        def.pool = pool.handle();
        world_ = keel::World::create(def).value();
        keel::Capacities capacities;
        capacities.moving_colliders = SIDE * SIDE * LAYERS;
        capacities.bodies = capacities.colliders = 1 + capacities.moving_colliders + LIVE_TILES * TILE_SIDE * TILE_SIDE;
        capacities.pairs = 10 * capacities.moving_colliders;
        world_.reserve(capacities).check();

        KeelBody ground = world_.create_body(keel::BodyDef()).value();
        world_.create_collider(ground, keel::Shape::plane().value()).check();
        keel::Shape box = keel::Shape::box({0.5f, 0.5f, 0.5f}).value();
        for (int i = 0; i < SIDE * SIDE * LAYERS; i++) {
            int layer = i / (SIDE * SIDE);
            add_crate(box, {1.5 * (i % SIDE) + 0.1 * layer, 3 + 1.5 * layer, 1.5 * (i / SIDE % SIDE)});
        }
        world_.set_shared(true).check();
    }

    void frame(float elapsed) {
        unsimulated_ += std::min(elapsed, LONGEST_FRAME);
        for (; unsimulated_ >= STEP && !is_over(); unsimulated_ -= STEP) step();
        float fraction = std::min(unsimulated_ / STEP, 1.0f);
        world_.transforms({crates_, &Crate::body}, {crates_, &Crate::drawn}, fraction).check();
    }

    bool is_over() const { return steps_ == STEPS; }
    const keel::World& world() const { return world_; }
    uint64_t hash() const { return world_.hash().value(); }
    const std::vector<Crate>& crates() const { return crates_; }

private:
    void add_crate(const keel::Shape& shape, KeelPosition position) {
        keel::BodyDef body;
        body.type = KEEL_BODY_DYNAMIC;
        body.position = position;
        body.user_data = crates_.size() + 1;
        keel::ColliderDef collider;
        collider.flags = KEEL_COLLIDER_CONTACT_EVENTS;
        crates_.push_back({world_.create_body(body).value()});
        world_.create_collider(crates_.back().body, shape, collider).check();
    }

    // Tiles are added at fixed steps, and not when they happen to be ready, so that every run is the same.
    void stream() {
        if (next_tile_.valid()) {
            if (tiles_.size() == LIVE_TILES) {
                world_.unload_bodies(tiles_.front()).check();
                tiles_.pop_front();
            }
            world_.add_tile(next_tile_.get(), tiles_.emplace_back(TILE_SIDE * TILE_SIDE)).check();
        }
        next_tile_ = std::async(std::launch::async, prepare_tile, steps_ / STEPS_PER_TILE);
    }

    // Events last until the next step, so they are read after each step and not after each frame.
    void step() {
        if (steps_ % STEPS_PER_TILE == 0) stream();
        Heap::is_stepping = true;
        world_.step(STEP).check();
        Heap::is_stepping = false;
        world_.contact_events(events_).check();
        for (const KeelContactEvent& event : events_) {
            if (event.kind != KEEL_CONTACT_BEGIN) continue;
            for (uint64_t number : event.body_user_data) {
                if (number) crates_[number - 1].has_landed = true;
            }
        }
        steps_++;
    }

    keel::World world_;
    std::vector<Crate> crates_;
    std::vector<KeelContactEvent> events_;
    std::future<keel::Tile> next_tile_;
    std::deque<std::vector<KeelBody>> tiles_;
    float unsimulated_ = 0;
    int steps_ = 0;
};

void expect(bool holds, const char* claim) {
    std::printf("%s: %s\n", holds ? "ok" : "FAILED", claim);
    if (!holds) std::exit(1);
}

// Whether the ground hides a sound from below it. It may be asked at any time, on any thread.
bool is_muffled(const keel::World& world) {
    keel::Query ray;
    ray.position = {-10, 1, -10};
    ray.direction = {0, -1, 0};
    ray.mode = KEEL_HITS_ANY;
    return world.query(ray, keel::Span<KeelHit>()).value() > 0;
}

void play() {
    // Declared in this order, the game ends before the job system that it uses.
    JobSystem jobs(2);
    auto schedule = [&jobs](KeelTask task) { jobs.submit([task] { keel_task_run(task); }); };
    Game game(keel::Pool::hosted(3, schedule).value());

    std::atomic<bool> is_playing{true};
    std::future<bool> audio = std::async(std::launch::async, [&] {
        bool always = true;
        while (is_playing) {
            always &= is_muffled(game.world());
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
        }
        return always;
    });

    // A real loop reads a clock. These frames are 4 to 28 ms long, so some take no step and some take two.
    bool falls_smoothly = true;
    float height = INFINITY;
    for (int frame = 0; !game.is_over(); frame++) {
        game.frame(0.004f * static_cast<float>(1 + frame % 7));
        const Crate& crate = game.crates().front();
        if (frame > 3 && !crate.has_landed) falls_smoothly &= crate.drawn.translation.y < height;
        height = crate.drawn.translation.y;
    }

    is_playing = false;

    Game steady(keel::Pool::create(1).value());
    while (!steady.is_over()) steady.frame(STEP);

    auto has_landed = [](const Crate& crate) { return crate.has_landed; };
    expect(falls_smoothly, "a falling crate is drawn lower in every frame, with or without a step");
    expect(std::all_of(game.crates().begin(), game.crates().end(), has_landed), "every crate reported a contact");
    expect(std::fabs(height - 0.5f) < 0.01f, "the first crate rests on the ground");
    expect(audio.get(), "every ray of the audio thread was answered");
    expect(game.hash() == steady.hash(), "neither the job system nor the frame rate changed the result");
}

}  // namespace

int main() {
    Heap heap;
    Profiler profiler;
    keel::set_allocator(heap).check();
    keel::set_profiler(profiler).check();
    play();
    keel::clear_profiler().check();
    profiler.print();
    expect(heap.calls_in_steps == 0, "no step called the allocator");
    expect(heap.held == 0, "all memory has come back");
}
