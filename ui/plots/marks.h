#pragma once

#include <kernelpad/ui/plots/scene.h>

#include <QColor>
#include <QPalette>
#include <QRect>

namespace kernelpad::ui {

/// What a plot points out with a shape: a diamond, a triangle up or down, a ring or a cross.
enum class Mark { NaN, PlusInfinity, MinusInfinity, Unwritten, Failed };
inline constexpr std::array nonFiniteMarks{Mark::NaN, Mark::PlusInfinity, Mark::MinusInfinity,
                                           Mark::Unwritten};

bool hasMark(const Extent& extent, Mark mark);

/// The nonFiniteMarks of one plot. Where those of a kind would pile up, the first stands for them
/// all.
class Marks {
public:
    Marks(const QRect& area, int spacing);

    /// Ignores a point outside the area.
    void add(Mark mark, const QPointF& point);
    /// Those to draw.
    std::vector<std::pair<Mark, QPointF>> thinned() const;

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

} // namespace kernelpad::ui
