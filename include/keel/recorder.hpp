// Replays: frames of a world, saved as a web page.

#ifndef KEEL_RECORDER_HPP
#define KEEL_RECORDER_HPP

#include "world.hpp"

namespace keel {

class Recorder : public Owner<keel_recorder_destroy> {
public:
    using Owner::Owner;

    static Result<Recorder> create(const KeelRecorderDef& def = RecorderDef()) {
        return detail::get<Recorder, KeelRecorder>(keel_recorder_create, &def);
    }

    Status record(const World& world) { return keel_recorder_record(handle(), world.handle()); }
    Status name_body(KeelBody id, const char* name) { return keel_recorder_name_body(handle(), id, name); }
    Status save(const char* path) const { return keel_recorder_save(handle(), path); }
};

}  // namespace keel

#endif
