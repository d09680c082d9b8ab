#include <kernelpad/expr/value.h>
#include <kernelpad/model/basics/text.h>
#include <kernelpad/model/source/source_scanner.h>
#include <kernelpad/notebook/file/toml_text.h>

#include <algorithm>

namespace kernelpad::toml_text {
namespace {

/// The position after the string whose opening quote is at `start`.
std::size_t endOfString(std::string_view text, std::size_t start)
{
    const char quote = text[start];
    const std::string triple(3, quote);
    const std::size_t width = text.substr(start, 3) == triple ? 3 : 1;
    std::size_t at = start + width;
    while (at < text.size() && text.compare(at, width, triple, 0, width) != 0)
        at += quote == '"' && text[at] == '\\' ? 2 : 1;
    // A multi-line string may end in quotes of its own, just before the closing three.
    const std::size_t end = width == 3 ? text.find_first_not_of(quote, at) : at + 1;
    return std::min(end, text.size());
}

} // namespace

std::string spell(double number)
{
    std::string text = expr::formatValue(number);
    if (const std::size_t padding = text.find("e-0"); padding != std::string::npos)
        text.erase(padding + 2, 1);
    return text;
}

KeyCount countKeys(std::string_view text)
{
    KeyCount count;
    std::size_t dots = 0;
    std::size_t brackets = 0;
    bool inValue = false;
    for (std::size_t at = 0; at < text.size();) {
        const char next = text[at];
        if (next == '=' || (next == '[' && brackets == 0 && !inValue))
            ++count.keys;
        if (next == '[')
            ++brackets;
        else if (next == ']' && brackets > 0)
            --brackets;
        else if (next == '.')
            count.mostDots = std::max(count.mostDots, ++dots);
        else if (next == '\n' || next == ',' || next == '=')
            dots = 0;
        inValue = next == '=' || (inValue && next != '\n');
        if (next == '"' || next == '\'')
            at = endOfString(text, at);
        else
            at = next == '#' ? text.find('\n', at) : at + 1;
    }
    return count;
}

CommentIndex::CommentIndex(std::string_view text)
{
    std::vector<std::string> waiting;
    std::size_t line = 1;
    std::size_t lineWithCode = 0;
    const auto anchor = [&] {
        for (std::string& comment : waiting)
            entries_.emplace(line, Entry{std::move(comment), false});
        waiting.clear();
    };
    for (std::size_t at = text.starts_with(byteOrderMark) ? byteOrderMark.size() : 0;
         at < text.size();) {
        const char next = text[at];
        std::size_t end = at + 1;
        if (next == '#') {
            end = std::min(text.find('\n', at), text.size());
            std::string comment(trim(text.substr(at, end - at)));
            if (lineWithCode == line)
                entries_.emplace(line, Entry{std::move(comment), true});
            else
                waiting.push_back(std::move(comment));
        } else if (next == '\n') {
            ++line;
        } else if (next != ' ' && next != '\t' && next != '\r') {
            anchor();
            if (next == '"' || next == '\'')
                end = endOfString(text, at);
            line += std::ranges::count(text.substr(at, end - at), '\n');
            lineWithCode = line;
        }
        at = end;
    }
    ++line;
    anchor();
}

void CommentIndex::take(std::size_t firstLine, std::size_t lastLine, Comments& comments,
                        const std::string& key)
{
    auto entry = entries_.lower_bound(firstLine);
    for (; entry != entries_.end() && entry->first <= lastLine; entry = entries_.erase(entry)) {
        Comment& comment = comments[key];
        if (entry->second.beside && comment.beside.empty() && lastLine != SIZE_MAX)
            comment.beside = entry->second.text;
        else
            comment.above.push_back(entry->second.text);
    }
}

} // namespace kernelpad::toml_text
