// keel.hpp: filters, callbacks and the tools for debugging.
#include "wrapper.h"
#include <string>

// Whether a ball that starts on the ground goes through it.
static bool falls_through(keel::World& world, KeelBody ball) {
    KeelBodyState start{};
    start.position.y = 0.5;
    world.set_states({ball}, {start}, KEEL_STATE_POSITION | KEEL_STATE_LINEAR_VELOCITY).check();
    run(world, 20);
    return world.state(ball)->position.y < 0.25;
}

static void layers_and_ignored_pairs_are_read_back() {
    keel::World world = keel::World::create().value();
    KeelCollider a = collider_of(world, add_ball(world, {0, 0, 0})), b = collider_of(world, add_ball(world, {2, 0, 0}));
    CHECK(world.set_layer_mask(3, 5) && world.layer_mask(3).value() == 5 && !world.layer_mask(64));
    CHECK(world.set_ignored(a, b, true) && world.ignored(a, b).value());
    CHECK(world.set_ignored(a, b, false) && !world.ignored(a, b).value());
}

static uint32_t keep_every_pair(const KeelFilterSide&, const KeelFilterSide&, uint32_t flags) { return flags; }

static void a_filter_shader_keeps_what_it_captured() {
    keel::World world = world_with_ground();
    KeelBody ghost = add_ball(world, {0, 0.5, 0}), solid = add_ball(world, {5, 0.5, 0});
    auto shader = [dropped = collider_of(world, ghost)](const auto& a, const auto& b, uint32_t flags) {
        return a.collider == dropped || b.collider == dropped ? KEEL_PAIR_KILL : flags;
    };
    CHECK(world.set_filter_shader(shader) && falls_through(world, ghost) && !falls_through(world, solid));
    CHECK(world.clear_filter_shader() && !falls_through(world, ghost));
    CHECK(world.set_filter_shader(shader) && world.set_filter_shader(keep_every_pair) && !falls_through(world, ghost));
}

static void a_contact_modifier_is_called_in_place() {
    keel::World world = world_with_ground();
    KeelBody ball = add_ball(world, {0, 0.5, 0}, KEEL_COLLIDER_MODIFY_CONTACTS);
    struct {
        int calls = 0;
        void operator()(KeelContactEdit& edit) { calls++, edit.enabled_points = 0; }
    } drop_points;
    CHECK(world.set_contact_modifier(drop_points) && falls_through(world, ball) && drop_points.calls > 0);
    CHECK(world.clear_contact_modifier() && !falls_through(world, ball));
}

static void pools_run_on_their_own_threads_or_the_hosts() {
    std::vector<KeelTask> tasks;
    const auto schedule = [&](KeelTask task) { tasks.push_back(task); };
    keel::Pool pools[] = {keel::Pool::create(2).value(), keel::Pool::hosted(2, schedule).value()};
    for (const keel::Pool& pool : pools) {
        keel::WorldDef def;
        def.pool = pool.handle();
        keel::World world = keel::World::create(def).value();
        std::vector<keel::Query> rays(4096, ray_down_from({0, 0, 0}));
        std::vector<KeelHit> hits(rays.size());
        std::vector<KeelQueryResult> results(rays.size());
        CHECK(world.info()->threads == 2 && world.query_batch(rays, hits, results));
    }
    CHECK(tasks.size() == 1 && keel::run_task(tasks[0]));
}

static void a_drawing_is_given_whole() {
    keel::World world = keel::World::create().value();
    KeelBody body = world.create_body(keel::BodyDef()).value();
    world.create_collider(body, keel::Shape::box({1, 1, 1}).value()).check();
    std::vector<KeelLine> lines(3);
    std::vector<KeelTriangle> triangles;
    CHECK(world.draw(lines, triangles) && lines.empty() && triangles.size() == 12 && triangles[11].color.a);
    keel::DrawDef def;
    def.layers = KEEL_DRAW_OUTLINES;
    CHECK(world.draw(lines, triangles, def) && lines.size() == 12 && lines[11].color.a && triangles.empty());
    def.layers = KEEL_DRAW_CASTS;
    CHECK(world.hit(ray_down_from({0, 5, 0})) && world.draw(lines, triangles, def) && lines.empty());
    CHECK(world.keep_casts(1) && world.hit(ray_down_from({0, 5, 0})));
    CHECK(world.draw(lines, triangles, def) && !lines.empty());
    CHECK(!keel::World().draw(lines, triangles) && lines.empty());
}

static void text_is_given_whole_and_without_its_terminator() {
    keel::World world = keel::World::create().value();
    KeelCollider a = collider_of(world, add_ball(world, {0, 0, 0}));
    KeelCollider b = collider_of(world, add_ball(world, {0, 0.1, 0}));
    char expected[2000];
    uint32_t size;
    CHECK_OK(keel_collider_describe(world.handle(), a, keel::Span<char>(expected).raw(), &size));
    for (size_t room : {0u, size - 1, size, size + 9}) {
        std::string text(room, '?');
        CHECK(world.describe_collider(a, text) && text == expected);
    }

    std::vector<KeelProblem> problems, again;
    std::string text;
    CHECK(world.diagnose(problems) && problems.size() == 1 && problems[0].kind == KEEL_PROBLEM_DEEP_OVERLAP);
    CHECK(world.diagnose(again, text) && again.size() == 1 && text.size() > 20 && text.back() == '\n');
    CHECK(world.step(DT) && world.counters()->steps == 1);
    CHECK(world.explain_pair(a, b, text) && strstr(text.c_str(), "They collide"));
    CHECK(!world.explain_pair(a, 0, text) && text.empty());
}

static long size_of_page(const keel::Recorder& recorder) {
    const char* path = "target/wrapper-replay.html";
    recorder.save(path).check();
    FILE* file = fopen(path, "rb");
    CHECK(file && !fseek(file, 0, SEEK_END));
    long size = ftell(file);
    CHECK(!fclose(file) && !remove(path));
    return size;
}

static void a_recorder_saves_frames_and_names() {
    keel::World world = world_with_ground();
    KeelBody ball = add_ball(world, {0, 1, 0});
    keel::RecorderDef def;
    def.max_bytes = 1;
    CHECK(!keel::Recorder::create(def));
    keel::Recorder recorder = keel::Recorder::create().value();
    long empty = size_of_page(recorder);
    CHECK(recorder.record(world));
    long with_frame = size_of_page(recorder);
    CHECK(recorder.name_body(ball, std::string(900, 'n').c_str()));
    CHECK(with_frame > empty && size_of_page(recorder) > with_frame + 900);

    KeelRecorder handle = recorder.handle();
    recorder = keel::Recorder::create().value();
    CHECK(keel_recorder_record(handle, world.handle()) == KEEL_INVALID_HANDLE);
}

int main() {
    layers_and_ignored_pairs_are_read_back();
    a_filter_shader_keeps_what_it_captured();
    a_contact_modifier_is_called_in_place();
    pools_run_on_their_own_threads_or_the_hosts();
    a_drawing_is_given_whole();
    text_is_given_whole_and_without_its_terminator();
    a_recorder_saves_frames_and_names();
}
