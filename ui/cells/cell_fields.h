#pragma once

#include <kernelpad/model/text.h>
#include <kernelpad/notebook/edits.h>
#include <kernelpad/notebook/guess.h>
#include <kernelpad/notebook/operations.h>
#include <kernelpad/ui/cells/cell_spec.h>
#include <kernelpad/ui/theme/widgets.h>

#include <QObject>

// What the descriptions of the different cells are made of.

namespace kernelpad::ui {

using Kernels = std::vector<KernelSignature>;

inline QString tr(const char* text)
{
    return QObject::tr(text);
}

CellSpec describeArray(const Notebook& notebook, std::size_t index, const Kernels& kernels);
CellSpec describeStep(const Notebook& notebook, const StepPath& path, const Kernels& kernels);

QStringList toList(const std::vector<std::string>& texts);
/// "a, b"
QString listText(const std::vector<std::string>& texts);

/// The name of a parameter or an array. Renaming follows it through the notebook.
FieldSpec nameField(const std::string& name, const Kernels& kernels);

/// Makes the fields of one cell, which `find` gives in any later form of the notebook.
template <typename Cell>
class FieldMaker {
public:
    FieldMaker(CellSpec& spec, const Cell& cell, std::function<Cell&(Notebook&)> find)
        : spec_(spec), cell_(cell), find_(std::move(find))
    {
    }

    /// `store` is given the cell and the trimmed text. The result is good until the next field.
    FieldSpec& add(const std::string& key, const QString& label, const QString& value,
                   std::function<void(Cell&, const std::string&)> store, const QString& placeholder,
                   const QString& help)
    {
        const std::string fileKey = key.substr(0, key.find('.'));
        const auto apply = [find = find_, store, fileKey](Notebook& notebook,
                                                          const std::string& text) {
            Cell& cell = find(notebook);
            store(cell, std::string(trim(text)));
            clearGuess(cell.comments, fileKey);
            clearGuess(cell.comments, "");
        };
        spec_.fields.push_back({key, label, value, apply, placeholder, help});
        spec_.fields.back().guess = !value.isEmpty() && isGuess(cell_.comments, fileKey);
        return spec_.fields.back();
    }

    FieldSpec& text(const std::string& key, const QString& label, std::string Cell::*member,
                    const QString& placeholder, const QString& help)
    {
        return add(
            key, label, qt(cell_.*member),
            [member](Cell& cell, const std::string& text) { cell.*member = text; }, placeholder,
            help);
    }

    FieldSpec& list(const std::string& key, const QString& label,
                    std::vector<std::string> Cell::*member, const QString& placeholder,
                    const QString& help)
    {
        return add(
            key, label, listText(cell_.*member),
            [member](Cell& cell, const std::string& text) { cell.*member = splitList(text); },
            placeholder, help);
    }

    /// `store` is given the index of the choice.
    FieldSpec& choice(const std::string& key, const QString& label, const QStringList& choices,
                      qsizetype current, std::function<void(Cell&, qsizetype)> store,
                      const QString& help)
    {
        const auto byText = [choices, store](Cell& cell, const std::string& text) {
            store(cell, choices.indexOf(qt(text)));
        };
        FieldSpec& field = add(key, label, choices.value(current), byText, {}, help);
        field.kind = FieldSpec::Kind::Choice;
        field.choices = choices;
        return field;
    }

private:
    CellSpec& spec_;
    const Cell& cell_;
    std::function<Cell&(Notebook&)> find_;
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
