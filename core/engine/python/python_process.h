#pragma once

#include <kernelpad/notebook/python/python_call.h>
#include <kernelpad/protocol/array_files.h>

#include <QJsonObject>

#include <memory>

class QProcess;

namespace kernelpad {

/// The user's own Python, as a child of the worker that ends with it. It starts at the first call,
/// and then stays. It runs resources/python/serve.py, which describes the protocol.
class PythonProcess {
public:
    explicit PythonProcess(ArrayFiles& files);
    ~PythonProcess();

    /// The next call runs the code from its top again, so that no state is left from an earlier
    /// run.
    void forgetModule() { loaded_.reset(); }

    /// With `keepsFiles`, the results stay where the client can map them. Throws a Python error,
    /// which for an exception has its line.
    PythonAnswer call(const PythonCode& code, const std::filesystem::path& folder,
                      const PythonCall& call, bool keepsFiles);

private:
    void start();
    /// Nothing if the process has ended.
    std::optional<QJsonObject> awaitReply();
    [[noreturn]] void failAfterExit(const std::string& what);

    ArrayFiles& files_;
    std::unique_ptr<QProcess> process_;
    QByteArray received_;
    std::optional<std::vector<SourcePart>> loaded_;
};

} // namespace kernelpad
