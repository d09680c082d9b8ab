#include <kernelpad/model/source_scanner.h>
#include <kernelpad/model/text.h>
#include <kernelpad/notebook/kernel_text.h>

#include <algorithm>
#include <charconv>

namespace kernelpad {
namespace {

using Tokens = std::vector<std::string>;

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

bool has(const Tokens& tokens, std::string_view token)
{
    return std::ranges::find(tokens, token) != tokens.end();
}

} // namespace

KernelText::KernelText(std::string_view source, const std::string& kernel)
{
    const Tokens tokens = tokenize(source);
    for (std::size_t i = 0; i + 2 < tokens.size(); ++i) {
        if (tokens[i] == "define" && numberIn(tokens[i + 2]) != 0)
            constants_.emplace(tokens[i + 1], numberIn(tokens[i + 2]));
        if (!body_.empty() || tokens[i] != kernel || tokens[i + 1] != "(")
            continue;
        const std::size_t open = closing(tokens, i + 1) + 1;
        if (open < tokens.size() && tokens[open] == "{")
            body_.assign(tokens.data() + open, tokens.data() + closing(tokens, open));
    }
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

bool KernelText::mentions(std::string_view word) const
{
    return has(body_, word);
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
        for (; at(next) == "["; next = closing(body_, next) + 1) {
            const auto constant = constants_.find(at(next + 1));
            shape.push_back(constant == constants_.end() ? numberIn(at(next + 1))
                                                         : constant->second);
        }
        if (!shape.empty() && std::ranges::count(shape, 0U) == 0)
            return shape;
    }
    return {};
}

/// The tokens in [first, last), with each variable replaced by what it is first set to.
KernelText::Tokens KernelText::expanded(std::size_t first, std::size_t last, int depth) const
{
    constexpr std::size_t enough = 200;
    Tokens result;
    for (std::size_t i = first; i < last && result.size() < enough; ++i) {
        std::size_t set = depth > 0 && isIdentifier(at(i)) ? 0 : first;
        while (set < first && (at(set) != at(i) || at(set + 1) != "="))
            ++set;
        if (set == first) {
            result.push_back(at(i));
            continue;
        }
        std::size_t end = set + 2;
        while (end < first && at(end) != ";" && at(end) != ",")
            ++end;
        const Tokens value = expanded(set + 2, end, depth - 1);
        result.insert(result.end(), value.begin(), value.end());
    }
    return result;
}

void KernelText::readIndex(const Tokens& index, Use& use) const
{
    const bool perItem = has(index, "get_global_id") || has(index, "get_local_id");
    use.perGroup = has(index, "get_group_id") && !perItem;
    for (std::size_t i = 1; i + 1 < index.size(); ++i) {
        if (index[i] != "*")
            continue;
        for (const std::string& factor : {index[i - 1], index[i + 1]}) {
            if (isIdentifier(factor))
                use.factors.push_back(factor);
            else if (numberIn(factor) <= 16 && has(index, "get_global_id"))
                use.stride = std::max(use.stride, numberIn(factor));
        }
    }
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
        std::size_t next = i + 1;
        if (at(next) == "[") {
            next = closing(body_, next) + 1;
            readIndex(expanded(i + 2, next - 1, 2), use);
        }
        while (at(next) == ".")
            next += 2;
        const std::string& call = at(at(i - 1) == "&" ? i - 3 : i - 2);
        if (at(next) == "=")
            use.assigned = true;
        else if (at(next) == "+=" || (at(next) == "+" && at(next + 1) == "+") ||
                 call.starts_with("atom"))
            use.accumulated = true;
        else
            use.read = true;
    }
    return use;
}

std::string KernelText::firstCall(std::string_view prefix, const std::string& argument) const
{
    for (std::size_t i = 0; i < body_.size(); ++i)
        if (at(i).starts_with(prefix) && at(i + 2) == argument)
            return at(i);
    return {};
}

bool KernelText::dividesBy(const std::string& name) const
{
    for (std::size_t i = 0; i < body_.size(); ++i)
        if ((at(i) == "%" || at(i) == "/") && at(i + 1) == name)
            return true;
    return false;
}

} // namespace kernelpad
