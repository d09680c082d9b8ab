#include <kernelpad/model/source/source_index.h>
#include <kernelpad/protocol/array_files.h>
#include <kernelpad/protocol/ask_messages.h>
#include <kernelpad/protocol/bench_messages.h>
#include <kernelpad/protocol/fields.h>
#include <kernelpad/protocol/simulation_messages.h>
#include <kernelpad/protocol/timing_messages.h>
#include <kernelpad/protocol/wire.h>

#include <cstring>

namespace kernelpad {
namespace {

using FrameSize = std::uint64_t;
constexpr FrameSize maxFrameSize = FrameSize{1} << 30;

template <typename T>
concept Plain = std::is_arithmetic_v<T> || std::is_enum_v<T>;

[[noreturn]] void garbled()
{
    throw Error(ErrorKind::Crash, "a garbled message");
}

class Writer {
public:
    Writer(QByteArray& bytes, ArrayFiles& files) : bytes_(bytes), files_(files) {}

    template <typename T>
    void put(const T& value)
    {
        if constexpr (Plain<T>)
            bytes_.append(reinterpret_cast<const char*>(&value), sizeof value);
        else
            wire::visitFields(value, [this](const auto&... fields) { (this->put(fields), ...); });
    }

    void put(const std::string& text)
    {
        put(text.size());
        bytes_.append(text.data(), static_cast<qsizetype>(text.size()));
    }

    void put(const std::filesystem::path& path) { put(path.string()); }

    void put(const Array& array)
    {
        put(files_.nameOf(array));
        put(array.dtype());
        put(array.shape());
    }

    template <typename T>
    void put(const std::optional<T>& value)
    {
        put(value.has_value());
        if (value)
            put(*value);
    }

    template <typename T>
    void put(const Boxed<T>& message)
    {
        put(*message);
    }

    template <typename T>
    void put(const std::vector<T>& list)
    {
        put(list.size());
        for (const T& item : list)
            put(item);
    }

    template <typename Key, typename T>
    void put(const std::map<Key, T>& table)
    {
        put(table.size());
        for (const auto& entry : table) {
            put(entry.first);
            put(entry.second);
        }
    }

    template <typename... Ts>
    void put(const std::variant<Ts...>& value)
    {
        put(value.index());
        std::visit([this](const auto& alternative) { this->put(alternative); }, value);
    }

private:
    QByteArray& bytes_;
    ArrayFiles& files_;
};

class Reader {
public:
    Reader(std::string_view bytes, ArrayFiles& files) : bytes_(bytes), files_(files) {}

    template <typename T>
    T next()
    {
        T value{};
        get(value);
        return value;
    }

    bool atEnd() const { return bytes_.empty(); }

private:
    std::string_view take(std::size_t size)
    {
        if (size > bytes_.size())
            garbled();
        const std::string_view taken = bytes_.substr(0, size);
        bytes_.remove_prefix(size);
        return taken;
    }

    template <typename T>
    void get(T& value)
    {
        if constexpr (Plain<T>)
            std::memcpy(&value, take(sizeof value).data(), sizeof value);
        else
            wire::visitFields(value, [this](auto&... fields) { (this->get(fields), ...); });
    }

    void get(bool& flag) { flag = next<std::uint8_t>() != 0; }

    void get(DType& dtype)
    {
        const auto index = next<std::uint8_t>();
        if (index >= allDTypes.size())
            garbled();
        dtype = static_cast<DType>(index);
    }

    void get(std::string& text) { text = take(next<std::size_t>()); }
    void get(std::filesystem::path& path) { path = next<std::string>(); }

    void get(Array& array)
    {
        const auto name = next<std::string>();
        const auto dtype = next<DType>();
        array = files_.open(name, dtype, next<Shape>());
    }

    template <typename T>
    void get(std::optional<T>& value)
    {
        if (next<bool>())
            get(value.emplace());
    }

    template <typename T>
    void get(Boxed<T>& message)
    {
        message = box(next<T>());
    }

    template <typename T>
    void get(std::vector<T>& list)
    {
        for (auto left = next<std::size_t>(); left > 0; --left)
            get(list.emplace_back());
    }

    template <typename Key, typename T>
    void get(std::map<Key, T>& table)
    {
        for (auto left = next<std::size_t>(); left > 0; --left)
            get(table[next<Key>()]);
    }

    template <typename... Ts>
    void get(std::variant<Ts...>& value)
    {
        const auto index = next<std::size_t>();
        if (index >= sizeof...(Ts))
            garbled();
        std::size_t candidate = 0;
        ((candidate++ == index ? get(value.template emplace<Ts>()) : void()), ...);
    }

    std::string_view bytes_;
    ArrayFiles& files_;
};

template <typename Message>
void write(QByteArray& stream, const Tagged<Message>& tagged, ArrayFiles& files)
{
    QByteArray body;
    Writer(body, files).put(tagged);
    Writer(stream, files).put(static_cast<FrameSize>(body.size()));
    stream += body;
}

template <typename Message>
std::optional<Tagged<Message>> take(QByteArray& stream, ArrayFiles& files)
{
    const std::string_view bytes(stream.constData(), static_cast<std::size_t>(stream.size()));
    if (bytes.size() < sizeof(FrameSize))
        return std::nullopt;
    const auto size = Reader(bytes, files).next<FrameSize>();
    if (size > maxFrameSize)
        garbled();
    if (bytes.size() < sizeof size + size)
        return std::nullopt;
    Reader reader(bytes.substr(sizeof size, size), files);
    auto tagged = reader.next<Tagged<Message>>();
    if (!reader.atEnd())
        garbled();
    stream.remove(0, qsizetype{sizeof size} + static_cast<qsizetype>(size));
    return tagged;
}

} // namespace

void writeFrame(QByteArray& stream, const Tagged<Request>& request, ArrayFiles& files)
{
    write(stream, request, files);
}

void writeFrame(QByteArray& stream, const Tagged<Reply>& reply, ArrayFiles& files)
{
    write(stream, reply, files);
}

std::optional<Tagged<Request>> takeRequest(QByteArray& stream, ArrayFiles& files)
{
    return take<Request>(stream, files);
}

std::optional<Tagged<Reply>> takeReply(QByteArray& stream, ArrayFiles& files)
{
    return take<Reply>(stream, files);
}

} // namespace kernelpad
