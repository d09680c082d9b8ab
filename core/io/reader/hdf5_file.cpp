#include "hdf5_types.h"

#include <kernelpad/model/basics/text.h>
#include <kernelpad/model/system/memory.h>

#include <algorithm>
#include <array>
#include <optional>

namespace kernelpad::reader {
namespace {

Handle openHdf5(const std::string& path)
{
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
    return Handle(H5Fopen(path.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT));
}

/// The path of every link, each group before its content. It follows hard links only.
std::vector<std::string> allPaths(hid_t file)
{
    std::vector<std::string> paths;
    const auto add = [](hid_t, const char* path, const H5L_info_t*, void* list) -> herr_t {
        static_cast<std::vector<std::string>*>(list)->emplace_back(path);
        return 0;
    };
    checked(H5Lvisit(file, H5_INDEX_NAME, H5_ITER_INC, add, &paths));
    return paths;
}

/// What a path leads to.
struct Target {
    std::optional<Handle> object;
    std::string otherFile; ///< where it would leave this file
    std::string tooNew;    ///< the refusal, if libhdf5 is too old to open it
};

Target follow(hid_t file, const std::string& path)
{
    Target target;
    const auto stop = [](const char*, const char*, const char* otherFile, const char*, unsigned*,
                         hid_t, void* name) -> herr_t {
        *static_cast<std::string*>(name) = otherFile;
        return -1;
    };
    const Handle access(H5Pcreate(H5P_LINK_ACCESS));
    checked(H5Pset_elink_cb(*access, stop, &target.otherFile));
    if (const hid_t id = H5Oopen(file, path.c_str(), *access); id >= 0)
        target.object = Handle(id);
    else
        target.tooNew = newerFormatRefusal();
    return target;
}

std::string refusalOf(const Target& target)
{
    if (!target.otherFile.empty())
        return fmt::format("is a link to another file, '{}'. Load that file instead.",
                           target.otherFile);
    if (!target.tooNew.empty())
        return target.tooNew;
    if (!target.object)
        return "is damaged, or is a link that leads nowhere.";
    const hid_t object = **target.object;
    if (H5Iget_type(object) != H5I_DATASET)
        return H5Iget_type(object) == H5I_GROUP ? "is a group, not a dataset."
                                                : "is a type, not a dataset.";
    // This comes first, as even the shape of a virtual dataset is looked up in its sources.
    const Handle creation(H5Dget_create_plist(object));
    if (H5Pget_layout(*creation) == H5D_VIRTUAL)
        return "is a virtual dataset, whose values may be in other files. Load its sources "
               "instead.";
    if (H5Pget_external_count(*creation) > 0)
        return "has its values in external storage, outside this file. Load that as a raw file.";
    if (H5Sget_simple_extent_type(*Handle(H5Dget_space(object))) == H5S_NULL)
        return "has no shape and no values.";
    if (textAttribute(object, "NAME").starts_with("This is a netCDF dimension but not"))
        return "is a netCDF dimension, which has no values.";
    return refusalOfType(*Handle(H5Dget_type(object)));
}

/// Blames a filter that isn't installed, if the dataset has one. A writer may skip a filter, so it
/// matters only once a read has failed.
void requireFilters(hid_t creation)
{
    for (int i = 0; i < H5Pget_nfilters(creation); ++i) {
        std::array<char, 64> name{};
        const H5Z_filter_t filter = H5Pget_filter2(creation, i, nullptr, nullptr, nullptr,
                                                   name.size() - 1, name.data(), nullptr);
        if (filter < 0 || H5Zfilter_avail(filter) > 0)
            continue;
        const std::string_view text = name.data();
        throw inputError("It is compressed with the HDF5 filter {} ('{}'), whose plug-in isn't "
                         "installed. Install it (Debian has hdf5-plugin-lzf and "
                         "hdf5-filter-plugin), set HDF5_PLUGIN_PATH, or save it again with gzip.",
                         filter, text.substr(0, text.find(';')));
    }
}

/// How many indices of the first axis are read at a time. Each chunk is unpacked only once.
hsize_t slabHeight(hid_t creation, std::size_t rowSize)
{
    constexpr std::size_t slabSize = 4 << 20;
    std::array<hsize_t, H5S_MAX_RANK> chunk{1};
    if (H5Pget_layout(creation) == H5D_CHUNKED)
        checked(H5Pget_chunk(creation, H5S_MAX_RANK, chunk.data()));
    return roundUp(divUp(slabSize, rowSize), std::max<hsize_t>(chunk[0], 1));
}

std::vector<hsize_t> lengthsOf(hid_t space)
{
    std::vector<hsize_t> lengths(checked(H5Sget_simple_extent_ndims(space)));
    checked(H5Sget_simple_extent_dims(space, lengths.data(), nullptr));
    return lengths;
}

Header headerOf(hid_t dataset, const ElementType& type)
{
    const std::vector<hsize_t> lengths = lengthsOf(*Handle(H5Dget_space(dataset)));
    Header header{type.descr,
                  H5Tget_size(*type.memory) / std::max<std::size_t>(elementCount(type.shape), 1),
                  {lengths.begin(), lengths.end()}};
    header.shape.insert(header.shape.end(), type.shape.begin(), type.shape.end());
    if (!type.leftOut.empty())
        header.warnings.push_back(
            fmt::format("Fields that aren't numbers were left out: {}.", joinWords(type.leftOut)));
    if (hasAttribute(dataset, "scale_factor") || hasAttribute(dataset, "add_offset"))
        header.warnings.emplace_back("The values are as they are stored: the dataset's "
                                     "scale_factor and add_offset were not applied.");
    return header;
}

/// Slab by slab, so that only the caller needs memory for the whole array.
void sendDataset(hid_t dataset, hid_t memoryType, const Header& header)
{
    const std::size_t size = byteCount(header.shape, header.itemSize);
    if (size == 0)
        return sendHeader(header);
    const Handle space(H5Dget_space(dataset));
    const Handle creation(H5Dget_create_plist(dataset));
    std::vector<hsize_t> lengths = lengthsOf(*space);
    const hsize_t rows = lengths.empty() ? 1 : lengths[0];
    const std::size_t rowSize = size / rows;
    const hsize_t height = std::min(rows, slabHeight(*creation, rowSize));
    requireFreeMemory(size + height * rowSize, "A dataset of shape " + formatShape(header.shape));
    sendHeader(header);

    std::vector<std::byte> slab;
    std::vector<hsize_t> start(lengths.size());
    for (hsize_t row = 0; row < rows; row += height) {
        slab.assign(std::min(height, rows - row) * rowSize, std::byte());
        Handle slabSpace = space;
        if (!lengths.empty()) {
            start[0] = row;
            lengths[0] = slab.size() / rowSize;
            checked(H5Sselect_hyperslab(*space, H5S_SELECT_SET, start.data(), nullptr,
                                        lengths.data(), nullptr));
            slabSpace =
                Handle(H5Screate_simple(static_cast<int>(lengths.size()), lengths.data(), nullptr));
        }
        try {
            checked(H5Dread(dataset, memoryType, *slabSpace, *space, H5P_DEFAULT, slab.data()));
        } catch (const Error&) {
            requireFilters(*creation);
            throw;
        }
        sendBytes(slab);
    }
}

/// MATLAB stores its columns as the rows of HDF5.
void sendMatlabDataset(hid_t dataset)
{
    const ElementType type = elementTypeOf(*Handle(H5Dget_type(dataset)));
    Header header = headerOf(dataset, type);
    const std::string kind = textAttribute(dataset, "MATLAB_class");
    if (kind == "logical" && header.itemSize == 1)
        header.descr = "'|b1'";
    std::ranges::reverse(header.shape);
    header.fortranOrder = true;
    sendDataset(dataset, *type.memory, header);
}

std::string matlabRefusalOf(const Target& target)
{
    if (!target.object)
        return refusalOf(target);
    const hid_t object = **target.object;
    const std::string kind = textAttribute(object, "MATLAB_class");
    if (hasAttribute(object, "MATLAB_sparse"))
        return isSparse;
    if (kind == "char")
        return holdsText;
    if (kind == "cell")
        return isCellArray;
    if (hasAttribute(object, "MATLAB_empty"))
        return isEmpty;
    if (kind == "struct")
        return isStruct;
    if (kind.empty())
        return "is a field of an array of structs. Save it as an array, such as [s.x].";
    const bool isNumbers = kind == "double" || kind == "single" || kind == "logical" ||
                           kind.starts_with("int") || kind.starts_with("uint");
    return isNumbers && !hasAttribute(object, "MATLAB_object_decode") ? refusalOf(target)
                                                                      : isObject;
}

} // namespace

std::vector<Part> hdf5Parts(const std::string& path, const std::string& key)
{
    const Handle file = openHdf5(path);
    std::vector<std::string> names = allPaths(*file);
    if (!key.empty() && std::ranges::count(names, key) == 0)
        if (const Target target = follow(*file, key); target.object || !target.otherFile.empty())
            names.push_back(key);
    std::vector<Part> parts;
    parts.reserve(names.size());
    for (const std::string& name : names) {
        const auto send = [file, name] {
            const Handle dataset(H5Dopen2(*file, name.c_str(), H5P_DEFAULT));
            const ElementType type = elementTypeOf(*Handle(H5Dget_type(*dataset)));
            sendDataset(*dataset, *type.memory, headerOf(*dataset, type));
        };
        parts.push_back({name, refusalOf(follow(*file, name)), send});
    }
    return parts;
}

std::vector<Part> matlabHdf5Parts(const std::string& path)
{
    const Handle file = openHdf5(path);
    std::vector<Part> parts;
    std::string closedGroup = "/"; // the last one whose content is no variable
    for (const std::string& name : allPaths(*file)) {
        // "#refs#" and "#subsystem#" hold the insides of cells and objects.
        if (name.starts_with('#') || name.starts_with(closedGroup))
            continue;
        const auto send = [file, name] {
            sendMatlabDataset(*Handle(H5Dopen2(*file, name.c_str(), H5P_DEFAULT)));
        };
        Part part{name, matlabRefusalOf(follow(*file, name)), send};
        if (part.refusal != isStruct)
            closedGroup = name + '/';
        std::ranges::replace(part.name, '/', '.');
        parts.push_back(std::move(part));
    }
    return parts;
}

} // namespace kernelpad::reader
