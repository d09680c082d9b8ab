#include <kernelpad/lessons/figure.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/text.h>
#include <kernelpad/model/source/source_scanner.h>

#include <QRegularExpression>

namespace kernelpad {
namespace {

constexpr std::size_t mostFigureRows = 40;
constexpr std::size_t mostFigureCells = 64;

/// "a:(7)*2" is a round cell of the first colour, two wide.
Figure::Cell parseCell(const QString& word)
{
    static const QRegularExpression form(R"(^(?:([abcdx-]):)?(.*?)(?:\*([1-9]\d?))?$)");
    const QRegularExpressionMatch match = form.match(word);
    QString text = match.captured(2);
    Figure::Cell cell{.width = std::max(match.captured(3).toInt(), 1)};
    if (match.capturedLength(1) > 0)
        cell.tone = static_cast<Figure::Tone>(1 + QString("abcd-x").indexOf(match.captured(1)));
    if (text == ".")
        return {.shape = Figure::Shape::Gap, .width = cell.width};
    const bool isRound = text.startsWith('(') && text.endsWith(')');
    if (isRound || (text.size() > 1 && text.startsWith('"') && text.endsWith('"'))) {
        cell.shape = isRound ? Figure::Shape::Round : Figure::Shape::Text;
        text = text.sliced(1, text.size() - 2);
    }
    cell.text = text.replace('~', ' ').trimmed().toStdString();
    return cell;
}

/// "0>0,1 2>3" from the row `from` to the row `to`; "down" joins the cells of equal numbers.
void addArrows(Figure& figure, const QString& line, std::size_t from, std::size_t to)
{
    const std::vector<Figure::Cell>& above = figure.rows[from].cells;
    const std::vector<Figure::Cell>& below = figure.rows[to].cells;
    const auto isDrawn = [](const Figure::Cell& cell) {
        return cell.shape <= Figure::Shape::Round && cell.tone != Figure::Tone::Dim;
    };
    const auto numberIn = [&](const QString& word, std::size_t count) {
        bool isNumber = false;
        const std::size_t number = word.toUInt(&isNumber);
        if (!isNumber || number >= count)
            throw inputError("in the figure's line '{}', '{}' is not the number of a cell. Write "
                             "arrows as 0>1, and count each row's cells from 0.",
                             line.toStdString(), word.toStdString());
        return number;
    };
    for (const QString& word : line.split(' ').mid(1)) {
        if (word == "down") {
            for (std::size_t i = 0; i < std::min(above.size(), below.size()); ++i)
                if (isDrawn(above[i]) && isDrawn(below[i]))
                    figure.arrows.push_back({{from, i}, {to, i}});
            continue;
        }
        for (const QString& start : word.section('>', 0, 0).split(','))
            for (const QString& end : word.section('>', 1).split(','))
                figure.arrows.push_back(
                    {{from, numberIn(start, above.size())}, {to, numberIn(end, below.size())}});
    }
}

} // namespace

Figure parseFigure(std::string_view text)
{
    Figure figure;
    QString arrows; // which wait for the row below them
    bool isApart = false;
    for (const QString& raw : QString::fromUtf8(text).trimmed().split('\n')) {
        const QString line = raw.simplified();
        if (line.isEmpty()) {
            isApart = true;
        } else if (line.startsWith("caption ")) {
            figure.caption = line.section(' ', 1).toStdString();
        } else if (line.startsWith("arrows ") && !figure.rows.empty() && line.size() < 1000) {
            arrows = line;
        } else if (line.startsWith("---")) {
            figure.rows.push_back({.label = line.section(' ', 1).toStdString(), .isRule = true});
        } else if (line.contains('|')) {
            Figure::Row& row = figure.rows.emplace_back(
                Figure::Row{.label = line.section('|', 0, 0).trimmed().toStdString(),
                            .isApart = std::exchange(isApart, false)});
            for (const QString& word : line.section('|', 1).split(' ', Qt::SkipEmptyParts))
                row.cells.push_back(parseCell(word));
            if (row.cells.size() > mostFigureCells)
                throw inputError("a figure's row has at most {} cells.", mostFigureCells);
            if (!arrows.isEmpty())
                addArrows(figure, std::exchange(arrows, {}), figure.rows.size() - 2,
                          figure.rows.size() - 1);
        } else {
            throw inputError("the figure's line '{}' can't be read. A row is 'label | cells', and "
                             "other lines start with 'arrows', '---' or 'caption'.",
                             line.left(80).toStdString());
        }
        if (figure.rows.size() > mostFigureRows)
            throw inputError("a figure has at most {} rows.", mostFigureRows);
    }
    if (!arrows.isEmpty() || figure.rows.empty())
        throw inputError("a figure needs a row, and its arrows need one above and one below them.");
    return figure;
}

std::string figureAsText(const Figure& figure)
{
    std::size_t labels = 0;
    std::size_t unit = 2;
    for (const Figure::Row& row : figure.rows) {
        labels = std::max(labels, row.isRule ? 0 : countCharacters(row.label));
        for (const Figure::Cell& cell : row.cells)
            unit = std::max(unit, (countCharacters(cell.text) + 1) / cell.width + 1);
    }
    std::string text;
    for (const Figure::Row& row : figure.rows) {
        std::string line = row.isRule ? "- - - " + row.label + " - - -"
                                      : fmt::format("{:{}} ", row.label, labels + 1);
        for (const Figure::Cell& cell : row.cells) {
            const std::string_view ends = cell.shape == Figure::Shape::Box     ? "[]"
                                          : cell.shape == Figure::Shape::Round ? "()"
                                                                               : "  ";
            line += fmt::format("{}{:^{}}{}", ends[0], cell.text,
                                std::max<std::size_t>(unit * cell.width, 3) - 2, ends[1]);
        }
        text += (row.isApart ? "\n" : "") + line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
    }
    return figure.caption.empty() ? text : text + figure.caption + '\n';
}

} // namespace kernelpad
