#pragma once

#include <kernelpad/runner/sweep/sweep_plan.h>

// An axis may name a macro that the source defines itself. The sweep then takes it over: its trials
// get the notebook's value, and a copy of the source without that #define.

namespace kernelpad {

/// A program that shows which #defines of swept names the compiler reaches. Before each stands the
/// #define of a marker that the notebook defines too, so its build lists the marker as overridden.
/// Nothing if the source has no such #define.
std::optional<Version> probeOfDefines(const Contender& contender);

/// Takes over those that the probe's build has reached, or all of them if it has failed. `notebook`
/// is the whole one.
void takeOverDefines(Contender& contender, const Notebook& notebook, const RunReport& probe);

/// Lets a notebook without variants set the macro. Unless it has such a define, it gets one from
/// the parameter of that name. The #define in its own `source` is put under #ifndef. For its files,
/// the caller must do that with `withDefineGuarded`.
void adoptDefine(Notebook& notebook, const std::string& name);

/// Why an axis of this name can't reach the contender's program, though that defines the name.
/// Empty if it doesn't define it.
std::string whyNotTakenOver(const Contender& contender, const std::string& name);

} // namespace kernelpad
