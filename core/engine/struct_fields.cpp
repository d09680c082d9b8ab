#include <kernelpad/engine/struct_fields.h>
#include <kernelpad/notebook/binding/records.h>
#include <kernelpad/protocol/results.h>

namespace kernelpad {
namespace {

/// The fields are copies, so a larger array is shown only as a whole.
constexpr std::size_t mostSplitBytes = 64 << 20;
constexpr std::size_t mostSplitFields = 64;

} // namespace

void noteStructs(RunReport& report, const Launch& launch)
{
    for (std::size_t i = 0; i < launch.args.size(); ++i) {
        const TypeLayout& type = launch.kernel->args[i].type;
        const auto* buffer = std::get_if<BufferBinding>(&launch.args[i]);
        ArrayResult* array = buffer ? findNamed(report.arrays, buffer->array) : nullptr;
        if (array && type.kind == TypeLayout::Kind::Struct && !array->shape.empty() &&
            array->shape.back() * itemSize(array->dtype) == type.size)
            array->fields =
                listOf(fieldsOfStruct(type), [](const auto& field) { return FieldResult{field}; });
    }
}

void splitFields(ArrayResult& array, ArrayFiles& files)
{
    if (array.fields.size() > mostSplitFields ||
        byteCount(array.shape, itemSize(array.dtype)) > mostSplitBytes)
        array.fields.clear();
    for (FieldResult& part : array.fields) {
        const auto of = [&](const ArrayValues& whole) {
            const Array values = io::fieldOf(whole.array, part.field);
            return ArrayValues{files.share(values), summarize(values)};
        };
        if (array.before && !part.before)
            part.before = of(*array.before);
        if (array.after)
            part.after = array.before && !hasChanged(array) ? part.before : of(*array.after);
    }
}

} // namespace kernelpad
