#include <kernelpad/lessons/prose.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/lists.h>
#include <kernelpad/model/basics/text.h>

#include <QStringList>

namespace kernelpad {
namespace {

/// It also bounds how deep a formula nests.
constexpr qsizetype longestFormula = 300;

/// Parses the text of a formula by recursive descent.
class FormulaReader {
public:
    explicit FormulaReader(QString text) : text_(std::move(text)) {}

    Formula read()
    {
        if (text_.size() > longestFormula)
            throw inputError("a formula has at most {} characters.", longestFormula);
        Formula whole = line();
        if (at_ < text_.size())
            refuse();
        return whole;
    }

private:
    using Kind = Formula::Kind;

    [[noreturn]] void refuse() const
    {
        throw inputError(
            R"(the formula '{}' can't be read. Its braces must match, and it knows only \frac and \sqrt.)",
            text_.toStdString());
    }

    bool take(QStringView word)
    {
        const bool isThere = QStringView(text_).sliced(at_).startsWith(word);
        at_ += isThere ? word.size() : 0;
        return isThere;
    }

    Formula line()
    {
        Formula all;
        while (at_ < text_.size() && text_[at_] != '}') {
            Formula scripts{Kind::Scripts, {}, {atom(), {}, {}}};
            if (take(u"_"))
                scripts.parts[1] = atom();
            if (take(u"^"))
                scripts.parts[2] = atom();
            const bool isPlain = formulaAsText(scripts) == formulaAsText(scripts.parts[0]);
            all.parts.push_back(std::move(isPlain ? scripts.parts[0] : scripts));
        }
        return all;
    }

    /// A word, one other character, or a group.
    Formula atom()
    {
        if (take(u"\\frac")) {
            Formula above = atom();
            return {Kind::Fraction, {}, {std::move(above), atom()}};
        }
        if (take(u"\\sqrt"))
            return {Kind::Root, {}, {atom()}};
        if (take(u"{")) {
            Formula group = line();
            if (!take(u"}"))
                refuse();
            return group;
        }
        if (at_ == text_.size() || QStringView(u"\\}_^").contains(text_[at_]))
            refuse();
        const qsizetype start = at_++;
        while (text_[start].isLetter() && at_ < text_.size() && text_[at_].isLetter())
            ++at_;
        return {Kind::Text, text_.sliced(start, at_ - start).toStdString()};
    }

    QString text_;
    qsizetype at_ = 0;
};

} // namespace

Formula parseFormula(std::string_view text)
{
    return FormulaReader(QString::fromUtf8(text)).read();
}

std::string formulaAsText(const Formula& formula)
{
    const std::vector<std::string> parts = listOf(formula.parts, formulaAsText);
    const auto grouped = [&](std::size_t index) {
        return parts[index].find(' ') == std::string::npos ? parts[index]
                                                           : '(' + parts[index] + ')';
    };
    switch (formula.kind) {
    case Formula::Kind::Scripts:
        return parts[0] + (parts[1].empty() ? "" : '[' + parts[1] + ']') +
               (parts[2].empty() ? "" : '^' + grouped(2));
    case Formula::Kind::Fraction:
        return grouped(0) + " / " + grouped(1);
    case Formula::Kind::Root:
        return "sqrt(" + parts[0] + ')';
    default:
        std::string text = formula.text;
        for (const std::string& part : parts)
            text += part;
        return text;
    }
}

std::vector<ProsePart> splitProse(std::string_view markdown)
{
    std::vector<ProsePart> parts;
    std::string text;
    QString block; // the kind of the one that is open
    const auto endText = [&] {
        if (!trim(text).empty())
            parts.emplace_back(text);
        text.clear();
    };
    for (const QString& line : QString::fromUtf8(markdown).split('\n')) {
        const QString bare = line.trimmed();
        if (block.isEmpty() && (bare == "```figure" || bare == "```formula")) {
            endText();
            block = bare.sliced(3);
        } else if (!block.isEmpty() && bare == "```") {
            if (std::exchange(block, {}) == "figure")
                parts.emplace_back(parseFigure(std::exchange(text, {})));
        } else if (block == "formula") {
            parts.emplace_back(parseFormula(bare.toStdString()));
        } else {
            text += line.toStdString() + '\n';
        }
    }
    if (!block.isEmpty())
        throw inputError("a {} must end with a line ```.", block.toStdString());
    endText();
    return parts;
}

std::string proseAsText(std::string_view markdown)
{
    std::string text;
    for (const ProsePart& part : splitProse(markdown)) {
        if (const auto* figure = std::get_if<Figure>(&part))
            text += "```\n" + figureAsText(*figure) + "```";
        else if (const auto* formula = std::get_if<Formula>(&part))
            text += "    " + formulaAsText(*formula);
        else
            text += trim(std::get<std::string>(part));
        text += "\n\n";
    }
    return text.substr(0, text.find_last_not_of('\n') + 1);
}

} // namespace kernelpad
