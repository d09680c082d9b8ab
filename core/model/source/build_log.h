#pragma once

#include <kernelpad/model/basics/error.h>
#include <kernelpad/model/source/diagnostic.h>
#include <kernelpad/model/source/signature.h>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace kernelpad {

struct AssembledSource;

/// The messages in a driver's log of building `source`, on the user's own files, lines and
/// columns. Repeats, source excerpts and the driver's own chatter are left out.
std::vector<Diagnostic> parseBuildLog(std::string_view log, const AssembledSource& source);

/// Fills in the kernel's registers and spills from NVIDIA's verbose log, if it names them.
void readResourceUsage(std::string_view log, KernelSignature& kernel);

/// "error", "warning" or "note"
std::string_view severityName(Severity severity);
/// "blur.cl:4:32: error: text", less the parts of the place that are unknown.
std::string formatDiagnostic(const Diagnostic& diagnostic);

/// The variable, type or function that the diagnostic says is undeclared, or nothing.
std::string undeclaredName(const Diagnostic& diagnostic);
/// The include that the diagnostic says is missing, or nothing.
std::string missingInclude(const Diagnostic& diagnostic);

/// A program that doesn't compile. `what()` lists the first few errors.
class BuildError : public Error {
public:
    /// If the diagnostics hold no error, one is made from the log, so there is always one to show.
    BuildError(std::vector<Diagnostic> diagnostics, std::string log, int clCode = 0);

    const std::vector<Diagnostic>& diagnostics() const { return details_->diagnostics; }
    /// As the driver wrote it.
    const std::string& log() const { return details_->log; }

private:
    struct Details {
        std::vector<Diagnostic> diagnostics;
        std::string log;
    };

    BuildError(std::shared_ptr<const Details> details, int clCode);

    std::shared_ptr<const Details> details_; ///< shared, since copying an exception must not throw
};

} // namespace kernelpad
