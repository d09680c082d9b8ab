#pragma once

#include <kernelpad/engine/job.h>
#include <kernelpad/engine/resident.h>

#include <set>

namespace kernelpad {

/// The notebook's arrays during one run. Transfers are counted in the job's report.
class DeviceArrays {
public:
    enum class Protection {
        Guarded, ///< guard bytes around each buffer, and poison in the outputs
        Bare,    ///< buffers of just the arrays' sizes and untouched outputs, for Oclgrind to watch
    };

    /// Uploads the inputs among `names`.
    DeviceArrays(Job& job, const std::set<std::string>& names,
                 Protection protection = Protection::Guarded);

    /// Keeps a copy of each input on the device, for `restore`, instead of uploading it each time.
    void keepCopies();
    /// Gives the inputs that a step may have changed their first values again, or else `all`.
    void restore(bool all);
    /// From now on `checkGuards` does nothing.
    void ignoreGuards() { guarded_ = false; }

    const Buffer& asBuffer(const std::string& name);
    const Image& asImage(const ImageBinding& binding);
    /// Call it for each buffer or image that a kernel may write to, before the launch.
    void willBeWritten(const Binding& binding, const TypeLayout& type);
    void swap(const std::string& first, const std::string& second);

    /// As the array is now.
    Array contents(const ArrayDef& array);
    /// The report's arrays, with what they hold now as `after`.
    std::vector<ArrayResult> snapshot();
    /// Gives each array of the report its `after`, and may warn of outputs that seem unwritten.
    void readBack(bool warn);

    /// Throws an Overrun error that blames `culprit` for any write outside a buffer since the last
    /// call. `global` is the launch's size, if there was just one.
    void checkGuards(std::string_view culprit, const Shape& global);

private:
    struct Entry {
        Resident resident;
        bool changed = false;   ///< it may differ from its input
        bool unchecked = false; ///< a kernel has had it since its guards were read
        TypeLayout writtenAs;
    };

    ArrayValues valuesOf(const ArrayResult& result);
    void warnIfUnwritten(const ArrayDef& array, const Array& values);

    Job& job_;
    std::map<std::string, Entry> entries_;
    std::map<std::string, Buffer> copies_;
    bool guarded_;
};

} // namespace kernelpad
