#include <kernelpad/expr/evaluate.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/lists.h>
#include <kernelpad/runner/seeks.h>

#include <QRegularExpression>

#include <ranges>

namespace kernelpad {
namespace {

/// A work-item's variables at one stop, and its group's local arrays.
class VariableScope : public expr::Scope {
public:
    VariableScope(const Replay& replay, Cursor at)
        : replay_(replay), at_(at), variables_(replay.localArrays())
    {
        std::ranges::copy(replay.variablesAt(at), std::back_inserter(variables_));
    }

    std::optional<expr::Value> number(const std::string& name) const override
    {
        const std::optional<std::uint32_t> variable = find(name.substr(0, name.find('.')));
        if (!variable || !arrayAt(*variable).shape.empty())
            return std::nullopt;
        const std::optional<Datum> value = partNamed(valueOf(*variable), name);
        if (!value || value->type.kind != TypeLayout::Kind::Number || value->partCount() > 0)
            return std::nullopt;
        // An undefined value meets no condition.
        const double number = value->number().value_or(NAN);
        return isInteger(value->type.scalar) && std::abs(number) < 0x1p63
                   ? expr::Value(static_cast<std::int64_t>(number))
                   : number;
    }

    std::optional<Shape> shape(const std::string& name) const override
    {
        const std::optional<std::uint32_t> variable = find(name);
        const TracedArray* array = variable ? &arrayAt(*variable) : nullptr;
        const bool hasNumbers =
            array && array->type.kind == TypeLayout::Kind::Number && array->type.lanes == 1;
        return hasNumbers && !array->shape.empty() ? std::optional(array->shape) : std::nullopt;
    }

    Array array(const std::string& name, bool) const override
    {
        const std::uint32_t variable = find(name).value();
        ArrayBuilder builder(arrayAt(variable).type.scalar, arrayAt(variable).shape);
        std::ranges::copy(valueOf(variable).bytes, builder.bytes().begin());
        return std::move(builder).finish();
    }

    std::vector<std::string> names() const override
    {
        return listOf(variables_,
                      [this](std::uint32_t variable) { return arrayAt(variable).name; });
    }

private:
    static std::optional<Datum> partNamed(const Datum& value, const std::string& name)
    {
        if (value.name == name)
            return value;
        for (std::size_t i = 0; i < value.partCount() && name.starts_with(value.name + '.'); ++i)
            if (std::optional<Datum> found = partNamed(value.part(i), name))
                return found;
        return std::nullopt;
    }

    const TracedArray& arrayAt(std::uint32_t variable) const
    {
        return replay_.code().variables[variable].array;
    }

    /// An inner variable hides an outer one. A pointer is no number, and may name a local array.
    std::optional<std::uint32_t> find(const std::string& name) const
    {
        for (const std::uint32_t variable : std::views::reverse(variables_))
            if (arrayAt(variable).name == name && !replay_.code().variables[variable].isPointer)
                return variable;
        return std::nullopt;
    }

    Datum valueOf(std::uint32_t variable) const
    {
        return arrayAt(variable).isLocal()
                   ? replay_.localValue(replay_.peersAt(at_), variable, replay_.formOf(variable))
                   : replay_.valueAt(at_, variable, replay_.formOf(variable));
    }

    const Replay& replay_;
    Cursor at_;
    std::vector<std::uint32_t> variables_;
};

/// Whether a piece of a condition has only whole numbers.
bool isWhole(const QString& piece, const VariableScope& scope)
{
    static const QRegularExpression fraction(R"(\d\.|\.\d)");
    static const QRegularExpression name(R"([A-Za-z_][\w.]*)");
    for (const QRegularExpressionMatch& match : name.globalMatch(piece)) {
        const std::string word = match.captured().toStdString();
        const std::optional<expr::Value> number = scope.number(word);
        if (number ? std::holds_alternative<double>(*number)
                   : scope.shape(word) && !isInteger(scope.array(word, false).dtype()))
            return false;
    }
    return !piece.contains(fraction);
}

/// People who are writing C will write a condition in C too, where `/` of integers is an integer.
expr::Expression parseCondition(const std::string& text, const VariableScope& scope)
{
    QString words = QString::fromStdString(text)
                        .replace("&&", " and ")
                        .replace("||", " or ")
                        .replace("][", ", ");
    words.replace(QRegularExpression("!(?!=)"), " not ")
        .replace(QRegularExpression(R"(\b(\d+\.\d*)f\b)"), "\\1");
    QStringList pieces = words.split(QRegularExpression(R"((?=\b(?:and|or)\b))"));
    for (QString& piece : pieces)
        if (isWhole(piece, scope))
            piece.replace(QRegularExpression("/+"), "//");
    return expr::Expression::parse(pieces.join("").trimmed().toStdString());
}

} // namespace

Seek seekDepth(bool forward, std::uint32_t depth)
{
    return {forward,
            [depth](const Replay& replay, Cursor at) { return replay.placeAt(at).depth <= depth; }};
}

Seek seekBarrier()
{
    return {true, [](const Replay& replay, Cursor at) {
                return replay.stepsAt(at).back()->kind == CodeStep::Kind::Barrier;
            }};
}

Seek seekNan()
{
    return {true, [](const Replay& replay, Cursor at) {
                return std::ranges::any_of(replay.eventsAt(at), [&](const RecordedEvent& event) {
                    return replay.hasNan(event);
                });
            }};
}

Seek seekBreakpoint(bool forward, const std::vector<Breakpoint>& breakpoints)
{
    // Each is parsed where it is first met, as the variables' types are known there.
    const auto parsed = std::make_shared<std::map<SourceLine, expr::Expression>>();
    return {forward, [breakpoints, parsed](const Replay& replay, Cursor at) {
                const Breakpoint* found =
                    findBy(breakpoints, replay.stepAt(at).place, &Breakpoint::place);
                if (!found || found->condition.empty())
                    return found != nullptr;
                try {
                    const VariableScope scope(replay, at);
                    if (!parsed->contains(found->place))
                        parsed->emplace(found->place, parseCondition(found->condition, scope));
                    return expr::isTrue(expr::evaluate(parsed->at(found->place), scope));
                } catch (const Error& error) {
                    throw inputError("The condition on line {} can't be worked out. {}",
                                     found->place.line, error.what());
                }
            }};
}

std::optional<Cursor> findStop(const Replay& replay, Cursor from, const Seek& seek,
                               bool includesFrom)
{
    const std::int64_t way = seek.forward ? 1 : -1;
    const std::int64_t first = replay.recording().items[from.item].earlier;
    const std::int64_t end = std::ssize(replay.stopsOf(from.item));
    for (std::int64_t stop = from.stop + (includesFrom ? 0 : way); stop >= first && stop < end;
         stop += way)
        if (const Cursor at{from.item, static_cast<std::uint32_t>(stop)}; seek.isThere(replay, at))
            return at;
    return std::nullopt;
}

} // namespace kernelpad
