#pragma once

#include <kernelpad/trace/cost/cost_model.h>

namespace kernelpad {

/// One change that would make a launch quicker on the modelled GPU.
struct Advice {
    /// "uncoalesced", "bank-conflict", "rereading", "divergence", "atomics", "few-groups" or
    /// "occupancy"
    std::string_view kind;
    SourceLine place;
    std::string evidence; ///< "Writing b is uncoalesced: 32 segments per warp, where 4 would do."
    std::string remedy;
    double gain = 1; ///< how many times as fast the model is without that cost
};

/// The three that would help most, best first; fewer if the others gain next to nothing.
std::vector<Advice> adviseOn(const Profile& profile, const Occupancy& occupancy);

} // namespace kernelpad
