#include <kernelpad/model/source/source_scanner.h>

#include <algorithm>
#include <bit>

namespace kernelpad {

std::string normaliseLines(std::string_view bytes)
{
    if (bytes.starts_with(byteOrderMark))
        bytes.remove_prefix(byteOrderMark.size());
    std::string text;
    text.reserve(bytes.size() + 1);
    char previous = '\0';
    for (const char byte : bytes) {
        if (byte != '\n' || previous != '\r')
            text += byte == '\r' ? '\n' : byte;
        previous = byte;
    }
    if (!text.ends_with('\n'))
        text += '\n';
    return text;
}

std::size_t countCharacters(std::string_view bytes)
{
    const auto leadingOnes = [](char byte) {
        return static_cast<std::size_t>(std::countl_one(static_cast<unsigned char>(byte)));
    };
    std::size_t count = 0;
    for (; !bytes.empty(); ++count) {
        const std::size_t length = leadingOnes(bytes.front());
        const bool isSequence = length >= 2 && length <= std::min<std::size_t>(4, bytes.size()) &&
                                std::ranges::all_of(bytes.substr(1, length - 1), [&](char byte) {
                                    return leadingOnes(byte) == 1;
                                });
        bytes.remove_prefix(isSequence ? length : 1);
    }
    return count;
}

bool isWordCharacter(char character)
{
    return (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z') ||
           (character >= '0' && character <= '9') || character == '_';
}

bool SourceScanner::next()
{
    tokens_.clear();
    start_ = position_;
    while (position_ < text_.size()) {
        const std::string_view rest = text_.substr(position_);
        if (rest.front() == '\n') {
            ++position_;
            break;
        }
        if (rest.starts_with("\\\n")) {
            position_ += 2;
        } else if (rest.starts_with("/*")) {
            position_ += std::min(rest.find("*/", 2), rest.size() - 2) + 2;
        } else if (rest.starts_with("//")) {
            position_ = lineCommentEnd();
        } else if (static_cast<unsigned char>(rest.front()) <= ' ') {
            ++position_;
        } else {
            tokens_.push_back(rest.substr(0, tokenEnd() - position_));
            position_ += tokens_.back().size();
        }
    }
    return position_ > start_;
}

std::string_view SourceScanner::token(std::size_t index) const
{
    return index < tokens_.size() ? tokens_[index] : std::string_view();
}

std::size_t SourceScanner::offsetOf(std::string_view token) const
{
    return static_cast<std::size_t>(token.data() - text_.data());
}

std::size_t SourceScanner::lineCommentEnd() const
{
    std::size_t end = text_.find('\n', position_);
    while (end != std::string_view::npos && text_[end - 1] == '\\')
        end = text_.find('\n', end + 1);
    return std::min(end, text_.size());
}

std::size_t SourceScanner::tokenEnd() const
{
    const char first = text_[position_];
    std::size_t end = position_ + 1;
    if (first == '"' || first == '\'') {
        // Prose in a dead branch may hold a lone apostrophe, so a literal also ends with its line.
        while (end < text_.size() && text_[end] != first && text_[end] != '\n')
            end += text_[end] == '\\' ? 2 : 1;
        if (end < text_.size() && text_[end] == first)
            ++end;
    } else if (isWordCharacter(first)) {
        while (end < text_.size() && isWordCharacter(text_[end]))
            ++end;
    }
    return std::min(end, text_.size());
}

} // namespace kernelpad
