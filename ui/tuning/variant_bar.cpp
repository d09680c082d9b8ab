#include <kernelpad/model/basics/error.h>
#include <kernelpad/model/source/source_scanner.h>
#include <kernelpad/notebook/editing/include_folders.h>
#include <kernelpad/notebook/editing/variants.h>
#include <kernelpad/ui/document/document.h>
#include <kernelpad/ui/theme/widgets.h>
#include <kernelpad/ui/tuning/variant_bar.h>

#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QTabBar>
#include <QToolButton>

namespace kernelpad::ui {
namespace {

/// Puts the text of the last file in its place, since an edit of a file reaches all that use it.
void detachFromFile(ProgramDef& program, const Document& document)
{
    if (program.files.empty() || !program.source.empty())
        return;
    const std::filesystem::path file = document.resolve(program.files.back());
    const Overlays texts = document.sourceTexts();
    if (!texts.contains(file))
        return;
    const std::filesystem::path oldBase = document.folder() / includeBase(program);
    const std::filesystem::path home = (document.folder() / program.files.back()).parent_path();
    program.files.pop_back();
    program.source = qt(normaliseLines(texts.at(file))).toStdString(); // a notebook is UTF-8
    const std::filesystem::path base = document.folder() / includeBase(program);
    program.options = rebaseIncludeFolders(program.options, oldBase, base);
    if (home != document.folder() && includesFrom(program.source, home))
        addIncludeFolder(program.options, std::filesystem::proximate(home, base).generic_string());
}

QString sharedParts(const VariantDef* variant)
{
    if (!variant || replacesNothing(*variant) || (variant->program && variant->steps))
        return {};
    return variant->program ? QObject::tr("shares the steps")
           : variant->steps ? QObject::tr("shares the program")
                            : QObject::tr("shares program and steps");
}

} // namespace

VariantBar::VariantBar(Document& document)
    : document_(document), tabs_(new QTabBar), name_(new QLineEdit), note_(makeLabel({}, "muted")),
      refusal_(makeWrappedLabel({}, "error"))
{
    tabs_->setObjectName("variants");
    tabs_->setAccessibleName(tr("Variants"));
    tabs_->setToolTip(tr("Variants: other ways to the same results, which Tune (F8) compares"));
    tabs_->setExpanding(false);
    tabs_->setContextMenuPolicy(Qt::CustomContextMenu);
    name_->setObjectName("variantName");
    name_->setAccessibleName(tr("The variant's name"));
    name_->setFixedWidth(130);
    name_->installEventFilter(this);
    name_->hide();
    note_->setToolTip(tr("An edit of a shared part changes it for every variant that shares it"));
    note_->setMinimumWidth(1);
    refusal_->setMargin(6);
    refusal_->hide();
    QToolButton* add = makeIconButton("add", tr("Add a variant: a copy of this one"));
    QToolButton* more = makeMenuButton("more", tr("More for this variant"),
                                       std::bind_front(&VariantBar::fillMenu, this));
    QMenu* menu = more->menu();
    menu->setObjectName("variantMenu");

    QFrame* bar = makeBar({tabs_, name_, add, spacer(), note_, more});
    bar->layout()->setContentsMargins(0, 0, 6, 0);
    setLayout(columnLayout({bar, refusal_}, tight));

    connect(tabs_, &QTabBar::currentChanged, this,
            [this](int index) { document_.showVariant(std::string(names_.at(index))); });
    connect(tabs_, &QTabBar::tabBarClicked, this, [this] { endRename(true); });
    connect(tabs_, &QTabBar::tabBarDoubleClicked, this,
            [this](int index) { index < 0 ? addVariant() : beginRename(); });
    connect(tabs_, &QWidget::customContextMenuRequested, this, [this, menu](const QPoint& point) {
        tabs_->setCurrentIndex(tabs_->tabAt(point));
        menu->popup(tabs_->mapToGlobal(point));
    });
    connect(add, &QToolButton::clicked, this, &VariantBar::addVariant);
    connect(name_, &QLineEdit::editingFinished, this, [this] { endRename(true); });
    connect(&document, &Document::changed, menu, &QMenu::close);
    connect(&document, &Document::changed, this, &VariantBar::refresh);
    refresh();
}

void VariantBar::refresh()
{
    const Notebook& whole = document_.whole();
    const QSignalBlocker blocker(tabs_);
    const std::vector<std::string> before = std::exchange(names_, variantNames(whole));
    const auto current =
        static_cast<int>(std::ranges::find(names_, document_.variant()) - names_.begin());
    if (before != names_ || current != name_->property("tab").toInt())
        endRename(false);
    if (before != names_) {
        while (tabs_->count() > 0)
            tabs_->removeTab(0);
        for (const std::string& name : names_)
            tabs_->addTab(plainCaption(qt(variantTitle(name))));
    }
    tabs_->setCurrentIndex(current);
    note_->setText(sharedParts(findNamed(whole.variants, document_.variant())));
    if (whole.variants.empty() || parentWidget())
        setHidden(whole.variants.empty());
}

void VariantBar::addVariant()
{
    Notebook after = document_.whole();
    if (after.variants.size() >= maxCells)
        return;
    VariantDef& copy = copyVariant(after, document_.variant());
    detachFromFile(*copy.program, document_);
    document_.editWhole(
        tr("Add Variant"), [&](Notebook& notebook) { notebook = after; }, copy.name);
    beginRename();
}

void VariantBar::fillMenu(QMenu* menu)
{
    const std::string name = document_.variant();
    const VariantDef* variant = findNamed(document_.whole().variants, name);
    const bool isMain = !variant || replacesNothing(*variant);
    menu->clear();
    menu->addAction(tr("&Rename"), this, &VariantBar::beginRename);
    menu->addAction(tr("&Duplicate"), this, &VariantBar::addVariant);
    QAction* remove = menu->addAction(tr("Re&move"), this, [this, name] {
        document_.editWhole(tr("Remove Variant"),
                            [&](Notebook& notebook) { removeVariant(notebook, name); });
    });
    remove->setEnabled(!isMain || (variant && std::ranges::count_if(document_.whole().variants,
                                                                    replacesNothing) > 1));
    if (isMain)
        return;

    menu->addSeparator();
    const auto offer = [&](const QString& title, bool isOwn, const auto& toggle) {
        VariantDef toggled = *variant;
        toggle(toggled);
        QAction* action = menu->addAction(title, this, [this, toggled, isOwn] {
            document_.editWhole(isOwn ? tr("Share") : tr("Stop Sharing"), [&](Notebook& notebook) {
                *findNamed(notebook.variants, toggled.name) = toggled;
            });
        });
        action->setCheckable(true);
        action->setChecked(isOwn);
        action->setEnabled(!replacesNothing(toggled));
    };
    const Notebook& view = document_.notebook();
    offer(tr("Its Own &Program"), variant->program.has_value(), [&](VariantDef& each) {
        each.program = each.program ? std::nullopt : std::optional(view.program);
        if (each.program)
            detachFromFile(*each.program, document_);
    });
    offer(tr("Its Own &Steps"), variant->steps.has_value(), [&](VariantDef& each) {
        each.steps = each.steps ? std::nullopt : std::optional(view.steps);
    });
    for (const Definition& shared : document_.whole().params)
        offer(tr("Its Own Value of %1").arg(plainCaption(qt(shared.name))),
              findNamed(variant->params, shared.name) != nullptr, [&](VariantDef& each) {
                  if (std::erase_if(each.params, [&](const Definition& own) {
                          return own.name == shared.name;
                      }) == 0)
                      each.params.push_back(shared);
              });
}

void VariantBar::beginRename()
{
    name_->setProperty("tab", tabs_->currentIndex());
    name_->setText(qt(variantTitle(document_.variant())));
    name_->show();
    name_->selectAll();
    name_->setFocus();
}

void VariantBar::endRename(bool keep)
{
    if (name_->isHidden())
        return;
    const std::string from = document_.variant();
    const std::string to = name_->text().trimmed().toStdString();
    try {
        if (keep && to != variantTitle(from))
            document_.editWhole(
                tr("Rename Variant"),
                [&](Notebook& notebook) { renameVariant(notebook, from, to); }, to);
    } catch (const Error& error) {
        refusal_->setText(error.what());
        refusal_->show();
        return setRole(name_, "error");
    }
    const QSignalBlocker blocker(name_);
    if (name_->hasFocus())
        tabs_->setFocus();
    name_->hide();
    refusal_->hide();
    setRole(name_, "");
}

bool VariantBar::eventFilter(QObject* watched, QEvent* event)
{
    if (event->type() != QEvent::KeyPress ||
        static_cast<QKeyEvent*>(event)->key() != Qt::Key_Escape)
        return QWidget::eventFilter(watched, event);
    endRename(false);
    return true;
}

} // namespace kernelpad::ui
