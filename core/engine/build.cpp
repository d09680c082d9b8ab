#include <kernelpad/engine/build.h>
#include <kernelpad/engine/conditions.h>
#include <kernelpad/model/source/source_options.h>
#include <kernelpad/model/source/source_scanner.h>
#include <kernelpad/notebook/mentions.h>
#include <kernelpad/notebook/values/step_scope.h>

#include <fmt/core.h>

namespace kernelpad {
namespace {

Place programField(std::string field)
{
    return {Place::Section::Program, {}, std::move(field)};
}

AssembledSource assembleProgram(const Job& job)
{
    const ProgramDef& program = job.notebook().program;
    atPlace(programField("options"), [&] { readOptions({.options = program.options}); });
    ProgramSource source{.options = program.options, .overlays = job.request.overlays};
    atPlace(programField("files"), [&] {
        for (const std::string& file : program.files)
            source.addFile(job.request.folder / file, file);
    });
    if (program.files.empty() || !program.source.empty())
        source.addText(program.source, inlineSourceName, job.request.folder);
    atPlace(programField("defines"), [&] {
        for (const Definition& define : program.defines)
            source.defines.push_back(
                {define.name,
                 expr::formatOpenCl(job.workspace.evaluate(define.value, job.workspace),
                                    "The define " + define.name)});
    });
    return assemble(source);
}

/// Compilers word the lack of a feature in many ways, few of which say that it is the device's.
std::string missingFeature(const BuildError& error, const DeviceInfo& device)
{
    const auto mentions = [&](std::string_view word) {
        return std::ranges::any_of(error.diagnostics(), [&](const Diagnostic& diagnostic) {
            return diagnostic.severity == Severity::Error &&
                   !findMentions(diagnostic.message, word).empty();
        });
    };
    if (!device.fp64 && (mentions("double") || mentions("cl_khr_fp64")))
        return device.name +
               " has no double precision (cl_khr_fp64): use float, or another device.";
    if (!device.fp16 && (mentions("half") || mentions("cl_khr_fp16")))
        return device.name + " can't compute in half precision (cl_khr_fp16): convert with "
                             "vload_half and vstore_half, or use another device.";
    if (!device.images && (mentions("image2d_t") || mentions("image3d_t") || mentions("sampler_t")))
        return device.name + " has no support for images: use buffers, or another device.";
    return {};
}

/// Code that is pasted from slides or a web page brings characters that only look like ASCII.
std::string lookalike(const BuildError& error, const std::vector<SourcePart>& sources)
{
    constexpr std::pair<std::string_view, std::string_view> lookalikes[] = {
        {"\u00A0", "a no-break space"}, {"\u200B", "a zero-width space"},
        {"\u2018", "a curly quote"},    {"\u2019", "a curly quote"},
        {"\u201C", "a curly quote"},    {"\u201D", "a curly quote"},
        {"\u2013", "a long dash"},      {"\u2212", "a typeset minus"}};
    const auto first =
        std::ranges::find(error.diagnostics(), Severity::Error, &Diagnostic::severity);
    const SourcePart* part = findNamed(sources, first->file);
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

} // namespace

std::optional<Program> buildProgram(Job& job)
{
    std::optional<Program> program;
    attempt(job.report.errors, programField(""), [&] {
        AssembledSource source = assembleProgram(job);
        BuildResult& result = job.report.build.emplace(BuildResult{.sources = source.sources});
        job.channel.send(Progress{Progress::Stage::Building, "Building", programField("")});
        try {
            const bool forRun = job.request.depth == RunRequest::Depth::Run;
            std::tie(program, result.reused) = job.device.build(
                std::move(source), forRun ? BuildReport::Quick : BuildReport::Full);
        } catch (const BuildError& error) {
            result.diagnostics = error.diagnostics();
            result.log = error.log();
            std::string cause = lookalike(error, result.sources);
            if (cause.empty())
                cause = missingFeature(error, job.device.info());
            if (cause.empty())
                throw;
            result.diagnostics.push_back({.severity = Severity::Note, .message = cause});
            throw Error(ErrorKind::Build, fmt::format("{}\n{}", error.what(), cause));
        }
        result.ok = true;
        result.seconds = program->buildSeconds();
        result.diagnostics = program->diagnostics();
        result.log = program->log();
        result.kernels = program->signatures();
        if (job.request.depth != RunRequest::Depth::Run)
            result.ptx = program->ptx();
        result.assembly = readAssembly(result.ptx, program->source());
        if (job.request.depth == RunRequest::Depth::Inspect)
            result.headersRead = headersRead(program->source(), job.device);
        result.overridden = findOverridden(job.notebook().program, program->source(), job.device);
        for (const OverriddenDefine& define : result.overridden)
            job.report.warnings.push_back(define.problem);
    });
    return program;
}

} // namespace kernelpad
