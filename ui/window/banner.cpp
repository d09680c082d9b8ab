#include <kernelpad/ui/theme/widgets.h>
#include <kernelpad/ui/window/banner.h>

#include <QLabel>
#include <QPushButton>
#include <QToolButton>

namespace kernelpad::ui {
namespace {

void removeBanner(QWidget* banner)
{
    banner->hide();
    banner->setObjectName({});
    banner->deleteLater();
}

} // namespace

Banners::Banners()
{
    setLayout(columnLayout({}, tight));
}

void Banners::post(const QString& id, const QString& text, const std::vector<Button>& buttons)
{
    if (auto* old = findChild<QFrame*>(id))
        removeBanner(old);
    QLabel* label = makeWrappedLabel(text);
    label->setMinimumWidth(1);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    QHBoxLayout* row = rowLayout({{label, 1}}, {.margins = {12, 5, 6, 5}});
    QFrame* banner = makeFrame("banner", row);
    banner->setObjectName(id);
    for (const Button& spec : buttons) {
        auto* button = new QPushButton(spec.label);
        connect(button, &QPushButton::clicked, this, [banner, action = spec.action] {
            removeBanner(banner);
            if (action)
                action();
        });
        row->addWidget(button);
    }
    QToolButton* close = makeIconButton("close", tr("Dismiss"));
    connect(close, &QToolButton::clicked, this, [banner] { removeBanner(banner); });
    row->addWidget(close);
    layout()->addWidget(banner);
}

void Banners::dismiss(const QString& prefix)
{
    for (QFrame* banner : findChildren<QFrame*>(Qt::FindDirectChildrenOnly))
        if (banner->objectName().startsWith(prefix))
            removeBanner(banner);
}

} // namespace kernelpad::ui
