#pragma once

#include <kernelpad/export/internal/code.h>
#include <kernelpad/export/internal/names.h>
#include <kernelpad/expr/syntax.h>

#include <functional>

namespace kernelpad::host {

/// An array in the host's memory.
struct HostArray {
    std::string name; ///< in the program
    DType dtype = DType::Float32;
    Shape shape;
};

/// What the notebook's names are in the program. Asking may add the lines that define them.
struct Symbols {
    enum class Use { Shape, Elements, Before };

    std::function<std::optional<Code>(const std::string&)> number;
    std::function<std::optional<HostArray>(const std::string&, Use)> array;
};

/// Prints the expressions of one statement. Python's are for whole arrays where NumPy allows.
/// Throws an Input error for an expression that Kernelpad couldn't evaluate either.
class Printer {
public:
    Printer(const Dialect& dialect, Names& names, Symbols symbols);

    /// From now on expressions are for each element of this array, with `i`, `i0` and so on.
    void forElementsOf(HostArray array, std::uint64_t seed = 0);
    /// Has Python take one element at a time, after NeedsScalars.
    void useScalars();
    /// Python's `i` lists some of the elements, so a bare array needs it as an index.
    void useSelection() { selected_ = true; }

    Code print(const expr::Node& node);
    Code printCondition(const expr::Node& node);
    Code size(const HostArray& array) const;
    Code length(const HostArray& array, std::size_t axis) const;

    /// The statements that must come first, such as C++'s loops for sums.
    std::vector<std::string> takePrelude() { return std::exchange(prelude_, {}); }
    /// Whether `i` or an `i0`, `i1`, ... has been printed.
    bool usesIndex(const std::string& name) const { return used_.contains(name); }

private:
    struct Variable {
        std::string name; ///< in the notebook; empty for the place in whole arrays
        Code code;
    };

    /// What a bare array stands for.
    struct Position {
        std::size_t variable = 0; ///< in `variables_`
        std::optional<HostArray> array;
        bool open = false; ///< the first bare array decides the shape
    };

    /// The clauses and the term of an aggregate.
    struct Loop {
        std::vector<std::string> clauses;
        Code term;
        long double passes = 1; ///< at most
        bool mayBeEmpty = false;
    };

    Code use(const Variable& variable);
    std::optional<Code> findNumber(const std::string& name);
    HostArray findArray(const expr::Node& node, Symbols::Use how) const;
    Code printName(const expr::Node& node);
    Code printBareArray(const expr::Node& node);
    Code printIndex(const expr::Node& node);
    Code element(const HostArray& array, std::string text, bool varying) const;
    Code printRandom(const expr::Node& node);
    Code printChoice(const expr::Node& node);
    bool anyVarying() const;
    /// `guarded` says that some elements will ignore the branch.
    Code printGuarded(bool guarded, const std::function<Code()>& branch);

    // In aggregates.cpp.
    Code printAggregate(const expr::Node& node);
    Loop printLoop(const expr::Node& node, bool atOnce);
    void openRange(const expr::Node& clause, bool atOnce, Loop& loop);
    Code pythonAggregate(const expr::Node& node, const Loop& loop, bool innermost, Code result);
    Code cppAggregate(const std::string& function, const Loop& loop,
                      const std::vector<std::string>& parameters, Code result);
    std::string localName(const std::string& wish);

    const Dialect& dialect_;
    Operators operators_;
    Names& names_;
    Symbols symbols_;
    std::uint64_t seed_ = 0;
    std::vector<Variable> variables_; ///< the element's indices, then loops from the outside in
    std::size_t indexCount_ = 0;
    std::optional<Position> position_;
    bool guarded_ = false; ///< some elements will ignore what is being printed
    bool selected_ = false;
    std::set<std::string> used_; ///< variables, by their names in the program
    std::size_t loopsPrinted_ = 0;
    std::map<const expr::Node*, Code> hoisted_;
    std::vector<std::string> prelude_;
};

} // namespace kernelpad::host
