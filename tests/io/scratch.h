#pragma once

#include <kernelpad/io/read.h>

#include <QTemporaryDir>

namespace kernelpad::test {

/// A folder for one test's files.
class Scratch {
public:
    std::filesystem::path operator/(const std::string& name) const;
    std::filesystem::path put(const std::string& name, std::string_view bytes) const;
    std::size_t fileCount() const;

    /// Runs Python in the folder, with NumPy as np. Returns its complaint, or nothing.
    QString runNumPy(const QString& script) const;

private:
    QTemporaryDir folder_;
};

/// "float64[2] 1.5 nan"
std::string show(const Array& array);
/// All of them, one to a line.
std::string joined(const std::vector<std::string>& warnings);
/// The same dtype, shape and bytes.
bool identical(const Array& first, const Array& second);

/// Any bit patterns, except that a bool is 0 or 1.
Array randomArray(DType dtype, const Shape& shape, std::uint64_t seed);

} // namespace kernelpad::test
