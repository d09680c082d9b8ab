#include <kernelpad/ui/theme/colors.h>
#include <kernelpad/ui/theme/theme.h>

#include <QApplication>
#include <QFontInfo>
#include <QProxyStyle>
#include <QStyle>
#include <QToolTip>
#include <QWidget>

namespace kernelpad::ui {
namespace {

/// Fusion, with icons that grow with the text.
class WindowStyle : public QProxyStyle {
public:
    explicit WindowStyle(double scale) : QProxyStyle("Fusion"), scale_(scale) {}

    int pixelMetric(PixelMetric metric, const QStyleOption* option,
                    const QWidget* widget) const override
    {
        const bool grows = metric == PM_SmallIconSize || metric == PM_ButtonIconSize ||
                           metric == PM_TabBarIconSize || metric == PM_ListViewIconSize;
        return qRound(QProxyStyle::pixelMetric(metric, option, widget) * (grows ? scale_ : 1));
    }

    /// A slider jumps to a click.
    int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                  QStyleHintReturn* data) const override
    {
        return hint == SH_Slider_AbsoluteSetButtons
                   ? static_cast<int>(Qt::LeftButton)
                   : QProxyStyle::styleHint(hint, option, widget, data);
    }

    /// Tab bars have no base line. Qt would still draw one beside a widget in their corner.
    void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                       const QWidget* widget) const override
    {
        if (element != PE_FrameTabBarBase)
            QProxyStyle::drawPrimitive(element, option, painter, widget);
    }

private:
    double scale_;
};

QPalette paletteOf(Theme theme)
{
    const bool dark = theme == Theme::Dark;
    const QColor window = dark ? 0x23262d : 0xf4f5f7;
    const QColor base = dark ? 0x1a1c21 : 0xffffff;
    const QColor text = dark ? 0xe2e5ea : 0x1d2129;
    QPalette palette(dark ? QColor(0x2e323b) : QColor(0xfbfbfc), window);
    const Colors colors = colorsOf(palette);
    palette.setColor(QPalette::Base, base);
    palette.setColor(QPalette::AlternateBase, dark ? 0x1f2228 : 0xf8f9fb);
    palette.setColor(QPalette::ToolTipBase, base);
    for (const auto role :
         {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, text);
        palette.setColor(QPalette::Disabled, role, dark ? 0x6b7280 : 0xa3a9b3);
    }
    palette.setColor(QPalette::PlaceholderText, dark ? 0x7d8594 : 0x838b97);
    palette.setColor(QPalette::Highlight, dark ? 0x2c4a78 : 0xd3e3fc);
    palette.setColor(QPalette::HighlightedText, text);
    palette.setColor(QPalette::Link, colors.accent);
    palette.setColor(QPalette::Mid, colors.border);
    return palette;
}

QString styleSheetOf(const QPalette& palette, double scale)
{
    const Colors colors = colorsOf(palette);
    QString sheet = R"(
QLabel[role="title"] { font-size: @large; font-weight: 600; }
QLabel[role="heading"] { font-weight: 600; }
QLabel[role="muted"] { color: @muted; }
QLabel[role="error"] { color: @error; }
QLabel[role="warning"] { color: @warning; }
QLabel[role="success"] { color: @success; }
QFrame[role="bar"] { background: @window; border: none; border-bottom: 1px solid @border; }
QLabel[role="section"] { color: @muted; font-size: @small; font-weight: 600; }
QLabel[role="guess"] { color: @warning; font-style: italic; }
QFrame[role="rail"] { border: none; border-right: 1px solid @border; }
QFrame[role="cell"] { border: 1px solid transparent; border-radius: 6px; }
QFrame[role="cell"]:hover { background: @hover; }
QFrame[role="openCell"] { background: @base; border: 1px solid @border; border-radius: 6px; }
QFrame[role="errorBox"] { background: @alarm; border-left: 2px solid @error; }
QFrame[role="warningBox"] { background: @caution; border-left: 2px solid @warning; }
QFrame[role="banner"] { background: @caution; border-bottom: 1px solid @border; }
QScrollArea[role="reading"] { background: @base; border: 1px solid @base; }
QScrollArea[role="reading"]:focus { border-color: @accent; }
QTextEdit[role="notes"] { background: transparent; }
QTreeView[role="padded"] { padding: 4px 6px; background: @base; }
QTreeView[role="rows"]::item { border: 0 solid transparent; padding: 1px 3px; }
QTreeView[role="rows"]::item:selected { background: @selected; color: @text; }
QMenuBar { border-bottom: 1px solid @border; }
QMenu { background: @base; border: 1px solid @handle; padding: 3px 0; }
QMenu::item { padding: 3px 18px 3px 12px; }
QMenu::item:selected { background: @selected; color: @text; }
QMenu::separator { height: 1px; margin: 3px 0; background: @border; }
QMenu::indicator { left: 7px; width: 12px; height: 12px; }
QMenu::indicator:non-exclusive:unchecked { border: 1px solid @muted; border-radius: 2px; }
QCheckBox::indicator:unchecked { border: 1px solid @muted; border-radius: 2px; background: @base; }
QRadioButton::indicator { width: 12px; height: 12px; border: 1px solid @muted; border-radius: 7px;
    background: @base; }
QRadioButton::indicator:checked { border-color: @accent; background: qradialgradient(cx: 0.5, cy: 0.5,
    radius: 0.5, fx: 0.5, fy: 0.5, stop: 0.5 @accent, stop: 0.65 @base); }
QProgressBar { background: @border; border: none; border-radius: 3px; }
QProgressBar::chunk { background: @accent; border-radius: 3px; }
QDialogButtonBox { dialogbuttonbox-buttons-have-icons: 0; }
QSlider:horizontal { min-height: @knob; }
QSlider::groove:horizontal { height: 4px; background: @border; border-radius: 2px; }
QSlider::sub-page:horizontal { background: @accent; border-radius: 2px; }
QSlider::sub-page:horizontal:disabled { background: @handle; }
QSlider::handle:horizontal { width: 10px; margin: -5px 0; background: @base; border: 2px solid @accent;
    border-radius: 7px; }
QSlider::handle:horizontal:focus { background: @accent; }
QSlider::handle:horizontal:disabled { border-color: @handle; }
QPlainTextEdit#longValue { background: @base; border: 1px solid @border; border-radius: 4px; }
QPlainTextEdit#longValue:focus { border-color: @accent; }
QPlainTextEdit#longValue[role="error"] { border-color: @error; }
QToolButton[role="mode"]:checked { background: @selected; border-color: @accent; }
QSplitter::handle { background: @border; }
QToolButton { border: 1px solid transparent; border-radius: 4px; padding: 3px; }
QToolButton:hover, QToolButton:checked { background: @hover; }
QToolButton:focus { border-color: @accent; }
QToolButton::menu-indicator { image: none; }
QToolButton[role="tab"] { color: @muted; padding: 3px 5px; }
QToolButton[role="tab"]:checked { color: @text; background: @selected; }
QToolButton[role="link"] { color: @accent; font-weight: 600; padding: 3px 5px; }
QToolButton[role="page"] { color: @muted; font-size: @small; padding: 6px 0 4px 0; }
QToolButton[role="page"]:checked { color: @text; background: @selected; }
QToolButton[role="verdict"] { font-weight: 600; }
QPushButton { background: @base; border: 1px solid @handle; border-radius: 4px; padding: 4px 12px; }
QPushButton:hover, QPushButton:pressed { background: @selected; }
QPushButton:focus, QPushButton:default { border-color: @accent; }
QAbstractButton[role="primary"] { background: @accent; color: @base; font-weight: 600;
    border: 1px solid @accent; border-radius: 4px; padding: 4px 12px; }
QAbstractButton[role="primary"]:focus { border-color: @text; }
QAbstractButton[role="primary"]:disabled { background: @border; border-color: @border; color: @muted; }
QLineEdit { background: @base; border: 1px solid @border; border-radius: 4px; padding: 2px 4px; }
QLineEdit:focus { border-color: @accent; }
QLineEdit[role="error"] { border-color: @error; }
QComboBox { background: @base; border: 1px solid @border; border-radius: 4px; padding: 3px 6px;
    combobox-popup: 0; }
QComboBox:focus { border-color: @accent; }
QComboBox[role="error"] { border-color: @error; }
QComboBox::drop-down { border: none; width: 24px; }
QComboBox::down-arrow { image: url(:/icons/choose.svg); width: 16px; height: 16px; }
QComboBox QAbstractItemView { border: 1px solid @handle; selection-background-color: @selected; }
QTabWidget::pane { border: none; border-top: 1px solid @border; }
QTabBar { qproperty-drawBase: 0; }
QTabBar::tab { color: @muted; padding: 6px 10px; border-bottom: 2px solid transparent; }
QTabBar::tab:selected { color: @text; border-bottom-color: @accent; }
QTabBar::tab:focus { background: @selected; }
QHeaderView::section { background: @window; color: @muted; padding: 3px 6px; border: none;
    border-bottom: 1px solid @border; }
QScrollBar { background: transparent; }
QScrollBar:vertical { width: 11px; }
QScrollBar:horizontal { height: 11px; }
QScrollBar::handle { background: @handle; border-radius: 3px; margin: 2px; }
QScrollBar::handle:vertical { min-height: 24px; }
QScrollBar::handle:horizontal { min-width: 24px; }
QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
QScrollBar::add-page, QScrollBar::sub-page { background: none; }
QStatusBar { border-top: 1px solid @border; }
QStatusBar::item { border: none; }
)";
    const std::pair<const char*, QColor> names[] = {
        {"@muted", colors.muted},
        {"@error", colors.error},
        {"@warning", colors.warning},
        {"@success", colors.success},
        {"@border", colors.border},
        {"@accent", colors.accent},
        {"@hover", tint(colors.muted, 0.16)},
        {"@alarm", tint(colors.error, 0.11)},
        {"@caution", tint(colors.warning, 0.14)},
        {"@handle", tint(colors.muted, 0.45)},
        {"@selected", palette.color(QPalette::Highlight)},
        {"@window", palette.color(QPalette::Window)},
        {"@base", palette.color(QPalette::Base)},
        {"@text", palette.color(QPalette::Text)}};
    for (const auto& [name, color] : names)
        sheet.replace(name, color.name(QColor::HexArgb));
    for (const auto& [name, pixels] : {std::pair("@large", 17), {"@small", 11}, {"@knob", 16}})
        sheet.replace(name, QString("%1px").arg(qRound(pixels * scale)));
    return sheet;
}

} // namespace

void applyTheme(QApplication& application, Theme theme, double scale)
{
    static const QFont usual = QApplication::font();
    const double sizeBefore = QApplication::font().pointSizeF();
    QFont font = usual;
    font.setPointSizeF(QFontInfo(usual).pointSizeF() * scale);
    const QPalette palette = paletteOf(theme);
    // Widgets under a style sheet keep their old palette, so the sheet goes off for the change.
    application.setStyleSheet({});
    QApplication::setStyle(new WindowStyle(scale));
    QApplication::setFont(scale == 1 ? usual : font);
    QToolTip::setFont(QApplication::font());
    QApplication::setPalette(palette);
    QToolTip::setPalette(palette);
    application.setStyleSheet(styleSheetOf(palette, scale));
    // Some widgets keep their old font even so.
    const double size = QApplication::font().pointSizeF();
    for (QWidget* widget : QApplication::allWidgets()) {
        if (QFont own = widget->font(); size != sizeBefore && own.pointSizeF() == sizeBefore) {
            own.setPointSizeF(size);
            widget->setFont(own);
        }
    }
}

} // namespace kernelpad::ui
