#include "code_facts.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/GlobalVariable.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Operator.h>
#include <oclgrind/common.h>

#include <bit>

namespace kernelpad::oclgrind_plugin {
namespace {

using llvm::dyn_cast;
using llvm::isa;
using Builtin = InstructionFacts::Builtin;

/// A bit for each component of a vector.
using Lanes = std::uint32_t;

std::optional<unsigned> constantLane(const llvm::Value* index)
{
    const auto* constant = dyn_cast<llvm::ConstantInt>(index);
    return constant && constant->getZExtValue() < 16
               ? std::optional(static_cast<unsigned>(constant->getZExtValue()))
               : std::nullopt;
}

/// Whether the store leaves this component as it is, or it is padding.
bool keepsLane(const llvm::StoreInst& store, unsigned lane)
{
    const llvm::Value* value = store.getValueOperand();
    for (unsigned from = lane;;) {
        if (const auto* insert = dyn_cast<llvm::InsertElementInst>(value)) {
            if (constantLane(insert->getOperand(2)).value_or(from) == from)
                return false;
            value = insert->getOperand(0);
        } else if (const auto* shuffle = dyn_cast<llvm::ShuffleVectorInst>(value)) {
            if (shuffle->getMaskValue(from) < 0)
                return true;
            const auto chosen = static_cast<unsigned>(shuffle->getMaskValue(from));
            const unsigned width = laneCount(*shuffle->getOperand(0));
            value = shuffle->getOperand(chosen / width);
            from = chosen % width;
        } else {
            const auto* load = dyn_cast<llvm::LoadInst>(value);
            return load && from == lane &&
                   load->getPointerOperand()->stripPointerCasts() ==
                       store.getPointerOperand()->stripPointerCasts();
        }
    }
}

Lanes changedLanes(const llvm::StoreInst& store)
{
    Lanes lanes = 0;
    for (unsigned lane = 0; lane < laneCount(*store.getValueOperand()); ++lane)
        lanes |= keepsLane(store, lane) ? 0 : 1U << lane;
    return lanes;
}

Lanes usedLanes(const llvm::Value& vector)
{
    const unsigned width = laneCount(vector);
    const Lanes all = (1U << width) - 1;
    Lanes lanes = 0;
    for (const llvm::Use& use : vector.uses()) {
        const llvm::User* user = use.getUser();
        if (const auto* store = dyn_cast<llvm::StoreInst>(user)) {
            lanes |= changedLanes(*store);
        } else if (isa<llvm::ExtractElementInst>(user)) {
            const std::optional<unsigned> lane = constantLane(user->getOperand(1));
            lanes |= lane ? 1U << *lane : all;
        } else if (isa<llvm::InsertElementInst>(user)) {
            const std::optional<unsigned> lane = constantLane(user->getOperand(2));
            lanes |= usedLanes(*user) & ~(lane ? 1U << *lane : 0);
        } else if (const auto* shuffle = dyn_cast<llvm::ShuffleVectorInst>(user)) {
            const Lanes wanted = usedLanes(*shuffle);
            for (unsigned lane = 0; lane < laneCount(*shuffle); ++lane)
                if (const auto chosen = static_cast<unsigned>(shuffle->getMaskValue(lane));
                    (wanted >> lane & 1U) != 0 && chosen / width == use.getOperandNo())
                    lanes |= 1U << chosen % width;
        } else {
            return all;
        }
    }
    return lanes;
}

void narrow(InstructionFacts& facts, const llvm::Value& vector, Lanes lanes)
{
    const unsigned size = vector.getType()->getScalarSizeInBits() / 8;
    facts.skipped = lanes == 0 ? 0 : static_cast<unsigned>(std::countr_zero(lanes)) * size;
    facts.bytes = static_cast<unsigned>(std::bit_width(lanes)) * size - facts.skipped;
}

/// Unoptimised code keeps each argument in a variable, which the function's first store to it sets.
const llvm::Value* variableBehind(const llvm::Value* pointer)
{
    while (isa<llvm::GEPOperator, llvm::BitCastOperator>(pointer))
        pointer = llvm::cast<llvm::Operator>(pointer)->getOperand(0);
    const auto* load = dyn_cast<llvm::LoadInst>(pointer);
    if (!load)
        return pointer;
    for (const llvm::User* user : load->getPointerOperand()->users())
        if (isa<llvm::StoreInst>(user) && isa<llvm::Argument>(user->getOperand(0)))
            return user->getOperand(0);
    return nullptr;
}

std::vector<InstructionFacts::Index> indicesOf(const llvm::Value* pointer)
{
    std::vector<InstructionFacts::Index> indices;
    while (const auto* step = dyn_cast<llvm::GEPOperator>(pointer)) {
        const llvm::Type* outer = nullptr;
        for (auto level = gep_type_begin(step); level != gep_type_end(step); ++level) {
            if (outer && outer->isArrayTy())
                indices.push_back({level.getOperand(), outer->getArrayNumElements()});
            outer = level.getIndexedType();
        }
        // Arithmetic on a pointer may well leave the row that it started in.
        if (constantLane(step->getOperand(1)) != 0)
            break;
        pointer = step->getPointerOperand();
    }
    return indices;
}

Builtin builtinOf(const llvm::CallInst& call)
{
    const llvm::Function* function = call.getCalledFunction();
    if (!function || !function->isDeclaration())
        return Builtin::None;
    const llvm::StringRef name = function->getName();
    if (name.startswith("llvm.memcpy") || name.startswith("llvm.memmove"))
        return Builtin::Copy;
    if (name.contains("vload") || name.contains("vstore"))
        return Builtin::VectorAccess;
    if (name.contains("write_image"))
        return Builtin::ImageWrite;
    return name.contains("_xchg") ? Builtin::Exchange : Builtin::None;
}

/// Whether a built-in function may store through the pointer that is this operand.
bool writesThrough(const llvm::Function& builtin, unsigned operand)
{
    const llvm::StringRef name = builtin.getName();
    if (name.startswith("llvm.mem") || name.contains("async_work_group"))
        return operand == 0;
    return !name.contains("vload") && !name.contains("read_image") && !name.contains("get_image") &&
           !name.contains("prefetch");
}

/// The values that `use` hands a pointer on to; nothing if it may store through it, or loses it.
std::optional<std::vector<const llvm::Value*>> heirsOf(const llvm::Use& use)
{
    const llvm::User* user = use.getUser();
    std::vector<const llvm::Value*> heirs;
    if (isa<llvm::GetElementPtrInst, llvm::BitCastInst, llvm::PHINode, llvm::SelectInst>(user)) {
        heirs.push_back(user);
    } else if (const auto* store = dyn_cast<llvm::StoreInst>(user)) {
        const llvm::Value* variable = store->getPointerOperand();
        if (!isa<llvm::AllocaInst>(variable))
            return std::nullopt;
        for (const llvm::User* other : variable->users()) {
            if (isa<llvm::LoadInst>(other))
                heirs.push_back(other);
            else if (!isa<llvm::StoreInst>(other) || other->getOperand(1) != variable)
                return std::nullopt;
        }
    } else if (const auto* call = dyn_cast<llvm::CallInst>(user)) {
        const llvm::Function* function = call->getCalledFunction();
        if (!function ||
            (function->isDeclaration() && writesThrough(*function, use.getOperandNo())))
            return std::nullopt;
        if (!function->isDeclaration())
            heirs.push_back(function->getArg(use.getOperandNo()));
    } else if (!isa<llvm::LoadInst, llvm::ICmpInst>(user)) {
        return std::nullopt;
    }
    return heirs;
}

const llvm::DIGlobalVariable* declarationOf(const llvm::Value& variable)
{
    llvm::SmallVector<llvm::DIGlobalVariableExpression*, 1> found;
    if (const auto* global = dyn_cast<llvm::GlobalVariable>(&variable))
        global->getDebugInfo(found);
    return found.empty() ? nullptr : found.front()->getVariable();
}

/// Without typedefs and qualifiers. `name` becomes the first name on the way.
const llvm::DIType* plain(const llvm::DIType* type, std::string* name = nullptr)
{
    for (; type; type = llvm::cast<llvm::DIDerivedType>(type)->getBaseType()) {
        if (name && name->empty())
            *name = type->getName().str();
        if (!isa<llvm::DIDerivedType>(type) || type->getTag() == llvm::dwarf::DW_TAG_pointer_type)
            break;
    }
    return type;
}

Shape lengthsOf(const llvm::DICompositeType& array)
{
    Shape lengths;
    for (const llvm::DINode* node : array.getElements()) {
        const auto* count =
            llvm::cast<llvm::DISubrange>(node)->getCount().dyn_cast<llvm::ConstantInt*>();
        lengths.push_back(count ? count->getZExtValue() : 0);
    }
    return lengths;
}

DType dtypeOf(const llvm::DIBasicType& type)
{
    const auto log2 = static_cast<std::size_t>(std::countr_zero(type.getSizeInBits() / 8));
    if (type.getEncoding() == llvm::dwarf::DW_ATE_float)
        return std::array{DType::Float16, DType::Float32, DType::Float64}.at(log2 - 1);
    return type.getSignedness() == llvm::DIBasicType::Signedness::Signed
               ? std::array{DType::Int8, DType::Int16, DType::Int32, DType::Int64}.at(log2)
               : std::array{DType::UInt8, DType::UInt16, DType::UInt32, DType::UInt64}.at(log2);
}

TypeLayout layoutOf(const llvm::DIType* declared)
{
    const llvm::DIType* type = plain(declared);
    TypeLayout layout{.size = type ? type->getSizeInBits() / 8 : 0};
    const auto* composite = llvm::dyn_cast_or_null<llvm::DICompositeType>(type);
    if (const auto* basic = llvm::dyn_cast_or_null<llvm::DIBasicType>(type)) {
        layout.kind = TypeLayout::Kind::Number;
        layout.scalar = dtypeOf(*basic);
    } else if (composite && composite->getTag() == llvm::dwarf::DW_TAG_array_type) {
        const TypeLayout item = layoutOf(composite->getBaseType());
        layout.kind = composite->isVector() ? TypeLayout::Kind::Number : TypeLayout::Kind::Array;
        layout.scalar = item.scalar;
        layout.lanes = composite->isVector() ? lengthsOf(*composite).front()
                                             : layout.size / std::max<std::size_t>(item.size, 1);
        if (!composite->isVector())
            layout.members = {item};
    } else if (composite && composite->getTag() == llvm::dwarf::DW_TAG_structure_type) {
        layout.kind = TypeLayout::Kind::Struct;
        for (const llvm::DINode* node : composite->getElements())
            if (const auto* field = dyn_cast<llvm::DIDerivedType>(node)) {
                TypeLayout& member = layout.members.emplace_back(layoutOf(field->getBaseType()));
                member.fieldName = field->getName().str();
                member.offset = field->getOffsetInBits() / 8;
            }
    }
    return layout;
}

} // namespace

unsigned laneCount(const llvm::Value& value)
{
    const auto* vector = dyn_cast<llvm::FixedVectorType>(value.getType());
    return vector ? vector->getNumElements() : 1;
}

int lineOf(const llvm::Instruction* instruction)
{
    return instruction && instruction->getDebugLoc()
               ? static_cast<int>(instruction->getDebugLoc().getLine())
               : 0;
}

InstructionFacts factsOf(const llvm::Instruction& instruction)
{
    InstructionFacts facts{.line = lineOf(&instruction)};
    if (const auto* load = dyn_cast<llvm::LoadInst>(&instruction)) {
        facts.alignment = load->getAlign().value();
        if (load->getType()->isVectorTy())
            narrow(facts, *load, usedLanes(*load));
    } else if (const auto* store = dyn_cast<llvm::StoreInst>(&instruction)) {
        facts.alignment = store->getAlign().value();
        if (store->getValueOperand()->getType()->isVectorTy())
            narrow(facts, *store->getValueOperand(), changedLanes(*store));
    } else if (const auto* call = dyn_cast<llvm::CallInst>(&instruction)) {
        facts.builtin = builtinOf(*call);
        if (facts.builtin == Builtin::VectorAccess)
            facts.variable = variableBehind(call->getArgOperand(call->arg_size() - 1));
    }
    if (const llvm::Value* pointer = llvm::getLoadStorePointerOperand(&instruction)) {
        facts.indices = indicesOf(pointer);
        facts.variable = variableBehind(pointer);
    }
    return facts;
}

bool mayWriteThrough(const llvm::Argument& pointer)
{
    std::vector<const llvm::Value*> holders{&pointer};
    for (std::size_t i = 0; i < holders.size(); ++i)
        for (const llvm::Use& use : holders[i]->uses()) {
            const auto heirs = heirsOf(use);
            if (!heirs)
                return true;
            for (const llvm::Value* heir : *heirs)
                if (std::ranges::count(holders, heir) == 0)
                    holders.push_back(heir);
        }
    return false;
}

bool isUsersVariable(const llvm::Value& variable)
{
    const llvm::DIGlobalVariable* declaration = declarationOf(variable);
    return declaration && !declaration->getName().empty();
}

TracedArray describeVariable(const llvm::Value& variable)
{
    constexpr std::array spaces{AddressSpace::Private, AddressSpace::Global, AddressSpace::Constant,
                                AddressSpace::Local};
    const llvm::Type* type = variable.getType()->getPointerElementType();
    TracedArray array{.name = variable.getName().split('.').first.str(),
                      .space = spaces.at(variable.getType()->getPointerAddressSpace()),
                      .declared = true};
    for (; type->isArrayTy(); type = type->getArrayElementType())
        array.shape.push_back(type->getArrayNumElements());

    // Oclgrind drops the declarations of private variables.
    if (const llvm::DIGlobalVariable* declaration = declarationOf(variable)) {
        array.name = declaration->getName().str();
        const llvm::DIType* element = declaration->getType();
        while (plain(element)->getTag() == llvm::dwarf::DW_TAG_array_type &&
               !plain(element)->isVector())
            element = llvm::cast<llvm::DICompositeType>(plain(element))->getBaseType();
        plain(element, &array.typeName);
        array.type = layoutOf(element);
    }
    if (array.type.size == 0 || array.type.size != oclgrind::getTypeSize(type))
        array.type = {.size = std::max(oclgrind::getTypeSize(type), 1U)};
    return array;
}

} // namespace kernelpad::oclgrind_plugin
