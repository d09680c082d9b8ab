#include <kernelpad/ui/editor/hover_help.h>
#include <kernelpad/ui/editor/vocabulary.h>
#include <kernelpad/ui/theme/colors.h>
#include <kernelpad/ui/theme/widgets.h>

#include <QFont>
#include <QRegularExpression>

namespace kernelpad::ui {
namespace {

/// Explains a type, qualifier or constant that is new or different in OpenCL C. Else it is empty.
QString meaningOf(const QString& word)
{
    // clang-format off
    constexpr std::pair<const char*, const char*> meanings[] = {
        {"(__)?kernel", "A function that the host can launch. Every work-item runs it once."},
        {"(__)?global", "In the device's main memory, which all work-items and the host share."},
        {"(__)?local", "In fast memory that one work-group shares, until that group ends."},
        {"(__)?constant", "In memory that no work-item can change. It is fastest where all read the same element."},
        {"(__)?private", "Each work-item has its own, in registers if they fit."},
        {"(__)?(read|write)_(only|write)", "What the kernel may do with the image."},
        {"restrict", "Promises that no other pointer reaches the same memory."},
        {"volatile", "Each access really goes to memory. That doesn't make it atomic."},
        {"reqd_work_group_size", "The only local size that the kernel may be launched with."},
        {"CLK_LOCAL_MEM_FENCE", "Has the barrier make writes to local memory visible to the work-group."},
        {"CLK_GLOBAL_MEM_FENCE", "Has the barrier make writes to global memory visible to the work-group, and to no other."},
        {"size_t", "An unsigned integer as wide as the device's addresses."},
        {"image[123]d\\w*", "An image, which read_image and write_image reach through the texture units."},
        {"sampler_t", "Says how an image is read between its pixels and outside its edges."}};
    // clang-format on
    for (const auto& [pattern, meaning] : meanings)
        if (word.contains(QRegularExpression(QRegularExpression::anchoredPattern(pattern))))
            return meaning;

    static const QRegularExpression number("^(u?)(char|short|int|long|half|float|double)(\\d*)$");
    const QRegularExpressionMatch type = number.match(word);
    if (!type.hasMatch() || !findWord(word.toStdString()))
        return {};
    const qsizetype row =
        QStringList{"char", "short", "int", "long", "half", "float", "double"}.indexOf(
            type.captured(2));
    const int bytes = std::array{1, 2, 4, 8, 2, 4, 8}.at(static_cast<std::size_t>(row));
    const QString kind = QObject::tr("%1-bit %2")
                             .arg(8 * bytes)
                             .arg(row > 3                      ? "float"
                                  : type.captured(1).isEmpty() ? "signed integer"
                                                               : "unsigned integer");
    const int lanes = type.captured(3).toInt();
    return lanes == 0
               ? QObject::tr("One %1.").arg(kind)
               : QObject::tr("A vector of %1 %2s, in %3 bytes. Operators work on each of them.")
                     .arg(lanes)
                     .arg(kind)
                     .arg(bytes * (lanes == 3 ? 4 : lanes));
}

} // namespace

QString hoverHelp(std::string_view word, const SourceSymbol* symbol, const QPalette& palette)
{
    const bool isOwn = symbol && !symbol->place.file.empty();
    const Word* function = isOwn ? nullptr : findFunction(word);
    QString code = function ? qt(function->signature) : "";
    // The compiler knows which of a built-in function's forms a call has chosen.
    if (symbol && !symbol->declaration.empty() && !function)
        code = qt(symbol->declaration);
    else if (symbol && symbol->kind == SourceSymbol::Kind::Function &&
             code.contains(QRegularExpression(R"(\bT\b)")))
        code += QObject::tr("\nhere: %1").arg(qt(symbol->declaration));
    if (symbol && !symbol->plainType.empty())
        code += QObject::tr("\nits type is %1").arg(qt(symbol->plainType));
    const QString prose = isOwn      ? qt(symbol->comment)
                          : function ? qt(function->explanation)
                                     : meaningOf(qt(word));

    QStringList parts;
    if (!code.isEmpty())
        parts << QString("<span style='font-family:\"%1\"'>%2</span>")
                     .arg(codeFont().family(), code.toHtmlEscaped());
    if (!prose.isEmpty())
        parts << QString("<span style='color:%1'>%2</span>")
                     .arg(colorsOf(palette).muted.name(), prose.toHtmlEscaped());
    const bool isWide = std::ranges::any_of((code + '\n' + prose).split('\n'),
                                            [](const QString& line) { return line.size() > 100; });
    return parts.isEmpty() ? QString()
                           : QString("<p style='white-space:%1'>%2</p>")
                                 .arg(isWide ? "pre-wrap" : "pre", parts.join("<br>"));
}

} // namespace kernelpad::ui
