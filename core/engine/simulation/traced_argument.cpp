#include <kernelpad/engine/simulation/traced_argument.h>

namespace kernelpad {
namespace {

/// The array's shape, in elements of `size` bytes. An element may cover several of the last axes.
Shape shapeIn(const ArrayType& array, std::size_t size)
{
    Shape shape = array.shape;
    std::size_t rowBytes = itemSize(array.dtype);
    while (!shape.empty() && rowBytes % size != 0) {
        rowBytes *= shape.back();
        shape.pop_back();
    }
    if (rowBytes != size || shape.empty())
        shape.push_back(rowBytes / size);
    return shape;
}

/// None for a value or a sampler.
std::optional<TracedArray> describeArgument(const KernelArgument& argument, const Binding& binding,
                                            const Workspace& workspace)
{
    const auto* local = std::get_if<LocalBinding>(&binding);
    if (!local && !arrayOf(binding))
        return std::nullopt;
    TracedArray array{.name = argument.name,
                      .space = argument.space,
                      .typeName = argument.typeName.substr(0, argument.typeName.find('*')),
                      .type = argument.type};
    array.type.size = std::max<std::size_t>(array.type.size, 1);
    if (local) {
        array.shape = {local->bytes / array.type.size};
        return array;
    }

    array.notebookArray = *arrayOf(binding);
    const ArrayType& layout = workspace.layout(workspace.definition(array.notebookArray));
    if (const auto* image = std::get_if<ImageBinding>(&binding)) {
        array.space = AddressSpace::Global;
        array.type = {.kind = TypeLayout::Kind::Number,
                      .size = itemSize(layout.dtype) * image->channels,
                      .scalar = layout.dtype,
                      .lanes = image->channels};
        array.shape = image->size;
    } else if (const auto& buffer = std::get<BufferBinding>(binding); buffer.size) {
        array.shape = {*buffer.size / array.type.size};
        array.start = buffer.start;
    } else {
        array.shape = shapeIn(layout, array.type.size);
    }
    return array;
}

} // namespace

SimulatedStep describeLaunch(const StepPath& path, Launch& launch, const Job& job)
{
    const bool choosesLocal = launch.local.empty();
    if (choosesLocal)
        launch.local = chooseLocalSize(launch.global, job.device.info().maxWorkGroupSize);
    return {path,
            stepTitle(*findStep(job.notebook(), path)),
            {launch.global, launch.local, launch.offset},
            choosesLocal};
}

std::map<std::string, Shadow> initialShadows(const Plan& plan, const Workspace& workspace)
{
    std::map<std::string, Shadow> shadows;
    for (const std::string& name : plan.onDevice)
        shadows.emplace(name,
                        workspace.definition(name).isOutput() ? taint::unwritten : taint::clean);
    return shadows;
}

void addArguments(LaunchMonitor& monitor, const Launch& launch, const Workspace& workspace,
                  std::map<std::string, Shadow>& shadows)
{
    for (std::size_t i = 0; i < launch.args.size(); ++i)
        if (auto array = describeArgument(launch.kernel->args[i], launch.args[i], workspace))
            monitor.addArgument(i, *array,
                                array->notebookArray.empty() ? nullptr
                                                             : &shadows.at(array->notebookArray));
}

} // namespace kernelpad
