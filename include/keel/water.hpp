// The surfaces of fluids, and water without a world.

#ifndef KEEL_WATER_HPP
#define KEEL_WATER_HPP

#include "outputs.hpp"
#include "owner.hpp"

namespace keel {

class Surface : public Owner<keel_surface_destroy> {
public:
    using Owner::Owner;

    static Result<Surface> create(const KeelSurfaceDef& def) {
        return detail::get<Surface, KeelSurface>(keel_surface_create, &def);
    }
};

inline Status water_forces(const KeelWaterStep& step, Span<const KeelFluidDef> fluids,
                           Span<const KeelFloatingBody> bodies, Span<KeelImmersion> out,
                           Span<const KeelBuoyancyDef> buoyancies = {}) {
    return keel_water_get_forces(&step, fluids.raw(), bodies.raw(), buoyancies.raw(), out.raw());
}

template <class Vector>
Status waterlines(const KeelWaterStep& step, Span<const KeelFluidDef> fluids, Span<const KeelFloatingBody> bodies,
                  Vector& out, Span<const KeelBuoyancyDef> buoyancies = {}) {
    return detail::list<KeelWaterline>(out, keel_water_get_waterlines, &step, fluids.raw(), bodies.raw(),
                                       buoyancies.raw());
}

inline Status sample_water(const KeelWaterStep& step, const KeelFluidDef& fluid, Span<const KeelPosition> points,
                           Span<KeelWaterSample> out, uint32_t* bad_samples = nullptr) {
    return keel_water_sample(&step, &fluid, points.raw(), out.raw(), bad_samples);
}

}  // namespace keel

#endif
