#pragma once

#include "support/worker.h"

#include <kernelpad/runner/simulation.h>

namespace kernelpad::test {

/// A real SimulatorClient, with calls that wait for it.
struct Simulator {
    Folder folder;
    Scratch scratch;
    SimulatorClient checker{scratch};
    SimulationReport report; ///< of the last check
    std::function<void(const Progress&)> onProgress = [](const Progress&) {};

    /// Returns the findings, notes and errors, a line for each.
    std::string check(SimulationRequest request,
                      std::chrono::milliseconds limit = std::chrono::minutes(2))
    {
        request.run.folder = folder.path();
        QEventLoop loop;
        const auto onEnd = [&](const SimulationReport& ended) {
            report = ended;
            loop.quit();
        };
        checker.start(request, {onProgress, onEnd}, limit);
        loop.exec();

        std::string text;
        for (const Finding& finding : report.findings)
            text += fmt::format("{}: {}\n", findingKindName(finding.kind), finding.message);
        for (const Finding& note : report.notes)
            text += "note: " + note.message + '\n';
        for (const Problem& error : report.errors)
            text += fmt::format("{}: {}\n", errorKindName(error.kind),
                                describe(error, request.run.notebook));
        return text;
    }

    std::string gaps() const
    {
        std::string text;
        for (const std::string& gap : report.gaps)
            text += gap + '\n';
        return text;
    }
};

inline SimulationRequest requestOf(const std::string& source, const std::string& cells)
{
    return {{.notebook = Worker::notebookOf(source, cells)}};
}

/// Four work-groups of 8 that run `body`, whose lines count from 4. `a` and `k` are inputs, with k
/// all zeros; `out` is an output; `t` is local. `before` shares the first line.
inline SimulationRequest smallKernel(const std::string& body, const std::string& before = {})
{
    return requestOf(before +
                         " __kernel void f(__global float *a, __global float *out, __global int "
                         "*k, __local float *t)\n"
                         "{\n"
                         "int i = get_global_id(0), l = get_local_id(0);\n" +
                         body + "\n}\n",
                     R"(arrays.a = { dtype = "float32", shape = [32], init = "random" }
                        arrays.out = { dtype = "float32", shape = [32] }
                        arrays.k = { dtype = "int32", shape = [32], init = "zeros" }
                        steps = [{ kernel = "f", global = [32], local = [8], args = { t = { local = 8 } } }])");
}

} // namespace kernelpad::test
