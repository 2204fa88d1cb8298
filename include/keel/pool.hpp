// Threads that worlds share: Keel's own, or the host's job system.

#ifndef KEEL_POOL_HPP
#define KEEL_POOL_HPP

#include "outputs.hpp"
#include "owner.hpp"

namespace keel {

class Pool : public Owner<keel_pool_destroy> {
public:
    using Owner::Owner;

    static Result<Pool> create(uint32_t threads) { return detail::get<Pool, KeelPool>(keel_pool_create, threads); }

    // `scheduler(task)` must see that run_task(task) is called, and must not throw.
    // It is not copied, so it must outlive the pool and its worlds.
    template <class Scheduler>
    static Result<Pool> hosted(uint32_t threads, Scheduler& scheduler) {
        KeelSpawn spawn = [](KeelTask task, void* context) noexcept { (*static_cast<Scheduler*>(context))(task); };
        return detail::get<Pool, KeelPool>(keel_pool_create_hosted, threads, spawn, detail::context_of(scheduler));
    }
};

inline Status run_task(KeelTask task) { return keel_task_run(task); }

}  // namespace keel

#endif
