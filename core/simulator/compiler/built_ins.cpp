// Turns the built-in functions that touch memory, or need other work-items, into markers.

#include <kernelpad/simulator/compiler/stages.h>

#include <llvm/ADT/StringSwitch.h>

namespace kernelpad::simulator {
namespace {

/// In the order of Query.
constexpr std::array<llvm::StringLiteral, static_cast<std::size_t>(Query::Count)> queryNames{
    "get_global_id",
    "get_local_id",
    "get_group_id",
    "get_global_offset",
    "get_global_size",
    "get_local_size",
    "get_enqueued_local_size",
    "get_num_groups",
    "get_work_dim",
    "get_global_linear_id",
    "get_local_linear_id",
    "get_sub_group_id",
    "get_sub_group_local_id",
    "get_sub_group_size",
    "get_max_sub_group_size",
    "get_num_sub_groups",
    "get_enqueued_num_sub_groups"};

std::optional<AtomicOperation> operationNamed(llvm::StringRef name)
{
    using enum AtomicOperation;
    return llvm::StringSwitch<std::optional<AtomicOperation>>(name)
        .Case("load", Load)
        .Cases("xchg", "exchange", "store", "flag_test_and_set", "flag_clear", Exchange)
        .Cases("cmpxchg", "compare_exchange_strong", "compare_exchange_weak", CompareExchange)
        .Cases("add", "inc", Add)
        .Cases("sub", "dec", Sub)
        .Case("and", And)
        .Case("or", Or)
        .Case("xor", Xor)
        .Case("min", Min)
        .Case("max", Max)
        .Default(std::nullopt);
}

/// One call of a built-in function, and the code that takes its place.
class BuiltInCall {
public:
    BuiltInCall(Translation& translation, llvm::CallInst& call)
        : translation_(translation), call_(call), name_(builtInName(&call)), builder_(&call)
    {
    }

    /// Returns the call's result, or anything if it has none.
    llvm::Value* lower()
    {
        if (const auto* query = llvm::find(queryNames, name_); query != queryNames.end())
            return ask(static_cast<Query>(query - queryNames.begin()), call_.getType(),
                       call_.arg_empty() ? nullptr : argument(0));
        if (name_.ends_with("barrier"))
            return meet(Meeting::Barrier, {argument(0)}, nullptr);
        if (name_.ends_with("mem_fence"))
            return mark({Action::Fence}, {number(clc::orderSequential), number(clc::scopeGroup)});
        if (name_ == "atomic_work_item_fence")
            return mark({Action::Fence}, {argument(1), argument(2)});
        if (name_.starts_with("atom"))
            return atomic();
        if (name_.starts_with("vload") || name_.starts_with("vstore"))
            return moveVector();
        if (name_.starts_with("work_group_") || name_.starts_with("sub_group_"))
            return collective();
        if (name_.starts_with("async_work_group"))
            return startCopy();
        if (name_ == "wait_group_events")
            return meet(Meeting::WaitForCopies, {argument(0), argument(1)}, nullptr);
        if (name_.contains("image"))
            return image();
        if (name_ == "__translate_sampler_initializer")
            return builder_.CreateIntToPtr(argument(0), call_.getType());
        if (name_.starts_with("__to_") || name_ == "get_fence")
            return askSpace();
        if (name_ == "printf")
            return mark({Action::Print}, llvm::SmallVector<llvm::Value*>(call_.args()),
                        call_.getType());
        return name_ == "prefetch" ? nullptr : lowerMath(translation_, call_);
    }

private:
    [[noreturn]] void refuseCall() const { refuse("the function " + name_.str()); }

    llvm::Value* argument(unsigned index) const
    {
        if (index >= call_.arg_size())
            refuseCall();
        return call_.getArgOperand(index);
    }

    llvm::Value* number(unsigned value) { return builder_.getInt32(value); }

    llvm::Value* mark(Site site, llvm::ArrayRef<llvm::Value*> operands, llvm::Type* type = nullptr)
    {
        return translation_.mark(builder_, std::move(site), operands, type);
    }

    llvm::Value* ask(Query query, llvm::Type* type, llvm::Value* dimension = nullptr)
    {
        return mark({Action::Ask, variantOf(query)}, {dimension ? dimension : number(0)}, type);
    }

    llvm::Value* meet(Meeting meeting, llvm::ArrayRef<llvm::Value*> operands, llvm::Type* type)
    {
        return mark({.action = Action::Meet,
                     .variant = variantOf(meeting),
                     .isSigned = !takesUnsigned(call_),
                     .inSubGroup = name_.starts_with("sub_group_")},
                    operands, type);
    }

    llvm::Value* atomic();
    llvm::Value* moveVector();
    llvm::Value* collective();
    llvm::Value* pick(llvm::StringRef function);
    llvm::Value* startCopy();
    llvm::Value* image();
    llvm::Value* askSpace();

    Translation& translation_;
    llvm::CallInst& call_;
    llvm::StringRef name_;
    Builder builder_;
};

llvm::Value* BuiltInCall::atomic()
{
    llvm::StringRef name = name_.split('_').second;
    const bool isExplicit = name.consume_back("_explicit");
    const bool isFetch = name.consume_front("fetch_");
    if (name == "init")
        return builder_.CreateStore(argument(1), argument(0));
    const std::optional<AtomicOperation> operation = operationNamed(name);
    if (!operation)
        refuseCall();
    const bool isC11 = isFetch || llvm::is_contained({"load", "store", "exchange"}, name) ||
                       name.starts_with("flag") || name.starts_with("compare");
    const bool compares = operation == AtomicOperation::CompareExchange;
    const unsigned values = compares                                     ? 2
                            : name == "load" || name.starts_with("flag") ? 0
                            : name == "inc" || name == "dec"             ? 0
                                                                         : 1;
    llvm::Type* type = values > 0                 ? argument(values)->getType()
                       : name.starts_with("flag") ? builder_.getInt32Ty()
                                                  : call_.getType();
    llvm::Value* value = values > 0 ? argument(values) : llvm::Constant::getNullValue(type);
    if (name == "inc" || name == "dec" || name == "flag_test_and_set")
        value = llvm::ConstantInt::get(type, 1);
    llvm::Value* expected = !compares ? llvm::Constant::getNullValue(type)
                            : isC11   ? builder_.CreateLoad(type, argument(1))
                                      : argument(1);
    const unsigned scope = values + (compares ? 3 : 2);
    llvm::Value* old =
        mark({.action = Action::Atomic,
              .variant = variantOf(*operation),
              .isSigned = !takesUnsigned(call_)},
             {argument(0), value, expected,
              isExplicit ? argument(values + 1)
                         : number(isC11 ? clc::orderSequential : clc::orderRelaxed),
              isExplicit && scope < call_.arg_size() ? argument(scope) : number(clc::scopeDevice),
              number(0)},
             type);
    if (name == "flag_test_and_set")
        return builder_.CreateIsNotNull(old);
    if (!compares || !isC11)
        return old;
    builder_.CreateStore(old, argument(1));
    llvm::Type* bits = builder_.getIntNTy(type->getScalarSizeInBits());
    return builder_.CreateICmpEQ(builder_.CreateBitCast(old, bits),
                                 builder_.CreateBitCast(expected, bits));
}

llvm::Value* BuiltInCall::moveVector()
{
    const bool loads = name_.starts_with("vload");
    const bool converts = name_.contains("_half");
    const bool isAligned = name_.contains("a_half");
    llvm::Type* type = loads ? call_.getType() : argument(0)->getType();
    llvm::Type* stored = converts ? type->getWithNewType(builder_.getHalfTy()) : type;
    const unsigned lanes = laneCount(type);
    const unsigned stride = isAligned && lanes == 3 ? 4 : lanes;
    llvm::Value* offset = builder_.CreateMul(argument(loads ? 0 : 1), builder_.getInt64(stride));
    llvm::Value* pointer =
        builder_.CreateGEP(stored->getScalarType(), argument(loads ? 1 : 2), offset);
    const Site site{.action = loads ? Action::Load : Action::Store,
                    .usedLanes = (1U << std::min<unsigned>(lanes, mostLanes)) - 1,
                    .alignment = stored->getScalarSizeInBits() / 8 * (isAligned ? stride : 1)};
    if (loads)
        return converts ? builder_.CreateFPExt(mark(site, {pointer}, stored), type)
                        : mark(site, {pointer}, type);
    return mark(site, {converts ? toHalf(translation_, builder_, argument(0), name_) : argument(0),
                       pointer});
}

llvm::Value* BuiltInCall::collective()
{
    const llvm::StringRef function = name_.split("_group_").second;
    if (function == "all" || function == "any")
        return meet(
            Meeting::Reduce,
            {builder_.CreateZExt(builder_.CreateIsNotNull(argument(0)), call_.getType()),
             number(variantOf(function == "all" ? AtomicOperation::Min : AtomicOperation::Max))},
            call_.getType());
    if (function == "broadcast" || function.starts_with("shuffle"))
        return pick(function);
    const auto [kind, combining] = function.rsplit('_');
    const auto meeting = llvm::StringSwitch<std::optional<Meeting>>(kind)
                             .Case("reduce", Meeting::Reduce)
                             .Case("scan_inclusive", Meeting::InclusiveScan)
                             .Case("scan_exclusive", Meeting::ExclusiveScan)
                             .Default(std::nullopt);
    const std::optional<AtomicOperation> operation = operationNamed(combining);
    if (!meeting || !operation)
        refuseCall();
    return meet(*meeting, {argument(0), number(variantOf(*operation))}, call_.getType());
}

/// A broadcast or a shuffle.
llvm::Value* BuiltInCall::pick(llvm::StringRef function)
{
    llvm::Value* whose = argument(call_.arg_size() - 1);
    llvm::Type* type = whose->getType();
    for (unsigned axis = std::max(call_.arg_size(), 2U) - 2; axis-- > 0;)
        whose =
            builder_.CreateAdd(builder_.CreateMul(whose, ask(Query::LocalSize, type, number(axis))),
                               argument(axis + 1));
    if (function.starts_with("shuffle_"))
        whose = builder_.CreateBinOp(function == "shuffle_xor"  ? llvm::Instruction::Xor
                                     : function == "shuffle_up" ? llvm::Instruction::Sub
                                                                : llvm::Instruction::Add,
                                     ask(Query::SubGroupLocalId, type), whose);
    return meet(function == "broadcast" ? Meeting::Broadcast : Meeting::Shuffle,
                {argument(0), whose}, call_.getType());
}

llvm::Value* BuiltInCall::startCopy()
{
    // Only the function's mangled name still has the type of the elements: "PU3AS3Dv4_f".
    llvm::StringRef type = call_.getCalledFunction()->getName().split("PU3AS").second.substr(1);
    unsigned lanes = 1;
    if (type.consume_front("Dv") && !type.consumeInteger(10, lanes))
        type = type.substr(1);
    const auto isOneOf = [&](llvm::StringRef codes) { return type.find_first_of(codes) == 0; };
    const unsigned size = isOneOf("ch") ? 1 : isOneOf("stD") ? 2 : isOneOf("ijf") ? 4 : 8;

    llvm::Value* one = builder_.getInt64(1);
    llvm::Value* stride = name_.contains("strided") ? argument(3) : one;
    const bool toLocal = argument(0)->getType() == builder_.getPtrTy(3);
    return mark({Action::StartCopy, size * std::min<unsigned>(lanes == 3 ? 4 : lanes, mostLanes)},
                {argument(0), argument(1), argument(2), toLocal ? one : stride,
                 toLocal ? stride : one, argument(call_.arg_size() - 1)},
                call_.getType());
}

llvm::Value* BuiltInCall::image()
{
    const auto fact = [&](ImageFact which, llvm::Type* type) {
        return mark({Action::AskImage, variantOf(which)}, {argument(0)}, type);
    };
    llvm::Type* type = call_.getType();
    llvm::Type* floats = llvm::FixedVectorType::get(builder_.getFloatTy(), 4);
    const bool isHalf = name_.ends_with("imageh");
    if (name_.starts_with("read_image") && laneCount(type) == 4 && call_.arg_size() <= 3) {
        llvm::Value* colour =
            mark({.action = Action::ReadImage, .isSigned = name_.ends_with("imagei")},
                 {argument(0), call_.arg_size() == 3 ? argument(1) : number(0),
                  argument(call_.arg_size() - 1)},
                 isHalf ? floats : type);
        return isHalf ? builder_.CreateFPTrunc(colour, type) : colour;
    }
    if (name_.starts_with("write_image") && laneCount(argument(2)->getType()) == 4)
        return mark({.action = Action::WriteImage, .isSigned = name_.ends_with("imagei")},
                    {argument(0), argument(1),
                     isHalf ? builder_.CreateFPExt(argument(2), floats) : argument(2)});
    if (name_ == "get_image_dim") {
        llvm::Value* sizes = llvm::Constant::getNullValue(type);
        for (unsigned axis = 0; axis < std::min(laneCount(type), 3U); ++axis)
            sizes = builder_.CreateInsertElement(
                sizes, fact(static_cast<ImageFact>(axis), type->getScalarType()), axis);
        return sizes;
    }
    constexpr std::array facts{"width",        "height", "depth", "array_size", "channel_data_type",
                               "channel_order"};
    const auto* found = llvm::find(facts, name_.split("get_image_").second);
    if (found == facts.end())
        refuseCall();
    return fact(static_cast<ImageFact>(found - facts.begin()), type);
}

llvm::Value* BuiltInCall::askSpace()
{
    llvm::Value* space = mark({Action::SpaceOf}, {argument(0)}, builder_.getInt32Ty());
    const auto isIn = [&](AddressSpace one) {
        return builder_.CreateICmpEQ(space, number(variantOf(one)));
    };
    if (name_ == "get_fence")
        return builder_.CreateSelect(isIn(AddressSpace::Local), number(clc::localFence),
                                     number(clc::globalFence));
    return builder_.CreateSelect(
        isIn(name_ == "__to_global"  ? AddressSpace::Global
             : name_ == "__to_local" ? AddressSpace::Local
                                     : AddressSpace::Private),
        builder_.CreatePointerBitCastOrAddrSpaceCast(argument(0), call_.getType()),
        llvm::Constant::getNullValue(call_.getType()));
}

/// Clang's own built-in functions. Those that only compute stay as they are.
void screenIntrinsic(Translation& translation, llvm::IntrinsicInst& call)
{
    const llvm::Intrinsic::ID id = call.getIntrinsicID();
    const bool traps = id == llvm::Intrinsic::trap || id == llvm::Intrinsic::debugtrap;
    if (traps) {
        Builder builder(&call);
        translation.mark(builder, {Action::Trap}, {});
    }
    const auto isPointer = [](const llvm::Value* value) { return value->getType()->isPointerTy(); };
    if (traps || id == llvm::Intrinsic::assume || id == llvm::Intrinsic::prefetch)
        call.eraseFromParent();
    else if (!llvm::isa<llvm::MemIntrinsic>(call) &&
             (!call.doesNotAccessMemory() || call.getCalledFunction()->isTargetIntrinsic() ||
              isPointer(&call) || llvm::any_of(call.args(), isPointer)))
        refuse("the compiler's function " + call.getCalledFunction()->getName().str());
}

} // namespace

void lowerBuiltIns(Translation& translation, llvm::Function& function)
{
    for (llvm::Instruction* instruction : instructionsOf(function)) {
        auto* call = llvm::dyn_cast<llvm::CallInst>(instruction);
        if (llvm::isa<llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst, llvm::FenceInst,
                      llvm::VAArgInst, llvm::IndirectBrInst, llvm::CallBrInst>(instruction))
            refuse(
                fmt::format("an instruction outside OpenCL C ({})", instruction->getOpcodeName()));
        if (!call || translation.siteOf(call))
            continue;
        if (!call->getCalledFunction())
            refuse(call->isInlineAsm() ? "inline assembly" : "a call through a pointer");
        if (auto* intrinsic = llvm::dyn_cast<llvm::IntrinsicInst>(call)) {
            screenIntrinsic(translation, *intrinsic);
        } else if (call->getCalledFunction()->isDeclaration()) {
            llvm::Value* result = BuiltInCall(translation, *call).lower();
            if (result == call)
                continue;
            if (!call->use_empty() && (!result || result->getType() != call->getType()))
                refuse("another form of " + builtInName(call).str());
            if (!call->use_empty())
                call->replaceAllUsesWith(result);
            call->eraseFromParent();
        }
    }
}

} // namespace kernelpad::simulator
