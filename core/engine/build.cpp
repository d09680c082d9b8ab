#include <kernelpad/engine/build.h>
#include <kernelpad/engine/build_advice.h>
#include <kernelpad/engine/conditions.h>
#include <kernelpad/model/source/source_options.h>
#include <kernelpad/notebook/values/step_scope.h>

#include <fmt/core.h>

namespace kernelpad {
namespace {

Place programField(std::string field)
{
    return {Place::Section::Program, {}, std::move(field)};
}

} // namespace

AssembledSource assembleProgram(const RunRequest& request, const Workspace& workspace)
{
    const ProgramDef& program = request.notebook.program;
    atPlace(programField("options"), [&] { readOptions({.options = program.options}); });
    ProgramSource source{.options = program.options, .overlays = request.overlays};
    atPlace(programField("files"), [&] {
        for (const std::string& file : program.files)
            source.addFile(request.folder / file, file);
    });
    if (program.files.empty() || !program.source.empty())
        source.addText(program.source, inlineSourceName, request.folder);
    atPlace(programField("defines"), [&] {
        for (const Definition& define : program.defines)
            source.defines.push_back(
                {define.name, expr::formatOpenCl(workspace.evaluate(define.value, workspace),
                                                 "The define " + define.name)});
    });
    return assemble(source);
}

std::optional<Program> buildProgram(Job& job)
{
    std::optional<Program> program;
    attempt(job.report.errors, programField(""), [&] {
        AssembledSource source = assembleProgram(job.request, job.workspace);
        BuildResult& result = job.report.build.emplace(BuildResult{.sources = source.sources});
        job.channel.send(Progress{Progress::Stage::Building, "Building", programField("")});
        if (job.request.depth == RunRequest::Depth::Inspect)
            result.skippedLines = skippedLines(source, job.device);
        try {
            const bool forRun = job.request.depth == RunRequest::Depth::Run;
            std::tie(program, result.reused) = job.device.build(
                std::move(source), forRun ? BuildReport::Quick : BuildReport::Full);
        } catch (const BuildError& error) {
            result.diagnostics = error.diagnostics();
            result.log = error.log();
            const BuildAdvice advice =
                adviseOnBuild(result, job.notebook().program.options, job.device.info());
            if (advice.text.empty())
                throw;
            result.isExplained = true;
            result.suggestsSimulator = advice.suggestsSimulator;
            result.diagnostics.push_back({.severity = Severity::Note, .message = advice.text});
            throw Error(ErrorKind::Build, fmt::format("{}\n{}", error.what(), advice.text));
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
