#include <kernelpad/lessons/classes/file_names.h>

#include <QRegularExpression>

namespace kernelpad {
namespace {

constexpr std::size_t longestPath = 1000;

} // namespace

std::optional<std::vector<std::string>> safeParts(const std::string& path)
{
    static const QRegularExpression root(R"(^([/\\]|[A-Za-z]:[/\\]))");
    const QString text = QString::fromStdString(path);
    if (text.contains(root) || path.size() > longestPath)
        return std::nullopt;
    std::vector<std::string> parts;
    for (const QString& part : QString(text).replace('\\', '/').split('/', Qt::SkipEmptyParts)) {
        if (part == "..")
            return std::nullopt;
        if (part != ".")
            parts.push_back(part.toStdString());
    }
    return parts;
}

Owner ownerOf(std::vector<std::string> parts)
{
    // "Ann Lee_4711_assignsubmission_file" is a folder, or is followed by _ and the file's name.
    static const QRegularExpression moodle(
        R"(^(.*?)(?:_(\d+))?_assignsubmission_[a-z]+(?:_(.*))?$)");
    // "leeann_LATE_4711_880021_add.cl", or for a text entry "leeann_4711_text.html"
    static const QRegularExpression canvas(
        R"(^(?:([\w'-]*?)_)??(?:LATE_|late_)?(\d+|anon_[[:alnum:]]+)_(?:\d+_(.+)|((?:text|link)\.html))$)",
        QRegularExpression::UseUnicodePropertiesOption);
    const auto textOf = [](const QRegularExpressionMatch& match, int group) {
        return match.captured(group).normalized(QString::NormalizationForm_C).toStdString();
    };
    for (auto part = parts.begin(); part != parts.end(); ++part) {
        const QRegularExpressionMatch match = moodle.match(QString::fromStdString(*part));
        if (!match.hasMatch())
            continue;
        std::vector<std::string> own(part + 1, parts.end());
        const std::string rest = match.captured(3).toStdString();
        if (own.empty() && !rest.empty() && rest != "." && rest != "..")
            own.push_back(rest);
        return {Owner::Source::Moodle, textOf(match, 1), textOf(match, 2), own};
    }
    if (parts.size() > 1)
        return {Owner::Source::Folder, parts.front(), {}, {parts.begin() + 1, parts.end()}};
    const QString name = QString::fromStdString(parts.front());
    if (const QRegularExpressionMatch match = canvas.match(name);
        match.hasMatch() && match.captured(3) != "." && match.captured(3) != "..")
        return {Owner::Source::Canvas,
                textOf(match, match.capturedLength(1) > 0 ? 1 : 2),
                textOf(match, 2),
                {(match.captured(3) + match.captured(4)).toStdString()}};
    static const QRegularExpression extension(R"((\.(kpad|cl))?\.[^.]*$)",
                                              QRegularExpression::CaseInsensitiveOption);
    return {Owner::Source::LooseFile, QString(name).remove(extension).toStdString(), {}, parts};
}

std::string withoutUploadNumber(const std::string& name)
{
    static const QRegularExpression number(R"((?<=.)-\d+(?=\.[^.]+$))");
    return QString::fromStdString(name).remove(number).toStdString();
}

} // namespace kernelpad
