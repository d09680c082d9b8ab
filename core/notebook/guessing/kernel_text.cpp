#include <kernelpad/model/basics/text.h>
#include <kernelpad/model/source/source_scanner.h>
#include <kernelpad/notebook/guessing/kernel_text.h>

#include <algorithm>
#include <charconv>
#include <set>

namespace kernelpad {
namespace {

using Tokens = KernelText::Tokens;

/// With ==, += and their like as one token.
Tokens tokenize(std::string_view source)
{
    constexpr std::string_view operators = "=+-*/|&^<>!";
    const std::string text = normaliseLines(source);
    Tokens tokens;
    for (SourceScanner scanner(text); scanner.next();) {
        for (const std::string_view token : scanner.tokens()) {
            if (token == "=" && !tokens.empty() && tokens.back().size() == 1 &&
                operators.find(tokens.back()) != std::string_view::npos)
                tokens.back() += '=';
            else
                tokens.emplace_back(token);
        }
    }
    return tokens;
}

/// The index of the bracket that closes the one at `open`, or the size if none does.
std::size_t closing(const Tokens& tokens, std::size_t open)
{
    int depth = 0;
    for (std::size_t i = open; i < tokens.size(); ++i) {
        const std::string& token = tokens[i];
        depth += token == "(" || token == "[" || token == "{" ? 1 : 0;
        depth -= token == ")" || token == "]" || token == "}" ? 1 : 0;
        if (depth == 0)
            return i;
    }
    return tokens.size();
}

/// 0 for anything but a decimal number.
std::size_t numberIn(const std::string& token)
{
    std::size_t value = 0;
    std::from_chars(token.data(), token.data() + token.size(), value);
    return value;
}

} // namespace

KernelText::KernelText(std::string_view source, const std::string& kernel)
{
    const Tokens tokens = tokenize(source);
    for (std::size_t i = 0; i + 2 < tokens.size(); ++i) {
        if (tokens[i] == "define" && numberOf(tokens[i + 2]) != 0)
            constants_.emplace(tokens[i + 1], numberOf(tokens[i + 2]));
        if (!body_.empty() || tokens[i] != kernel || tokens[i + 1] != "(")
            continue;
        const std::size_t open = closing(tokens, i + 1) + 1;
        if (open < tokens.size() && tokens[open] == "{") {
            arguments_.assign(tokens.data() + i + 1, tokens.data() + open);
            body_.assign(tokens.data() + open, tokens.data() + closing(tokens, open));
        }
    }
    for (std::size_t i = 0; i < body_.size(); ++i)
        if (at(i + 1) == "=" && at(i - 1) != "." && isIdentifier(at(i)))
            firstSetAt_.emplace(at(i), i);
    findPlaces();
}

bool KernelText::takes(const std::string& name) const
{
    return std::ranges::adjacent_find(
               arguments_, [&](const std::string& word, const std::string& next) {
                   return word == name && (next == "," || next == ")" || next == "[");
               }) != arguments_.end();
}

void KernelText::findPlaces()
{
    for (const auto& [variable, position] : firstSetAt_) {
        const auto formula = formulaOf(variable, position + 1);
        const Tokens tokens = expanded(formula->first, formula->second, 1);
        std::set<std::size_t> dimensions;
        bool hasGroup = false;
        bool hasItem = false;
        for (std::size_t i = 0; i + 2 < tokens.size(); ++i) {
            const bool global = tokens[i] == "get_global_id";
            hasGroup = hasGroup || global || tokens[i] == "get_group_id";
            hasItem = hasItem || global || tokens[i] == "get_local_id";
            if (tokens[i].starts_with("get_") && tokens[i].ends_with("_id"))
                dimensions.insert(numberIn(tokens[i + 2]));
        }
        const bool isDerived = std::ranges::any_of(tokens, [&](const std::string& token) {
            return token == "[" || token == "/" || token == "%" ||
                   (token == "*" && std::ranges::count(tokens, "get_group_id") == 0);
        });
        if (hasGroup && hasItem && !isDerived && dimensions.size() == 1)
            places_[variable] = *dimensions.begin();
    }
}

std::size_t KernelText::numberOf(const std::string& token) const
{
    const auto constant = constants_.find(token);
    return constant == constants_.end() ? numberIn(token) : constant->second;
}

const std::string& KernelText::at(std::size_t index) const
{
    static const std::string nothing;
    return index < body_.size() ? body_[index] : nothing;
}

std::size_t KernelText::dimensions() const
{
    std::size_t highest = 0;
    for (std::size_t i = 0; i < body_.size(); ++i)
        if (at(i).starts_with("get_") && at(i).ends_with("_id"))
            highest = std::max(highest, numberIn(at(i + 2)));
    return std::min<std::size_t>(highest, 2) + 1;
}

bool KernelText::has(const Tokens& tokens) const
{
    return std::search(body_.begin(), body_.end(), tokens.begin(), tokens.end()) != body_.end();
}

Tokens KernelText::boundsOf(const std::string& variable) const
{
    Tokens bounds;
    for (std::size_t i = 0; i < body_.size(); ++i)
        if (at(i) == variable && (at(i + 1) == "<" || at(i + 1) == ">=") && at(i + 3) != "*" &&
            at(i + 3) != "/")
            bounds.push_back(at(i + 2));
    return bounds;
}

Shape KernelText::localArrayShape() const
{
    for (std::size_t i = 0; i < body_.size(); ++i) {
        if (at(i) != "__local" && at(i) != "local")
            continue;
        std::size_t next = i + 1;
        while (isIdentifier(at(next)))
            ++next;
        Shape shape;
        for (; at(next) == "["; next = closing(body_, next) + 1)
            shape.push_back(numberOf(at(next + 1)));
        if (!shape.empty() && std::ranges::count(shape, 0U) == 0)
            return shape;
    }
    return {};
}

std::optional<std::pair<std::size_t, std::size_t>>
KernelText::formulaOf(const std::string& variable, std::size_t limit) const
{
    const auto set = firstSetAt_.find(variable);
    if (set == firstSetAt_.end() || set->second >= limit)
        return std::nullopt;
    std::size_t end = set->second + 2;
    while (end < body_.size() && at(end) != ";" && at(end) != ",")
        end = at(end) == "(" ? closing(body_, end) + 1 : end + 1;
    return std::pair(set->second + 2, std::min(end, body_.size()));
}

/// The tokens in [first, last), with each variable replaced by what it is first set to.
Tokens KernelText::expanded(std::size_t first, std::size_t last, int depth) const
{
    constexpr std::size_t enough = 200;
    Tokens result;
    for (std::size_t i = first; i < last && result.size() < enough; ++i) {
        const auto formula = depth > 0 ? formulaOf(at(i), first) : std::nullopt;
        const Tokens value =
            formula ? expanded(formula->first, formula->second, depth - 1) : Tokens{at(i)};
        result.insert(result.end(), value.begin(), value.end());
    }
    return result;
}

KernelText::Index KernelText::indexAt(std::size_t first, std::size_t last) const
{
    Index index{expanded(first, last, 0), expanded(first, last, 2)};
    if (const auto formula = last == first + 1 ? formulaOf(at(first), first) : std::nullopt) {
        Tokens inner = expanded(formula->first, formula->second, 0);
        if (!places_.contains(at(first)) && std::ranges::count(inner, "*") > 0)
            index.written = std::move(inner);
    }
    std::erase_if(index.written,
                  [](const std::string& token) { return token == "(" || token == ")"; });
    return index;
}

KernelText::Use KernelText::useOf(const std::string& pointer) const
{
    constexpr std::size_t mostUses = 200;
    Use use;
    std::size_t seen = 0;
    for (std::size_t i = 1; i < body_.size() && seen < mostUses; ++i) {
        if (at(i) != pointer || at(i - 1) == ".")
            continue;
        ++seen;
        const std::string& call = at(at(i - 1) == "&" ? i - 3 : i - 2);
        const bool atomic = call.starts_with("atom");
        std::size_t next = i + 1;
        if (at(next) == "[") {
            next = closing(body_, next) + 1;
            use.indices.push_back(indexAt(i + 2, next - 1));
            use.handedOn = use.handedOn || (at(i - 1) == "&" && !atomic);
        } else if (at(i - 1) == "*" || (atomic && at(next) != "+")) {
            use.indices.push_back({{"0"}, {"0"}});
        } else {
            use.handedOn = true;
        }
        while (at(next) == ".")
            next += 2;
        if (at(next) == "=")
            use.assigned = true;
        else if (at(next) == "+=" || (at(next) == "+" && at(next + 1) == "+") || atomic)
            use.accumulated = true;
        else
            use.read = true;
    }
    return use;
}

std::vector<std::pair<std::string, std::size_t>>
KernelText::callsWith(const std::string& name) const
{
    std::vector<std::pair<std::string, std::size_t>> open;
    std::vector<std::pair<std::string, std::size_t>> calls;
    for (std::size_t i = 0; i < body_.size(); ++i) {
        if (at(i) == "(")
            open.emplace_back(at(i - 1), 0);
        else if (open.empty())
            continue;
        else if (at(i) == ")")
            open.pop_back();
        else if (at(i) == ",")
            ++open.back().second;
        else if (at(i) == name && (at(i - 1) == "(" || at(i - 1) == ",") &&
                 (at(i + 1) == ")" || at(i + 1) == ","))
            calls.push_back(open.back());
    }
    return calls;
}

std::string KernelText::argumentAt(std::size_t position) const
{
    for (std::size_t i = 1; i < arguments_.size(); ++i)
        if ((arguments_[i] == "," || i + 1 == arguments_.size()) && position-- == 0)
            return arguments_[i - 1];
    return {};
}

std::string KernelText::firstCall(std::string_view prefix, const std::string& argument) const
{
    for (std::size_t i = 0; i < body_.size(); ++i)
        if (at(i).starts_with(prefix) && at(i + 2) == argument)
            return at(i);
    return {};
}

} // namespace kernelpad
