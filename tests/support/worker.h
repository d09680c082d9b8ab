#pragma once

#include "support/folder.h"
#include "support/test.h"

#include <kernelpad/model/arrays/convert.h>
#include <kernelpad/notebook/file/file.h>
#include <kernelpad/protocol/scratch.h>
#include <kernelpad/runner/run.h>

#include <QEventLoop>
#include <fmt/core.h>

namespace kernelpad::test {

/// A real worker on the default device, with calls that wait for it.
struct Worker {
    Folder folder;
    Scratch scratch;
    Client client{scratch};
    /// Of the last run.
    Notebook notebook;
    RunOutcome outcome;
    std::function<void(const Notice&)> onNotice = [](const Notice&) {};

    /// Returns the run's errors and warnings, a line for each.
    std::string run(RunRequest request, std::chrono::milliseconds limit = std::chrono::minutes(2))
    {
        notebook = request.notebook;
        request.folder = folder.path();
        QEventLoop loop;
        const auto onEnd = [&](const RunOutcome& ended) {
            outcome = ended;
            loop.quit();
        };
        startRun(client, std::move(request), {onNotice, onEnd, onNotice}, limit);
        loop.exec();

        std::string text;
        for (const Problem& error : outcome.report.errors)
            text +=
                std::string(errorKindName(error.kind)) + ": " + describe(error, notebook) + '\n';
        for (const Problem& warning : outcome.report.warnings)
            text += "warning: " + describe(warning, notebook) + '\n';
        return text;
    }

    /// Runs a notebook's cells with this source.
    std::string run(const std::string& source, const std::string& cells)
    {
        return run({.notebook = notebookOf(source, cells)});
    }

    static Notebook notebookOf(const std::string& source, const std::string& cells)
    {
        Notebook made = parseNotebook("format = 1\n" + cells, "test.kpad");
        made.program.source = source;
        return made;
    }

    /// An array's elements after the last run; none if it has no result.
    std::vector<double> values(const std::string& name) const
    {
        const ArrayResult* array = findNamed(outcome.report.arrays, name);
        if (!array || !array->after)
            return {};
        const Array doubles = convert(array->after->array, DType::Float64).array;
        return {doubles.values<double>().begin(), doubles.values<double>().end()};
    }
};

using Values = std::vector<double>;

} // namespace kernelpad::test
