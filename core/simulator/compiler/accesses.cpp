// Marks each access to memory. A variable whose address is never taken gets no memory: it becomes a
// value, and only a read that may come before its first write is marked.

#include <kernelpad/model/arrays/shape.h>
#include <kernelpad/simulator/compiler/stages.h>

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace kernelpad::simulator {
namespace {

/// A bit for each component of a vector.
using Lanes = std::uint32_t;

std::optional<unsigned> constantLane(const llvm::Value* index)
{
    const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(index);
    return constant && constant->getZExtValue() < mostLanes
               ? std::optional(static_cast<unsigned>(constant->getZExtValue()))
               : std::nullopt;
}

/// Whether the store leaves this component as it is, or it is padding.
bool keepsLane(const llvm::StoreInst& store, unsigned lane)
{
    const llvm::Value* value = store.getValueOperand();
    for (unsigned from = lane;;) {
        if (const auto* insert = llvm::dyn_cast<llvm::InsertElementInst>(value)) {
            if (constantLane(insert->getOperand(2)).value_or(from) == from)
                return false;
            value = insert->getOperand(0);
        } else if (const auto* shuffle = llvm::dyn_cast<llvm::ShuffleVectorInst>(value)) {
            if (shuffle->getMaskValue(from) < 0)
                return true;
            const auto chosen = static_cast<unsigned>(shuffle->getMaskValue(from));
            const unsigned width = laneCount(shuffle->getOperand(0)->getType());
            value = shuffle->getOperand(chosen / width);
            from = chosen % width;
        } else {
            const auto* load = llvm::dyn_cast<llvm::LoadInst>(value);
            return load && from == lane && load->getPointerOperand() == store.getPointerOperand();
        }
    }
}

Lanes changedLanes(const llvm::StoreInst& store)
{
    const llvm::Type* type = store.getValueOperand()->getType();
    Lanes lanes = 0;
    for (unsigned lane = 0; lane < laneCount(type); ++lane)
        lanes |= type->isVectorTy() && keepsLane(store, lane) ? 0 : 1U << lane;
    return lanes;
}

Lanes usedLanes(const llvm::Value& vector)
{
    const unsigned width = laneCount(vector.getType());
    const Lanes all = (1U << width) - 1;
    Lanes lanes = width == 1 || vector.use_empty() ? all : 0;
    for (const llvm::Use& use : vector.uses()) {
        const llvm::User* user = use.getUser();
        if (lanes == all)
            break;
        if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(user)) {
            lanes |= changedLanes(*store);
        } else if (llvm::isa<llvm::ExtractElementInst>(user)) {
            const std::optional<unsigned> lane = constantLane(user->getOperand(1));
            lanes |= lane ? 1U << *lane : all;
        } else if (llvm::isa<llvm::InsertElementInst>(user)) {
            const std::optional<unsigned> lane = constantLane(user->getOperand(2));
            lanes |= usedLanes(*user) & ~(lane ? 1U << *lane : 0);
        } else if (const auto* shuffle = llvm::dyn_cast<llvm::ShuffleVectorInst>(user)) {
            const Lanes wanted = usedLanes(*shuffle);
            for (unsigned lane = 0; lane < laneCount(shuffle->getType()); ++lane)
                if (const auto chosen = static_cast<unsigned>(shuffle->getMaskValue(lane));
                    (wanted >> lane & 1U) != 0 && chosen / width == use.getOperandNo())
                    lanes |= 1U << chosen % width;
        } else {
            lanes = all;
        }
    }
    return lanes & all;
}

/// `p[i][k] = x` for a vector is a load, an insert and a store of all of it. This makes it a store
/// of the one component.
void narrowComponentStore(llvm::StoreInst& store)
{
    auto* insert = llvm::dyn_cast<llvm::InsertElementInst>(store.getValueOperand());
    auto* load = insert ? llvm::dyn_cast<llvm::LoadInst>(insert->getOperand(0)) : nullptr;
    if (!load || load->getPointerOperand() != store.getPointerOperand() || !load->hasOneUse() ||
        !insert->hasOneUse() || constantLane(insert->getOperand(2)))
        return;
    llvm::Value* component = insert->getOperand(1);
    store.setOperand(1, Builder(&store).CreateGEP(component->getType(), store.getPointerOperand(),
                                                  insert->getOperand(2)));
    store.setOperand(0, component);
    store.setAlignment(llvm::Align(1));
    insert->eraseFromParent();
    load->eraseFromParent();
}

/// Tests each index into an array of a declared length. The runtime tests only the whole variable.
void markIndices(Translation& translation, Builder& builder, llvm::Value* pointer)
{
    while (auto* step = llvm::dyn_cast<llvm::GEPOperator>(pointer)) {
        // Clang folds a first index of 0 away, and what is left may be one row or one member.
        const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(step->getPointerOperand());
        const bool isWholeVariable = global
                                         ? global->getValueType() == step->getSourceElementType()
                                         : llvm::isa<llvm::AllocaInst>(step->getPointerOperand());
        const llvm::Type* outer = nullptr;
        for (auto level = gep_type_begin(step); level != gep_type_end(step); ++level) {
            const bool isOnly = isWholeVariable && !level.getIndexedType()->isArrayTy();
            // An array of one element at the end of a struct often stands for one of any length.
            if (outer && outer->isArrayTy() && outer->getArrayNumElements() > 1 && !isOnly) {
                llvm::Value* index =
                    builder.CreateSExtOrTrunc(level.getOperand(), builder.getInt64Ty());
                llvm::Value* length = builder.getInt64(outer->getArrayNumElements());
                if (llvm::Value* isBad = builder.CreateICmpUGE(index, length);
                    isBad != builder.getFalse())
                    translation.mark(builder, {Action::BadIndex}, {isBad, index, length});
            }
            outer = level.getIndexedType();
        }
        // Arithmetic on a pointer may well leave the row that it started in.
        if (step->getNumIndices() == 0 || constantLane(step->getOperand(1)) != 0)
            break;
        pointer = step->getPointerOperand();
    }
}

using LanesOfAccess = llvm::DenseMap<const llvm::Instruction*, Lanes>;

/// Whether the variable is initialised: it is stored to on the line of its Declare marker.
bool isSetAtOnce(llvm::ArrayRef<llvm::Instruction*> users)
{
    const auto* declaration = llvm::find_if(users, llvm::IsaPred<llvm::CallInst>);
    return declaration != users.end() && llvm::any_of(users, [&](const llvm::Instruction* user) {
               return llvm::isa<llvm::StoreInst>(user) && lineOf(*user) == lineOf(**declaration);
           });
}

/// Prepares a variable for becoming a value.
void markEarlyReads(Translation& translation, llvm::AllocaInst& variable,
                    const llvm::DominatorTree& order, const LanesOfAccess& lanes)
{
    llvm::SmallVector<llvm::Instruction*> users;
    for (llvm::User* user : variable.users())
        users.push_back(llvm::cast<llvm::Instruction>(user));
    const bool mayBeEarly = llvm::any_of(users, [&](const llvm::Instruction* read) {
        return llvm::isa<llvm::LoadInst>(read) &&
               llvm::none_of(users, [&](const llvm::Instruction* write) {
                   return llvm::isa<llvm::StoreInst>(write) && order.dominates(write, read);
               });
    });
    llvm::Type* type = variable.getAllocatedType();
    const bool startsSet = isSetAtOnce(users);
    const Site assign{Action::Assign, translation.regions.lookup(&variable)};
    const bool isTold = translation.stepped && translation.code.regions[assign.variant].isNamed;
    for (llvm::Instruction* instruction : users) {
        Builder builder(instruction);
        if (translation.siteOf(instruction)) {
            if (mayBeEarly)
                builder.CreateStore(translation.mark(builder, {Action::Unwritten}, {}, type),
                                    &variable);
            if (isTold && (mayBeEarly || !startsSet))
                translation.mark(builder, assign, {});
            instruction->eraseFromParent();
        } else if (auto* store = llvm::dyn_cast<llvm::StoreInst>(instruction)) {
            store->setVolatile(false);
            if (isTold)
                translation.mark(builder, assign, {store->getValueOperand()});
        } else {
            llvm::Value* value = builder.CreateLoad(type, &variable);
            if (mayBeEarly && translation.checked && lanes.lookup(instruction) != 0)
                value = translation.mark(builder,
                                         {.action = Action::ReadVariable,
                                          .variant = translation.regions.lookup(&variable),
                                          .usedLanes = lanes.lookup(instruction)},
                                         {value}, type);
            instruction->replaceAllUsesWith(value);
            instruction->eraseFromParent();
        }
    }
}

/// There is no recursion, so a variable has one place in a work-item's memory.
void giveMemory(Translation& translation, llvm::AllocaInst& variable)
{
    const std::uint32_t number = translation.regions.lookup(&variable);
    Region& region = translation.code.regions[number];
    region.place = translation.code.privateBytes;
    translation.code.privateBytes += roundUp(region.size, 4);
    auto* global = new llvm::GlobalVariable(translation.module, variable.getAllocatedType(), false,
                                            llvm::GlobalValue::ExternalLinkage, nullptr);
    translation.regions[global] = number;
    variable.replaceAllUsesWith(global);
}

void markAccess(Translation& translation, llvm::Instruction& instruction, Lanes lanes)
{
    Builder builder(&instruction);
    if (auto* block = llvm::dyn_cast<llvm::MemIntrinsic>(&instruction)) {
        translation.mark(builder,
                         {llvm::isa<llvm::MemSetInst>(block) ? Action::Fill : Action::Copy},
                         {block->getRawDest(), block->getArgOperand(1), block->getLength()});
        instruction.eraseFromParent();
        return;
    }
    llvm::Value* pointer = llvm::getLoadStorePointerOperand(&instruction);
    llvm::Type* type = llvm::getLoadStoreType(&instruction);
    const bool isLoad = llvm::isa<llvm::LoadInst>(instruction);
    const Site site{
        .action = isLoad ? Action::Load : Action::Store,
        .usedLanes = lanes,
        .alignment = static_cast<std::uint32_t>(llvm::getLoadStoreAlignment(&instruction).value())};
    if (translation.checked && lanes != 0)
        markIndices(translation, builder, pointer);
    if (isLoad && lanes == 0)
        instruction.replaceAllUsesWith(llvm::Constant::getNullValue(type));
    else if (isLoad)
        instruction.replaceAllUsesWith(translation.mark(builder, site, {pointer}, type));
    else if (lanes != 0)
        translation.mark(builder, site, {instruction.getOperand(0), pointer});
    instruction.eraseFromParent();
}

/// Whether it moves a struct that a function returns, or a field of one.
bool movesResult(const llvm::Instruction& instruction)
{
    const auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction);
    const llvm::Value* value = store ? store->getValueOperand() : &instruction;
    const auto* field = llvm::dyn_cast<llvm::ExtractValueInst>(value);
    return value->getType()->isAggregateType() ||
           (field && !llvm::isa<llvm::IntrinsicInst>(field->getAggregateOperand()));
}

/// Where a returned struct, or a field of it, lies in the memory of the function that returned it.
llvm::Value* placeOf(Builder& builder, llvm::Value* value)
{
    if (auto* load = llvm::dyn_cast<llvm::LoadInst>(value))
        return load->getPointerOperand();
    auto* field = llvm::dyn_cast<llvm::ExtractValueInst>(value);
    if (!field)
        refuse("a struct in an unusual way");
    llvm::SmallVector<llvm::Value*> indices{builder.getInt32(0)};
    for (const unsigned index : field->indices())
        indices.push_back(builder.getInt32(index));
    return builder.CreateGEP(field->getAggregateOperand()->getType(),
                             placeOf(builder, field->getAggregateOperand()), indices);
}

} // namespace

bool hasNoMemory(const Translation& translation, const llvm::AllocaInst& variable)
{
    const llvm::Type* type = variable.getAllocatedType();
    return !type->isAggregateType() && llvm::all_of(variable.uses(), [&](const llvm::Use& use) {
        const Site* site = translation.siteOf(use.getUser());
        const auto* load = llvm::dyn_cast<llvm::LoadInst>(use.getUser());
        const auto* store = llvm::dyn_cast<llvm::StoreInst>(use.getUser());
        return (site && site->action == Action::Declare) || (load && load->getType() == type) ||
               (store && use.getOperandNo() == 1 && store->getValueOperand()->getType() == type);
    });
}

void declareVariables(Translation& translation, llvm::Function& function)
{
    const llvm::DataLayout& layout = function.getDataLayout();
    translation.declarations.clear();
    const auto declare = [&](llvm::AllocaInst& variable, llvm::Value& declared) {
        const auto records = llvm::findDVRDeclares(&declared);
        const llvm::DILocalVariable* declaration =
            records.empty() ? nullptr : records.front()->getVariable();
        translation.regions[&variable] = translation.addRegion(
            describeVariable(variable, variable.getAllocatedType(), declaration, layout));
        if (declaration)
            translation.declarations.emplace_back(translation.regions[&variable], declaration);
        if (&declared != &variable || (declaration && declaration->isParameter()))
            return;
        Builder builder(declaration ? records.front()->getMarker()->MarkedInstr
                                    : &*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
        translation.mark(builder, {Action::Declare}, {&variable});
    };
    for (llvm::Instruction* instruction : instructionsOf(function)) {
        auto* variable = llvm::dyn_cast<llvm::AllocaInst>(instruction);
        if (variable && (!variable->isStaticAlloca() || variable->isArrayAllocation()))
            refuse("an array whose length is not a constant");
        if (variable)
            declare(*variable, *variable);
        if (auto* call = llvm::dyn_cast<llvm::CallInst>(instruction);
            call && builtInName(call).empty())
            call->setAttributes({});
    }
    // A struct comes as a pointer to the caller's, of which the function needs a copy.
    for (llvm::Argument& argument : function.args()) {
        llvm::Type* type = argument.getParamByValType();
        if (!type)
            continue;
        Builder builder(&function.getEntryBlock(), function.getEntryBlock().begin());
        llvm::AllocaInst* copy = builder.CreateAlloca(type);
        declare(*copy, argument);
        argument.replaceAllUsesWith(copy);
        builder.SetInsertPoint(function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
        translation.mark(builder, {.action = Action::Copy, .keepsUnwritten = true},
                         {copy, &argument, builder.getInt64(layout.getTypeAllocSize(type))});
    }
    function.setAttributes({});
}

void markAccesses(Translation& translation, llvm::Function& function)
{
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
        instruction.dropDbgRecords();
        if (laneCount(instruction.getType()) > mostLanes)
            refuse("a vector of more than 16 components");
        if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction))
            narrowComponentStore(*store);
    }
    LanesOfAccess lanes;
    std::vector<llvm::AllocaInst*> values;
    std::vector<llvm::AllocaInst*> inMemory;
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
        if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction))
            lanes[store] = changedLanes(*store);
        else if (llvm::isa<llvm::LoadInst>(instruction))
            lanes[&instruction] = usedLanes(instruction);
        else if (auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction))
            (hasNoMemory(translation, *variable) ? values : inMemory).push_back(variable);
    }

    const llvm::DenseSet<const llvm::Value*> isValue(values.begin(), values.end());
    for (llvm::Instruction* instruction : instructionsOf(function)) {
        const llvm::Value* pointer = llvm::getLoadStorePointerOperand(instruction);
        if (llvm::isa<llvm::MemIntrinsic>(instruction) ||
            (pointer && !isValue.contains(pointer) && !movesResult(*instruction)))
            markAccess(translation, *instruction, lanes.lookup(instruction));
    }
    llvm::DominatorTree order(function);
    for (llvm::AllocaInst* variable : values) {
        markEarlyReads(translation, *variable, order, lanes);
        translation.regions.erase(variable);
    }
    llvm::PromoteMemToReg(values, order);
    for (llvm::AllocaInst* variable : inMemory) {
        giveMemory(translation, *variable);
        translation.regions.erase(variable);
        variable->eraseFromParent();
    }
}

void markStructReturns(Translation& translation, llvm::Function& function)
{
    const std::vector<llvm::Instruction*> all = instructionsOf(function);
    for (llvm::Instruction* instruction : llvm::reverse(all)) {
        if (auto* store = llvm::dyn_cast<llvm::StoreInst>(instruction)) {
            Builder builder(store);
            llvm::Value* value = store->getValueOperand();
            translation.mark(
                builder, {.action = Action::Copy, .keepsUnwritten = true},
                {store->getPointerOperand(), placeOf(builder, value),
                 builder.getInt64(function.getDataLayout().getTypeStoreSize(value->getType()))});
            store->eraseFromParent();
        } else if (llvm::isa<llvm::LoadInst, llvm::ExtractValueInst>(instruction) &&
                   instruction->use_empty()) {
            instruction->eraseFromParent();
        }
    }
}

} // namespace kernelpad::simulator
