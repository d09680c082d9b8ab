#include <kernelpad/notebook/binding/bind_argument.h>
#include <kernelpad/notebook/guessing/guess_shapes.h>

#include <algorithm>

namespace kernelpad {
namespace {

using Index = KernelText::Index;
using Tokens = KernelText::Tokens;
using Role = LengthRole;

/// Whether the indices are known, and each passes the test.
template <typename Test>
bool always(const KernelText::Use& use, Test test)
{
    return !use.handedOn && !use.indices.empty() && std::ranges::all_of(use.indices, test);
}

} // namespace

ShapeGuesser::ShapeGuesser(const KernelSignature& kernel, const KernelText& text,
                           std::size_t dimensions)
    : kernel_(kernel), text_(text), dimensions_(dimensions)
{
    if (dimensions == 0) {
        dimensions_ = text.dimensions();
        for (std::size_t axis = dimensions_; axis < kernel.requiredLocalSize.size(); ++axis)
            dimensions_ = kernel.requiredLocalSize[axis] > 1 ? axis + 1 : dimensions_;
    }
    std::size_t rank = dimensions_;
    for (const KernelArgument& argument : kernel.args)
        if (takesArray(argument))
            rank = std::max(rank, rankOf(argument));
    if (!argumentFor({Role::Width}).empty() && !argumentFor({Role::Height}).empty())
        rank = std::max<std::size_t>(rank, argumentFor({Role::Depth}).empty() ? 2 : 3);
    chooseSides(rank);
    chooseRange();
}

bool ShapeGuesser::isLength(const std::string& name) const
{
    const KernelArgument* argument = findNamed(kernel_.args, name);
    return argument && roleOf(*argument) != Role::None;
}

std::string ShapeGuesser::argumentFor(std::initializer_list<LengthRole> roles) const
{
    for (const LengthRole role : roles)
        for (const KernelArgument& argument : kernel_.args)
            if (roleOf(argument) == role)
                return argument.name;
    return {};
}

void ShapeGuesser::chooseSides(std::size_t rank)
{
    const bool isSquare = argumentFor({Role::Width}).empty();
    sides_ = {rank == 1 ? argumentFor({Role::Count, Role::Width, Role::Height})
                        : argumentFor({Role::Width, Role::Count}),
              isSquare ? argumentFor({Role::Height, Role::Count}) : argumentFor({Role::Height}),
              isSquare ? argumentFor({Role::Depth, Role::Count}) : argumentFor({Role::Depth})};
    sides_.resize(rank);
    for (std::size_t axis = 0; axis < rank; ++axis) {
        if (!sides_[axis].empty())
            continue;
        sides_[axis] = rank == 1 ? "n" : std::array{"width", "height", "depth"}.at(axis);
        while (findNamed(kernel_.args, sides_[axis]))
            sides_[axis] += '_';
    }
}

bool ShapeGuesser::walksFlatGrid() const
{
    const std::string& width = sides_[0];
    return dimensions_ == 1 && rank() > 1 &&
           (text_.has({"%", width}) || text_.has({"/", width}) || text_.has({"%", sides_[1]}) ||
            text_.has({width, "*", sides_[1]}) || text_.has({sides_[1], "*", width}));
}

void ShapeGuesser::chooseRange()
{
    if (walksFlatGrid()) {
        range_ = sides_;
        return;
    }
    for (std::size_t dimension = 0; dimension < dimensions_; ++dimension)
        range_.push_back(extentOfDimension(dimension));
    // A work-item for each row is more usual than one for each column.
    if (dimensions_ == 1 && range_[0].empty())
        range_[0] = sides_[rank() == 2 ? 1 : 0];
    for (std::size_t dimension = 0; dimension < dimensions_; ++dimension) {
        const bool transposed = dimensions_ == 2 && range_[1 - dimension] == sides_[dimension];
        if (range_[dimension].empty())
            range_[dimension] = sides_[transposed ? 1 - dimension : dimension];
    }
}

std::string ShapeGuesser::boundOf(const std::string& variable) const
{
    for (const std::string& bound : text_.boundsOf(variable))
        if (isLength(bound))
            return bound;
    return {};
}

std::string ShapeGuesser::extentOfDimension(std::size_t dimension) const
{
    std::string extent;
    for (const auto& [variable, itsDimension] : text_.places()) {
        if (itsDimension != dimension)
            continue;
        if (std::string bound = boundOf(variable); !bound.empty())
            return bound;
        for (const KernelArgument& argument : kernel_.args)
            if (const std::optional<Grid> grid = gridOf(argument); grid && grid->column == variable)
                extent = grid->pitch;
    }
    return extent;
}

std::string ShapeGuesser::extentOf(const std::string& variable) const
{
    const auto place = text_.places().find(variable);
    if (place != text_.places().end() && place->second < dimensions_)
        return range_.size() == dimensions_ ? range_[place->second] : "";
    return boundOf(variable);
}

bool ShapeGuesser::testsBounds(std::size_t dimension) const
{
    return std::ranges::any_of(text_.places(), [&](const auto& place) {
        return place.second == dimension && !boundOf(place.first).empty();
    });
}

std::size_t ShapeGuesser::rankOf(const KernelArgument& argument) const
{
    if (argument.kind == KernelArgument::Kind::Image)
        return static_cast<std::size_t>(argument.imageDimensions);
    std::size_t rank = dimensions_;
    for (const Index& index : text_.useOf(argument.name).indices) {
        std::size_t pitches = 0;
        for (const KernelArgument& other : kernel_.args) {
            const auto multiplies = [&](const std::string& left, const std::string& right) {
                return (left == other.name && right == "*") || (left == "*" && right == other.name);
            };
            if (roleOf(other) != Role::None &&
                std::ranges::adjacent_find(index.expanded, multiplies) != index.expanded.end())
                ++pitches;
        }
        rank = std::max(rank, std::min<std::size_t>(pitches + 1, 3));
    }
    return rank;
}

std::optional<ShapeGuesser::Grid> ShapeGuesser::gridOf(const KernelArgument& argument) const
{
    for (const Index& index : text_.useOf(argument.name).indices) {
        Tokens terms = index.written;
        if (terms.size() == 5 && terms[1] == "+")
            terms = {terms[2], terms[3], terms[4], "+", terms[0]};
        if (terms.size() != 5 || terms[1] != "*" || terms[3] != "+")
            continue;
        if (isLength(terms[0]) != isLength(terms[2]))
            return isLength(terms[0]) ? Grid{terms[2], terms[0], terms[4]}
                                      : Grid{terms[0], terms[2], terms[4]};
    }
    return std::nullopt;
}

ShapeGuesser::Lengths ShapeGuesser::shapeOf(const KernelArgument& argument) const
{
    std::size_t axes = rankOf(argument);
    if (argument.kind != KernelArgument::Kind::Image) {
        const KernelText::Use use = text_.useOf(argument.name);
        if (always(use, [](const Index& index) { return index.written == Tokens{"0"}; }))
            return {};
        const auto hasOneExtent = [&](const Index& index) {
            return index.written.size() == 1 && index.written == use.indices[0].written &&
                   !extentOf(index.written[0]).empty();
        };
        if (always(use, hasOneExtent))
            return {extentOf(use.indices[0].written[0])};
        if (const std::optional<Grid> grid = axes == 2 ? gridOf(argument) : std::nullopt) {
            const std::string rows = extentOf(grid->row);
            return {!rows.empty() ? rows : sides_[grid->pitch == sides_[1] ? 0 : 1], grid->pitch};
        }
        // Constant memory is small; a pointer that is handed on may be walked as any array is.
        if (argument.space == AddressSpace::Constant)
            axes = 1;
        else if (use.handedOn || range_.size() > dimensions_)
            axes = rank();
    }
    return {sides_.rend() - static_cast<std::ptrdiff_t>(axes), sides_.rend()};
}

bool ShapeGuesser::isPerGroup(const KernelArgument& argument) const
{
    return dimensions_ == 1 && always(text_.useOf(argument.name), [](const Index& index) {
               return index.expanded.size() == 4 &&
                      std::ranges::count(index.expanded, "get_group_id") > 0;
           });
}

const std::string& ShapeGuesser::sideFor(LengthRole role) const
{
    return sides_[std::min<std::size_t>(role == Role::Height  ? 1
                                        : role == Role::Depth ? 2
                                                              : 0,
                                        rank() - 1)];
}

} // namespace kernelpad
