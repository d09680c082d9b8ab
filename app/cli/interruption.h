#pragma once

#include <QTimer>

#include <functional>

namespace kernelpad::cli {

/// While it lives, Ctrl+C doesn't end the program, so that a long verb can print what it has.
class Interruption {
public:
    /// `stop` is called from the event loop, once.
    explicit Interruption(std::function<void()> stop);
    ~Interruption();

    /// True as soon as the signal has come, even before `stop` is called.
    static bool happened();

private:
    void (*before_)(int);
    QTimer poll_;
};

inline constexpr auto interruptionWarning = "It was interrupted, so these results are not all.";

} // namespace kernelpad::cli
