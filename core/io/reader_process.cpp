// HDF5 and MATLAB files, which the program kernelpad-reader turns into npy. reader/main.cpp gives
// the reasons, and what the two ends say to each other.

#include <kernelpad/io/format_functions.h>
#include <kernelpad/io/keys.h>
#include <kernelpad/io/npy.h>
#include <kernelpad/io/scan.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/model/system/processes.h>

#include <QProcess>

namespace kernelpad::io {
namespace {

struct ForeignFormat {
    const char* name;
    std::string_view part; ///< its word for an array
};

constexpr ForeignFormat hdf5Format{"HDF5", "dataset"};
constexpr ForeignFormat matlabFormat{"MATLAB", "variable"};

/// One run of kernelpad-reader, which ends with this object.
class ReaderProcess {
public:
    ReaderProcess(const ForeignFormat& format, const InputFile& file, const std::string& key)
        : format_(format.name), workload_(file.size())
    {
        const std::filesystem::path program = ownFolder() / "kernelpad-reader";
        process_.start(toQString(program),
                       {format.name, toQString(file.path()), QString::fromStdString(key)});
        if (!process_.waitForStarted())
            throw inputError("{} files are read by '{}', which can't be started. Build or install "
                             "Kernelpad again.",
                             format_, program.string());
    }

    ReaderProcess(const ReaderProcess&) = delete;
    ReaderProcess& operator=(const ReaderProcess&) = delete;

    ~ReaderProcess()
    {
        process_.kill();
        process_.waitForFinished();
    }

    std::string text()
    {
        std::string result;
        for (char letter = nextLetter(); letter != '\0'; letter = nextLetter())
            result += letter;
        return result;
    }

    std::size_t number() { return parseExactly<std::size_t>(text()).value_or(0); }

    LoadedArray array(std::size_t index, const std::string& field)
    {
        process_.write(QByteArray::number(static_cast<qulonglong>(index)) + '\n');
        std::vector<std::string> warnings(number());
        std::ranges::generate(warnings, [this] { return text(); });
        const std::size_t size = number();
        workload_ += size;
        LoadedArray loaded =
            readNpyFrom([this](std::span<std::byte> bytes) { read(bytes); }, size, field);
        loaded.warnings = std::move(warnings);
        return loaded;
    }

private:
    char nextLetter()
    {
        char letter = 0;
        read(std::as_writable_bytes(std::span(&letter, 1)));
        return letter;
    }

    void read(std::span<std::byte> bytes)
    {
        while (!bytes.empty()) {
            if (process_.bytesAvailable() == 0)
                awaitBytes();
            const qint64 count =
                process_.read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes));
            bytes = bytes.subspan(static_cast<std::size_t>(std::max<qint64>(count, 0)));
        }
    }

    void awaitBytes()
    {
        constexpr std::size_t slowestBytesPerSecond = 2'000'000;
        const std::size_t seconds =
            std::min<std::size_t>(10 + workload_ / slowestBytesPerSecond, 86'400);
        if (process_.waitForReadyRead(static_cast<int>(1000 * seconds)) ||
            process_.bytesAvailable() > 0)
            return;
        if (process_.error() == QProcess::Timedout)
            throw inputError("It is probably damaged: the {} library made no progress on it for {} "
                             "seconds. Save or copy it again.",
                             format_, seconds);
        process_.waitForFinished();
        const std::string complaint = process_.readAllStandardError().toStdString();
        if (const std::size_t mark = complaint.rfind('\0'); mark != std::string::npos)
            throw inputError("{}",
                             QString::fromStdString(complaint.substr(mark + 1)).toStdString());
        constexpr int libraryIsMissing = 127;
        if (process_.exitStatus() == QProcess::NormalExit &&
            process_.exitCode() == libraryIsMissing)
            throw inputError("The {} library can't be loaded: {}", format_, complaint);
        throw inputError(
            "It is probably damaged: the {} library crashed on it. Save or copy it again.",
            format_);
    }

    std::string_view format_;
    std::size_t workload_; ///< in bytes; it sets how long the reader may be silent
    QProcess process_;
};

/// What a file holds, in the reader's order.
struct Contents {
    std::vector<std::string> names;
    std::vector<std::string> refusals;
    std::vector<std::string> arrays; ///< the names that have no refusal
};

Contents contentsOf(ReaderProcess& reader)
{
    Contents contents;
    for (std::size_t count = reader.number(); count > 0; --count) {
        contents.names.push_back(reader.text());
        if (contents.refusals.emplace_back(reader.text()).empty())
            contents.arrays.push_back(contents.names.back());
    }
    return contents;
}

/// The name of the array that the key means.
std::string chooseArray(const Contents& contents, const std::string& key, std::string_view part)
{
    const std::vector<std::string>& arrays = contents.arrays;
    const auto refusalAt = [&](std::size_t index) {
        return fmt::format("'{}' {}", excerpt(contents.names[index]), contents.refusals[index]);
    };
    if (const auto named = findName(contents.names, key);
        named && !contents.refusals[*named].empty())
        throw inputError("{}{}", refusalAt(*named),
                         arrays.empty() ? "" : " Its arrays are " + listNames(arrays) + ".");
    if (arrays.empty())
        throw inputError("It holds no array of numbers.{}",
                         contents.names.empty() ? "" : " " + refusalAt(contents.names.size() - 1));
    return arrays[chooseKey(arrays, key, part)];
}

LoadedArray readForeign(const ForeignFormat& format, const InputFile& file, std::string key)
{
    key.erase(0, key.find_first_not_of('/'));
    ReaderProcess reader(format, file, key);
    const Contents contents = contentsOf(reader);
    const auto [arrayKey, field] =
        findName(contents.names, key) ? KeyAndField{key} : splitKey(contents.arrays, key);
    const std::string name = chooseArray(contents, arrayKey, format.part);
    LoadedArray loaded = reader.array(
        static_cast<std::size_t>(std::ranges::find(contents.names, name) - contents.names.begin()),
        field);
    loaded.description.replace(0, 3,
                               fmt::format("{}, {} '{}'", format.name, format.part, excerpt(name)));
    return loaded;
}

std::vector<std::string> listForeign(const ForeignFormat& format, const InputFile& file)
{
    ReaderProcess reader(format, file, "");
    return contentsOf(reader).arrays;
}

} // namespace

LoadedArray readHdf5(InputFile& file, const ReadOptions& options)
{
    return readForeign(hdf5Format, file, options.key);
}

std::vector<std::string> hdf5Datasets(InputFile& file, const ReadOptions&)
{
    return listForeign(hdf5Format, file);
}

LoadedArray readMatlab(InputFile& file, const ReadOptions& options)
{
    return readForeign(matlabFormat, file, options.key);
}

std::vector<std::string> matlabVariables(InputFile& file, const ReadOptions&)
{
    return listForeign(matlabFormat, file);
}

} // namespace kernelpad::io
