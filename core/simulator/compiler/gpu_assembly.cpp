// Has Clang compile a program as it would for a real GPU.

#include <kernelpad/simulator/compiler/installed_files.h>
#include <kernelpad/simulator/compiler/stages.h>

#include <clang/CodeGen/CodeGenAction.h>
#include <llvm-c/Target.h>

#include <filesystem>

namespace kernelpad::simulator {

std::string compileToAssembly(const std::string& source, const std::string& options,
                              const std::string& target)
{
    const bool isPtx = target == "ptx";
    const bool isChip = target.starts_with("gfx") && std::ranges::all_of(target, llvm::isAlnum);
    const std::filesystem::path library =
        std::filesystem::path(libclcFile()).parent_path() /
        (isPtx ? "nvptx64--nvidiacl.bc" : target + "-amdgcn-mesa-mesa3d.bc");
    if (!(isPtx || isChip) || !exists(library))
        throw usageError("There is no assembly for '{}'. Choose device, ptx, or an AMD chip such "
                         "as gfx906, gfx1030 or gfx1100.",
                         target);
    LLVMInitializeNVPTXTargetInfo();
    LLVMInitializeNVPTXTarget();
    LLVMInitializeNVPTXTargetMC();
    LLVMInitializeNVPTXAsmPrinter();
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTarget();
    LLVMInitializeAMDGPUTargetMC();
    LLVMInitializeAMDGPUAsmPrinter();
    LLVMInitializeAMDGPUAsmParser();

    std::vector<std::string> arguments{"-triple",
                                       isPtx ? "nvptx64--nvidiacl" : "amdgcn-mesa-mesa3d",
                                       "-target-cpu",
                                       isPtx ? "sm_80" : target,
                                       "-mlink-builtin-bitcode",
                                       library,
                                       "-O3",
                                       "-debug-info-kind=line-directives-only",
                                       "-w"};
    for (const char* option :
         {"-cl-fast-relaxed-math", "-cl-mad-enable", "-cl-unsafe-math-optimizations",
          "-cl-finite-math-only", "-cl-no-signed-zeros", "-cl-opt-disable"})
        if (options.find(option) != std::string::npos)
            arguments.emplace_back(option);

    llvm::SmallString<0> text;
    std::string log;
    clang::EmitAssemblyAction action;
    if (!runClang(action, source, std::move(arguments), {.options = options, .heedsWerror = false},
                  log, &text))
        throw Error(ErrorKind::Build,
                    fmt::format("Clang can't compile this program for {}.\n{}", target, log));
    return std::string(text);
}

} // namespace kernelpad::simulator
