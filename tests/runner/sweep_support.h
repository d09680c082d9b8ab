#pragma once

#include "support/race.h"
#include "support/worker.h"

#include <kernelpad/runner/sweep/sweep.h>

namespace kernelpad::test {

inline SweepRequest sweepOf(const std::string& text)
{
    return {{.notebook = parseNotebook(text, "test.kpad")}};
}

/// "main ok; quick wrong"
inline std::string outcomes(const SweepResult& result)
{
    std::string text = result.error ? result.error->message : "";
    for (const SweepTrial& trial : result.trials)
        text += (text.empty() ? "" : "; ") + trial.label + ' ' +
                std::string(trial.isOk() ? "ok" : describeFault(trial));
    return text;
}

inline std::string winner(const SweepResult& result)
{
    return result.best ? result.trials.at(*result.best).label : "none";
}

inline SweepResult runSweep(Client& client, SweepRequest request, std::size_t stopAfter = SIZE_MAX)
{
    QEventLoop loop;
    SweepResult result;
    std::size_t tried = 0;
    std::optional<Sweep> running;
    const auto onProgress = [&](const Progress&) {
        if (tried == stopAfter)
            QTimer::singleShot(300, &loop, [&] { running->stop(); });
    };
    running.emplace(client, std::move(request),
                    SweepObserver{onProgress,
                                  [&](const SweepResult& ended) {
                                      result = ended;
                                      loop.quit();
                                  },
                                  [&](const SweepResult& soFar) { tried = soFar.trials.size(); }});
    loop.exec();
    return result;
}

} // namespace kernelpad::test
