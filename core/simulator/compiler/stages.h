#pragma once

#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/simulator/compiler/program.h>

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include <deque>

// The way from OpenCL C to machine code. Each stage has a file of its own.
//
// Clang's code is not optimised until the end, so that accesses, counts and lines are those of the
// source. The early stages turn all that needs the runtime into *markers*: calls that name a Site.
// Once every function has been inlined, `instrument` turns the markers into real code.

namespace clang {
class FrontendAction;
}

namespace llvm {
class LoopInfo;
}

namespace kernelpad::simulator {

using Builder = llvm::IRBuilder<>;

/// One kernel on its way through the stages.
class Translation {
public:
    Translation(llvm::Module& source, Purpose purpose);

    /// Adds a marker at the builder's place, and on its line.
    llvm::CallInst* mark(Builder& builder, Site site, llvm::ArrayRef<llvm::Value*> operands,
                         llvm::Type* result = nullptr);
    /// Null for anything but a marker. Its operands are the call's arguments but the last.
    const Site* siteOf(const llvm::Value* value) const;
    /// Returns the new region's number.
    std::uint32_t addRegion(Region region);

    llvm::Module& module;
    const bool checked;
    const bool stepped;
    KernelCode code;
    /// Each variable that has memory, and each argument that points to some.
    llvm::DenseMap<const llvm::Value*, std::uint32_t> regions;
    /// The named variables of the function at hand, with their regions.
    std::vector<std::pair<std::uint32_t, const llvm::DILocalVariable*>> declarations;

private:
    llvm::Function* marker_;
    std::deque<Site> sites_;
};

/// `variant` for a Site.
template <typename Enum>
std::uint32_t variantOf(Enum value)
{
    return static_cast<std::uint32_t>(value);
}

/// A list that stays as it is while the function changes.
std::vector<llvm::Instruction*> instructionsOf(llvm::Function& function);
/// The width of a vector, or else 1.
unsigned laneCount(const llvm::Type* type);
int lineOf(const llvm::Instruction& instruction);
/// The name of the built-in function that a value calls, without its types. Empty for all else.
llvm::StringRef builtInName(const llvm::Value* value);
/// Whether any lane of a condition holds.
llvm::Value* anyLane(Builder& builder, llvm::Value* condition);
/// Throws a Device error: the kernel uses `thing`, which the simulator doesn't have.
[[noreturn]] void refuse(std::string_view thing);

// front_end.cpp

/// Clang's arguments for the simulator's own target.
std::vector<std::string> argumentsFor(const BuildSettings& settings);
/// `arguments` choose the target and the kind of output, which goes to `output` if there is one.
/// False if the source doesn't compile.
bool runClang(clang::FrontendAction& action, const std::string& source,
              std::vector<std::string> arguments, const BuildSettings& settings, std::string& log,
              llvm::SmallVectorImpl<char>* output = nullptr);
/// Null if the source doesn't compile.
std::unique_ptr<llvm::Module> parse(llvm::LLVMContext& context, const std::string& source,
                                    const BuildSettings& settings, std::string& log);

// declarations.cpp

/// Throws a Build error for a function that isn't defined or that calls itself.
std::vector<KernelFacts> describeKernels(llvm::Module& module);
std::vector<ProgramVariable> describeVariables(const llvm::Module& module);
/// `declaration` is null for a variable that the compiler made up.
Region describeVariable(const llvm::Value& variable, llvm::Type* type,
                        const llvm::DIVariable* declaration, const llvm::DataLayout& layout);
/// The kernel and all that it calls, each after the functions that it calls itself.
std::vector<llvm::Function*> functionsOf(llvm::Function& kernel);

// These work on one function of the source, in this order.

void countBlocks(Translation& translation, llvm::Function& function,
                 std::span<const std::string_view> lines); // blocks.cpp
void markSteps(Translation& translation, llvm::Function& function,
               std::span<const std::string_view> lines, bool isKernel);   // steps.cpp
void guardArithmetic(Translation& translation, llvm::Function& function); // arithmetic.cpp
void lowerBuiltIns(Translation& translation, llvm::Function& function);   // built_ins.cpp
void markAccesses(Translation& translation, llvm::Function& function);    // accesses.cpp

// blocks.cpp

std::uint32_t flopsOf(const llvm::Instruction& instruction);
/// Whether it is code that a person would find on its line.
bool standsInSource(const llvm::Instruction& instruction, std::span<const std::string_view> lines);

// arithmetic.cpp

/// Replaces a conversion from float to integer by one that gives the nearest integer when it is out
/// of range, as a GPU does.
void saturateConversion(llvm::Instruction& conversion);

// accesses.cpp

/// Notes where each variable is declared. It must run before any stage erases instructions.
void declareVariables(Translation& translation, llvm::Function& function);
/// Whether the variable is only ever read and written whole, so that it can be a value.
bool hasNoMemory(const Translation& translation, const llvm::AllocaInst& variable);
/// Turns the loads and stores with which a function returns a struct into copies, once it is
/// inlined.
void markStructReturns(Translation& translation, llvm::Function& function);

// math_built_ins.cpp

/// What replaces the call of a built-in function that only computes: the call itself, if libclc
/// has the function.
llvm::Value* lowerMath(Translation& translation, llvm::CallInst& call);
/// Converts floats to half. The suffix of `function`, such as "_rtz", chooses the rounding.
llvm::Value* toHalf(Translation& translation, Builder& builder, llvm::Value* numbers,
                    llvm::StringRef function);
/// Whether compiled code calls the host's function of this name.
bool isHostFunction(llvm::StringRef name);
/// Whether the call's first argument is unsigned, or points to what is.
bool takesUnsigned(const llvm::CallInst& call);

// memory_effects.cpp

/// Sets Region::mayBeWritten, and KernelCode's two flags on atomics. `instrument` calls it while
/// the markers are still there.
void findMemoryEffects(Translation& translation, llvm::Function& function,
                       const llvm::LoopInfo& loops);

// These work on the one function that is left after inlining, in this order.

void findSplitUpdates(Translation& translation, llvm::Function& function); // split_updates.cpp
void instrument(Translation& translation, llvm::Function& function,
                const KernelFacts& kernel); // instrument.cpp
/// Links libclc, optimises, and loads the code, or else takes it from the cache.
void makeMachineCode(Translation& translation, llvm::Function& function); // machine_code.cpp

} // namespace kernelpad::simulator
