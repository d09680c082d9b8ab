#pragma once

#include <QWidget>

#include <functional>

namespace kernelpad::ui {

/// Notices across the top of the page, for what needs an answer but not at once.
class Banners : public QWidget {
public:
    struct Button {
        QString label;
        std::function<void()> action;
    };

    Banners();

    /// Replaces the notice with this id. Any of its buttons dismisses it.
    void post(const QString& id, const QString& text, const std::vector<Button>& buttons = {});
    /// Removes the notices whose id starts with `prefix`.
    void dismiss(const QString& prefix);
};

} // namespace kernelpad::ui
