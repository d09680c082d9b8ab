#pragma once

#include <kernelpad/capture/captured.h>
#include <kernelpad/notebook/notebook.h>

namespace kernelpad {

/// Turns one captured launch into NAME.kpad, with its source and arrays in the folder NAME. That
/// takes two stages, as the arguments' types are known only once the program has been built.
class LaunchNotebook {
public:
    /// Chooses a name that `out` doesn't have yet, and moves the source there. The notebook then
    /// has only its program. `program` is what the notes call the one that was captured.
    LaunchNotebook(CapturedLaunch launch, std::filesystem::path out, const std::string& program);

    /// Adds the arrays, the step and the checks. Throws an Input error for an argument that a
    /// notebook can't have.
    void addLaunch(const KernelSignature& kernel, std::string_view source);

    const Notebook& notebook() const { return notebook_; }
    std::filesystem::path file() const { return out_ / (name_ + ".kpad"); }

    /// The arrays whose first values may not matter. As outputs, they can't pass their checks by
    /// holding the results of an earlier launch.
    const std::vector<std::string>& likelyOutputs() const { return likelyOutputs_; }
    Notebook withOutputs(const std::vector<std::string>& names) const;

    /// Writes the notebook with these outputs, and `remark` at the end of its notes.
    void save(const std::vector<std::string>& outputs, const std::string& remark) const;
    /// Removes all that it has written.
    void discard() const;

private:
    Setting bindMemory(const KernelArgument& argument, const intercept::RecordedArgument& given);
    void addArray(const KernelArgument& argument, std::size_t memory);
    std::string store(std::size_t memory, std::string_view kind, const std::string& name) const;
    void addChecks(const KernelSignature& kernel, std::string_view source);

    CapturedLaunch launch_;
    std::filesystem::path out_;
    std::string name_;
    Notebook notebook_;
    std::map<std::size_t, std::pair<std::string, ArrayType>> arrays_; ///< by memory
    std::vector<std::string> likelyOutputs_;
};

} // namespace kernelpad
