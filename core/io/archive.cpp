#include <kernelpad/io/archive.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/units.h>

#include <zip.h>

#include <array>

namespace kernelpad::io {
namespace {

/// ZIP_ER_TRUNCATED_ZIP, which libzip has from 1.11 on. Earlier versions give ZIP_ER_NOZIP.
constexpr int truncatedArchive = 35;

} // namespace

void refuseArchive(std::string_view cause)
{
    throw inputError("It is a damaged or unreadable zip archive ({}). Save or copy it again.",
                     cause);
}

Archive::Archive(const std::filesystem::path& path) : handle_(nullptr, zip_discard)
{
    int code = 0;
    handle_.reset(zip_open(path.string().c_str(), ZIP_RDONLY, &code));
    if (handle_)
        return;
    zip_error_t error;
    zip_error_init_with_code(&error, code);
    const std::string cause = code == ZIP_ER_NOZIP || code == truncatedArchive
                                  ? "its end is missing"
                                  : zip_error_strerror(&error);
    zip_error_fini(&error);
    refuseArchive(cause);
}

std::size_t Archive::size() const
{
    return static_cast<std::size_t>(zip_get_num_entries(handle(), 0));
}

std::string Archive::nameOf(std::size_t entry) const
{
    const char* name = zip_get_name(handle(), entry, ZIP_FL_ENC_GUESS);
    return name ? name : "";
}

std::string Archive::read(std::size_t entry, std::size_t sizeLimit) const
{
    const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(
        zip_fopen_index(handle(), entry, 0), zip_fclose);
    if (!file)
        refuseArchive(zip_strerror(handle()));
    std::string bytes;
    std::array<char, 1 << 16> piece{};
    while (const zip_int64_t count = zip_fread(file.get(), piece.data(), piece.size())) {
        if (count < 0)
            refuseArchive(zip_file_strerror(file.get()));
        bytes.append(piece.data(), static_cast<std::size_t>(count));
        if (bytes.size() > sizeLimit)
            throw inputError("It unpacks to more than the limit of {}.", formatBytes(sizeLimit));
    }
    return bytes;
}

} // namespace kernelpad::io
