#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace kernelpad {

inline constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";

/// The text without its byte-order mark, and with every line ended by one LF.
std::string normaliseLines(std::string_view bytes);

/// A UTF-8 sequence is one character, and so is each byte outside one.
std::size_t countCharacters(std::string_view bytes);

bool isWordCharacter(char character);

/// Reads C source one logical line at a time, as the preprocessor sees it: a backslash or a block
/// comment joins lines, and comments are dropped. The text must outlive the scanner.
class SourceScanner {
public:
    explicit SourceScanner(std::string_view text) : text_(text) {}

    /// Moves to the next line; false at the end of the text.
    bool next();

    /// Words, numbers, quoted literals and single symbols, as views into the text.
    const std::vector<std::string_view>& tokens() const { return tokens_; }
    /// Empty past the last one.
    std::string_view token(std::size_t index) const;
    bool isDirective() const { return token(0) == "#"; }
    /// "include", "if", …; empty on a line of code.
    std::string_view directive() const { return isDirective() ? token(1) : std::string_view(); }

    std::size_t lineStart() const { return start_; }
    /// Just past the line's LF.
    std::size_t lineEnd() const { return position_; }
    std::size_t offsetOf(std::string_view token) const;

private:
    std::size_t lineCommentEnd() const;
    std::size_t tokenEnd() const;

    std::string_view text_;
    std::size_t start_ = 0;
    std::size_t position_ = 0;
    std::vector<std::string_view> tokens_;
};

} // namespace kernelpad
