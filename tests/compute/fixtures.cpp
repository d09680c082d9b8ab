#include "fixtures.h"

#include <kernelpad/compute/status.h>

#include <QProcess>

namespace kernelpad::test {

Gate::Gate(const Queue& queue)
{
    cl_int status = CL_SUCCESS;
    event_ = Handle<cl_event>::adopt(clCreateUserEvent(queue.context().handle(), &status));
    checkStatus(status, "Making a gate");
    queue.waitFor({Event(event_.get())});
}

void Gate::open()
{
    if (event_)
        clSetUserEventStatus(event_.get(), CL_COMPLETE);
    event_ = {};
}

bool inOwnProcess(const QString& suite, const QMap<QString, QString>& variables)
{
    constexpr const char* marker = "KERNELPAD_TEST_CHILD";
    if (qEnvironmentVariableIsSet(marker))
        return true;
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert(marker, "1");
    environment.remove("KERNELPAD_DEVICE");
    environment.remove("PYOPENCL_CTX");
    for (auto variable = variables.begin(); variable != variables.end(); ++variable)
        environment.insert(variable.key(), variable.value());

    QProcess child;
    child.setProcessEnvironment(environment);
    child.setProcessChannelMode(QProcess::MergedChannels);
    child.start(QCoreApplication::applicationFilePath(), {suite, QTest::currentTestFunction()});
    const bool passed = child.waitForFinished(300'000) &&
                        child.exitStatus() == QProcess::NormalExit && child.exitCode() == 0;
    if (!passed)
        QTest::qFail(child.readAll().constData(), __FILE__, __LINE__);
    return false;
}

} // namespace kernelpad::test
