#include <kernelpad/compute/kernel.h>
#include <kernelpad/ops/built_in/known_outputs.h>
#include <kernelpad/ops/kernel_style.h>
#include <kernelpad/ops/operation.h>

#include <numeric>
#include <set>

namespace kernelpad::detail {
namespace {

class KnownOutputs {
public:
    explicit KnownOutputs(const Context& context)
        : kernel_(Program(context, builtInSource("digest.cl")), "digest"),
          groupSize_(static_cast<std::size_t>(fittingGroupSize(context, 64)))
    {
    }

    bool accepts(const Trial& trial, const Operation& done)
    {
        std::vector<std::uint64_t> digests;
        for (const std::string& name : trial.outputs)
            digests.push_back(digestOf(done.slot(name).buffer(), done.queue()));
        if (!passed_.contains(digests) && !trial.isCorrect(done))
            return false;
        passed_.insert(std::move(digests));
        return true;
    }

private:
    std::uint64_t digestOf(const Buffer& buffer, const Queue& queue)
    {
        // A block fits a CPU's cache, where a group's work-items run one after another.
        constexpr std::size_t blockWords = 16384;
        const std::size_t groups = buffer.size() / 8 / blockWords + 1;
        const DeviceArray sums(queue.context(), DType::UInt64, {groups * groupSize_});
        kernel_.enqueue(queue, {.global = sums.size(), .local = groupSize_}, buffer, buffer.size(),
                        blockWords, sums);
        const auto parts = sums.toVector<std::uint64_t>(queue);
        return std::reduce(parts.begin(), parts.end());
    }

    Kernel kernel_;
    std::size_t groupSize_;
    std::set<std::vector<std::uint64_t>> passed_;
};

} // namespace

TrialMaker rememberingOutputs(const Queue& queue, TrialMaker makeTrial)
{
    return [known = std::make_shared<KnownOutputs>(queue.context()),
            makeTrial = std::move(makeTrial)](const Tuning& tuning) {
        Trial trial = makeTrial(tuning);
        trial.isCorrect = [known, plain = trial](const Operation& done) {
            return known->accepts(plain, done);
        };
        return trial;
    };
}

} // namespace kernelpad::detail
