// Reads what a program declares: its kernels, their parameters, and its variables with their types.

#include <kernelpad/model/arrays/shape.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/simulator/compiler/stages.h>

#include <llvm/ADT/SetVector.h>
#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DebugInfoMetadata.h>

#include <bit>

namespace kernelpad::simulator {
namespace {

constexpr std::size_t mostVariableBytes = std::size_t{1} << 30;
constexpr std::size_t deepestCalls = 500;

/// Without typedefs and qualifiers. `name` becomes the first name on the way.
const llvm::DIType* plain(const llvm::DIType* type, std::string* name = nullptr)
{
    for (; type; type = llvm::cast<llvm::DIDerivedType>(type)->getBaseType()) {
        if (name && name->empty())
            *name = type->getName().str();
        if (!llvm::isa<llvm::DIDerivedType>(type) ||
            type->getTag() == llvm::dwarf::DW_TAG_pointer_type)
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
    if (const auto* basic = llvm::dyn_cast_or_null<llvm::DIBasicType>(type);
        basic && std::has_single_bit(layout.size) && layout.size <= 8) {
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
    } else if (composite && (composite->getTag() == llvm::dwarf::DW_TAG_structure_type ||
                             composite->getTag() == llvm::dwarf::DW_TAG_union_type)) {
        layout.kind = TypeLayout::Kind::Struct;
        for (const llvm::DINode* node : composite->getElements())
            if (const auto* field = llvm::dyn_cast<llvm::DIDerivedType>(node)) {
                TypeLayout whole = layoutOf(field->getBaseType());
                whole.fieldName = field->getName().str();
                // The fields of a struct or union with no name count as those of the outer one.
                for (TypeLayout member :
                     whole.fieldName.empty() ? whole.members : std::vector{whole}) {
                    member.offset += field->getOffsetInBits() / 8;
                    layout.members.push_back(std::move(member));
                }
            }
    }
    return layout;
}

AddressSpace spaceOf(const llvm::Value& pointer)
{
    const unsigned number = pointer.getType()->getPointerAddressSpace();
    return number == 1   ? AddressSpace::Global
           : number == 3 ? AddressSpace::Local
           : number == 4 ? AddressSpace::Constant
                         : AddressSpace::Private;
}

using Addresses = llvm::DenseMap<const llvm::Value*, std::uint64_t>;

void writeConstant(const llvm::Constant& constant, std::byte* to, const llvm::DataLayout& layout,
                   const Addresses& addresses)
{
    llvm::Type* type = constant.getType();
    const auto writeBits = [&](const llvm::APInt& bits) {
        llvm::StoreIntToMemory(bits, reinterpret_cast<std::uint8_t*>(to),
                               static_cast<unsigned>(layout.getTypeStoreSize(type)));
    };
    if (const auto* data = llvm::dyn_cast<llvm::ConstantDataSequential>(&constant)) {
        std::memcpy(to, data->getRawDataValues().data(), data->getRawDataValues().size());
    } else if (const auto* integer = llvm::dyn_cast<llvm::ConstantInt>(&constant)) {
        writeBits(integer->getValue());
    } else if (const auto* real = llvm::dyn_cast<llvm::ConstantFP>(&constant)) {
        writeBits(real->getValueAPF().bitcastToAPInt());
    } else if (llvm::isa<llvm::ConstantAggregate>(constant)) {
        auto* record = llvm::dyn_cast<llvm::StructType>(type);
        for (unsigned i = 0; i < constant.getNumOperands(); ++i) {
            const llvm::Constant& part = *constant.getAggregateElement(i);
            const std::size_t offset = record ? layout.getStructLayout(record)->getElementOffset(i)
                                              : layout.getTypeAllocSize(part.getType()) * i;
            writeConstant(part, to + offset, layout, addresses);
        }
    } else if (type->isPointerTy()) {
        llvm::APInt offset(64, 0);
        const llvm::Value* base = constant.stripAndAccumulateConstantOffsets(layout, offset, true);
        writeBits(offset + addresses.lookup(base));
    }
}

[[noreturn]] void failBuild(const llvm::Instruction& at, const std::string& message)
{
    const llvm::DebugLoc& place = at.getDebugLoc();
    throw Error(ErrorKind::Build, fmt::format("<kernel>:{}:{}: error: {}\n", lineOf(at),
                                              place ? place.getCol() : 0, message));
}

void visitCalls(llvm::Function& function, llvm::SetVector<llvm::Function*>& callers,
                llvm::SetVector<llvm::Function*>& done)
{
    callers.insert(&function);
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
        const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
        llvm::Function* callee = call ? call->getCalledFunction() : nullptr;
        if (!callee || callee->isIntrinsic() || done.contains(callee))
            continue;
        const llvm::StringRef name = callee->getName();
        if (callers.contains(callee))
            failBuild(instruction,
                      fmt::format("'{}' calls itself, and OpenCL C has no recursion", name.str()));
        if (callers.size() == deepestCalls)
            failBuild(instruction, fmt::format("calls are nested over {} deep", deepestCalls));
        if (!callee->isDeclaration())
            visitCalls(*callee, callers, done);
        else if (!name.starts_with("_Z") && !name.starts_with("__") && name != "printf")
            failBuild(instruction,
                      fmt::format("the function '{}' is declared, but never defined", name.str()));
    }
    callers.pop_back();
    done.insert(&function);
}

Parameter describeParameter(const llvm::Argument& argument)
{
    const llvm::Function& kernel = *argument.getParent();
    const auto text = [&](const char* list) {
        return llvm::cast<llvm::MDString>(kernel.getMetadata(list)->getOperand(argument.getArgNo()))
            ->getString()
            .str();
    };
    Parameter parameter{.name = text("kernel_arg_name"),
                        .typeName = text("kernel_arg_type"),
                        .qualifiers = text("kernel_arg_type_qual"),
                        .access = text("kernel_arg_access_qual")};
    llvm::Type* type = argument.hasByValAttr() ? argument.getParamByValType() : argument.getType();
    parameter.size = kernel.getDataLayout().getTypeAllocSize(type);
    if (argument.hasByValAttr()) {
        parameter.kind = Parameter::Kind::Struct;
    } else if (text("kernel_arg_base_type") == "sampler_t") {
        parameter.kind = Parameter::Kind::Sampler;
    } else if (type->isPointerTy()) {
        parameter.kind =
            parameter.access == "none" ? Parameter::Kind::Pointer : Parameter::Kind::Image;
        parameter.space = spaceOf(argument);
    }
    return parameter;
}

void addLocalVariables(const llvm::User& user, llvm::SetVector<const llvm::GlobalVariable*>& found)
{
    for (const llvm::Value* operand : user.operand_values()) {
        const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(operand);
        if (variable && spaceOf(*variable) == AddressSpace::Local)
            found.insert(variable);
        else if (const auto* expression = llvm::dyn_cast<llvm::ConstantExpr>(operand))
            addLocalVariables(*expression, found);
    }
}

KernelFacts describeKernel(llvm::Function& kernel)
{
    KernelFacts facts{.name = kernel.getName().str(),
                      .needsUniformGroups =
                          kernel.getFnAttribute("uniform-work-group-size").getValueAsBool()};
    for (const llvm::Argument& argument : kernel.args()) {
        Parameter& parameter = facts.parameters.emplace_back(describeParameter(argument));
        parameter.place = facts.argumentBytes;
        facts.argumentBytes += parameter.kind == Parameter::Kind::Value ? parameter.size : 8;
    }
    if (const llvm::MDNode* sizes = kernel.getMetadata("reqd_work_group_size"))
        for (unsigned axis = 0; axis < 3; ++axis)
            facts.requiredLocalSize.at(axis) =
                llvm::mdconst::extract<llvm::ConstantInt>(sizes->getOperand(axis))->getZExtValue();

    const llvm::DataLayout& layout = kernel.getDataLayout();
    llvm::SetVector<const llvm::GlobalVariable*> locals;
    for (llvm::Function* function : functionsOf(kernel))
        for (const llvm::Instruction& instruction : llvm::instructions(*function)) {
            addLocalVariables(instruction, locals);
            const auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
            if (variable && variable->getAllocatedType()->isAggregateType())
                facts.privateBytes += layout.getTypeAllocSize(variable->getAllocatedType());
        }
    for (const llvm::GlobalVariable* variable : locals)
        facts.localBytes += layout.getTypeAllocSize(variable->getValueType());
    return facts;
}

} // namespace

std::vector<llvm::Function*> functionsOf(llvm::Function& kernel)
{
    llvm::SetVector<llvm::Function*> callers;
    llvm::SetVector<llvm::Function*> done;
    visitCalls(kernel, callers, done);
    return {done.begin(), done.end()};
}

std::vector<KernelFacts> describeKernels(llvm::Module& module)
{
    std::vector<KernelFacts> kernels;
    for (llvm::Function& function : module)
        if (!function.isDeclaration() && function.getMetadata("kernel_arg_name"))
            kernels.push_back(describeKernel(function));
    return kernels;
}

Region describeVariable(const llvm::Value& variable, llvm::Type* type,
                        const llvm::DIVariable* declaration, const llvm::DataLayout& layout)
{
    Region region{.array = {.name = variable.getName().split('.').first.str(),
                            .space = spaceOf(variable),
                            .declared = true},
                  .size = layout.getTypeAllocSize(type)};
    TracedArray& array = region.array;
    if (declaration && !declaration->getName().empty()) {
        array.name = declaration->getName().str();
        const llvm::DIType* element = declaration->getType();
        while (plain(element) && plain(element)->getTag() == llvm::dwarf::DW_TAG_array_type &&
               !plain(element)->isVector()) {
            const auto& rows = *llvm::cast<llvm::DICompositeType>(plain(element));
            std::ranges::copy(lengthsOf(rows), std::back_inserter(array.shape));
            element = rows.getBaseType();
        }
        plain(element, &array.typeName);
        array.type = layoutOf(element);
        region.isNamed = true;
        region.isPointer =
            plain(element) && plain(element)->getTag() == llvm::dwarf::DW_TAG_pointer_type;
        if (region.isPointer && array.typeName.empty()) {
            plain(llvm::cast<llvm::DIDerivedType>(plain(element))->getBaseType(), &array.typeName);
            array.typeName += '*';
        }
    } else {
        region.isUsers = array.space == AddressSpace::Private;
    }
    if (array.type.size == 0 || array.size() * array.type.size != region.size) {
        array.shape.clear();
        array.type = {.size = std::max<std::size_t>(region.size, 1)};
    }
    return region;
}

std::vector<ProgramVariable> describeVariables(const llvm::Module& module)
{
    Addresses addresses;
    for (const llvm::GlobalVariable& global : module.globals())
        addresses.try_emplace(&global, addressOf(addresses.size() + 1));

    std::vector<ProgramVariable> variables;
    std::size_t bytes = 0;
    for (const llvm::GlobalVariable& global : module.globals()) {
        llvm::SmallVector<llvm::DIGlobalVariableExpression*, 1> declarations;
        global.getDebugInfo(declarations);
        ProgramVariable& variable = variables.emplace_back(ProgramVariable{
            describeVariable(global, global.getValueType(),
                             declarations.empty() ? nullptr : declarations.front()->getVariable(),
                             module.getDataLayout())});
        if (variable.region.array.isLocal())
            continue;
        if (!global.hasInitializer())
            throw Error(ErrorKind::Build,
                        fmt::format("error: the variable '{}' is declared, but never defined\n",
                                    variable.region.array.name));
        bytes += variable.region.size;
        if (bytes > mostVariableBytes)
            throw Error(ErrorKind::Build,
                        fmt::format("error: the program's variables take more than the {} that the "
                                    "simulator allows\n",
                                    formatBytes(mostVariableBytes)));
        variable.firstValue.resize(variable.region.size);
        writeConstant(*global.getInitializer(), variable.firstValue.data(), module.getDataLayout(),
                      addresses);
    }
    return variables;
}

} // namespace kernelpad::simulator
