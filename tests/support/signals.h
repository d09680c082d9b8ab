#pragma once

#include <QTest>

#include <csignal>

namespace kernelpad::test {

/// Fails the test if the process has gone: its id is then 0, which to kill() means our own group.
inline void sendSignal(qint64 process, int signal)
{
    QVERIFY2(process > 0, "The process to signal is not running.");
    kill(static_cast<pid_t>(process), signal);
}

} // namespace kernelpad::test
