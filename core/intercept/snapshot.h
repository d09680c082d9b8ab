#pragma once

#include <kernelpad/intercept/registry.h>

#include <functional>

namespace kernelpad::intercept {

/// One answer of a function such as clGetMemObjectInfo; zero if there is none.
template <typename T, typename Ask, typename Object>
T valueOf(Ask ask, Object object, cl_uint name)
{
    T value{};
    // NOLINTNEXTLINE(bugprone-sizeof-expression): some answers are handles
    ask(object, name, sizeof(T), static_cast<void*>(&value), nullptr);
    return value;
}

template <typename Ask, typename Object>
std::string textOf(Ask ask, Object object, cl_uint name)
{
    std::size_t size = 0;
    ask(object, name, 0, nullptr, &size);
    std::string text(size, '\0');
    ask(object, name, size, text.data(), nullptr);
    return text.substr(0, text.find('\0'));
}

/// Whether this thread is in a callback of an event.
bool& isInCallback();

/// Waits for the events `after`, saves the launch with its memory, calls `launch`, waits for that
/// and saves what it has changed. Whatever goes wrong, `launch` is called once, and its status
/// returned.
cl_int takeLaunch(const ChosenLaunch& chosen, const RecordedLaunch& range, cl_command_queue queue,
                  std::span<const cl_event> after, const std::function<cl_int(cl_event*)>& launch,
                  cl_event* event) noexcept;

} // namespace kernelpad::intercept
