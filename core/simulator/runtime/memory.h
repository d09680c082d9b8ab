#pragma once

#include <kernelpad/simulator/runtime/call.h>

namespace kernelpad::simulator {

struct ImageLayout;

/// The host's memory behind a region that isn't private.
struct Backing {
    std::byte* data = nullptr;
    std::size_t size = 0;
    /// Where the kernel sees it. Arguments that are given one buffer have one address.
    std::uint64_t address = 0;
    const ImageLayout* image = nullptr;
};

/// Carries out the accesses of one launch, if they are valid, and tells the listener of them.
class Memory {
public:
    /// `backings` has an entry for each region before the private ones. `listener` may be null.
    Memory(const KernelCode& code, std::span<const Backing> backings, SimulationListener* listener,
           Registers& registers);

    /// The memory for one work-item's private variables, and in a check for their taints too.
    std::size_t frameBytes() const { return code_.privateBytes * (listener_ ? 2 : 1); }
    /// The accesses from now on are this work-item's.
    void enter(std::uint32_t item, std::byte* frame)
    {
        item_ = item;
        frame_ = frame;
    }

    /// From now on `steps` is told of every access, including those to private memory.
    void tell(StepListener& steps) { steps_ = &steps; }

    Moment momentAt(std::uint32_t site) const { return {item_, site, sites_[site].line}; }

    // These load into, or store from, the first operand of the registers. The forms for a word
    // (a scalar of four bytes) do the same as the others, only faster.
    void loadWord(std::uint32_t site, std::uint64_t address, Taint addressTaint);
    template <bool isWord>
    void load(std::uint32_t number, std::uint64_t address, Taint addressTaint);
    template <bool isWord>
    void store(std::uint32_t number, std::uint64_t address, Taint addressTaint);

    /// Returns the worst taint of the bytes.
    Taint read(std::uint32_t site, Pointer from, std::span<std::byte> bytes);
    void write(std::uint32_t site, Pointer to, std::span<const std::byte> bytes, Taint taint);
    void copy(std::uint32_t site, Pointer to, Pointer from, std::uint64_t bytes, bool byGroup);
    void fill(const Call& call);
    /// Carries out an atomic function. Returns whether it changed the value.
    bool update(const Call& call, Release release);
    /// The private variable has no value any more.
    void forget(Pointer variable);
    /// Tells the step listener of an Assign.
    void assign(const Call& call);
    /// Returns the taint for an early read of a variable that has no memory.
    Taint readVariable(std::uint32_t site);
    /// Makes the next access invalid, because of this index.
    void refuseIndex(MemoryAccess::BadIndex index) { badIndex_ = index; }

    AddressSpace spaceOf(Pointer pointer) const;
    /// Null if the pointer isn't that of an image.
    const ImageLayout* imageAt(Pointer pointer) const;
    /// Up to the first zero, or the region's end.
    std::string_view textAt(Pointer pointer) const;

private:
    struct Place : Backing {
        std::uint32_t array = MemoryAccess::nowhere; ///< the listener's, once it knows of it
        bool isPrivate = false;
        bool isWatched = false; ///< the listener hears of every access
        std::size_t start = 0;  ///< of a private one, in the frame
    };

    /// An access that is under way.
    struct Attempt {
        std::uint32_t site = 0;
        std::uint32_t region = 0;
        Taint addressTaint = taint::clean; ///< passes on to the value that is moved
        std::byte* data = nullptr;         ///< null if it is invalid
        MemoryAccess::BadIndex badIndex;
        MemoryAccess access;
    };

    std::uint32_t regionOf(Pointer pointer) const;
    void begin(Attempt& attempt, std::uint32_t site, Pointer pointer, std::uint32_t bytes,
               AccessKind kind);
    void get(Attempt& attempt, std::byte* to, Taint* taints);
    void put(Attempt& attempt, const std::byte* from, Taint* taints);
    void report(Attempt& attempt, Taint* taints);
    void tellSteps(const Attempt& attempt, const Taint* taints);
    Taint blameUnwritten(Attempt& attempt);
    std::uint32_t arrayOf(std::uint32_t region);

    const KernelCode& code_;
    const Site* sites_; ///< code_.sites.data(), which saves a load in each access
    SimulationListener* listener_;
    StepListener* steps_ = nullptr;
    Registers& registers_;
    std::vector<Place> places_; ///< by region
    std::uint32_t item_ = 0;
    std::byte* frame_ = nullptr;
    std::optional<MemoryAccess::BadIndex> badIndex_;
    std::vector<std::byte> bytes_; ///< a buffer for copies and fills
    std::vector<Taint> taints_;
};

} // namespace kernelpad::simulator
