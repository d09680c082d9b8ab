#pragma once

#include <kernelpad/model/basics/text.h>
#include <kernelpad/notebook/editing/edits.h>
#include <kernelpad/notebook/fields.h>
#include <kernelpad/notebook/guessing/guess.h>
#include <kernelpad/notebook/operations/operations.h>
#include <kernelpad/ui/cells/cell_spec.h>
#include <kernelpad/ui/theme/widgets.h>

#include <QObject>

// Helpers for building the CellSpec of each kind of cell.

namespace kernelpad::ui {

using Kernels = std::vector<KernelSignature>;

inline QString tr(const char* text)
{
    return QObject::tr(text);
}

CellSpec describeArray(const Notebook& notebook, std::size_t index, const Kernels& kernels);
CellSpec describeStep(const Notebook& notebook, const StepPath& path, const Kernels& kernels);

/// "a, b"
QString listText(const std::vector<std::string>& texts);

/// The name of a parameter or an array. Renaming follows it through the notebook.
FieldSpec nameField(const std::string& name, const Kernels& kernels);

/// How the form shows one of a cell's keys. It has no `apply` yet.
FieldSpec describeField(const Field& field);
/// Gives the key the value that the user has typed or chosen. Throws an Error if it can't.
void storeField(const Field& field, const std::string& text);

/// Makes the form of one cell: first the fields of its table (notebook/fields.h), and then any
/// that the cell adds. `find` gives the cell in any later form of the notebook.
template <typename Cell>
class FieldMaker {
public:
    using Store = std::function<void(Cell&, const std::string&)>;

    FieldMaker(CellSpec& spec, Cell cell, std::function<Cell&(Notebook&)> find)
        : spec_(spec), comments_(cell.comments), find_(std::move(find)),
          next_(std::ssize(spec.fields))
    {
        const auto first = next_;
        for (const Field& field : fieldsOf(cell))
            if (field.shown != Field::Shown::Never)
                add(describeField(field), [key = field.key](Cell& edited, const std::string& text) {
                    const std::vector<Field> fields = fieldsOf(edited);
                    storeField(*std::ranges::find(fields, key, &Field::key), text);
                });
        next_ = first;
    }

    /// The reference is valid until the next field is added.
    FieldSpec& operator[](const std::string& key)
    {
        return *std::ranges::find(spec_.fields, key, &FieldSpec::key);
    }

    /// Puts later fields after the one with this key. By default they go before the table's.
    void goBehind(const std::string& key) { next_ = &(*this)[key] - spec_.fields.data() + 1; }

    /// `store` is given the cell and the text.
    FieldSpec& add(FieldSpec field, const Store& store)
    {
        const std::string fileKey = field.key.substr(0, field.key.find('.'));
        const bool trims = field.kind != FieldSpec::Kind::Text;
        field.apply = [find = find_, store, fileKey, trims](Notebook& notebook,
                                                            const std::string& text) {
            Cell& cell = find(notebook);
            store(cell, trims ? std::string(trim(text)) : text);
            clearGuess(cell.comments, fileKey);
            clearGuess(cell.comments, "");
        };
        field.guess = !field.value.isEmpty() && isGuess(comments_, fileKey);
        return *spec_.fields.insert(spec_.fields.begin() + next_++, std::move(field));
    }

    /// `store` is given the index of the choice.
    FieldSpec& choice(const std::string& key, const QString& label, const QStringList& choices,
                      qsizetype current, std::function<void(Cell&, qsizetype)> store,
                      const QString& help)
    {
        return add(
            {key, label, choices.value(current), {}, {}, help, choices, FieldSpec::Kind::Choice},
            [choices, store](Cell& cell, const std::string& text) {
                store(cell, choices.indexOf(qt(text)));
            });
    }

    /// Refuses with this message an edit of the field after which the cell isn't `valid`.
    void require(const std::string& key, bool (*valid)(const Cell&), const char* message)
    {
        auto& apply = (*this)[key].apply;
        apply = [apply, find = find_, valid, message](Notebook& notebook, const std::string& text) {
            apply(notebook, text);
            if (!valid(find(notebook)))
                throw Error(ErrorKind::Input, message);
        };
    }

private:
    CellSpec& spec_;
    Comments comments_;
    std::function<Cell&(Notebook&)> find_;
    std::ptrdiff_t next_;
};

/// Move Up, Move Down and Remove, for the cell at `index` of the `count` in the list that `find`
/// gives.
template <typename Find>
void addListActions(CellSpec& spec, std::size_t index, std::size_t count, const Find& find)
{
    const auto swapWith = [=](std::size_t other) {
        return [=](Notebook& notebook) { std::swap(find(notebook)[index], find(notebook)[other]); };
    };
    if (index > 0)
        spec.actions.push_back({tr("Move Up"), swapWith(index - 1)});
    if (index + 1 < count)
        spec.actions.push_back({tr("Move Down"), swapWith(index + 1)});
    spec.actions.push_back({tr("Remove"), [=](Notebook& notebook) {
                                auto& list = find(notebook);
                                list.erase(list.begin() + static_cast<std::ptrdiff_t>(index));
                            }});
}

} // namespace kernelpad::ui
