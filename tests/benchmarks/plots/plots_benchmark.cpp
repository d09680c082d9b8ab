// bench-plots: what a redraw of 100 million elements costs at every zoom, as a line and as a
// map, next to a redraw of a whole million. It needs 1 GB of memory, and fails if that ratio is
// above 2 or a plot doesn't show the one spike in its noise. It also times a million at the same
// zoom, which soon has too few elements left in view to fill the pixels.

#include <kernelpad/model/basics/units.h>
#include <kernelpad/ui/plots/color_map.h>
#include <kernelpad/ui/plots/plot_canvas.h>
#include <kernelpad/ui/plots/plot_panel.h>
#include <kernelpad/ui/plots/plot_text.h>
#include <kernelpad/ui/theme/theme.h>

#include <QApplication>
#include <QElapsedTimer>
#include <QLabel>

#include <fmt/core.h>

#include <ctime>
#include <random>

using namespace kernelpad;
using namespace kernelpad::ui;

namespace {

constexpr double allowedRatio = 2;

std::size_t middleOf(const Shape& shape)
{
    return shape.size() == 1 ? shape[0] / 2 : shape[0] / 2 * shape[1] + shape[1] / 2;
}

/// Noise from 0 to `scale`, and ten times that in the middle if `spike`.
Array noise(const Shape& shape, float scale, bool spike)
{
    ArrayBuilder builder(DType::Float32, shape);
    std::minstd_rand random(1);
    for (float& value : builder.values<float>())
        value = static_cast<float>(random()) * 0x1p-31F * scale;
    if (spike)
        builder.values<float>()[middleOf(shape)] = 10 * scale;
    return std::move(builder).finish();
}

double median(std::vector<double> samples)
{
    std::ranges::sort(samples);
    return samples[samples.size() / 2];
}

/// The real panel at its usual size.
class Subject {
public:
    Subject()
    {
        panel_.resize(panel_.sizeHint());
        panel_.show();
    }

    /// The seconds until the values are on screen.
    double show(const std::optional<Array>& before, const Array& after)
    {
        shape_ = after.shape();
        const PlotItem item{"a", before, after, before ? summarize(*before) : ArraySummary{},
                            summarize(after)};
        QCoreApplication::processEvents();
        QEventLoop loop;
        QObject::connect(&panel_, &PlotPanel::drawn, &loop, &QEventLoop::quit);
        QElapsedTimer timer;
        timer.start();
        panel_.setItems({item});
        loop.exec();
        return static_cast<double>(timer.nsecsElapsed()) * 1e-9;
    }

    void magnify(double factor)
    {
        canvas().resetZoom();
        canvas().zoomBy(factor);
        QCoreApplication::processEvents();
    }

    /// The seconds from an arrow key to the painted plot. A redraw never waits, so this is
    /// processor time, which other programs disturb less.
    double redraw(Qt::Key key)
    {
        PlotCanvas& plot = canvas();
        const std::clock_t start = std::clock();
        QKeyEvent press(QEvent::KeyPress, key, Qt::NoModifier);
        QCoreApplication::sendEvent(&plot, &press);
        QCoreApplication::processEvents();
        return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    }

    /// True if the spike is painted where it belongs, and the read-out there names its element.
    bool showsSpike()
    {
        PlotCanvas& plot = canvas();
        const Pane pane = plot.panes().front();
        const bool map = shape_.size() == 2;
        const std::vector<std::size_t> index = unravelIndex(middleOf(shape_), shape_);
        const QPointF place(pane.pixelX(static_cast<double>(index.back())),
                            map ? pane.pixelY(static_cast<double>(index.front()))
                                : pane.pixelY(9.8));
        const QImage picture = plot.grab().toImage();
        const QString name = "a[" + indexText(middleOf(shape_), shape_) + "]\n10";
        // A large cell has its number in the middle, so the search reaches a little around.
        for (int i = 0; i < 49 * 49; ++i) {
            const QPoint pixel = place.toPoint() + QPoint(i % 49 - 24, i / 49 - 24);
            const QColor color = picture.pixelColor(pixel * plot.devicePixelRatioF());
            const bool painted =
                map ? color.rgb() == ColorMap::viridis().at(1) : color.blue() > color.red() + 30;
            if (painted && pane.rect.contains(pixel) && readoutAt(pixel) == name)
                return true;
        }
        return false;
    }

private:
    PlotCanvas& canvas()
    {
        const QList<PlotCanvas*> all = panel_.findChildren<PlotCanvas*>();
        return **std::ranges::find_if(all, &QWidget::isVisible);
    }

    QString readoutAt(const QPoint& pixel)
    {
        const QPointF centre = QPointF(pixel) + QPointF(0.5, 0.5);
        QMouseEvent move(QEvent::MouseMove, centre, centre, Qt::NoButton, {}, {});
        QCoreApplication::sendEvent(&canvas(), &move);
        QString text = canvas().findChild<QLabel*>("readOut")->text();
        QEvent leave(QEvent::Leave);
        QCoreApplication::sendEvent(&canvas(), &leave);
        return text;
    }

    PlotPanel panel_;
    Shape shape_;
};

bool compare(const char* view, const Shape& small, const Shape& large)
{
    Subject whole;
    Subject zoomedSmall;
    Subject zoomedLarge;
    const double smallFirst = whole.show({}, noise(small, 1, true));
    zoomedSmall.show({}, noise(small, 1, true));
    const double largeFirst = zoomedLarge.show({}, noise(large, 1, true));
    fmt::print("\n{}: {} against {}; first drawn after {} and {}\n", view, formatShape(large),
               formatShape(small), formatDuration(largeFirst), formatDuration(smallFirst));
    fmt::print("{:>12} {:>12} {:>22} {:>26}\n", "zoom", "100 million", "a whole million: ratio",
               "a million, zoomed: ratio");

    const std::array subjects{&zoomedLarge, &whole, &zoomedSmall};
    bool good = whole.showsSpike();
    double worst = 0;
    double worstZoomed = 0;
    // The work for each pixel rises and falls within every doubling, so each has three steps.
    for (int step = 0; std::exp2(step / 3.0) < static_cast<double>(large.back()) / 3; ++step) {
        const double zoom = std::exp2(step / 3.0);
        zoomedSmall.magnify(zoom);
        zoomedLarge.magnify(zoom);
        const bool verified = zoomedSmall.showsSpike() && zoomedLarge.showsSpike();
        // They take turns, so that all meet the same load. Moving on brings in fresh elements.
        std::array<std::vector<double>, 3> samples;
        for (int round = 0; round < 31; ++round)
            for (std::size_t i = 0; i < subjects.size(); ++i)
                samples[i].push_back(
                    subjects[i]->redraw(round < 15 ? Qt::Key_Right : Qt::Key_Left));
        const std::array times{median(samples[0]), median(samples[1]), median(samples[2])};
        fmt::print("{:>12} {:>12} {:>16} {:>5.2f} {:>20} {:>5.2f}{}\n", formatFigure(zoom),
                   formatDuration(times[0]), formatDuration(times[1]), times[0] / times[1],
                   formatDuration(times[2]), times[0] / times[2],
                   verified ? "" : "  spike missing");
        worst = std::max(worst, times[0] / times[1]);
        worstZoomed = std::max(worstZoomed, times[0] / times[2]);
        good = good && verified;
    }
    fmt::print("{}: at worst {:.2f} times a whole million ({} is allowed), and {:.2f} times a "
               "million at the same zoom\n",
               view, worst, allowedRatio, worstZoomed);
    return good && worst <= allowedRatio;
}

void timeNewResults()
{
    Subject subject;
    std::vector<double> samples(21);
    for (double& sample : samples)
        sample = subject.show(noise({50'000}, 1, false), noise({50'000}, 2, false));
    fmt::print(
        "A new result of 50,000 elements, before and after, is on screen in {} (the first in {})\n",
        formatDuration(median(samples)), formatDuration(samples.front()));
}

} // namespace

int main(int argc, char** argv)
{
    if (!qEnvironmentVariableIsSet("QT_QPA_PLATFORM"))
        qputenv("QT_QPA_PLATFORM", "offscreen");
    QApplication application(argc, argv);
    applyTheme(application, Theme::Light);
    timeNewResults();
    const bool line = compare("Line", {1'000'000}, {100'000'000});
    const bool map = compare("Map", {1'000, 1'000}, {10'000, 10'000});
    return line && map ? 0 : 1;
}
