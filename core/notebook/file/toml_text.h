#pragma once

#include <kernelpad/notebook/notebook.h>

#include <string_view>

// Work on TOML as plain text: spelling numbers, counting keys, and the comments that toml++ drops.

namespace kernelpad::toml_text {

/// The shortest spelling that both TOML and expressions read as this floating-point number.
std::string spell(double number);

/// Counts that are checked before parsing. The parser overflows its stack on a long key such as
/// a.b.c..., and its time grows with the square of the number of tables.
struct KeyCount {
    std::size_t keys = 0;     ///< table headers among them
    std::size_t mostDots = 0; ///< in any one
};

KeyCount countKeys(std::string_view text);

/// The comments of a valid TOML text, to be handed to the keys that they stand at.
class CommentIndex {
public:
    explicit CommentIndex(std::string_view text);

    /// Moves the comments on and just above these lines to `comments[key]`.
    void take(std::size_t firstLine, std::size_t lastLine, Comments& comments,
              const std::string& key);

private:
    struct Entry {
        std::string text;
        bool beside;
    };
    /// By the line of the code that each stands beside or above.
    std::multimap<std::size_t, Entry> entries_;
};

} // namespace kernelpad::toml_text
