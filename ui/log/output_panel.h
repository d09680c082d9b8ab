#pragma once

#include <QWidget>

#include <cstdint>
#include <string>
#include <string_view>

class QLabel;

namespace kernelpad::ui {

class CodeView;
class PageSwitch;

/// Shows what kernels print, and on a second page what the driver prints.
class OutputPanel : public QWidget {
    Q_OBJECT

public:
    /// Each page keeps this much text, and only counts the rest.
    static constexpr std::size_t maxBytes = std::size_t{1} << 20;

    explicit OutputPanel(QWidget* parent = nullptr);

    void clear();
    /// A piece may end anywhere, also inside a character.
    void appendOutput(std::string_view bytes);
    void appendDriverMessages(std::string_view bytes);
    /// Counts output that was dropped before it got here.
    void addDropped(std::uint64_t bytes);

    /// What is shown. A line of many thousand characters is broken into several.
    std::string output() const;
    std::string driverMessages() const;

private:
    struct Stream {
        CodeView* view;
        std::size_t kept = 0;
        std::uint64_t dropped = 0;
        std::size_t lineLength = 0;

        void append(std::string_view bytes);
    };

    void refresh();

    Stream output_;
    Stream driver_;
    PageSwitch* pages_;
    QLabel* hint_;
    QLabel* note_;
    QWidget* outputPage_;
    QWidget* bar_;
};

} // namespace kernelpad::ui
