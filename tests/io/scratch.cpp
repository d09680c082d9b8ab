#include "scratch.h"

#include <QDir>
#include <QProcess>

#include <fstream>
#include <random>

namespace kernelpad::test {

std::filesystem::path Scratch::operator/(const std::string& name) const
{
    return std::filesystem::path(folder_.path().toStdString()) / name;
}

std::filesystem::path Scratch::put(const std::string& name, std::string_view bytes) const
{
    std::ofstream(*this / name, std::ios::binary) << bytes;
    return *this / name;
}

std::size_t Scratch::fileCount() const
{
    return QDir(folder_.path()).entryList(QDir::Files | QDir::Hidden).size();
}

QString Scratch::runNumPy(const QString& script) const
{
    // Debian's NumPy belongs to this interpreter, whichever one is first on the path.
    QProcess python;
    python.setWorkingDirectory(folder_.path());
    python.start("/usr/bin/python3", {"-c", "import numpy as np\n" + script});
    if (python.waitForFinished(120'000) && python.exitStatus() == QProcess::NormalExit &&
        python.exitCode() == 0)
        return {};
    return "NumPy failed: " + python.readAllStandardError().right(600);
}

std::string show(const Array& array)
{
    std::string text = formatArrayType(array.dtype(), array.shape());
    for (std::size_t i = 0; i < array.size(); ++i)
        text += " " + formatElement(array, i);
    return text;
}

std::string joined(const std::vector<std::string>& warnings)
{
    std::string text;
    for (const std::string& warning : warnings)
        text += warning + "\n";
    return text;
}

bool identical(const Array& first, const Array& second)
{
    return first.dtype() == second.dtype() && first.shape() == second.shape() &&
           std::ranges::equal(first.bytes(), second.bytes());
}

Array randomArray(DType dtype, const Shape& shape, std::uint64_t seed)
{
    std::mt19937_64 random(seed);
    ArrayBuilder builder(dtype, shape);
    for (std::byte& byte : builder.bytes())
        byte = static_cast<std::byte>(random() & (dtype == DType::Bool ? 1 : 0xff));
    return std::move(builder).finish();
}

} // namespace kernelpad::test
