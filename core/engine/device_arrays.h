#pragma once

#include <kernelpad/engine/buffer_or_image.h>
#include <kernelpad/engine/job.h>
#include <kernelpad/engine/poison.h>

#include <set>

namespace kernelpad {

/// The notebook's arrays during one run. Transfers are counted in the job's report.
class DeviceArrays {
public:
    enum class Protection {
        Guarded, ///< guard bytes around each buffer, and poison in the outputs
        Bare,    ///< buffers of just the arrays' sizes and untouched outputs, for the simulator
    };

    using Held = std::map<std::string, HeldArray>;

    /// Uploads the inputs among `names`. An array that is in `held`, from an earlier frame, starts
    /// with those values instead.
    DeviceArrays(Job& job, const std::set<std::string>& names,
                 Protection protection = Protection::Guarded, const Held& held = {});

    /// The present values of the arrays that the steps may have changed, for a later frame.
    Held held();
    /// Whether each array of `held` is among `names`, and has the same type and shape in this job.
    static bool canHold(const Job& job, const std::set<std::string>& names, const Held& held);

    /// Keeps a copy of each input on the device, for `restore`, instead of uploading it each time.
    void keepCopies();
    /// Gives inputs their first values again: `all` of them, or those that a step may have changed.
    void restore(bool all);
    /// From now on `checkGuards` does nothing.
    void ignoreGuards() { guarded_ = false; }

    const Buffer& asBuffer(const std::string& name);
    /// Gives the binding the size of the memory that a swap has brought under the array's name.
    void fitToMemory(BufferBinding& binding) const;
    /// The buffer that a kernel gets for this binding. A part that isn't aligned for a sub-buffer
    /// is a copy, which `takeBack` writes back into the array after the launch.
    Buffer partOf(const BufferBinding& binding);
    void takeBack(const BufferBinding& binding, const Buffer& part);
    const Image& asImage(const ImageBinding& binding);
    /// Call it for each buffer or image that a kernel may write to, before the launch.
    void willBeWritten(const Binding& binding, const TypeLayout& type);
    void swap(const std::string& first, const std::string& second);
    void assign(const std::string& name, const Array& values);

    /// As the array is now, in its own shape even if a swap has given it other memory.
    Array contents(const ArrayDef& array) { return contents(array, Reading::ForSteps); }
    std::vector<std::byte> bytesAt(const std::string& name, std::size_t offset, std::size_t count);
    /// The report's arrays, with what they hold now as `after`.
    std::vector<ArrayResult> snapshot();
    /// Gives each array of the report its `after`. Only `confirmUnwritten` may follow.
    void readBack();
    /// Calls `runSteps` on the first inputs and on outputs with another poison, and so corrects
    /// which elements of the report's arrays count as unwritten.
    void confirmUnwritten(const std::function<void()>& runSteps);

    /// Throws an Overrun error that blames `culprit` for any write outside a buffer since the last
    /// call. `global` is the launch's size, if there was just one.
    void checkGuards(std::string_view culprit, const Shape& global);

private:
    struct Entry {
        BufferOrImage memory;
        std::optional<Poison> poison; ///< of an output; it moves with a swap
        bool changed = false;         ///< it may differ from its input
        bool unchecked = false;       ///< a kernel has had it since its guards were read
        TypeLayout writtenAs;         ///< the element type of the last kernel that could write it
        std::string home;             ///< the array that it was made for
    };

    /// What values are read for. Those to show are read straight into the files that the client
    /// maps. After `ToShowLast` the device's copy may be gone.
    enum class Reading { ForSteps, ToShow, ToShowLast };

    Entry makeEntry(const ArrayDef& array, std::optional<GuardedBuffer> buffer,
                    const Array* values);
    Array read(Entry& entry, Reading reading);
    Array contents(const ArrayDef& array, Reading reading);
    void announce(const char* verb, const std::string& name) const;
    ArrayValues valuesOf(const ArrayResult& result, Reading reading);
    /// The poison to look for. Any float array may have been given it by a copy. In an integer
    /// array it is an ordinary number, so it counts only if that array started as poison.
    std::optional<Poison> poisonOf(const ArrayResult& result) const;
    /// As `contents`, but without the poison that is left in the padding of vectors and structs.
    Array cleanContents(const ArrayResult& result, Reading reading);
    ArrayValues shared(const Array& values, const std::optional<Array>& unwritten) const;

    Job& job_;
    std::map<std::string, Entry> entries_;
    std::map<std::string, Buffer> copies_;
    bool guarded_;
};

} // namespace kernelpad
