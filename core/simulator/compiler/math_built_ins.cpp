// The built-in functions that only compute. libclc has most. Those of half go through its float
// ones, and those that only move values are written out, so that taints move with them. Where
// libclc misses the specification's bounds, the host's C library or LLVM does the work.

#include <kernelpad/simulator/compiler/stages.h>

#include <llvm/Demangle/Demangle.h>

namespace kernelpad::simulator {
namespace {

using Values = llvm::SmallVector<llvm::Value*>;

bool isHalf(const llvm::Type* type)
{
    return type->getScalarType()->isHalfTy();
}

std::string replaced(llvm::StringRef text, llvm::StringRef part, llvm::StringRef replacement)
{
    llvm::SmallVector<llvm::StringRef> pieces;
    text.split(pieces, part);
    return llvm::join(pieces, replacement);
}

llvm::Value* callLibrary(Builder& builder, const std::string& symbol, llvm::Type* result,
                         llvm::ArrayRef<llvm::Value*> arguments)
{
    llvm::SmallVector<llvm::Type*> types;
    for (const llvm::Value* argument : arguments)
        types.push_back(argument->getType());
    auto* type = llvm::FunctionType::get(result, types, false);
    llvm::FunctionCallee function =
        builder.GetInsertBlock()->getModule()->getOrInsertFunction(symbol, type);
    if (llvm::cast<llvm::Function>(function.getCallee())->getFunctionType() != type)
        refuse("another form of " + llvm::demangle(symbol));
    return builder.CreateCall(function, arguments);
}

/// One of the two results of a function such as sincos, which gives the second through a pointer.
/// That pointer is the host's, so it stays inside a function that nothing instruments.
llvm::Value* oneOfTwo(Builder& builder, const std::string& symbol, llvm::Type* first,
                      llvm::Type* second, const Values& arguments, bool wantsSecond)
{
    const std::string name = symbol + (wantsSecond ? ".second" : ".first");
    llvm::Value* result = callLibrary(builder, name, wantsSecond ? second : first, arguments);
    llvm::Function* wrapper = builder.GetInsertBlock()->getModule()->getFunction(name);
    if (wrapper->empty()) {
        Builder inner(llvm::BasicBlock::Create(builder.getContext(), "", wrapper));
        Values passed(llvm::make_pointer_range(wrapper->args()));
        passed.push_back(inner.CreateAlloca(second));
        llvm::Value* value = callLibrary(inner, symbol, first, passed);
        inner.CreateRet(wantsSecond ? inner.CreateLoad(second, passed.back()) : value);
    }
    return result;
}

llvm::Value* bitsOf(Builder& builder, llvm::Value* value)
{
    llvm::Type* type = value->getType();
    return builder.CreateBitCast(
        value, type->getWithNewType(builder.getIntNTy(type->getScalarSizeInBits())));
}

llvm::Value* shuffle(Builder& builder, const Values& arguments, llvm::Type* type)
{
    const unsigned width = laneCount(arguments.front()->getType());
    llvm::Value* result = llvm::Constant::getNullValue(type);
    for (unsigned lane = 0; lane < laneCount(type); ++lane) {
        llvm::Value* choice = builder.CreateExtractElement(arguments.back(), lane);
        llvm::Value* index = builder.CreateAnd(choice, width - 1);
        llvm::Value* value = builder.CreateExtractElement(arguments[0], index);
        if (arguments.size() == 3)
            value = builder.CreateSelect(builder.CreateIsNull(builder.CreateAnd(choice, width)),
                                         value, builder.CreateExtractElement(arguments[1], index));
        result = builder.CreateInsertElement(result, value, lane);
    }
    return result;
}

llvm::Value* nextHalf(Translation& translation, Builder& builder, llvm::Value* x, llvm::Value* y)
{
    llvm::Type* doubles = x->getType()->getWithNewType(builder.getDoubleTy());
    const auto constant = [&](double value) { return llvm::ConstantFP::get(doubles, value); };
    llvm::Value* finite = builder.CreateMaxNum(
        builder.CreateMinNum(builder.CreateFPExt(x, doubles), constant(65535)), constant(-65535));
    const auto nudged = [&](double by, llvm::StringRef rounding) {
        return toHalf(translation, builder, builder.CreateFAdd(finite, constant(by)), rounding);
    };
    llvm::Value* next = builder.CreateSelect(builder.CreateFCmpOLT(x, y), nudged(1e-9, "_rtp"),
                                             nudged(-1e-9, "_rtn"));
    return builder.CreateSelect(builder.CreateFCmpUNO(x, y), builder.CreateFAdd(x, y),
                                builder.CreateSelect(builder.CreateFCmpOEQ(x, y), y, next));
}

/// Calls a function of the host's C library for each lane, in double.
llvm::Value* callHost(Translation& translation, Builder& builder, llvm::StringRef name,
                      const Values& arguments)
{
    llvm::Type* type = arguments[0]->getType();
    llvm::Value* result = llvm::Constant::getNullValue(type->getWithNewType(builder.getDoubleTy()));
    for (unsigned lane = 0; lane < laneCount(type); ++lane) {
        Values parts;
        for (llvm::Value* part : arguments) {
            if (part->getType()->isVectorTy())
                part = builder.CreateExtractElement(part, lane);
            parts.push_back(part->getType()->isIntegerTy()
                                ? part
                                : builder.CreateFPExt(part, builder.getDoubleTy()));
        }
        llvm::Value* value = callLibrary(builder, name.str(), builder.getDoubleTy(), parts);
        result = type->isVectorTy() ? builder.CreateInsertElement(result, value, lane) : value;
    }
    return isHalf(type) ? toHalf(translation, builder, result, {})
                        : builder.CreateFPTrunc(result, type);
}

/// add_sat, sub_sat and mad_sat.
llvm::Value* saturating(Builder& builder, llvm::StringRef name, const Values& x, bool isSigned)
{
    using namespace llvm::Intrinsic;
    if (x.size() == 2)
        return builder.CreateBinaryIntrinsic(name == "add_sat" ? isSigned ? sadd_sat : uadd_sat
                                             : isSigned        ? ssub_sat
                                                               : usub_sat,
                                             x[0], x[1]);
    llvm::Type* type = x[0]->getType();
    const unsigned bits = type->getScalarSizeInBits();
    llvm::Type* wide = type->getWithNewBitWidth(2 * bits);
    const auto widened = [&](llvm::Value* value) {
        return builder.CreateIntCast(value, wide, isSigned);
    };
    const auto limit = [&](const llvm::APInt& value) {
        return widened(llvm::ConstantInt::get(type, value));
    };
    llvm::Value* sum =
        builder.CreateAdd(builder.CreateMul(widened(x[0]), widened(x[1])), widened(x[2]));
    if (isSigned)
        sum = builder.CreateBinaryIntrinsic(smax, sum, limit(llvm::APInt::getSignedMinValue(bits)));
    return builder.CreateTrunc(
        builder.CreateBinaryIntrinsic(isSigned ? smin : umin, sum,
                                      limit(isSigned ? llvm::APInt::getSignedMaxValue(bits)
                                                     : llvm::APInt::getMaxValue(bits))),
        type);
}

/// libclc rounds the greatest integer wrongly when it converts it to a float. This passes the next
/// lower integer in its place, which must give the same float.
void lowerGreatest(Builder& builder, llvm::CallInst& conversion)
{
    llvm::Value* value = conversion.getArgOperand(0);
    llvm::Type* type = value->getType();
    const unsigned bits = type->getScalarSizeInBits();
    if (!type->isIntOrIntVectorTy() ||
        std::cmp_less_equal(bits, conversion.getType()->getFPMantissaWidth()))
        return;
    const bool isUnsigned = takesUnsigned(conversion);
    const llvm::APInt greatest =
        isUnsigned ? llvm::APInt::getMaxValue(bits) : llvm::APInt::getSignedMaxValue(bits);
    conversion.setArgOperand(
        0, builder.CreateBinaryIntrinsic(isUnsigned ? llvm::Intrinsic::umin : llvm::Intrinsic::smin,
                                         value, llvm::ConstantInt::get(type, greatest - 1)));
}

/// Generates the code for a function that libclc lacks or gets wrong. Null for any other.
llvm::Value* writeOut(Translation& translation, Builder& builder, llvm::CallInst& call)
{
    const llvm::StringRef name = builtInName(&call);
    const Values x(call.args());
    llvm::Type* type = call.getType();
    const auto is = [&](llvm::StringRef function, std::size_t arguments) {
        return name == function && x.size() == arguments;
    };
    if (is("fma", 3) || is("mad", 3))
        return builder.CreateIntrinsic(type, llvm::Intrinsic::fma, x);
    if (isHostFunction(name) && !x.empty() && x[0]->getType() == type)
        return callHost(translation, builder, name, x);
    if (is("add_sat", 2) || is("sub_sat", 2) || is("mad_sat", 3))
        return saturating(builder, name, x, !takesUnsigned(call));
    if (name.starts_with("convert_float") || name.starts_with("convert_double"))
        lowerGreatest(builder, call);
    if (is("smoothstep", 3) && type->getScalarType()->isDoubleTy() && x[0]->getType() != type)
        return callLibrary(builder, fmt::format("_Z10smoothstepDv{}_dS_S_", laneCount(type)), type,
                           {builder.CreateVectorSplat(laneCount(type), x[0]),
                            builder.CreateVectorSplat(laneCount(type), x[1]), x[2]});
    if (is("ctz", 1))
        return builder.CreateBinaryIntrinsic(llvm::Intrinsic::cttz, x[0], builder.getFalse());
    if (is("select", 3))
        return builder.CreateSelect(type->isVectorTy() ? builder.CreateIsNeg(x[2])
                                                       : builder.CreateIsNotNull(x[2]),
                                    x[1], x[0]);
    if (is("bitselect", 3)) {
        llvm::Value* mask = bitsOf(builder, x[2]);
        return builder.CreateBitCast(
            builder.CreateOr(builder.CreateAnd(bitsOf(builder, x[0]), builder.CreateNot(mask)),
                             builder.CreateAnd(bitsOf(builder, x[1]), mask)),
            type);
    }
    if (is("shuffle", 2) || is("shuffle2", 3))
        return shuffle(builder, x, type);
    if (is("mad_hi", 3)) {
        const llvm::StringRef types = call.getCalledFunction()->getName().split(name).second;
        const std::string symbol = "_Z6mul_hi" + types.drop_back(type->isVectorTy() ? 2 : 1).str();
        return builder.CreateAdd(callLibrary(builder, symbol, type, {x[0], x[1]}), x[2]);
    }
    if (name == "nan")
        return llvm::ConstantFP::getQNaN(type);
    if (!isHalf(type))
        return nullptr;
    if (is("nextafter", 2))
        return nextHalf(translation, builder, x[0], x[1]);
    if (!name.starts_with("convert_half") || x.size() != 1)
        return nullptr;
    llvm::Type* doubles = type->getWithNewType(builder.getDoubleTy());
    return toHalf(translation, builder,
                  x[0]->getType()->isFPOrFPVectorTy() ? x[0]
                  : takesUnsigned(call)               ? builder.CreateUIToFP(x[0], doubles)
                                                      : builder.CreateSIToFP(x[0], doubles),
                  name);
}

} // namespace

bool isHostFunction(llvm::StringRef name)
{
    return llvm::is_contained(
        {"erfc", "exp", "exp2", "exp10", "fmod", "ldexp", "lgamma", "remainder", "tgamma"}, name);
}

bool takesUnsigned(const llvm::CallInst& call)
{
    const std::string declaration = llvm::demangle(call.getCalledFunction()->getName());
    return llvm::StringRef(declaration).split('(').second.split(',').first.contains("unsigned");
}

llvm::Value* toHalf(Translation& translation, Builder& builder, llvm::Value* numbers,
                    llvm::StringRef function)
{
    llvm::Type* type = numbers->getType();
    llvm::Type* halves = type->getWithNewType(builder.getHalfTy());
    const Rounding rounding = function.ends_with("_rtz")   ? Rounding::TowardZero
                              : function.ends_with("_rtp") ? Rounding::Up
                              : function.ends_with("_rtn") ? Rounding::Down
                                                           : Rounding::NearestEven;
    if (rounding == Rounding::NearestEven && !type->getScalarType()->isDoubleTy())
        return builder.CreateFPTrunc(numbers, halves);
    return translation.mark(
        builder, {Action::ToHalf, variantOf(rounding)},
        {builder.CreateFPExt(numbers, type->getWithNewType(builder.getDoubleTy()))}, halves);
}

llvm::Value* lowerMath(Translation& translation, llvm::CallInst& call)
{
    Builder builder(&call);
    if (llvm::Value* written = writeOut(translation, builder, call))
        return written;
    const llvm::StringRef name = builtInName(&call);
    const llvm::StringRef mangled = call.getCalledFunction()->getName();
    Values arguments(call.args());
    const bool hasTwoResults =
        llvm::is_contained({"fract", "frexp", "lgamma_r", "modf", "remquo", "sincos"}, name) &&
        !arguments.empty() && arguments.back()->getType()->isPointerTy();
    llvm::Value* place = hasTwoResults ? arguments.pop_back_val() : nullptr;
    if (!mangled.starts_with("_Z") || arguments.empty() ||
        llvm::any_of(arguments,
                     [](const llvm::Value* one) { return one->getType()->isPointerTy(); }))
        refuse("the function " + name.str());
    const bool viaFloat = mangled.contains("Dh");
    if (!viaFloat && !place)
        return &call;

    for (llvm::Value*& argument : arguments)
        if (isHalf(argument->getType()))
            argument = builder.CreateFPExt(
                argument, argument->getType()->getWithNewType(builder.getFloatTy()));
    // This takes the least normal half to the least normal float.
    if (name == "isnormal")
        arguments[0] = builder.CreateFMul(arguments[0],
                                          llvm::ConstantFP::get(arguments[0]->getType(), 0x1p-112));
    llvm::Type* type = call.getType();
    const bool isTest = name.starts_with("is") || name == "signbit";
    llvm::Type* wide = isHalf(type) ? type->getWithNewType(builder.getFloatTy())
                       : isTest     ? type->getWithNewBitWidth(32)
                                    : type;
    const auto narrowed = [&](llvm::Value* value, llvm::StringRef rounding = {}) {
        return isHalf(type) && value->getType()->isFPOrFPVectorTy()
                   ? toHalf(translation, builder, value, rounding)
                   : value;
    };
    const std::string symbol =
        replaced(replaced(replaced(mangled, "Dh", "f"), "U3AS1", ""), "U3AS3", "");
    if (!place) {
        llvm::Value* result = callLibrary(builder, symbol, wide, arguments);
        return isTest ? builder.CreateTrunc(result, type) : narrowed(result);
    }
    llvm::Type* second = name == "fract" || name == "modf" || name == "sincos"
                             ? wide
                             : wide->getWithNewType(builder.getInt32Ty());
    llvm::Value* other = narrowed(oneOfTwo(builder, symbol, wide, second, arguments, true));
    // As Clang stores a vector of three, so that a variable that takes it needs no memory.
    if (laneCount(second) == 3)
        other = builder.CreateShuffleVector(other, {0, 1, 2, llvm::PoisonMaskElem});
    builder.CreateStore(other, place);
    if (name == "remquo")
        return narrowed(callHost(translation, builder, "remainder", arguments));
    return narrowed(oneOfTwo(builder, symbol, wide, second, arguments, false),
                    name == "fract" ? "_rtz" : "");
}

} // namespace kernelpad::simulator
