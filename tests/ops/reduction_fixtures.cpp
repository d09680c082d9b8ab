#include "reduction_fixtures.h"

#include <fmt/core.h>

namespace kernelpad::test {

std::string RowCase::describe() const
{
    return fmt::format("{} x {} + {}, columns {} to {}", rows, columns, padding, range.first,
                       end());
}

std::vector<RowCase> randomRowCases(std::size_t count, std::size_t rows, std::size_t columns)
{
    std::mt19937 random(static_cast<unsigned>(rows + columns));
    // As many small numbers as large ones.
    const auto upTo = [&](std::size_t most) {
        return draw(random, 1, std::max<std::size_t>(most >> draw(random, 0, 5), 1));
    };
    std::vector<RowCase> cases(count);
    for (RowCase& each : cases) {
        each = {upTo(rows), upTo(columns), random() % 2 == 0 ? 0 : upTo(9)};
        if (random() % 2 == 0) {
            each.range.first = random() % each.columns;
            each.range.end = each.range.first + 1 + random() % (each.columns - each.range.first);
        }
    }
    return cases;
}

HostArray runGuarded(Operation& operation, const std::map<std::string, HostArray>& inputs,
                     std::size_t padding, std::size_t smallScratch)
{
    const Queue& queue = operation.queue();
    // The simulator sees every stray access itself, reads too.
    const bool simulated = isSimulator(queue.device().info());
    std::map<std::string, GuardedArray> guarded;
    for (const auto& [name, slot] : operation.visibleSlots()) {
        Shape padded = slot.shape();
        padded.back() += name == "scratch" ? 0 : padding;
        slot.adopt(simulated ? DeviceArray(queue.context(), slot.type(), slot.shape(), padded)
                             : guarded.try_emplace(name, queue, slot.type(), slot.shape(), padded)
                                   .first->second.array());
        if (inputs.contains(name))
            slot.array().set(queue, inputs.at(name));
        if (name == "scratch" && slot.requiredBytes() > smallScratch &&
            10 * slot.requiredBytes() >= inputs.at("src").bytes().size())
            throw Error(ErrorKind::Check, "Too much scratch memory: " + slot.describe());
    }

    operation.run();
    // A second run starts with what the first left in the scratch memory.
    if (guarded.contains("scratch"))
        operation.run();
    HostArray result(operation.slot("dest").type(), operation.slot("dest").shape());
    operation.array("dest").get(queue, result);

    for (const auto& [name, array] : guarded)
        if (!array.guardsAreIntact() || !array.paddingIsIntact())
            throw Error(ErrorKind::Overrun, "A kernel wrote outside the elements of " + name);
    return result;
}

std::vector<KernelStyle> stylesToTest(const Context& context)
{
    if (context.device().info().platform == "rusticl")
        return {KernelStyle::Gpu};
    return {KernelStyle::Gpu, KernelStyle::Cpu};
}

void addStyleRows()
{
    QTest::addColumn<bool>("gpu");
    for (const KernelStyle style : stylesToTest(Context()))
        QTest::newRow(styleName(style).c_str()) << (style == KernelStyle::Gpu);
}

KernelStyle fetchStyle()
{
    QFETCH(bool, gpu);
    return gpu ? KernelStyle::Gpu : KernelStyle::Cpu;
}

void addFormRows()
{
    addStyleRows();
    if (Context().device().info().platform == "NVIDIA CUDA")
        QTest::newRow("portable") << true;
}

Tuning fetchTuning()
{
    return qstrcmp(QTest::currentDataTag(), "portable") == 0 ? Tuning{{"NVIDIA", 0}} : Tuning();
}

std::vector<std::size_t> awkwardLengths(std::size_t longest)
{
    std::vector<std::size_t> lengths{0, 1, 2, 31, 33, 257, 4095, 4096, 4097, 8192, 8193, 65'537};
    std::erase_if(lengths, [&](std::size_t length) { return length >= longest; });
    std::mt19937 random(1);
    for (int i = 0; i < 4; ++i)
        lengths.push_back(draw(random, 1, longest / 4));
    lengths.push_back(longest);
    return lengths;
}

} // namespace kernelpad::test
