#include <kernelpad/engine/build_advice.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/text.h>
#include <kernelpad/model/devices/device_filter.h>
#include <kernelpad/model/devices/device_summary.h>
#include <kernelpad/model/source/source_scanner.h>
#include <kernelpad/notebook/mentions.h>

#include <QRegularExpression>

#include <set>

namespace kernelpad {
namespace {

/// Compilers word the lack of a feature in many ways, few of which say that it is the device's.
std::string missingFeature(const BuildResult& build, const DeviceInfo& device)
{
    const auto mentions = [&](std::string_view word) {
        return std::ranges::any_of(build.diagnostics, [&](const Diagnostic& diagnostic) {
            return diagnostic.severity == Severity::Error &&
                   !findMentions(diagnostic.message, word).empty();
        });
    };
    if (!device.fp64 && (mentions("double") || mentions("cl_khr_fp64")))
        return deviceTitle(device) +
               " has no double precision (cl_khr_fp64): use float, or another device." +
               (device.platform == "rusticl"
                    ? " With rusticl, RUSTICL_FEATURES=fp64 may switch it on."
                    : "");
    if (!device.fp16 && (mentions("half") || mentions("cl_khr_fp16")))
        return deviceTitle(device) + " can't compute in half precision (cl_khr_fp16): convert with "
                                     "vload_half and vstore_half, or use another device.";
    if (!device.images && (mentions("image2d_t") || mentions("image3d_t") || mentions("sampler_t")))
        return deviceTitle(device) + " has no support for images: use buffers, or another device.";
    return {};
}

/// Code that is pasted from slides or a web page brings characters that only look like ASCII.
std::string lookalike(const BuildResult& build)
{
    constexpr std::pair<std::string_view, std::string_view> lookalikes[] = {
        {"\u00A0", "a no-break space"}, {"\u200B", "a zero-width space"},
        {"\u2018", "a curly quote"},    {"\u2019", "a curly quote"},
        {"\u201C", "a curly quote"},    {"\u201D", "a curly quote"},
        {"\u2013", "a long dash"},      {"\u2212", "a typeset minus"}};
    const auto first = std::ranges::find(build.diagnostics, Severity::Error, &Diagnostic::severity);
    const SourcePart* part = findNamed(build.sources, first->file);
    if (!part)
        return {};
    const std::string text = normaliseLines(part->bytes);
    std::size_t start = 0;
    for (int line = 1; line < first->line && start < text.size(); ++line)
        start = std::min(text.find('\n', start), text.size() - 1) + 1;
    std::string_view code = std::string_view(text).substr(start);
    code = code.substr(0, code.find('\n'));
    code = code.substr(0, std::min(code.find("//"), code.find("/*")));
    for (const auto& [character, name] : lookalikes)
        if (const std::size_t at = code.find(character); at != std::string_view::npos)
            return fmt::format("Line {} has {} at column {}, as text pasted from a document often "
                               "does. Type it again.",
                               first->line, name, countCharacters(code.substr(0, at)) + 1);
    return {};
}

/// The words of the program's own parts, without its comments and strings. A word with a member, as
/// in threadIdx.x, is there both ways.
std::set<std::string> wordsOf(const BuildResult& build)
{
    std::set<std::string> words;
    for (const SourcePart& part : build.sources)
        for (SourceScanner line(part.bytes); line.next();)
            for (std::size_t i = 0; i < line.tokens().size(); ++i) {
                words.emplace(line.token(i));
                if (line.token(i + 1) == ".")
                    words.insert(fmt::format("{}.{}", line.token(i), line.token(i + 2)));
            }
    return words;
}

/// Advice for a host program that was opened in place of its kernels. Otherwise empty.
std::string hostProgram(const BuildResult& build, const std::set<std::string>& words)
{
    const std::string& file = build.sources.front().name;
    const bool isPython =
        file.ends_with(".py") || (words.contains("pyopencl") && words.contains("import"));
    if (!isPython && !words.contains("clCreateProgramWithSource") &&
        !words.contains("clEnqueueNDRangeKernel") && !words.contains("CommandQueue"))
        return {};
    return fmt::format(
        "This is a host program, and not OpenCL C. To turn its launches into "
        "notebooks, use File → Capture, or: kernelpad-cli capture --out captured -- {}",
        isPython ? "python3 " + file : "PROGRAM");
}

/// For a CUDA source, a table of its CUDA words and OpenCL's for the same. Otherwise empty.
std::string cudaProgram(const std::set<std::string>& words, const std::string& firstError)
{
    constexpr std::pair<std::string_view, std::string_view> perAxis[] = {
        {"threadIdx", "get_local_id"},
        {"blockIdx", "get_group_id"},
        {"blockDim", "get_local_size"},
        {"gridDim", "get_num_groups"}};
    // clang-format off
    constexpr std::pair<std::string_view, std::string_view> plain[] = {
        {"__global__", "__kernel, with __global before each pointer argument"},
        {"__device__", "nothing"}, {"__host__", "nothing"}, {"__shared__", "__local"},
        {"__constant__", "__constant"}, {"__restrict__", "restrict"}, {"__forceinline__", "inline"},
        {"__launch_bounds__", "__attribute__((reqd_work_group_size(X, Y, Z)))"},
        {"__syncthreads", "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)"},
        {"__syncwarp", "sub_group_barrier"}, {"__threadfence", "atomic_work_item_fence"},
        {"__threadfence_block", "mem_fence"}, {"warpSize", "get_max_sub_group_size()"},
        {"__shfl_sync", "sub_group_shuffle"}, {"__shfl_down_sync", "sub_group_shuffle_down"},
        {"__shfl_up_sync", "sub_group_shuffle_up"}, {"__shfl_xor_sync", "sub_group_shuffle_xor"},
        {"__ballot_sync", "sub_group_ballot"}, {"__any_sync", "sub_group_any"},
        {"__all_sync", "sub_group_all"}, {"atomicAdd", "atomic_add, for integers"},
        {"atomicSub", "atomic_sub"}, {"atomicMin", "atomic_min"}, {"atomicMax", "atomic_max"},
        {"atomicAnd", "atomic_and"}, {"atomicOr", "atomic_or"}, {"atomicXor", "atomic_xor"},
        {"atomicExch", "atomic_xchg"}, {"atomicCAS", "atomic_cmpxchg"},
        {"atomicInc", "atomic_inc, which has no limit"}, {"__popc", "popcount"}, {"__clz", "clz"},
        {"__mul24", "mul24"}, {"__umulhi", "mul_hi"}, {"__ldg", "a plain read"},
        {"__expf", "native_exp"}, {"__logf", "native_log"}, {"__sinf", "native_sin"},
        {"__cosf", "native_cos"}, {"__powf", "native_powr"}, {"__fdividef", "native_divide"},
        {"__float_as_int", "as_int"}, {"__int_as_float", "as_float"}, {"__half", "half"},
        {"make_float2", "(float2)"}, {"make_float3", "(float3)"}, {"make_float4", "(float4)"},
        {"make_int2", "(int2)"}, {"make_int4", "(int4)"}, {"tex2D", "read_imagef"},
        {"sqrtf", "sqrt"}, {"rsqrtf", "rsqrt"}, {"expf", "exp"}, {"logf", "log"}, {"sinf", "sin"},
        {"cosf", "cos"}, {"powf", "pow"}, {"fabsf", "fabs"}, {"fminf", "fmin"}, {"fmaxf", "fmax"},
        {"floorf", "floor"}, {"tanhf", "tanh"}, {"fmaf", "fma"}};
    // clang-format on

    std::string table;
    bool isCuda = false;
    const auto add = [&](const std::string& word, std::string_view own) {
        if (!words.contains(word))
            return;
        table += fmt::format("\n    {} → {}", word, own);
        // A portable source has CUDA's words too, under an #if, so the error must name the word.
        // Names such as sqrtf are plain C as well, and are no sign of CUDA.
        isCuda |= !findMentions(firstError, word.substr(0, word.find('.'))).empty() &&
                  !word.ends_with('f');
    };
    for (const auto& [word, own] : plain)
        add(std::string(word), own);
    for (const auto& [word, own] : perAxis)
        for (int axis = 0; axis < 3; ++axis)
            add(fmt::format("{}.{}", word, "xyz"[axis]), fmt::format("{}({})", own, axis));
    isCuda |=
        firstError.find("'cuda") != std::string::npos ||
        (words.contains("__global__") && !words.contains("__kernel") && !words.contains("kernel"));
    return isCuda ? "This is CUDA, and not OpenCL C. In OpenCL, write:" + table : "";
}

/// Advice for an atomic function that was called on a float. Otherwise empty.
std::string floatAtomic(const BuildResult& build, const std::string& firstError)
{
    static const QRegularExpression call("(ambiguous|no matching).*'atom(ic)?_(add|sub|min|max)'|"
                                         "'atom(ic)?_(add|sub|min|max)'.*ambiguous");
    static const QRegularExpression pointer(R"(\b(float|double)\b[\w\s]*\*)");
    const auto hasFloats = [](const SourcePart& part) {
        return pointer.match(QString::fromStdString(part.bytes)).hasMatch();
    };
    if (!call.match(QString::fromStdString(firstError)).hasMatch() ||
        std::ranges::none_of(build.sources, hasFloats))
        return {};
    return "These atomic functions take integers: there is none for floats here. For a float, "
           "repeat atomic_cmpxchg until no other work-item has come between:\n"
           "    void add_float(volatile __global float *sum, float x)\n"
           "    {\n"
           "        volatile __global int *bits = (volatile __global int *)sum;\n"
           "        int seen = 0, old;\n"
           "        do {\n"
           "            old = seen;\n"
           "            seen = atomic_cmpxchg(bits, old, as_int(as_float(old) + x));\n"
           "        } while (seen != old);\n"
           "    }\n"
           "It is faster to add up within each work-group first, and call this once for the group.";
}

/// For a built-in function that came after OpenCL C 1.2.
BuildAdvice laterFunction(const std::string& firstError, const std::string& options,
                          const DeviceInfo& device)
{
    struct Family {
        const char* pattern;
        const char* what;
        const char* feature;
        const char* extension; ///< that also gives it
    };
    constexpr Family families[] = {
        {"sub_group_shuffle_(up|down)", "relative sub-group shuffles", "",
         "cl_khr_subgroup_shuffle_relative"},
        {R"(sub_group_shuffle\w*)", "sub-group shuffles", "", "cl_khr_subgroup_shuffle"},
        {R"(sub_group_(reduce|scan|broadcast|barrier|a[ln])\w*|get_\w*sub_group\w*)", "sub-groups",
         "__opencl_c_subgroups", "cl_khr_subgroups"},
        {R"(work_group_(reduce|scan|broadcast|a[ln])\w*)", "work-group functions",
         "__opencl_c_work_group_collective_functions", ""},
        {R"(to_(global|local|private))", "generic address space",
         "__opencl_c_generic_address_space", ""},
        {R"(atomic_(fetch_\w+|(load|store|exchange)(_explicit)?|u?int|compare_\w+)|work_group_barrier|)"
         R"(get_(global|local)_linear_id|get_enqueued_local_size|ctz)",
         "OpenCL C 2.0 or 3.0", "__opencl_c_", ""}};

    const auto listed = [&](std::string_view property, std::string_view entry) {
        return !entry.empty() &&
               std::ranges::any_of(
                   propertyOr<std::vector<std::string>>(device.properties, property),
                   [&](const std::string& one) { return one.starts_with(entry); });
    };
    const bool isVersion2 =
        propertyOr<std::string>(device.properties, "opencl_c_version").starts_with("OpenCL C 2");
    const bool hasOption = options.find("-cl-std=CL2") != std::string::npos ||
                           options.find("-cl-std=CL3") != std::string::npos;
    for (const Family& family : families) {
        const std::string name = QRegularExpression(QString("'(%1)'").arg(family.pattern))
                                     .match(QString::fromStdString(firstError))
                                     .captured(1)
                                     .toStdString();
        if (name.empty())
            continue;
        const bool isExtension = *family.extension != 0;
        if (!listed("opencl_c_features", family.feature) &&
            !(isExtension ? hasExtension(device, family.extension) : isVersion2))
            return {
                fmt::format(
                    "{} has no {} ({}), which {} needs. To run it on the simulator, choose that as "
                    "the device (--device simulator), with the option -cl-std=CL3.0.",
                    deviceTitle(device), family.what,
                    isExtension ? family.extension : family.feature, name),
                !isSimulator(device)};
        if (!hasOption)
            return {fmt::format("{} came after OpenCL C 1.2, which is the default. Add the option "
                                "-cl-std=CL{}.",
                                name,
                                listed("opencl_c_all_versions", "OpenCL C 3") ? "3.0" : "2.0")};
    }
    return {};
}

} // namespace

BuildAdvice adviseOnBuild(const BuildResult& build, const std::string& options,
                          const DeviceInfo& device)
{
    const std::string& firstError =
        std::ranges::find(build.diagnostics, Severity::Error, &Diagnostic::severity)->message;
    const std::set<std::string> words = wordsOf(build);
    for (const std::string& text :
         {hostProgram(build, words), cudaProgram(words, firstError), lookalike(build),
          missingFeature(build, device), floatAtomic(build, firstError)})
        if (!text.empty())
            return {text};
    return laterFunction(firstError, options, device);
}

} // namespace kernelpad
