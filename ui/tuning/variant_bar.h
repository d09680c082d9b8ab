#pragma once

#include <QWidget>

class QLabel;
class QLineEdit;
class QMenu;
class QTabBar;

namespace kernelpad::ui {

class Document;

/// The notebook's variants as tabs above the editor. It hides itself while there are none.
class VariantBar : public QWidget {
    Q_OBJECT

public:
    explicit VariantBar(Document& document);

    /// Notebook > Add Variant: a copy of the current one.
    void addVariant();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void refresh();
    void fillMenu(QMenu* menu);
    void beginRename();
    void endRename(bool keep);

    Document& document_;
    QTabBar* tabs_;
    QLineEdit* name_;
    QLabel* note_;
    QLabel* refusal_;
    std::vector<std::string> names_; ///< of the tabs
};

} // namespace kernelpad::ui
