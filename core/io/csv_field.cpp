#include <kernelpad/io/csv_field.h>
#include <kernelpad/model/basics/text.h>

namespace kernelpad::io {

std::string csvField(std::string_view text)
{
    std::string field = trim(text).find_first_of("=+-@") == 0 ? "\"'" : "\"";
    for (const char byte : text)
        field.append(byte == '"' ? 2 : 1, byte);
    return field + '"';
}

} // namespace kernelpad::io
