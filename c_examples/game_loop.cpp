// Keel inside a C++ engine: a fixed step under an uneven frame rate, interpolated poses, events, and the engine's own
// job system. It then runs the same game with no jobs and a steady frame rate, and checks that nothing differs.
#include <keel.hpp>

#include <algorithm>
#include <cmath>
#include <condition_variable>
#include <cstdio>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace {

constexpr float STEP = 1.0f / 60;
constexpr int STEPS = 240, SIDE = 12, LAYERS = 3;
// After a stall the game slows down, rather than falling ever further behind.
constexpr float LONGEST_FRAME = 0.1f;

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

class Game {
public:
    explicit Game(const keel::Pool& pool) {
        keel::WorldDef def;
        def.pool = pool.handle();
        world_ = keel::World::create(def).value();

        KeelBody ground = world_.create_body(keel::BodyDef()).value();
        world_.create_collider(ground, keel::Shape::plane().value()).check();
        keel::Shape box = keel::Shape::box({0.5f, 0.5f, 0.5f}).value();
        for (int i = 0; i < SIDE * SIDE * LAYERS; i++) {
            int layer = i / (SIDE * SIDE);
            add_crate(box, {1.5 * (i % SIDE) + 0.1 * layer, 3 + 1.5 * layer, 1.5 * (i / SIDE % SIDE)});
        }
    }

    void frame(float elapsed) {
        unsimulated_ += std::min(elapsed, LONGEST_FRAME);
        for (; unsimulated_ >= STEP && !is_over(); unsimulated_ -= STEP) step();
        float fraction = std::min(unsimulated_ / STEP, 1.0f);
        world_.transforms({crates_, &Crate::body}, {crates_, &Crate::drawn}, fraction).check();
    }

    bool is_over() const { return steps_ == STEPS; }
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

    // Events last until the next step, so they are read after each step and not after each frame.
    void step() {
        world_.step(STEP).check();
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
    float unsimulated_ = 0;
    int steps_ = 0;
};

void expect(bool holds, const char* claim) {
    std::printf("%s: %s\n", holds ? "ok" : "FAILED", claim);
    if (!holds) std::exit(1);
}

}  // namespace

int main() {
    // Declared in this order, the game ends before the job system that it uses.
    JobSystem jobs(2);
    auto schedule = [&jobs](KeelTask task) { jobs.submit([task] { keel_task_run(task); }); };
    Game game(keel::Pool::hosted(3, schedule).value());

    // A real loop reads a clock. These frames are 4 to 28 ms long, so some take no step and some take two.
    bool falls_smoothly = true;
    float height = INFINITY;
    for (int frame = 0; !game.is_over(); frame++) {
        game.frame(0.004f * static_cast<float>(1 + frame % 7));
        const Crate& crate = game.crates().front();
        if (frame > 3 && !crate.has_landed) falls_smoothly &= crate.drawn.translation.y < height;
        height = crate.drawn.translation.y;
    }

    Game steady(keel::Pool::create(1).value());
    while (!steady.is_over()) steady.frame(STEP);

    auto has_landed = [](const Crate& crate) { return crate.has_landed; };
    expect(falls_smoothly, "a falling crate is drawn lower in every frame, with or without a step");
    expect(std::all_of(game.crates().begin(), game.crates().end(), has_landed), "every crate reported a contact");
    expect(std::fabs(height - 0.5f) < 0.01f, "the first crate rests on the ground");
    expect(game.hash() == steady.hash(), "neither the job system nor the frame rate changed the result");
}
