#pragma once

#include "support/test.h"

#include <kernelpad/compute/queue.h>

#include <QMap>

#include <numeric>

namespace kernelpad::test {

/// 0, 1, 2, …, or from `first` on.
template <typename T>
std::vector<T> counting(std::size_t count, T first = 0)
{
    std::vector<T> values(count);
    std::iota(values.begin(), values.end(), first);
    return values;
}

/// Holds back a queue's later commands until it is opened or goes.
class Gate {
public:
    explicit Gate(const Queue& queue);
    Gate(const Gate&) = delete;
    Gate& operator=(const Gate&) = delete;
    ~Gate() { open(); }

    void open();

private:
    Handle<cl_event> event_;
};

/// Drivers read their variables once, so a test that sets some needs a process of its own. Returns
/// true in that process. Here it runs the current test function there, and returns false.
bool inOwnProcess(const QString& suite, const QMap<QString, QString>& variables);

} // namespace kernelpad::test
