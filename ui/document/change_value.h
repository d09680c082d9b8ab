#pragma once

#include <QUndoCommand>

#include <chrono>
#include <functional>

namespace kernelpad::ui {

/// The one undo command: it changes any value through a setter. Commands with the same non-empty
/// `mergeKey` become one while they follow each other quickly, as keystrokes do.
template <typename T>
class ChangeValue : public QUndoCommand {
public:
    ChangeValue(const QString& text, T before, T after, std::function<void(const T&)> set,
                QString mergeKey = {})
        : QUndoCommand(text), before_(std::move(before)), after_(std::move(after)),
          set_(std::move(set)), mergeKey_(std::move(mergeKey))
    {
    }

    void undo() override { set_(before_); }
    void redo() override { set_(after_); }
    int id() const override { return mergeKey_.isEmpty() ? -1 : 0; }

    bool mergeWith(const QUndoCommand* command) override
    {
        const auto* next = dynamic_cast<const ChangeValue*>(command);
        if (!next || next->mergeKey_ != mergeKey_ || next->time_ - time_ > std::chrono::seconds(1))
            return false;
        after_ = next->after_;
        time_ = next->time_;
        setObsolete(after_ == before_);
        return true;
    }

private:
    T before_;
    T after_;
    std::function<void(const T&)> set_;
    QString mergeKey_;
    std::chrono::steady_clock::time_point time_ = std::chrono::steady_clock::now();
};

} // namespace kernelpad::ui
