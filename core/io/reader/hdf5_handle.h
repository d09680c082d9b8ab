#pragma once

#include <hdf5.h>

#include <string>
#include <utility>

namespace kernelpad::reader {

/// Throws an Input error with the cause of libhdf5's last failure.
[[noreturn]] void throwHdf5Error();

/// As for Part::refusal, if libhdf5's last call failed at a part of the file whose version it
/// doesn't know. Otherwise it is empty.
std::string newerFormatRefusal();

/// Passes on the result of a call to libhdf5, or throws if it is negative.
template <typename Result>
Result checked(Result result)
{
    if (result < 0)
        throwHdf5Error();
    return result;
}

/// Owns any identifier of libhdf5: a file, dataset, type, and so on. Throws if it is given none.
class Handle {
public:
    Handle() = default;
    explicit Handle(hid_t id) : id_(checked(id)) {}
    Handle(const Handle& other) : id_(other.id_)
    {
        if (id_ >= 0)
            H5Iinc_ref(id_);
    }
    Handle(Handle&& other) noexcept : id_(std::exchange(other.id_, -1)) {}
    Handle& operator=(Handle other) noexcept
    {
        std::swap(id_, other.id_);
        return *this;
    }
    ~Handle()
    {
        if (id_ >= 0)
            H5Idec_ref(id_);
    }

    hid_t operator*() const { return id_; }

private:
    hid_t id_ = -1;
};

bool hasAttribute(hid_t object, const char* name);
/// Empty unless the object has such an attribute, with one string in it.
std::string textAttribute(hid_t object, const char* name);

} // namespace kernelpad::reader
