#include <kernelpad/model/basics/text.h>
#include <kernelpad/model/source/source_scanner.h>
#include <kernelpad/model/source/source_types.h>

#include <algorithm>
#include <array>

namespace kernelpad {
namespace {

constexpr int maxNesting = 64;

struct Token {
    std::string_view text;
    int branch = 0;
};

bool isArithmeticKeyword(std::string_view word)
{
    constexpr std::array<std::string_view, 8> keywords{"signed", "unsigned", "char",  "short",
                                                       "int",    "long",     "float", "double"};
    return std::ranges::find(keywords, word) != keywords.end();
}

/// The tokens outside directives. The text goes to `marked`, with a #define in each branch.
std::vector<Token> tokenise(std::string_view text, std::string& marked)
{
    std::vector<Token> tokens;
    std::vector<int> open{0};
    int branches = 0;
    for (SourceScanner line(text); line.next();) {
        marked += text.substr(line.lineStart(), line.lineEnd() - line.lineStart());
        const std::string_view directive = line.directive();
        const bool alternative = directive == "else" || directive.starts_with("elif");
        if ((alternative || directive == "endif") && open.size() > 1)
            open.pop_back();
        if (alternative || directive.starts_with("if")) {
            open.push_back(++branches);
            marked += "#define " + branchMacro(branches) + "\n";
        }
        if (!line.isDirective())
            for (const std::string_view token : line.tokens())
                tokens.push_back({token, open.back()});
    }
    return tokens;
}

class TypeReader {
public:
    explicit TypeReader(std::string_view text) : tokens_(tokenise(text, types_.markedText)) {}

    SourceTypes run()
    {
        while (!peek().empty()) {
            if (peek() == "struct") {
                readTagged(0);
            } else if (take() == "typedef") {
                for (Declaration& declaration : readStatement(0).declarations)
                    types_.names.emplace(declaration.name, declaration);
            }
        }
        return std::move(types_);
    }

private:
    struct Statement {
        std::vector<Declaration> declarations;
        bool plain = true; ///< false if a macro in it might declare more than meets the eye
    };

    std::string_view peek() const { return at_ < tokens_.size() ? tokens_[at_].text : ""; }
    std::string_view take() { return at_ < tokens_.size() ? tokens_[at_++].text : ""; }

    /// Skips from an opening bracket of any kind to just past its partner.
    void skipBrackets()
    {
        int depth = 0;
        do {
            const std::string_view token = take();
            depth += token == "(" || token == "[" || token == "{" ? 1 : 0;
            depth -= token == ")" || token == "]" || token == "}" ? 1 : 0;
        } while (depth > 0 && !peek().empty());
    }

    void skipQualifiers()
    {
        while (isQualifier(peek()) || peek().starts_with("__attribute"))
            if (take().starts_with("__attribute"))
                skipBrackets();
    }

    /// Reads `struct NAME`, `struct NAME {…}` or `struct {…}`, or the same with union or enum.
    Declaration readTagged(int nesting)
    {
        const int branch = tokens_[at_].branch;
        const std::string keyword(take());
        skipQualifiers();
        const std::size_t afterKeyword = at_;

        // Macros such as PACKED or ALIGN(16) may stand before the tag of a definition.
        constexpr int mostWords = 4;
        std::string_view tag;
        for (int word = 0; word < mostWords && isIdentifier(peek()); ++word) {
            tag = take();
            if (peek() == "(" && word == 0) {
                skipBrackets();
                tag = {};
            }
            skipQualifiers();
        }
        if (peek() != "{") {
            at_ = afterKeyword;
            return {.base = keyword + " " + std::string(take())};
        }
        if (keyword != "struct" || nesting >= maxNesting) {
            skipBrackets();
            return {.base = keyword};
        }
        std::vector<Declaration> fields = readFields(nesting + 1);
        types_.structs.push_back(std::move(fields));
        Declaration definition{.name = "struct " + std::string(tag),
                               .body = types_.structs.size() - 1,
                               .branch = branch};
        if (!tag.empty())
            types_.names.emplace(definition.name, definition);
        return definition;
    }

    std::vector<Declaration> readFields(int nesting)
    {
        std::vector<Declaration> fields;
        bool plain = true;
        take();
        while (!peek().empty() && peek() != "}") {
            if (peek() == ";") {
                take();
                continue;
            }
            const Statement statement = readStatement(nesting);
            plain = plain && statement.plain;
            fields.insert(fields.end(), statement.declarations.begin(),
                          statement.declarations.end());
        }
        take();
        return plain ? fields : std::vector<Declaration>();
    }

    Declaration readType(int nesting)
    {
        skipQualifiers();
        if (peek() == "struct" || peek() == "union" || peek() == "enum")
            return readTagged(nesting);
        Declaration type{.base = std::string(isIdentifier(peek()) ? take() : "")};
        skipQualifiers();
        while (isArithmeticKeyword(type.base) && isArithmeticKeyword(peek()))
            take();
        return type;
    }

    /// Reads a type and the names declared with it, up to the semicolon.
    Statement readStatement(int nesting)
    {
        const Declaration type = readType(nesting);
        Statement statement;
        do {
            // Of `} PACKED name` or `} name PACKED` either word may be the name: both are kept.
            Declaration declared = type;
            std::vector<Token> words;
            for (skipQualifiers(); !endsDeclarator(peek()); skipQualifiers()) {
                if (peek() == "[" || peek() == "(" || peek() == "{") {
                    statement.plain = statement.plain && peek() == "[";
                    declared.rank += peek() == "[" ? 1 : 0;
                    skipBrackets();
                } else if (isIdentifier(peek())) {
                    words.push_back(tokens_[at_++]);
                } else if (take() == "*") {
                    declared.pointer = true;
                } else {
                    statement.plain = false;
                }
            }
            statement.plain = statement.plain && words.size() == 1;
            for (const Token& word : words) {
                declared.name = word.text;
                declared.branch = word.branch;
                statement.declarations.push_back(declared);
            }
        } while (peek() != "}" && take() == ",");
        return statement;
    }

    static bool endsDeclarator(std::string_view token)
    {
        return token.empty() || token == "," || token == ";" || token == "}";
    }

    SourceTypes types_;
    std::vector<Token> tokens_;
    std::size_t at_ = 0;
};

} // namespace

SourceTypes readTypes(std::string_view text)
{
    return TypeReader(text).run();
}

std::string branchMacro(int branch)
{
    return "KERNELPAD_BRANCH_" + std::to_string(branch);
}

bool isQualifier(std::string_view word)
{
    constexpr std::array<std::string_view, 11> qualifiers{
        "const",   "volatile", "restrict",  "global",     "local",     "constant",
        "private", "generic",  "read_only", "write_only", "read_write"};
    if (word.starts_with("__"))
        word.remove_prefix(2);
    return std::ranges::find(qualifiers, word) != qualifiers.end();
}

} // namespace kernelpad
