// Makes the host's machine code of an instrumented kernel. It uses LLVM's C interface where there
// is one, as that compiles in a fraction of the time.

#include <kernelpad/model/system/system.h>
#include <kernelpad/simulator/compiler/installed_files.h>
#include <kernelpad/simulator/compiler/stages.h>

#include <llvm-c/Core.h>
#include <llvm-c/LLJIT.h>
#include <llvm-c/Target.h>
#include <llvm-c/TargetMachine.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Verifier.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/BLAKE3.h>
#include <llvm/Support/CachePruning.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Signals.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/TargetParser/Host.h>

namespace kernelpad::simulator {
namespace {

constexpr std::uint64_t mostCacheBytes = std::uint64_t{64} << 20;
/// Larger code is compiled quickly rather than well.
constexpr unsigned mostOptimised = 30'000;
constexpr auto passes =
    "always-inline,globaldce,function(sroa,sccp,instsimplify,simplifycfg,early-cse,"
    "instcombine<no-verify-fixpoint>,simplifycfg,adce)";

void require(LLVMErrorRef error)
{
    if (!error)
        return;
    const std::unique_ptr<char, void (*)(char*)> message(LLVMGetErrorMessage(error),
                                                         LLVMDisposeErrorMessage);
    throw deviceError("LLVM can't compile it: {}", message.get());
}

/// This computer's processor, as LLVM knows it.
struct Host {
    Host()
    {
        LLVMInitializeNativeTarget();
        LLVMInitializeNativeAsmPrinter();
        std::vector<std::string> all;
        for (const auto& feature : llvm::sys::getHostCPUFeatures())
            all.push_back((feature.second ? "+" : "-") + feature.first().str());
        std::ranges::sort(all);
        features = llvm::join(all, ",");
    }

    std::string triple = llvm::sys::getProcessTriple();
    std::string processor = llvm::sys::getHostCPUName().str();
    std::string features;
};

const Host& host()
{
    static const Host described;
    return described;
}

void linkLibrary(llvm::Module& module)
{
    std::vector<const llvm::Function*> wanted;
    for (const llvm::Function& function : module)
        if (function.isDeclaration() && !function.isIntrinsic() && !function.use_empty() &&
            !isHostFunction(function.getName()))
            wanted.push_back(&function);
    if (wanted.empty())
        return;
    llvm::SMDiagnostic problem;
    auto library = llvm::getLazyIRFileModule(libclcFile(), problem, module.getContext());
    if (!library)
        throw deviceError("libclc can't be read from {}: {}. Install its package.", libclcFile(),
                          problem.getMessage().str());
    for (const llvm::Function* function : wanted) {
        const llvm::Function* found = library->getFunction(function->getName());
        if (!found || found->isDeclaration() ||
            found->getFunctionType() != function->getFunctionType())
            refuse("the function " + llvm::demangle(function->getName()));
    }
    library->setTargetTriple(module.getTargetTriple());
    library->setDataLayout(module.getDataLayout());
    if (llvm::Linker::linkModules(module, std::move(library), llvm::Linker::LinkOnlyNeeded))
        throw deviceError("libclc can't be linked to it.");
}

std::string compile(llvm::Module& module, llvm::Function& entry)
{
    linkLibrary(module);
    for (llvm::Function& function : module) {
        for (const char* attribute : {"target-features", "target-cpu", "frame-pointer"})
            function.removeFnAttr(attribute);
        if (function.isDeclaration() || &function == &entry)
            continue;
        function.setLinkage(llvm::GlobalValue::InternalLinkage);
        if (function.getInstructionCount() > 16)
            function.removeFnAttr(llvm::Attribute::AlwaysInline);
        // libclc converts a float that is out of range as C does, which is undefined.
        for (llvm::Instruction* instruction : instructionsOf(function))
            if (llvm::isa<llvm::FPToSIInst, llvm::FPToUIInst>(instruction))
                saturateConversion(*instruction);
    }
    // So that a large frame meets the guard page at the stack's end.
    entry.addFnAttr("probe-stack", "inline-asm");

    LLVMTargetRef target = nullptr;
    char* message = nullptr;
    if (LLVMGetTargetFromTriple(host().triple.c_str(), &target, &message))
        throw deviceError("LLVM can't compile for this computer: {}", message);
    const bool isLarge = entry.getInstructionCount() > mostOptimised;
    const std::unique_ptr<LLVMOpaqueTargetMachine, void (*)(LLVMTargetMachineRef)> machine(
        LLVMCreateTargetMachine(target, host().triple.c_str(), host().processor.c_str(),
                                host().features.c_str(),
                                isLarge ? LLVMCodeGenLevelNone : LLVMCodeGenLevelLess, LLVMRelocPIC,
                                LLVMCodeModelSmall),
        LLVMDisposeTargetMachine);
    module.setTargetTriple(host().triple);
    LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(machine.get());
    LLVMSetModuleDataLayout(llvm::wrap(&module), layout);
    LLVMDisposeTargetData(layout);

    const std::unique_ptr<LLVMOpaquePassBuilderOptions, void (*)(LLVMPassBuilderOptionsRef)>
        options(LLVMCreatePassBuilderOptions(), LLVMDisposePassBuilderOptions);
    require(LLVMRunPasses(llvm::wrap(&module), passes, machine.get(), options.get()));
    LLVMMemoryBufferRef object = nullptr;
    if (LLVMTargetMachineEmitToMemoryBuffer(machine.get(), llvm::wrap(&module), LLVMObjectFile,
                                            &message, &object))
        throw deviceError("LLVM can't compile it: {}", message);
    return std::unique_ptr<llvm::MemoryBuffer>(llvm::unwrap(object))->getBuffer().str();
}

std::string hashOf(llvm::StringRef bytes)
{
    return llvm::toHex(llvm::BLAKE3::hash<16>(llvm::arrayRefFromStringRef(bytes)));
}

/// The cache's files are named after all that went into them, and end in a hash of their own bytes.
/// Without a cache, or with a damaged file, the code is just compiled again.
std::string compileOrRecall(llvm::Module& module, llvm::Function& entry)
{
    if (userCacheFolder().empty())
        return compile(module, entry);
    std::string recipe = fmt::format("{} {} {} {} {}", LLVM_VERSION_STRING, host().processor,
                                     host().features, passes, stampOf(libclcFile()));
    llvm::raw_string_ostream stream(recipe);
    llvm::WriteBitcodeToFile(module, stream);
    const std::filesystem::path folder = userCacheFolder() / "kernelpad" / "simulator";
    const std::string file = folder / ("llvmcache-" + hashOf(recipe));
    if (const auto stored = llvm::MemoryBuffer::getFile(file)) {
        const auto [object, hash] = (*stored)->getBuffer().rsplit(' ');
        if (hashOf(object) == hash)
            return object.str();
    }

    std::string object = compile(module, entry);
    std::error_code ignored;
    std::filesystem::create_directories(folder, ignored);
    llvm::consumeError(llvm::writeToOutput(file, [&](llvm::raw_ostream& out) {
        out << object << ' ' << hashOf(object);
        return llvm::Error::success();
    }));
    llvm::sys::unregisterHandlers(); // which LLVM has set, to remove its temporary file
    llvm::CachePruningPolicy policy;
    policy.Interval = std::chrono::seconds(60);
    policy.MaxSizeBytes = mostCacheBytes;
    llvm::pruneCache(folder.string(), policy);
    return object;
}

} // namespace

void makeMachineCode(Translation& translation, llvm::Function& function)
{
    llvm::Module& module = translation.module;
    llvm::StripDebugInfo(module);
    std::string fault;
    if (llvm::raw_string_ostream stream(fault); llvm::verifyModule(module, &stream))
        throw deviceError("The simulator made faulty code of it: {}", fault);
    const std::string name = function.getName().str();
    host();
    const std::string object = compileOrRecall(module, function);

    LLVMOrcLLJITRef jit = nullptr;
    require(LLVMOrcCreateLLJIT(&jit, nullptr));
    translation.code.machineCode.reset(
        jit, [](LLVMOrcLLJITRef done) { LLVMConsumeError(LLVMOrcDisposeLLJIT(done)); });
    // The only host functions that the code can still call are mathematical ones, such as exp.
    require(LLVMOrcLLJITAddObjectFile(
        jit, LLVMOrcLLJITGetMainJITDylib(jit),
        LLVMCreateMemoryBufferWithMemoryRangeCopy(object.data(), object.size(), name.c_str())));
    LLVMOrcExecutorAddress address = 0;
    require(LLVMOrcLLJITLookup(jit, &address, name.c_str()));
    translation.code.run = reinterpret_cast<bool (*)(Registers&)>(address);
}

} // namespace kernelpad::simulator
