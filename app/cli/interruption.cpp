#include "interruption.h"

#include <csignal>

namespace kernelpad::cli {
namespace {

volatile std::sig_atomic_t& flag()
{
    static volatile std::sig_atomic_t interrupted = 0;
    return interrupted;
}

} // namespace

Interruption::Interruption(std::function<void()> stop)
    : before_(std::signal(SIGINT, [](int) { flag() = 1; }))
{
    poll_.callOnTimeout([this, stop = std::move(stop)] {
        if (!happened())
            return;
        poll_.stop();
        stop();
    });
    poll_.start(100);
}

Interruption::~Interruption()
{
    std::signal(SIGINT, before_);
}

bool Interruption::happened()
{
    return flag() != 0;
}

} // namespace kernelpad::cli
