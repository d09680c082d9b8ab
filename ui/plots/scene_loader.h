#pragma once

#include <kernelpad/ui/plots/scene.h>

#include <QObject>

#include <future>

namespace kernelpad::ui {

/// Completes scenes off the window's thread, one at a time, and remembers the work for later ones.
///
/// A request for another array or view cancels the one in hand. Any other waits for it, replacing
/// whatever waited before, so a plot keeps moving even if values arrive faster than they are read.
class SceneLoader : public QObject {
    Q_OBJECT

public:
    using QObject::QObject;
    ~SceneLoader() override;

    /// A scene that takes less time than handing it to a thread is ready before this returns.
    void request(Scene scene);
    /// Drops all requests.
    void stop();
    /// Blocks until the last request is ready.
    void finish();
    /// Lets go of the work on all other arrays than these, and so of their memory.
    void keepOnly(std::vector<Array> arrays);

    bool busy() const { return waiting_ || (job_ && !job_->progress.cancelled()); }
    /// From 0 to 1.
    double progress() const;

signals:
    void ready(const std::shared_ptr<const kernelpad::ui::Scene>& scene);
    void failed(const QString& message);

private:
    struct Job {
        Scene scene;
        std::size_t elements = 0;
        WorkMeter progress;
        std::future<void> end;
    };

    void start(Scene scene, std::size_t elements);
    void collect();
    void deliver(Scene scene);
    void prune();

    std::vector<Array> current_;
    std::vector<PlotTrace> known_; ///< the latest first
    std::optional<Scene> waiting_;
    std::unique_ptr<Job> job_;
    std::size_t jobNumber_ = 0;
};

} // namespace kernelpad::ui
