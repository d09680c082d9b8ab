// Any bytes must give a notebook or an Input error, and a notebook must survive being saved.

#include <kernelpad/model/basics/error.h>
#include <kernelpad/notebook/file/file.h>

#include <cstdlib>

using namespace kernelpad;

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size)
{
    std::string saved;
    try {
        saved = formatNotebook(parseNotebook({reinterpret_cast<const char*>(data), size}, "input"));
    } catch (const Error& error) {
        if (error.kind() != ErrorKind::Input)
            std::abort();
        return 0;
    }
    if (formatNotebook(parseNotebook(saved, "saved")) != saved)
        std::abort();
    return 0;
}
