#pragma once

#include "notebook_options.h"

#include <kernelpad/runner/probe.h>

// What `debug` and `profile` share.

namespace kernelpad::cli {

struct ProbeOptions {
    NotebookOptions notebook;
    std::string step;
    std::string pass;
};

void addFlags(Verb& verb, ProbeOptions& options);

/// Probes the launch that the flags choose, and gives the result its `step` and `pass`. Throws the
/// first error.
ProbeOutcome probe(const ProbeOptions& options, const ProbeRequest& wanted, Connection& connection,
                   Result& result);

} // namespace kernelpad::cli
