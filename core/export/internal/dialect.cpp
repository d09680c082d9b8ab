#include <kernelpad/export/internal/dialect.h>
#include <kernelpad/export/internal/spelling.h>
#include <kernelpad/export/internal/support.h>

#include <QRegularExpression>

namespace kernelpad::host {
namespace {

/// Each entry of the file is: name(parameter, ...) `text with {parameter}`
auto readPhrases(const std::string& file)
{
    const QRegularExpression entry(R"(^(\w+)\((.*?)\) `([^`]*)`)",
                                   QRegularExpression::MultilineOption);
    std::map<std::string, std::string, std::less<>> phrases;
    for (const QRegularExpressionMatch& match :
         entry.globalMatch(QString::fromStdString(resource(file)))) {
        QString form = match.captured(3).replace('{', "{{").replace('}', "}}");
        int place = 0;
        for (const QString& parameter : match.captured(2).split(", ", Qt::SkipEmptyParts))
            form.replace("{{" + parameter + "}}", '{' + QString::number(place++) + '}');
        phrases[match.captured(1).toStdString()] = form.toStdString();
    }
    return phrases;
}

} // namespace

const Dialect& Dialect::of(Language language)
{
    static const Dialect cpp{Language::Cpp, true, false, &expr::Operation::cpp,
                             readPhrases("cpp.phrases")};
    static const Dialect python{Language::Python, false, true, &expr::Operation::python,
                                readPhrases("python.phrases")};
    return language == Language::Cpp ? cpp : python;
}

std::string Dialect::typeName(DType dtype) const
{
    const std::string own = "type_" + std::string(dtypeName(dtype));
    return phrases.contains(own) ? say(own.c_str()) : say("type", dtypeName(dtype));
}

std::string Dialect::list(const std::vector<std::string>& items) const
{
    return say(items.size() == 1 ? "list_of_one" : "list", join(items));
}

} // namespace kernelpad::host
