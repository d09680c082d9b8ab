#pragma once

#include <kernelpad/model/arrays/array.h>

#include <QDir>

#include <map>

namespace kernelpad {

/// How arrays cross between processes: each is written once to a file in a folder that both ends
/// know, and then mapped read-only. So a result outlives the worker that made it.
class ArrayFiles {
public:
    enum class Role {
        Owner,    ///< removes a file when its last Array is gone
        Borrower, ///< leaves that to the owner
    };

    ArrayFiles(const QString& folder, Role role) : folder_(folder), role_(role) {}

    /// A new array that is in its file from the start, unless it is small. It is this process's
    /// own until it is shared, and can't be changed after that.
    ArrayBuilder allocate(DType dtype, const Shape& shape);
    ArrayMaker maker() { return std::bind_front(&ArrayFiles::allocate, this); }
    /// The elements of a shared array, to write to. They take memory only where they are changed.
    std::shared_ptr<std::byte> privateCopy(const Array& array);

    /// The same values, in a file. An array that is in one already is returned as it is.
    Array share(const Array& array);
    /// The name of the file that holds the array, which is written if need be. Empty for an array
    /// without elements.
    std::string nameOf(const Array& array);
    /// Whether `nameOf` would find its file there already.
    bool isInFile(const Array& array) const;
    /// For a file that another process is going to write.
    std::string newName();
    QString pathOf(const std::string& name) const;
    Array open(const std::string& name, DType dtype, Shape shape);

    /// Makes the folder again, for this user alone, if it has gone.
    void makeFolder() const;
    /// Removes what the process with this id wrote but never handed over.
    void removeLeftovers(qint64 processId);

private:
    class Mapping;

    /// Empty if no mapping has it.
    std::string mappedName(const Array& array) const;
    std::shared_ptr<Mapping> create(const std::string& name, std::size_t size) const;
    void write(const Array& array, const std::string& name) const;

    QDir folder_;
    Role role_;
    std::uint64_t written_ = 0;
    std::map<std::string, std::weak_ptr<Mapping>> mappings_;
};

} // namespace kernelpad
