#pragma once

#include <kernelpad/engine/job.h>
#include <kernelpad/notebook/operations/operations.h>
#include <kernelpad/ops/operation.h>

#include <any>
#include <deque>

// From a notebook's step to the library's operation. Each operation has one function for that, in a
// file of this folder.

namespace kernelpad {

/// What each of those functions is given: the step's launch, and a cache of compiled templates.
struct OperationMaker {
    Job& job;
    const OperationLaunch& launch;

    const Queue& queue() const { return job.device.queue(); }

    /// `Template(context, arguments...)`, which the device keeps for later runs. `key` tells apart
    /// the templates of one operation and dtype.
    template <typename Template, typename... Arguments>
    Template compiled(std::vector<std::string> key, const Arguments&... arguments) const
    {
        constexpr std::size_t kept = 32;
        key.push_back(launch.operation->name);
        key.emplace_back(dtypeName(launch.src().dtype));
        auto& templates = job.device.cache<Templates>();
        for (const auto& [known, made] : templates)
            if (known == key)
                return std::any_cast<Template>(made);
        Template made(queue().context(), arguments...);
        templates.emplace_front(std::move(key), made);
        if (templates.size() > kept)
            templates.pop_back();
        return made;
    }

    /// The latest first.
    struct Templates : std::deque<std::pair<std::vector<std::string>, std::any>> {};
};

/// An operation that is ready for its arrays.
struct MadeOperation {
    std::shared_ptr<Operation> operation;
    /// Only for an operation whose kernels are generated and launched by another library.
    std::function<std::vector<std::string>()> generatedSources;
    /// Only where the data decides how much is written.
    std::function<std::size_t()> bytesFoundByRunning;
};

#define KERNELPAD_DECLARE(Name) MadeOperation make##Name(const OperationMaker& maker);
KERNELPAD_FOR_EACH_OPERATION(KERNELPAD_DECLARE)
#undef KERNELPAD_DECLARE

} // namespace kernelpad
