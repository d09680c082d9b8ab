#include <kernelpad/model/source/source_scanner.h>
#include <kernelpad/model/source/source_types.h>
#include <kernelpad/model/source/type_probe.h>

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <span>

namespace kernelpad {
namespace {

/// What a type name stands for.
struct Meaning {
    std::string name;
    TypeLayout layout;
    std::optional<KernelArgument::Kind> kind; ///< for images and samplers
    int imageDimensions = 0;
};

Meaning numberMeaning(std::string name, DType scalar, std::size_t lanes = 1)
{
    return {std::move(name),
            {.kind = TypeLayout::Kind::Number,
             .size = itemSize(scalar) * (lanes == 3 ? 4 : lanes),
             .scalar = scalar,
             .lanes = lanes}};
}

/// The probe names a type by its place in this list, counted from 1.
const std::vector<Meaning>& builtInTypes()
{
    static const std::vector<Meaning> types = [] {
        std::vector<Meaning> all{{"void"},
                                 {"sampler_t", {}, KernelArgument::Kind::Sampler},
                                 numberMeaning("bool", DType::Bool),
                                 numberMeaning("signed char", DType::Int8)};
        for (const std::string shape :
             {"1d", "1d_buffer", "1d_array", "2d", "2d_array", "2d_depth", "2d_array_depth", "3d"})
            all.push_back(
                {"image" + shape + "_t", {}, KernelArgument::Kind::Image, shape[0] - '0'});
        for (const DType dtype : allDTypes) {
            if (dtype == DType::Bool || isComplex(dtype))
                continue;
            const std::string name(openClName(dtype));
            all.push_back(numberMeaning(name, dtype));
            for (const std::size_t lanes : {2, 3, 4, 8, 16})
                all.push_back(numberMeaning(name + std::to_string(lanes), dtype, lanes));
        }
        return all;
    }();
    return types;
}

/// 0 for a name that isn't built in.
std::size_t codeOf(std::string_view name)
{
    const auto& types = builtInTypes();
    const auto found = std::ranges::find(types, name, &Meaning::name);
    return found == types.end() ? 0 : static_cast<std::size_t>(found - types.begin()) + 1;
}

/// Defines KERNELPAD_CODE(T), which gives the code of a scalar or vector type and otherwise 0.
std::string codeMacro()
{
    std::string text;
    std::map<std::string, std::string> tests; // by the extension that the types need
    for (const Meaning& type : builtInTypes()) {
        if (type.layout.kind != TypeLayout::Kind::Number)
            continue;
        const bool halfVector = type.layout.scalar == DType::Float16 && type.layout.lanes > 1;
        tests[type.layout.scalar == DType::Float64 ? "fp64"
              : halfVector                         ? "fp16"
                                                   : "core"] +=
            fmt::format("__builtin_types_compatible_p(T, {}) ? {} : ", type.name,
                        codeOf(type.name));
        // Some programs change precision with `#define float double`.
        if (type.name != "bool" && type.name != "signed char")
            text += "#undef " + type.name + "\n";
    }
    for (const char* extension : {"fp64", "fp16"})
        text +=
            fmt::format("#ifdef cl_khr_{0}\n#pragma OPENCL EXTENSION cl_khr_{0} : enable\n"
                        "#define KERNELPAD_{0}(T) {1}\n#else\n#define KERNELPAD_{0}(T)\n#endif\n",
                        extension, tests[extension]);
    return text + "#define KERNELPAD_CODE(T) (" + tests["core"] +
           "KERNELPAD_fp64(T) KERNELPAD_fp16(T) 0)\n";
}

constexpr std::string_view kernelPrefix = "kernelpad_probe_";

/// 0 if there is none.
std::size_t numberAfter(std::string_view mark, std::string_view text)
{
    std::size_t number = 0;
    if (const std::size_t at = text.find(mark); at != std::string_view::npos)
        std::from_chars(text.data() + at + mark.size(), text.data() + text.size(), number);
    return number;
}

/// A program that measures some types, and the reader of its results.
///
/// Each type, array element and field that the source mentions is a node with three results. Each
/// result is the length of an array in the argument of an empty kernel, which the driver spells out
/// when it is asked for the argument's type. A node's lines stand under the same conditions as its
/// declaration, so a dead one's size stays 0.
class Probe {
public:
    /// Without `detailed` it asks only for sizes, in plain OpenCL C.
    Probe(const SourceTypes& types, std::span<const std::string> names, bool detailed)
        : types_(types)
    {
        for (const std::string& name : names) {
            const std::size_t root = nodes_.size();
            roots_.push_back(root);
            nodes_.emplace_back();
            steps_ = 0;
            if (writeHandle(root, name, 0))
                continue;
            if (detailed)
                writeDetails(root, name);
            else
                store(root, Size, "sizeof(" + name + ")");
        }
    }

    std::optional<std::vector<Meaning>> run(const ProbeCompiler& compile) const
    {
        const auto types =
            compile(fmt::format("{}{}{}{}", types_.markedText, probeStart, codeMacro(), body_));
        if (!types)
            return std::nullopt;
        std::vector<std::uint32_t> results(nodes_.size() * SlotCount);
        for (const auto& [kernel, type] : *types) {
            const std::size_t index = numberAfter(kernelPrefix, kernel);
            if (const std::size_t length = numberAfter("[", type);
                kernel.starts_with(kernelPrefix) && index < results.size() && length > 0)
                results[index] = static_cast<std::uint32_t>(length - 1);
        }
        std::vector<Meaning> meanings;
        meanings.reserve(roots_.size());
        for (const std::size_t root : roots_)
            meanings.push_back(read(root, results));
        return meanings;
    }

private:
    enum Slot : std::size_t { Size, Code, Offset, SlotCount };

    struct Node {
        std::string field; ///< empty for a root and for the element of an array
        std::vector<std::size_t> children;
    };

    /// Nested structs can have exponentially many fields, and dead typedefs can form circles.
    static constexpr int maxSteps = 10'000;
    static constexpr int maxDepth = 128;

    bool withinLimits(int depth)
    {
        steps_ = depth > maxDepth ? maxSteps : steps_ + 1;
        return steps_ < maxSteps;
    }

    void store(std::size_t node, Slot slot, const std::string& value)
    {
        // Two typedefs of one name may both be live, so the place in the text tells them apart.
        body_ +=
            fmt::format("__kernel void {}{}_{}(__global char (*kernelpad_value)[({}) + 1]) {{}}\n",
                        kernelPrefix, node * SlotCount + slot, body_.size(), value);
    }

    void beginBranch(const Declaration& declaration)
    {
        body_ += declaration.branch == 0 ? "#if 1\n"
                                         : "#ifdef " + branchMacro(declaration.branch) + "\n";
    }

    /// Images and samplers have no size, so for their typedefs only the live branch is asked for.
    bool writeHandle(std::size_t node, const std::string& name, int depth)
    {
        if (const std::size_t code = codeOf(name); code != 0 && builtInTypes()[code - 1].kind) {
            store(node, Code, std::to_string(code));
            return true;
        }
        bool found = false;
        for (auto [alias, end] = types_.names.equal_range(name);
             alias != end && withinLimits(depth); ++alias) {
            beginBranch(alias->second);
            found = writeHandle(node, alias->second.base, depth + 1) || found;
            body_ += "#endif\n";
        }
        return found;
    }

    void writeDetails(std::size_t root, const std::string& name)
    {
        measure(root, name);
        const std::size_t withoutMembers = body_.size();
        writeMembers(root,
                     {.base = name.substr(0, name.find('[')),
                      .rank = static_cast<int>(std::ranges::count(name, '['))},
                     0);
        if (steps_ >= maxSteps) {
            body_.resize(withoutMembers);
            nodes_.resize(root + 1);
            nodes_[root].children.clear();
        }
    }

    static std::string typeOf(std::size_t node) { return "kernelpad_t" + std::to_string(node); }

    void measure(std::size_t node, const std::string& typeOrExpression)
    {
        body_ += fmt::format("typedef __typeof__({}) {};\n", typeOrExpression, typeOf(node));
        store(node, Size, "sizeof(" + typeOf(node) + ")");
        store(node, Code, "KERNELPAD_CODE(" + typeOf(node) + ")");
    }

    std::size_t addChild(std::size_t parent, const std::string& field)
    {
        const std::size_t child = nodes_.size();
        nodes_.push_back({field});
        nodes_[parent].children.push_back(child);
        measure(child,
                fmt::format("(*({}*)0){}", typeOf(parent), field.empty() ? "[0]" : "." + field));
        if (!field.empty())
            store(child, Offset, fmt::format("__builtin_offsetof({}, {})", typeOf(parent), field));
        return child;
    }

    void writeMembers(std::size_t node, const Declaration& declared, int depth)
    {
        for (int axis = 0; axis < declared.rank && withinLimits(++depth); ++axis)
            node = addChild(node, {});
        if (declared.pointer || !withinLimits(depth))
            return;
        if (declared.body) {
            for (const Declaration& field : types_.structs[*declared.body]) {
                beginBranch(field);
                writeMembers(addChild(node, field.name), field, depth + 1);
                body_ += "#endif\n";
            }
            return;
        }
        for (auto [alias, end] = types_.names.equal_range(declared.base); alias != end; ++alias) {
            beginBranch(alias->second);
            writeMembers(node, alias->second, depth + 1);
            body_ += "#endif\n";
        }
    }

    Meaning read(std::size_t node, const std::vector<std::uint32_t>& results) const
    {
        if (const std::size_t code = results[node * SlotCount + Code];
            code != 0 && code <= builtInTypes().size())
            return builtInTypes()[code - 1];

        const TypeLayout opaque{.size = results[node * SlotCount + Size]};
        TypeLayout layout = opaque;
        std::size_t end = 0;
        for (const std::size_t child : nodes_[node].children) {
            TypeLayout member = read(child, results).layout;
            if (member.size == 0)
                continue;
            member.fieldName = nodes_[child].field;
            member.offset = results[child * SlotCount + Offset];
            if (member.offset < end || member.offset + member.size > opaque.size)
                return {.layout = opaque};
            end = member.offset + member.size;
            layout.kind =
                member.fieldName.empty() ? TypeLayout::Kind::Array : TypeLayout::Kind::Struct;
            layout.lanes = member.fieldName.empty() ? layout.size / member.size : 1;
            layout.members.push_back(std::move(member));
        }
        return {.layout = layout};
    }

    const SourceTypes& types_;
    std::vector<Node> nodes_;
    std::vector<std::size_t> roots_;
    std::string body_;
    int steps_ = 0;
};

std::vector<Meaning> probe(const std::vector<std::string>& names, std::string_view text,
                           const ProbeCompiler& compile)
{
    const SourceTypes types = readTypes(text);
    if (auto meanings = Probe(types, names, true).run(compile))
        return std::move(*meanings);

    std::vector<Meaning> meanings;
    for (const std::string& name : names) {
        std::optional<std::vector<Meaning>> alone;
        if (names.size() > 1)
            alone = Probe(types, {&name, 1}, true).run(compile);
        if (!alone)
            alone = Probe(types, {&name, 1}, false).run(compile);
        meanings.push_back(alone ? alone->front() : Meaning());
    }
    return meanings;
}

/// The type of the value, or of what the pointer points to.
std::string subjectOf(const KernelArgument& argument)
{
    const std::string& name = argument.typeName;
    // The atomic types of OpenCL C 2.0 are laid out as the plain ones.
    for (const char* plain : {"int", "uint", "long", "ulong", "float", "double"})
        if (name == fmt::format("atomic_{}*", plain))
            return plain;
    if (name == "atomic_flag*")
        return "int";
    if (name.ends_with('*'))
        return name.substr(0, name.size() - 1);
    return argument.kind == KernelArgument::Kind::Pointer ? "*(" + name + ")0" : name;
}

} // namespace

void resolveTypes(std::vector<KernelSignature>& kernels, std::string_view text,
                  const ProbeCompiler& compile)
{
    std::vector<std::string> unknown;
    for (const KernelSignature& kernel : kernels)
        for (const KernelArgument& argument : kernel.args)
            if (const std::string name = subjectOf(argument);
                codeOf(name) == 0 && std::ranges::find(unknown, name) == unknown.end())
                unknown.push_back(name);
    const std::vector<Meaning> probed =
        unknown.empty() ? std::vector<Meaning>() : probe(unknown, text, compile);

    for (KernelSignature& kernel : kernels) {
        for (KernelArgument& argument : kernel.args) {
            const std::string name = subjectOf(argument);
            const auto index =
                static_cast<std::size_t>(std::ranges::find(unknown, name) - unknown.begin());
            const Meaning& meaning =
                index < probed.size() ? probed[index] : builtInTypes()[codeOf(name) - 1];
            argument.type = meaning.layout;
            argument.kind = meaning.kind.value_or(argument.kind);
            argument.imageDimensions = meaning.imageDimensions;
        }
    }
}

std::string withoutQualifiers(std::string_view typeName)
{
    SourceScanner scanner(typeName);
    scanner.next();
    std::string name;
    for (const std::string_view token : scanner.tokens()) {
        if (isQualifier(token))
            continue;
        if (!name.empty() && isWordCharacter(name.back()) && isWordCharacter(token.front()))
            name += ' ';
        name += token;
    }
    for (const std::string integer : {"char", "short", "int", "long"})
        if (name == "unsigned " + integer || name == "unsigned " + integer + "*")
            name.replace(0, std::string_view("unsigned ").size(), "u");
    return name;
}

} // namespace kernelpad
