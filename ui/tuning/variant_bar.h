#pragma once

#include <QWidget>

namespace kernelpad::ui {

class Document;
class Session;

/// The notebook's variants as tabs above the editor. It hides itself while there are none.
class VariantBar : public QWidget {
    Q_OBJECT

public:
    explicit VariantBar(Document& document);

    /// Notebook > Add Variant.
    void addVariant();
};

} // namespace kernelpad::ui
