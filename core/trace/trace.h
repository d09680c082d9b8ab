#pragma once

#include <kernelpad/model/arrays/array.h>
#include <kernelpad/trace/access_counts.h>

// What each work-item of one launch read and wrote.

namespace kernelpad {

/// An NDRange. Its sizes and ids have dimension 0 first, as in OpenCL. Work-items and work-groups
/// are also numbered from 0 with dimension 0 fastest, whatever the offset.
struct LaunchRange {
    Shape global;
    Shape local;
    Shape offset; ///< empty, or as long as `global`

    Shape groups() const; ///< how many along each dimension
    std::size_t groupCount() const { return elementCount(groups()); }
    /// The last work-group along a dimension is smaller where `local` doesn't divide `global`.
    Shape localOf(std::uint64_t group) const;
    std::size_t groupSize(std::uint64_t group = 0) const { return elementCount(localOf(group)); }

    Shape globalId(std::uint64_t item) const; ///< get_global_id, so with the offset
    /// The other way round; an empty id is the first. Throws a Usage error if the launch has no
    /// such work-item.
    std::uint64_t numberOf(const Shape& globalId) const;
    /// A work-item's place in its work-group, from 0.
    std::size_t rankOf(std::uint64_t item) const;
    Shape localId(std::uint64_t item) const;
    Shape groupId(std::uint64_t group) const;
    std::uint64_t groupOf(std::uint64_t item) const;
    /// The number of a work-group's `index`-th work-item.
    std::uint64_t itemOf(std::uint64_t group, std::size_t index) const;
    /// Sets `items` to the numbers of all of them.
    void listItems(std::uint64_t group, std::vector<std::uint64_t>& items) const;

    bool operator==(const LaunchRange&) const = default;
};

/// "6", or "(3, 1)" in more dimensions.
std::string formatId(const Shape& id);

/// Memory that a kernel reaches by a name: a pointer or image argument, or a __local or __constant
/// variable. Each work-group has its own copy of a local one.
struct TracedArray {
    std::string name;          ///< the kernel's name for it
    std::string notebookArray; ///< the array that was passed, if one was
    AddressSpace space = AddressSpace::Global;
    std::string typeName; ///< of an element, as the kernel sees it: "float4"
    TypeLayout type;      ///< `size` is never 0; `lanes` is a vector's width
    /// Counted in elements of `type`, slowest axis first. It is the declared shape, or else the
    /// notebook array's shape adapted to `type`. Empty for a plain variable.
    Shape shape;
    bool declared = false; ///< in the source, and not an argument
    std::size_t start = 0; ///< the bytes of `notebookArray` before the part that was passed

    std::size_t size() const { return elementCount(shape); }
    bool isLocal() const { return space == AddressSpace::Local; }
    /// As the kernel would write it: "a[70]" for a pointer, "tile[4][6]" for a declared array.
    std::string elementName(std::int64_t element) const;
    /// Of these bytes: "t[3]", "p[2].mass", "v[1].y", "a[4] to a[7]"
    std::string partName(std::int64_t element, std::size_t within, std::size_t bytes) const;
    /// The type that goes with that name.
    TypeLayout partType(std::size_t within, std::size_t bytes) const;

    bool operator==(const TracedArray&) const = default;
};

/// The element that holds this byte, and the byte's place in it. It may lie before the array.
std::pair<std::int64_t, std::uint32_t> elementAt(const TracedArray& array, std::int64_t offset);

/// One read, write or atomic by one work-item.
struct Access {
    std::uint64_t item = 0;
    std::int64_t element = 0;  ///< flat; outside the array only if `outside`
    std::uint32_t within = 0;  ///< bytes into the element, for a field or a vector's component
    std::uint32_t bytes = 0;   ///< may cover several elements, as vload4 does
    std::uint32_t value = 0;   ///< where its bytes start in Trace::values
    std::uint32_t phase = 0;   ///< how many barriers its work-group had passed
    std::uint32_t line = 0;    ///< index into Trace::lines
    std::uint32_t request = 0; ///< the number of its request; see access_counts.h
    std::uint16_t array = 0;   ///< index into Trace::arrays
    AccessKind kind = AccessKind::Read;
    /// Whether the value is known. It is `Skipped` if it depends on work that was not simulated.
    enum class State : std::uint8_t { Known, Outside, Uninitialised, Skipped } state = State::Known;
    bool races = false; ///< it takes part in a data race, as Check judges one

    bool outside() const { return state == State::Outside; }
    /// In bytes from the start of its array.
    std::int64_t offsetIn(const TracedArray& target) const
    {
        return element * static_cast<std::int64_t>(target.type.size) + within;
    }
};

struct TracedGroup {
    std::uint64_t group = 0;
    /// The barriers that it passed, as indices into Trace::lines: phase p ends at `barriers[p]`.
    std::vector<std::uint32_t> barriers;
};

/// The recorded accesses of one launch, and the arrays and lines that they refer to.
struct Trace {
    std::string kernel;
    LaunchRange range;
    std::vector<TracedArray> arrays; ///< the arguments in order, then what is declared and was used
    std::vector<SourceLine> lines;
    std::vector<TracedGroup> groups; ///< those that were recorded, in ascending order
    LaunchCounts counts;
    /// Sentences on what is missing: the cap was reached, or earlier steps ran only in part.
    std::vector<std::string> limits;
    Array records; ///< the bytes of `accesses()`
    Array values;

    /// By work-group, then phase, then work-item, and then in the order of the program.
    std::span<const Access> accesses() const;
    /// One more than the most barriers that any work-group passed.
    std::size_t phases() const;
    /// How many elements the access touches, from `element` on.
    std::size_t extent(const Access& access) const;
    /// Its TracedArray::partName.
    std::string describeTarget(const Access& access) const;
    /// What was read or written, or what an atomic left: "0.25", "(1, 2, 3, 4)", "uninitialised".
    std::string describeValue(const Access& access) const;
    /// The counts of the accesses of one request, in the trace's order.
    AccessCounts countRequest(std::span<const Access> request) const;
};

} // namespace kernelpad
