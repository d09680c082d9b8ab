// The built-in functions that only compute. libclc has most. Those of half go through its float
// ones, and those that only move values are written out, so that taints move with them.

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

/// Null unless it is one of the functions that need no library.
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
    if (!isHalf(type))
        return nullptr;
    if (name == "nan")
        return llvm::ConstantFP::getQNaN(type);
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
    return narrowed(oneOfTwo(builder, symbol, wide, second, arguments, false),
                    name == "fract" ? "_rtz" : "");
}

} // namespace kernelpad::simulator
