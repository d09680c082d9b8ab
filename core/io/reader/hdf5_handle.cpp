#include "hdf5_handle.h"

#include <kernelpad/model/basics/formatted_errors.h>

namespace kernelpad::reader {

namespace {

std::string lastCause()
{
    std::string cause;
    const auto keepFirst = [](unsigned, const H5E_error2_t* error, void* text) -> herr_t {
        if (auto& first = *static_cast<std::string*>(text); first.empty() && error->desc)
            first = error->desc;
        return 0;
    };
    H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keepFirst, &cause);
    return cause;
}

} // namespace

std::string newerFormatRefusal()
{
    if (!lastCause().starts_with("bad version number"))
        return {};
    return fmt::format("seems to be in a newer format than this computer's HDF5 {}.{} can read. "
                       "Save it again with the default format: in h5py, without libver='latest'.",
                       H5_VERS_MAJOR, H5_VERS_MINOR);
}

void throwHdf5Error()
{
    const std::string cause = lastCause();
    if (cause.starts_with("unable to lock") || cause.starts_with("file is already open"))
        throw inputError("A program has it open for writing, or ended without closing it. Close "
                         "it there, or run h5clear -s on it.");
    if (cause.starts_with("truncated file"))
        throw inputError("The file is shorter than its header says. Save or copy it again.");
    throw inputError("It is damaged, or isn't HDF5 ({}). Save or copy it again.",
                     cause.substr(0, cause.find_first_of(":\n")));
}

bool hasAttribute(hid_t object, const char* name)
{
    return checked(H5Aexists(object, name)) > 0;
}

std::string textAttribute(hid_t object, const char* name)
{
    if (!hasAttribute(object, name))
        return {};
    const Handle attribute(H5Aopen(object, name, H5P_DEFAULT));
    const Handle type(H5Aget_type(*attribute));
    const Handle space(H5Aget_space(*attribute));
    if (H5Tget_class(*type) != H5T_STRING || H5Sget_simple_extent_npoints(*space) != 1)
        return {};
    if (H5Tis_variable_str(*type) > 0) {
        char* letters = nullptr;
        checked(H5Aread(*attribute, *type, static_cast<void*>(&letters)));
        std::string text = letters ? letters : "";
        H5free_memory(letters);
        return text;
    }
    std::string text(H5Tget_size(*type), '\0');
    checked(H5Aread(*attribute, *type, text.data()));
    return text.substr(0, text.find('\0'));
}

} // namespace kernelpad::reader
