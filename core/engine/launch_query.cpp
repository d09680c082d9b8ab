#include <kernelpad/engine/launch_query.h>
#include <kernelpad/engine/step_runner.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/notebook/binding/resolve.h>
#include <kernelpad/notebook/operations/operations.h>

#include <fmt/format.h>

namespace kernelpad {
namespace {

/// A launch that leaves an element unchanged may still have written it. This many of the latest
/// such launches are kept as possible writers.
constexpr std::size_t mostUnsureWriters = 3;

/// Runs the steps for a LaunchQuery. It stops at the wanted launch, and notes on the way which
/// launches may have written the wanted element.
class QueryRun {
public:
    QueryRun(const LaunchQuery& query, Job& job, const Plan& plan, LaunchAnswer& answer)
        : query_(query), job_(job), plan_(plan), answer_(answer), arrays_(job, plan.onDevice),
          steps_(job, plan, arrays_,
                 {.beforeKernel = std::bind_front(&QueryRun::beforeKernel, this),
                  .beforeOperation = std::bind_front(&QueryRun::beforeOtherStep, this),
                  .afterLaunch = [this](const StepPath&, const CommandTime&) { afterLaunch(); },
                  .afterPass = std::bind_front(&QueryRun::afterPass, this),
                  .beforePython = std::bind_front(&QueryRun::beforeOtherStep, this)})
    {
        arrays_.ignoreGuards();
    }

    void run()
    {
        if (query_.element) {
            element_ = placeOf(*query_.element, job_.workspace);
            // A swap may bring another array under the element's name.
            for (const std::string& name : plan_.onDevice)
                if (name == query_.element->array || isSwapped(job_.notebook(), name))
                    histories_[name].value =
                        arrays_.bytesAt(name, element_.offset, element_.itemBytes);
        }
        try {
            steps_.run();
        } catch (const Reached&) { // NOLINT(bugprone-empty-catch): the rest isn't wanted
        }
        if (query_.element)
            answer_.writers = histories_[query_.element->array].writers;
    }

private:
    /// Thrown at the wanted launch, to leave the steps.
    struct Reached {};

    /// The element's latest value in one array's memory, and the launches that may have written it.
    struct History {
        std::vector<std::byte> value;
        std::vector<ElementWriter> writers;
    };

    void begin(const StepPath& path)
    {
        current_ = {path, passes_[path]++};
        written_.clear();
    }

    bool beforeKernel(const StepPath& path, const Launch& launch)
    {
        begin(path);
        if (current_ == query_.stopAt) {
            keepState();
            throw Reached();
        }
        std::erase_if(answer_.lastLaunches, [&](const LaunchId& old) { return old.step == path; });
        answer_.lastLaunches.insert(answer_.lastLaunches.begin(), current_);
        for (std::size_t i = 0; i < launch.args.size(); ++i)
            if (const std::string* array = arrayOf(launch.args[i]);
                array && launch.kernel->args[i].writable)
                written_.insert(*array);
        return true;
    }

    bool beforeOtherStep(const StepPath& path)
    {
        begin(path);
        for (const StepArgument& argument :
             argumentsOf(job_.notebook(), *findStep(job_.notebook(), path), {}))
            if (argument.mayWrite)
                written_.insert(argument.array);
        return true;
    }

    void afterLaunch()
    {
        for (auto& [name, history] : histories_) {
            if (!written_.contains(name))
                continue;
            const std::vector<std::byte> now =
                arrays_.bytesAt(name, element_.offset, element_.itemBytes);
            const bool changed = std::exchange(history.value, now) != now;
            std::vector<ElementWriter>& writers = history.writers;
            if (changed)
                writers.clear();
            writers.insert(writers.begin(), {current_, name, changed});
            if (writers.size() > mostUnsureWriters && !writers[mostUnsureWriters].isSure)
                writers.erase(writers.begin() + mostUnsureWriters);
        }
    }

    bool afterPass(const StepPath& path, std::size_t)
    {
        const std::vector<std::string>& names = findStepAs<LoopStep>(job_.notebook(), path)->swap;
        for (std::size_t i = 0; i < names.size(); i += 2)
            if (histories_.contains(names[i]) && histories_.contains(names[i + 1]))
                std::swap(histories_[names[i]], histories_[names[i + 1]]);
        return true;
    }

    void keepState()
    {
        LaunchState& state = answer_.state.emplace(LaunchState{current_, steps_.counters()});
        for (const ArrayResult& array : arrays_.snapshot())
            if (plan_.onDevice.contains(array.name))
                state.arrays[array.name] = *array.after;
    }

    const LaunchQuery& query_;
    Job& job_;
    const Plan& plan_;
    LaunchAnswer& answer_;
    DeviceArrays arrays_;
    StepRunner steps_;
    std::map<StepPath, std::size_t> passes_;
    LaunchId current_;
    std::set<std::string> written_; ///< by the current launch, perhaps
    ElementPlace element_;
    std::map<std::string, History> histories_;
};

} // namespace

LaunchAnswer answerQuery(const LaunchQuery& query, OpenDevice& device, Channel& channel)
{
    Job job(query.run, device, channel);
    job.request.depth = RunRequest::Depth::Run;
    job.request.notebook.checks.clear();
    const Plan plan = inspect(job);
    LaunchAnswer answer;
    if (job.report.errors.empty())
        attempt(job.report.errors, {}, [&] { QueryRun(query, job, plan, answer).run(); });
    answer.errors = std::move(job.report.errors);
    return answer;
}

ElementPlace placeOf(const ElementId& element, const Workspace& workspace)
{
    const ArrayType& layout = workspace.layout(workspace.definition(element.array));
    const std::size_t size = itemSize(layout.dtype);
    const Shape lengths =
        element.index.size() == 1 ? Shape{elementCount(layout.shape)} : layout.shape;
    bool fits = element.index.size() == lengths.size();
    std::size_t flat = 0;
    for (std::size_t axis = 0; fits && axis < lengths.size(); ++axis) {
        const std::size_t index = element.index[axis] / (element.countsBytes ? size : 1);
        fits = index < lengths[axis];
        flat = flat * lengths[axis] + index;
    }
    if (!fits)
        throw usageError("There is no element {}[{}] in an array of shape {}.", element.array,
                         fmt::join(element.index, ", "), formatShape(layout.shape));
    return {flat * size, size, layout.bytes(),
            element.array + formatShape(unravelIndex(flat, layout.shape))};
}

} // namespace kernelpad
