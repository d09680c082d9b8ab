#include <kernelpad/ui/plots/scene_loader.h>

#include <QScopeGuard>

#include <utility>

namespace kernelpad::ui {
namespace {

/// Reading this many elements takes about a millisecond.
constexpr std::size_t readAtOnce = 400'000;
/// Enough for all three roles and the failures of an RGBA picture, twice.
constexpr std::size_t mostKnown = 32;

} // namespace

SceneLoader::~SceneLoader()
{
    stop();
    job_.reset();
}

void SceneLoader::request(Scene scene)
{
    const std::size_t elements = reuse(scene, known_);
    if (elements <= readAtOnce) {
        stop();
        WorkMeter unwatched;
        complete(scene, unwatched);
        deliver(std::move(scene));
    } else if (job_) {
        if (job_->scene.item->name != scene.item->name || job_->scene.view != scene.view)
            job_->progress.cancel();
        waiting_ = std::move(scene);
    } else {
        start(std::move(scene), elements);
    }
}

void SceneLoader::stop()
{
    waiting_.reset();
    if (job_)
        job_->progress.cancel();
}

void SceneLoader::finish()
{
    while (job_)
        collect();
}

void SceneLoader::keepOnly(std::vector<Array> arrays)
{
    current_ = std::move(arrays);
    prune();
}

double SceneLoader::progress() const
{
    if (!job_ || job_->progress.cancelled())
        return 0;
    return static_cast<double>(job_->progress.done()) / static_cast<double>(job_->elements);
}

void SceneLoader::start(Scene scene, std::size_t elements)
{
    job_ = std::make_unique<Job>();
    job_->scene = std::move(scene);
    job_->elements = elements;
    const auto collectIfCurrent = [this, number = ++jobNumber_] {
        if (job_ && number == jobNumber_)
            collect();
    };
    job_->end = std::async(std::launch::async, [this, collectIfCurrent, job = job_.get()] {
        const auto report = qScopeGuard(
            [&] { QMetaObject::invokeMethod(this, collectIfCurrent, Qt::QueuedConnection); });
        complete(job->scene, job->progress);
    });
}

void SceneLoader::collect()
{
    const std::unique_ptr<Job> job = std::move(job_);
    try {
        job->end.get();
        if (!job->progress.cancelled())
            deliver(std::move(job->scene));
    } catch (const std::bad_alloc&) {
        if (!job->progress.cancelled())
            emit failed(tr("There is not enough free memory to plot this array. Close other "
                           "programs, or look at it in the table, which needs none."));
    } catch (const Error& error) {
        if (!job->progress.cancelled())
            emit failed(QString::fromUtf8(error.what()));
    }
    if (waiting_)
        request(*std::exchange(waiting_, std::nullopt));
}

void SceneLoader::deliver(Scene scene)
{
    for (const std::vector<PlotTrace>* traces : {&scene.traces, &scene.failures}) {
        for (const PlotTrace& trace : *traces) {
            if (!trace.pyramid)
                continue;
            std::erase_if(known_, [&](const PlotTrace& old) { return old.plane == trace.plane; });
            known_.insert(known_.begin(), trace);
        }
    }
    prune();
    emit ready(std::make_shared<const Scene>(std::move(scene)));
}

void SceneLoader::prune()
{
    const auto isGone = [this](const Array& array) {
        return std::ranges::none_of(current_,
                                    [&](const Array& kept) { return sharesElements(array, kept); });
    };
    std::erase_if(known_, [&](const PlotTrace& trace) {
        return std::ranges::any_of(trace.plane.arrays(), isGone);
    });
    known_.resize(std::min(known_.size(), mostKnown));
}

} // namespace kernelpad::ui
