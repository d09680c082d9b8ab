#include <kernelpad/simulator/runtime/code_reports.h>

#include <algorithm>
#include <map>

namespace kernelpad::simulator {

CodeMap codeMapOf(const KernelCode& code, std::size_t sharedRegions)
{
    CodeMap map{.steps = code.steps,
                .places = code.places,
                .hasGlobalAtomics = code.hasGlobalAtomics,
                .hasSubGroupWork = std::ranges::any_of(code.sites, &Site::inSubGroup)};
    for (const Region& region : code.regions) {
        const std::size_t number = map.variables.size();
        const bool isArgument =
            number >= code.firstArgument && number < sharedRegions && region.isUsers;
        map.variables.push_back(
            {region.array, region.isNamed || isArgument, region.isPointer, region.isUsed,
             region.mayBeWritten,
             isArgument ? std::optional(number - code.firstArgument) : std::nullopt});
    }
    return map;
}

std::uint64_t countFlops(const KernelCode& code, std::span<const std::uint64_t> runs)
{
    std::uint64_t flops = 0;
    for (std::size_t block = 0; block < runs.size(); ++block)
        flops += runs[block] * code.blocks[block].flops;
    return flops;
}

std::vector<LineRuns> countLines(const KernelCode& code, std::span<const std::uint64_t> runs)
{
    std::map<int, LineRuns> lines;
    for (std::size_t block = 0; block < runs.size(); ++block) {
        for (const int line : code.blocks[block].lines)
            lines[line].runs = std::max(lines[line].runs, runs[block]);
        for (const int line : code.blocks[block].needlessDoubles)
            lines[line].needlessDouble |= runs[block] > 0;
    }
    std::vector<LineRuns> list;
    for (const auto& [line, counted] : lines)
        list.push_back({line, counted.runs, counted.needlessDouble});
    return list;
}

} // namespace kernelpad::simulator
