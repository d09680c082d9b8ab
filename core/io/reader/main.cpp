// kernelpad-reader FORMAT FILE KEY turns one array of an HDF5 or MATLAB file into an npy stream.
//
// It is a program of its own because libhdf5 and matio are slow to load, and crash or loop for ever
// on some damaged files. io/reader_process.cpp is its only user. Each text ends with a NUL byte.
//
// 1. It writes the number of the file's parts, and the name and the refusal of each.
// 2. It reads the number of one part.
// 3. It writes the number of warnings, each warning, the size of the npy file, and that file.
//
// After an error it exits with the code 2, and its standard error ends with a NUL and the message.

#include "parts.h"

#include <fmt/format.h>

#include <cstdio>
#include <cstring>
#include <future>
#include <iostream>
#include <thread>

namespace kernelpad::reader {
namespace {

constexpr int refused = 2;

void sendText(const std::string& text)
{
    sendBytes(std::as_bytes(std::span(text.c_str(), std::strlen(text.c_str()) + 1)));
}

/// The end of the input means that the caller has gone, and ends the program whatever it is doing.
std::future<std::size_t> awaitChoice()
{
    std::promise<std::size_t> choice;
    std::future<std::size_t> result = choice.get_future();
    std::cin.tie(nullptr);
    std::thread([promise = std::move(choice)]() mutable {
        if (std::size_t index = 0; std::cin >> index) {
            promise.set_value(index);
            std::cin >> index;
        }
        std::_Exit(0);
    }).detach();
    return result;
}

void serve(std::string_view format, const std::string& path, const std::string& key)
{
    std::future<std::size_t> choice = awaitChoice();
    const std::vector<Part> parts = format == "MATLAB" ? matlabParts(path) : hdf5Parts(path, key);
    sendText(std::to_string(parts.size()));
    for (const Part& part : parts) {
        sendText(part.name);
        sendText(part.refusal);
    }
    std::fflush(stdout);
    parts.at(choice.get()).send();
    std::fflush(stdout);
}

[[noreturn]] void refuse(std::string_view message)
{
    std::cerr << '\0' << message << std::flush;
    std::_Exit(refused);
}

} // namespace

void sendHeader(const Header& header)
{
    const std::string dictionary =
        fmt::format("{{'descr': {}, 'fortran_order': {}, 'shape': ({})}}", header.descr,
                    header.fortranOrder ? "True" : "False", fmt::join(header.shape, ", "));
    std::string start = std::string("\x93NUMPY\3") + '\0';
    for (int shift = 0; shift < 32; shift += 8)
        start += static_cast<char>(dictionary.size() >> shift);
    start += dictionary;

    sendText(std::to_string(header.warnings.size()));
    for (const std::string& warning : header.warnings)
        sendText(warning);
    sendText(std::to_string(start.size() + byteCount(header.shape, header.itemSize)));
    sendBytes(std::as_bytes(std::span(start)));
    std::fflush(stdout);
}

void sendBytes(std::span<const std::byte> bytes)
{
    if (!bytes.empty() && std::fwrite(bytes.data(), bytes.size(), 1, stdout) != 1)
        std::_Exit(1);
}

} // namespace kernelpad::reader

int main(int argc, char** argv)
{
    using namespace kernelpad;
    if (argc != 4) {
        std::fputs("kernelpad-reader is started by kernelpad and kernelpad-cli, not by hand.\n",
                   stderr);
        return reader::refused;
    }
    try {
        reader::serve(argv[1], argv[2], argv[3]);
    } catch (const std::bad_alloc&) {
        reader::refuse("There isn't enough free memory.");
    } catch (const std::exception& error) {
        reader::refuse(error.what());
    }
    // The other thread still waits for input, so the usual clean-up isn't safe.
    std::_Exit(0);
}
