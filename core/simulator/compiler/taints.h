#pragma once

#include <kernelpad/simulator/compiler/stages.h>

namespace kernelpad::simulator {

/// Writes the code that computes each value's taint beside it: one byte for each lane. Most are
/// constant, and cost nothing.
class Taints {
public:
    static llvm::Type* typeFor(llvm::Type* type);
    static bool isClean(const llvm::Value* taint);

    llvm::Value* of(llvm::Value* value) const;
    /// The worst of all its lanes.
    llvm::Value* worstOf(Builder& builder, llvm::Value* value) const;
    void set(const llvm::Value* value, llvm::Value* taint) { taints_[value] = taint; }

    /// Computes the taint of an instruction that is no marker. Unless it is a phi, its operands
    /// must have been followed already.
    void follow(llvm::Instruction& instruction);
    /// Completes the taints of the phis. Call it after the last instruction.
    void joinPhis();

private:
    /// The operand's taint for each lane of a result of that type.
    llvm::Value* spread(Builder& builder, llvm::Value* operand, llvm::Type* result,
                        bool mixesLanes = false) const;
    llvm::Value* compute(Builder& builder, llvm::Instruction& instruction) const;

    llvm::DenseMap<const llvm::Value*, llvm::Value*> taints_;
    std::vector<llvm::PHINode*> phis_;
};

} // namespace kernelpad::simulator
