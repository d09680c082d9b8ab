#include <kernelpad/io/archive.h>
#include <kernelpad/io/format_functions.h>
#include <kernelpad/io/keys.h>
#include <kernelpad/io/npy.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/model/system/memory.h>

#include <zip.h>

#include <deque>

namespace kernelpad::io {
namespace {

using Source = std::unique_ptr<zip_source_t, decltype(&zip_source_free)>;

constexpr std::string_view memberSuffix = ".npy";

struct Members {
    std::vector<std::string> names;
    std::vector<zip_uint64_t> entries;
};

Members findMembers(zip_t* archive)
{
    Members members;
    const auto count = static_cast<zip_uint64_t>(zip_get_num_entries(archive, 0));
    for (zip_uint64_t entry = 0; entry < count; ++entry) {
        const char* text = zip_get_name(archive, entry, ZIP_FL_ENC_GUESS);
        const std::string_view name = text ? text : "";
        if (name.ends_with(memberSuffix) && !name.starts_with("__MACOSX/")) {
            members.names.emplace_back(name.substr(0, name.size() - memberSuffix.size()));
            members.entries.push_back(entry);
        }
    }
    return members;
}

std::size_t chooseMember(const std::vector<std::string>& names, const std::string& key)
{
    if (names.empty())
        throw inputError(
            "It is a zip archive with no npy arrays in it. If it is a spreadsheet, save it as "
            "CSV; if it holds other files, unpack it.");
    return chooseKey(names, key, "array");
}

/// The unpacked size, if the archive's own size makes it credible.
std::size_t memberSize(zip_t* archive, zip_uint64_t entry, std::uintmax_t archiveSize)
{
    constexpr zip_uint64_t bestDeflateRatio = 1032;
    zip_stat_t facts;
    if (zip_stat_index(archive, entry, 0, &facts) != 0)
        refuseArchive(zip_strerror(archive));
    if (facts.comp_method != ZIP_CM_STORE && facts.comp_method != ZIP_CM_DEFLATE)
        throw inputError(
            "It is compressed by a method that NumPy doesn't write. Save it again with "
            "np.savez or np.savez_compressed.");
    const zip_uint64_t ratio = facts.comp_method == ZIP_CM_STORE ? 1 : bestDeflateRatio;
    if (facts.size / ratio > std::min<zip_uint64_t>(facts.comp_size, archiveSize))
        throw inputError(
            "It claims to unpack to {}, which a file of {} can't. Save or copy it again.",
            formatBytes(facts.size), formatBytes(archiveSize));
    return facts.size;
}

void addMember(zip_t* archive, const std::string& name, std::string_view header,
               std::span<const std::byte> elements)
{
    const auto fragment = [](auto bytes) {
        const auto* first = reinterpret_cast<const zip_uint8_t*>(bytes.data());
        return zip_buffer_fragment_t{const_cast<zip_uint8_t*>(first), bytes.size()};
    };
    const std::array fragments{fragment(header), fragment(elements)};
    zip_source_t* source =
        zip_source_buffer_fragment(archive, fragments.data(), elements.empty() ? 1 : 2, 0);
    const zip_int64_t added =
        zip_file_add(archive, (name + std::string(memberSuffix)).c_str(), source, ZIP_FL_ENC_UTF_8);
    if (added < 0) {
        zip_source_free(source);
        if (zip_error_code_zip(zip_get_error(archive)) == ZIP_ER_EXISTS)
            throw inputError("Two arrays have the name '{}'. Rename one.", excerpt(name));
        throw inputError("The array '{}' can't be added ({}).", excerpt(name),
                         zip_strerror(archive));
    }
    const auto entry = static_cast<zip_uint64_t>(added);
    zip_set_file_compression(archive, entry, ZIP_CM_STORE, 0);
    // With one date for all, the same arrays give the same file.
    constexpr zip_uint16_t firstOfJanuary1980 = (1 << 5) | 1;
    zip_file_set_dostime(archive, entry, 0, firstOfJanuary1980, 0);
}

zip_source_t* packedMember(zip_t* to, zip_t* from, zip_uint64_t entry)
{
#if LIBZIP_VERSION_MAJOR == 1 && LIBZIP_VERSION_MINOR < 10
    return zip_source_zip(to, from, entry, 0, 0, -1);
#else
    return zip_source_zip_file(to, from, entry, ZIP_FL_COMPRESSED, 0, -1, nullptr);
#endif
}

/// Each as it is stored, without unpacking it.
void copyOtherMembers(zip_t* from, zip_t* to)
{
    for (zip_int64_t index = 0; index < zip_get_num_entries(from, 0); ++index) {
        const auto entry = static_cast<zip_uint64_t>(index);
        const char* name = zip_get_name(from, entry, ZIP_FL_ENC_GUESS);
        if (name && zip_name_locate(to, name, ZIP_FL_ENC_GUESS) >= 0)
            continue;
        zip_stat_t facts;
        Source source(name && zip_stat_index(from, entry, 0, &facts) == 0
                          ? packedMember(to, from, entry)
                          : nullptr,
                      zip_source_free);
        const zip_int64_t added =
            source ? zip_file_add(to, name, source.get(), ZIP_FL_ENC_UTF_8) : -1;
        if (added < 0)
            throw inputError("Its member '{}' can't be kept ({}). Save to another file.",
                             excerpt(name ? name : ""), zip_strerror(to));
        std::ignore = source.release();
        if (facts.comp_method == ZIP_CM_STORE)
            zip_set_file_compression(to, static_cast<zip_uint64_t>(added), ZIP_CM_STORE, 0);
    }
}

} // namespace

std::vector<std::string> npzMembers(InputFile& file, const ReadOptions&)
{
    return findMembers(Archive(file.path()).handle()).names;
}

LoadedArray readNpz(InputFile& file, const ReadOptions& options)
{
    const Archive archive(file.path());
    const Members members = findMembers(archive.handle());
    const auto [key, field] = splitKey(members.names, options.key);
    const std::size_t chosen = chooseMember(members.names, key);
    const zip_uint64_t entry = members.entries[chosen];
    const std::size_t size = memberSize(archive.handle(), entry, file.size());

    const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> member(
        zip_fopen_index(archive.handle(), entry, 0), zip_fclose);
    if (!member)
        refuseArchive(zip_strerror(archive.handle()));
    const auto readSome = [&](std::span<std::byte> bytes) {
        const zip_int64_t count =
            zip_fread(member.get(), bytes.data(), std::min<std::size_t>(bytes.size(), 1 << 20));
        if (count < 0)
            refuseArchive(zip_file_strerror(member.get()));
        return static_cast<std::size_t>(count);
    };
    LoadedArray loaded = readNpyFrom(
        [&](std::span<std::byte> bytes) {
            while (!bytes.empty()) {
                const std::size_t count = readSome(bytes);
                if (count == 0)
                    refuseArchive("an array ends early");
                bytes = bytes.subspan(count);
            }
        },
        size, field);
    // The checksum is tested by a read that finds the end.
    std::array<std::byte, 1> beyond{};
    readSome(beyond);

    loaded.description.replace(0, 3,
                               fmt::format("npz, array '{}'", excerpt(members.names[chosen])));
    return loaded;
}

std::vector<std::string> writeNpz(const Writing& to)
{
    // A zip writer goes back to fill in sizes, so the archive is made in memory.
    std::error_code missing;
    const std::uintmax_t oldSize = std::filesystem::file_size(to.path, missing);
    const std::unique_ptr<Archive> earlier =
        missing || oldSize == 0 ? nullptr : std::make_unique<Archive>(to.path);
    std::size_t total = earlier ? oldSize : 0;
    for (const NamedArray& named : to.arrays)
        total += named.array.bytes().size();
    requireFreeMemory(total, "Making an npz file, unlike an npy file,");

    const Source memory(zip_source_buffer_create(nullptr, 0, 0, nullptr), zip_source_free);
    std::unique_ptr<zip_t, decltype(&zip_discard)> archive(
        zip_open_from_source(memory.get(), ZIP_TRUNCATE, nullptr), zip_discard);
    if (!archive)
        throw std::bad_alloc();
    zip_source_keep(memory.get());

    std::deque<std::string> headers;
    for (const auto& [name, array] : to.arrays) {
        const std::string key = name.empty() ? fmt::format("arr_{}", headers.size()) : name;
        addMember(archive.get(), key, headers.emplace_back(npyHeader(array)), array.bytes());
    }
    if (earlier)
        copyOtherMembers(earlier->handle(), archive.get());
    if (zip_close(archive.get()) != 0)
        throw inputError("The archive can't be made ({}).", zip_strerror(archive.get()));
    std::ignore = archive.release();

    std::string piece(1 << 20, '\0');
    zip_source_open(memory.get());
    while (const zip_int64_t count = zip_source_read(memory.get(), piece.data(), piece.size())) {
        if (count < 0)
            throw inputError("The archive can't be made ({}).",
                             zip_error_strerror(zip_source_error(memory.get())));
        to.sink({piece.data(), static_cast<std::size_t>(count)});
    }
    return {};
}

} // namespace kernelpad::io
