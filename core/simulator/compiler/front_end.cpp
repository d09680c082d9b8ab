// Runs Clang. Its target is NVIDIA's, which keeps the address spaces apart and calls the built-in
// functions as libclc's file for that target defines them.

#include <kernelpad/simulator/compiler/installed_files.h>
#include <kernelpad/simulator/compiler/stages.h>

#include <clang/CodeGen/CodeGenAction.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/StringSaver.h>
#include <llvm/Support/VirtualFileSystem.h>

namespace kernelpad::simulator {
namespace {

constexpr auto sourceName = "<kernel>";

/// The computer's files, of which only Clang's own headers can be seen.
class OwnHeaders final : public llvm::vfs::ProxyFileSystem {
public:
    OwnHeaders() : ProxyFileSystem(llvm::vfs::getRealFileSystem()) {}

    llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine& path) override
    {
        if (!isVisible(path.str()))
            return std::errc::no_such_file_or_directory;
        return ProxyFileSystem::status(path);
    }

    llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
    openFileForRead(const llvm::Twine& path) override
    {
        if (!isVisible(path.str()))
            return std::errc::no_such_file_or_directory;
        return ProxyFileSystem::openFileForRead(path);
    }

private:
    static bool isVisible(llvm::StringRef path)
    {
        return path == "." || (path.consume_front(clangHeaderFolder()) && !path.contains(".."));
    }
};

/// Options that change what a program means are passed on. Those that tune the code are dropped, as
/// the simulator always computes as the source says.
void addOptions(std::vector<std::string>& arguments, const BuildSettings& settings)
{
    llvm::BumpPtrAllocator memory;
    llvm::StringSaver saver(memory);
    llvm::SmallVector<const char*> words;
    llvm::cl::TokenizeGNUCommandLine(settings.options, saver, words);
    for (std::size_t i = 0; i < words.size(); ++i) {
        const llvm::StringRef word = words[i];
        const auto startsWith = [&](std::initializer_list<const char*> starts) {
            return std::ranges::any_of(starts,
                                       [&](const char* one) { return word.starts_with(one); });
        };
        if ((word == "-D" || word == "-U" || word == "-I") && i + 1 < words.size())
            arguments.push_back(word.str() + words[++i]);
        else if (word.starts_with("-Werror") && !settings.heedsWerror)
            continue;
        else if (startsWith({"-D", "-U", "-I", "-W", "-w",
                             "-cl-std=", "-cl-uniform-work-group-size",
                             "-cl-single-precision-constant", "-ffp-contract="}))
            arguments.push_back(word.str());
        else if (word == "-cl-fast-relaxed-math")
            arguments.emplace_back("-D__FAST_RELAXED_MATH__=1");
        else if (!startsWith({"-cl-", "-O", "-g", "-f", "-m", "-nv-", "-qcom-", "-legacy"}))
            throw usageError("The option '{}' is unknown.", word.str());
    }
}

} // namespace

std::vector<std::string> argumentsFor(const BuildSettings& settings)
{
    std::vector<std::string> arguments{"-triple",
                                       "nvptx64--",
                                       "-O0",
                                       "-disable-O0-optnone",
                                       "-disable-llvm-passes",
                                       "-debug-info-kind=limited",
                                       "-cl-kernel-arg-info",
                                       "-U__NVPTX__",
                                       "-U__PTX__",
                                       "-D__KERNELPAD_SIMULATOR__=1"};
    const bool isVersion3 = settings.options.find("-cl-std=CL3") != std::string::npos;
    std::string enabled = "-cl-ext=-all";
    for (const std::string& extension : settings.extensions) {
        enabled += ",+" + extension;
        // Clang itself defines the macros of only some.
        if (isVersion3 || extension.starts_with("cl_khr_subgroup"))
            arguments.push_back("-D" + extension + "=1");
    }
    arguments.push_back(enabled);
    return arguments;
}

bool runClang(clang::FrontendAction& action, const std::string& source,
              std::vector<std::string> arguments, const BuildSettings& settings, std::string& log,
              llvm::SmallVectorImpl<char>* output)
{
    // -fgnu89-inline gives a function that is only marked `inline` a body.
    arguments.insert(arguments.end(),
                     {"-x", "cl", sourceName, "-fgnu89-inline", "-ferror-limit", "50",
                      "-finclude-default-header", "-fdeclare-opencl-builtins", "-nostdsysteminc",
                      "-internal-isystem", clangHeaderFolder(), "-D__OPENCL_VERSION__=300",
                      "-D__IMAGE_SUPPORT__=1"});
    addOptions(arguments, settings);
    std::vector<const char*> words;
    for (const std::string& argument : arguments)
        words.push_back(argument.c_str());

    llvm::raw_string_ostream stream(log);
    clang::CompilerInstance compiler;
    const auto printTo = [&] {
        compiler.createDiagnostics(
            new clang::TextDiagnosticPrinter(stream, &compiler.getDiagnosticOpts()));
    };
    printTo();
    if (!clang::CompilerInvocation::CreateFromArgs(compiler.getInvocation(), words,
                                                   compiler.getDiagnostics()))
        throw usageError("{}", log);
    printTo(); // again, now with the options for warnings
    if (!settings.readsFiles)
        compiler.createFileManager(llvm::makeIntrusiveRefCnt<OwnHeaders>());
    compiler.setVerboseOutputStream(llvm::nulls());
    compiler.getPreprocessorOpts().addRemappedFile(
        sourceName, llvm::MemoryBuffer::getMemBufferCopy(source, sourceName).release());
    if (output)
        compiler.setOutputStream(std::make_unique<llvm::raw_svector_ostream>(*output));
    return compiler.ExecuteAction(action);
}

std::unique_ptr<llvm::Module> parse(llvm::LLVMContext& context, const std::string& source,
                                    const BuildSettings& settings, std::string& log)
{
    clang::EmitLLVMOnlyAction action(&context);
    return runClang(action, source, argumentsFor(settings), settings, log) ? action.takeModule()
                                                                           : nullptr;
}

} // namespace kernelpad::simulator
