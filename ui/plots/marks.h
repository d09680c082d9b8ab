#pragma once

#include <kernelpad/ui/plots/scene.h>

#include <QColor>
#include <QPalette>
#include <QRect>

class QPainter;

namespace kernelpad::ui {

/// What a plot points out with a shape: a diamond, a triangle up or down, a ring or a cross.
enum class Mark { NaN, PlusInfinity, MinusInfinity, Unwritten, Failed };
inline constexpr std::array nonFiniteMarks{Mark::NaN, Mark::PlusInfinity, Mark::MinusInfinity,
                                           Mark::Unwritten};

bool hasMark(const Extent& extent, Mark mark);
void paintMark(QPainter& painter, Mark mark, const QPointF& centre, const QPalette& palette);

/// The nonFiniteMarks of one plot. Where those of a kind would pile up, the first stands for them
/// all.
class Marks {
public:
    Marks(const QRect& area, int spacing);

    /// Ignores a point outside the area.
    void add(Mark mark, const QPointF& point);
    void paint(QPainter& painter, const QPalette& palette) const;

private:
    QRect area_;
    int spacing_;
    int across_;
    std::vector<std::uint8_t> taken_;
    std::vector<std::pair<Mark, QPointF>> marks_;
};

QColor roleColor(const Scene& scene, Role role, const QPalette& palette);

/// A mark if it has one, else a patch of its colour if it has one, and its text.
struct LegendEntry {
    QString text;
    QColor color;
    std::optional<Mark> mark;
};

/// The entries for the marks that a scene has.
std::vector<LegendEntry> markLegend(const Scene& scene);

/// Lays the entries out in lines from the top of `area`, and returns what is left of the last line.
/// Without a painter it only measures.
QRect layOutLegend(const std::vector<LegendEntry>& entries, const QRect& area, const QFont& font,
                   const QPalette& palette, QPainter* painter);

} // namespace kernelpad::ui
