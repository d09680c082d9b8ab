#include <kernelpad/lessons/grading/specimens.h>
#include <kernelpad/model/source/source_scanner.h>

#include <fmt/core.h>

namespace kernelpad {
namespace {

/// Makes small changes to the kernels in a solution's text.
class Mutator {
public:
    explicit Mutator(const Lesson& lesson)
        : lesson_(lesson), text_(normaliseLines(lesson.solution.source))
    {
        // A host program has its kernels in a string of three quotes.
        constexpr std::string_view quotes = R"(""")";
        std::string_view code = text_;
        if (const std::size_t kernel = code.find("__kernel"); lesson.isHost)
            code = kernel == std::string::npos
                       ? ""
                       : code.substr(kernel, code.find(quotes, kernel) - kernel);
        for (SourceScanner scanner(code); scanner.next();)
            if (!scanner.isDirective())
                tokens_.insert(tokens_.end(), scanner.tokens().begin(), scanner.tokens().end());
    }

    std::vector<Specimen> mutants()
    {
        for (std::size_t i = 0; i < tokens_.size(); ++i) {
            if (at(i) != "(" || at(closing(i) + 1) != "{" || isComparison(at(i - 1))) {
                i = at(i) == "{" ? closing(i) : i;
                continue;
            }
            const std::size_t open = closing(i) + 1;
            for (std::size_t inner = open; inner < closing(open); ++inner)
                mutateAt(inner);
            if (at(i - 3).ends_with("kernel"))
                serialise(at(i - 1), open);
            i = closing(open);
        }
        return std::move(made_);
    }

private:
    std::string_view at(std::size_t index) const
    {
        return index < tokens_.size() ? tokens_[index] : "";
    }

    std::size_t startOf(std::size_t index) const
    {
        return index < tokens_.size() ? static_cast<std::size_t>(at(index).data() - text_.data())
                                      : text_.size();
    }

    std::size_t endOf(std::size_t index) const { return startOf(index) + at(index).size(); }

    /// The bracket that closes the one at `open`.
    std::size_t closing(std::size_t open) const
    {
        int depth = 0;
        for (std::size_t i = open; i < tokens_.size(); ++i) {
            depth += at(i) == "(" || at(i) == "[" || at(i) == "{" ? 1 : 0;
            depth -= at(i) == ")" || at(i) == "]" || at(i) == "}" ? 1 : 0;
            if (depth == 0)
                return i;
        }
        return tokens_.size();
    }

    /// Grading never launches these.
    bool isComparison(std::string_view kernel) const
    {
        return std::ranges::any_of(lesson_.notebook.steps, [&](const Step& step) {
            return kernelOf(step) == kernel && lesson_.isComparison(step);
        });
    }

    /// Replaces the tokens from `first` to `last`.
    void add(std::size_t first, std::size_t last, const std::string& with, const std::string& what,
             Specimen::Kind kind = Specimen::Kind::Mutant)
    {
        AnswerText answer{text_, lesson_.solution.cells};
        answer.source.replace(startOf(first), endOf(last) - startOf(first), with);
        const auto line = std::ranges::count(text_.substr(0, startOf(first)), '\n') + 1;
        made_.push_back(
            {kind, fmt::format("line {}, {}", line, what), notebookWith(lesson_, answer)});
    }

    std::string textOf(std::size_t first, std::size_t last) const
    {
        return text_.substr(startOf(first), endOf(last) - startOf(first));
    }

    void mutateAt(std::size_t i)
    {
        const std::string_view token = at(i);
        const bool isCall = at(i + 1) == "(";
        const std::size_t close = closing(i + 1);
        if (token.ends_with("barrier") && isCall)
            add(i, close, "", "without the barrier");
        else if (token == "if" && isCall)
            dropTest(i + 1, close);
        else if (token == "[" && at(i + 1) != "]" && !isDeclared(i))
            for (const char* shift : {"+", "-"})
                add(i + 1, closing(i) - 1,
                    fmt::format("({}) {} 1", textOf(i + 1, closing(i) - 1), shift),
                    fmt::format("[{} {} 1]", textOf(i + 1, closing(i) - 1), shift));
        else if ((token == "<" || token == ">") && at(i - 1) != token && at(i + 1) != token &&
                 at(i - 1) != "-")
            shiftLimit(i);
    }

    /// Whether the bracket gives the length of an array that is being declared.
    bool isDeclared(std::size_t bracket) const
    {
        std::size_t name = bracket - 1;
        for (int depth = 0; name > 1 && (depth > 0 || at(name) == "]"); --name)
            depth += at(name) == "]" ? 1 : at(name) == "[" ? -1 : 0;
        const std::string_view before = at(name - 1);
        return !before.empty() && isWordCharacter(before.front()) && before != "return" &&
               before != "else" && before != "do";
    }

    /// Replaces an `if`'s condition with false if it guards a return, and otherwise with true. Of a
    /// condition with && or ||, each part is dropped in a mutant of its own.
    void dropTest(std::size_t open, std::size_t close)
    {
        std::size_t first = open + 1;
        std::string_view joint;
        for (std::size_t i = first; i <= close; ++i) {
            const bool joins = (at(i) == "&" || at(i) == "|") && at(i + 1) == at(i);
            if (joins || i == close) {
                joint = joins ? at(i) : joint;
                const bool holds = joint.empty() ? at(close + 1) != "return" : joint == "&";
                add(first, i - 1, holds ? "true" : "false",
                    fmt::format("without the test {}", textOf(first, i - 1)));
                first = i + 2;
                ++i;
            } else if (at(i) == "(" || at(i) == "[") {
                i = closing(i);
            }
        }
    }

    void shiftLimit(std::size_t i)
    {
        const bool hasEquals = at(i + 1) == "=";
        const std::string other = std::string(at(i)) + (hasEquals ? "" : "=");
        add(i, i + (hasEquals ? 1 : 0), other,
            fmt::format("{} {} {}", at(i - 1), other, at(i + (hasEquals ? 2 : 1))));
    }

    /// The kernel's body becomes a loop over all the work-groups, or over all the work-items, that
    /// only the first of them runs. It is a loop of `goto`, as __local arrays can't be in a block.
    void serialise(std::string_view kernel, std::size_t open)
    {
        const std::size_t close = closing(open);
        std::string body;
        bool worksTogether = false;
        std::size_t copied = endOf(open);
        for (std::size_t i = open + 1; i < close; ++i) {
            worksTogether = worksTogether || at(i).ends_with("local") ||
                            at(i).find("barrier") != std::string::npos ||
                            at(i).find("_group_") != std::string::npos;
            if (at(i) == "return") {
                body += text_.substr(copied, startOf(i) - copied) + "goto next_turn";
                copied = endOf(i);
            }
        }
        body += text_.substr(copied, startOf(close) - copied);
        for (const bool byGroups : {true, false}) {
            if (!byGroups && worksTogether)
                continue;
            const std::string loop = fmt::format(
                "{{ if ({0}(0) + {0}(1) + {0}(2) > 0) return;\n"
                "size_t turns[3] = {{0, 0, 0}}; this_turn:;\n"
                "{2}{3}\n"
                "next_turn: {4}\n"
                "if (++turns[0] < {1}(0)) goto this_turn; turns[0] = 0;\n"
                "if (++turns[1] < {1}(1)) goto this_turn; turns[1] = 0;\n"
                "if (++turns[2] < {1}(2)) goto this_turn;\n"
                "#undef get_global_id\n#undef get_group_id\n#undef get_local_id\n}}",
                byGroups ? "get_group_id" : "get_global_id",
                byGroups ? "get_num_groups" : "get_global_size",
                byGroups
                    ? "#define get_group_id(d) turns[d]\n"
                      "#define get_global_id(d) (turns[d] * get_local_size(d) + get_local_id(d))\n"
                    : "#define get_global_id(d) turns[d]\n"
                      "#define get_local_id(d) (turns[d] % get_local_size(d))\n",
                body, byGroups ? "barrier(CLK_LOCAL_MEM_FENCE);" : ";");
            add(open, close, loop,
                fmt::format("one {} does all of {}", byGroups ? "work-group" : "work-item", kernel),
                Specimen::Kind::SerialMutant);
        }
    }

    const Lesson& lesson_;
    const std::string text_;
    std::vector<std::string_view> tokens_;
    std::vector<Specimen> made_;
};

} // namespace

std::vector<Specimen> mutantsOf(const Lesson& lesson)
{
    return Mutator(lesson).mutants();
}

} // namespace kernelpad
