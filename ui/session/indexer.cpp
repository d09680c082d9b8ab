#include <kernelpad/ui/session/indexer.h>
#include <kernelpad/ui/session/session.h>

namespace kernelpad::ui {

Indexer::Indexer(Session& session, QObject* parent)
    : QObject(parent), session_(session), worker_(session.scratch())
{
    connect(&session, &Session::buildEnded, this, &Indexer::follow);
}

void Indexer::follow()
{
    const std::optional<BuildResult>& build = session_.state().build;
    if (!build || !session_.device()) {
        basis_ = {};
        worker_.abandon();
        return emit indexed(nullptr);
    }
    IndexRequest request{session_.request(), *session_.device()};
    if (std::exchange(
            basis_, {build->sources, build->skippedLines, request.run.notebook.program}) == basis_)
        return;
    // Without an index the editor still works, so a failure needs no message of its own.
    const auto onEnd = [this](const Ending& ending) {
        if (const auto* index = std::get_if<Boxed<SourceIndex>>(&ending.answer))
            emit indexed(*index);
    };
    worker_.send(std::move(request), {.onEnd = onEnd}, std::chrono::minutes(1));
}

} // namespace kernelpad::ui
