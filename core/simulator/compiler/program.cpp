#include <kernelpad/model/basics/units.h>
#include <kernelpad/simulator/compiler/stages.h>

#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <map>

namespace kernelpad::simulator {
namespace {

constexpr std::uint64_t mostInstructions = 1'000'000;

/// Every call is inlined, as a GPU's compiler does. That can make a small source very large.
void requireSmallEnough(const std::vector<llvm::Function*>& functions)
{
    llvm::DenseMap<const llvm::Function*, std::uint64_t> sizes;
    for (const llvm::Function* function : functions) {
        std::uint64_t size = 0;
        for (const llvm::Instruction& instruction : llvm::instructions(*function)) {
            const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
            size += 1 + (call ? sizes.lookup(call->getCalledFunction()) : 0);
        }
        if (size > mostInstructions)
            throw deviceError("With its functions inlined it has more than {} instructions.",
                              formatCount(mostInstructions));
        sizes[function] = size;
    }
}

void requireSubGroupSize(const llvm::Function& kernel)
{
    if (const llvm::MDNode* wanted = kernel.getMetadata("intel_reqd_sub_group_size"))
        if (const auto size =
                llvm::mdconst::extract<llvm::ConstantInt>(wanted->getOperand(0))->getZExtValue();
            size != subGroupSize)
            throw deviceError("It asks for sub-groups of {}, and the simulator's have {}.", size,
                              subGroupSize);
}

void addRegions(Translation& translation, const std::vector<ProgramVariable>& variables,
                const KernelFacts& kernel)
{
    translation.addRegion({.isUsers = false});
    auto variable = variables.begin();
    for (llvm::GlobalVariable& global : translation.module.globals()) {
        translation.regions[&global] = translation.addRegion(variable++->region);
        global.setInitializer(nullptr);
        global.setLinkage(llvm::GlobalValue::ExternalLinkage);
    }
    translation.code.firstArgument = translation.code.regions.size();
    for (const Parameter& parameter : kernel.parameters)
        translation.addRegion(
            {.array = {.name = parameter.name, .space = parameter.space, .type = {.size = 1}},
             .isUsers = parameter.kind == Parameter::Kind::Pointer ||
                        parameter.kind == Parameter::Kind::Image,
             .isUsed = true});
}

/// The function that the runtime calls, with all of the kernel inlined.
llvm::Function& flatten(Translation& translation, llvm::Function& kernel,
                        const std::vector<llvm::Function*>& functions)
{
    Builder builder(kernel.getContext());
    llvm::Function* entry = llvm::Function::Create(
        llvm::FunctionType::get(builder.getInt8Ty(), {builder.getPtrTy()}, false),
        llvm::Function::ExternalLinkage, "run", translation.module);
    entry->addParamAttr(0, llvm::Attribute::NoAlias);
    entry->addFnAttr(llvm::Attribute::NoUnwind);
    builder.SetInsertPoint(llvm::BasicBlock::Create(kernel.getContext(), "", entry));
    llvm::SmallVector<llvm::Value*> arguments;
    for (const llvm::Argument& argument : kernel.args())
        arguments.push_back(translation.mark(builder, {Action::Argument, argument.getArgNo()}, {},
                                             argument.getType()));
    std::vector<llvm::CallBase*> calls{builder.CreateCall(&kernel, arguments)};
    builder.CreateRet(builder.getInt8(1));

    const llvm::DenseSet<const llvm::Function*> isUsers(functions.begin(), functions.end());
    while (!calls.empty()) {
        llvm::CallBase* call = calls.back();
        calls.pop_back();
        llvm::InlineFunctionInfo inlined;
        if (!llvm::InlineFunction(*call, inlined, false, nullptr, false).isSuccess())
            refuse("a function that can't be inlined");
        for (llvm::CallBase* inner : inlined.InlinedCallSites)
            if (isUsers.contains(inner->getCalledFunction()))
                calls.push_back(inner);
    }
    llvm::EliminateUnreachableBlocks(*entry);
    return *entry;
}

void erase(const std::vector<llvm::Function*>& functions)
{
    std::ranges::for_each(functions, &llvm::Function::dropAllReferences);
    for (llvm::Function* function : functions) {
        function->replaceAllUsesWith(llvm::Constant::getNullValue(function->getType()));
        function->eraseFromParent();
    }
}

} // namespace

struct CompiledProgram::State {
    std::string source;
    llvm::LLVMContext context;
    std::unique_ptr<llvm::Module> module;
    std::vector<KernelFacts> kernels;
    std::vector<ProgramVariable> variables;
    std::map<std::pair<std::size_t, Purpose>, KernelCode> codes;

    KernelCode translate(const KernelFacts& facts, Purpose purpose) const;
};

KernelCode CompiledProgram::State::translate(const KernelFacts& facts, Purpose purpose) const
{
    llvm::Function& original = *module->getFunction(facts.name);
    requireSubGroupSize(original);
    const std::vector<llvm::Function*> needed = functionsOf(original);
    requireSmallEnough(needed);
    llvm::ValueToValueMapTy copies;
    const std::unique_ptr<llvm::Module> copy =
        llvm::CloneModule(*module, copies, [&](const llvm::GlobalValue* one) {
            return llvm::is_contained(needed, one);
        });
    // Without their names, the user's functions and variables can't be taken for a library's.
    std::vector<llvm::Function*> functions;
    for (const llvm::Function* function : needed) {
        functions.push_back(llvm::cast<llvm::Function>(copies[function]));
        functions.back()->setName("");
    }
    for (llvm::GlobalVariable& global : copy->globals())
        global.setName("");
    for (llvm::Function& function : llvm::make_early_inc_range(*copy))
        if (function.isDeclaration() && function.use_empty())
            function.eraseFromParent();
    for (llvm::NamedMDNode& note : llvm::make_early_inc_range(copy->named_metadata()))
        if (note.getName().starts_with("nvvm"))
            note.eraseFromParent();

    Translation translation(*copy, purpose);
    addRegions(translation, variables, facts);
    llvm::SmallVector<llvm::StringRef> pieces;
    llvm::StringRef(source).split(pieces, '\n');
    const std::vector<std::string_view> lines(pieces.begin(), pieces.end());
    for (llvm::Function* function : functions) {
        llvm::EliminateUnreachableBlocks(*function);
        countBlocks(translation, *function, lines);
        declareVariables(translation, *function);
        if (translation.stepped)
            markSteps(translation, *function, lines, function == functions.back());
        guardArithmetic(translation, *function);
        lowerBuiltIns(translation, *function);
        markAccesses(translation, *function);
    }
    llvm::Function& entry = flatten(translation, *functions.back(), functions);
    erase(functions);
    markStructReturns(translation, entry);
    if (translation.checked)
        findSplitUpdates(translation, entry);
    instrument(translation, entry, facts);
    makeMachineCode(translation, entry);
    return std::move(translation.code);
}

std::unique_ptr<CompiledProgram>
CompiledProgram::build(const std::string& source, const BuildSettings& settings, std::string& log)
{
    auto state = std::make_unique<State>();
    state->source = source;
    state->module = parse(state->context, source, settings, log);
    if (!state->module)
        return nullptr;
    try {
        if (!state->module->getModuleInlineAsm().empty() || !state->module->alias_empty())
            throw Error(ErrorKind::Build, "error: the simulator takes no assembly and no alias\n");
        state->kernels = describeKernels(*state->module);
        state->variables = describeVariables(*state->module);
    } catch (const Error& error) {
        log += error.what();
        return nullptr;
    }
    return std::unique_ptr<CompiledProgram>(new CompiledProgram(std::move(state)));
}

CompiledProgram::CompiledProgram(std::unique_ptr<State> state) : state_(std::move(state)) {}

CompiledProgram::~CompiledProgram() = default;

const std::vector<KernelFacts>& CompiledProgram::kernels() const
{
    return state_->kernels;
}

const std::vector<ProgramVariable>& CompiledProgram::variables() const
{
    return state_->variables;
}

const KernelCode& CompiledProgram::code(std::size_t kernel, Purpose purpose)
{
    const std::pair key(kernel, purpose);
    if (!state_->codes.contains(key))
        state_->codes.emplace(key, state_->translate(state_->kernels.at(kernel), purpose));
    return state_->codes.at(key);
}

} // namespace kernelpad::simulator
