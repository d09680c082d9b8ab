#pragma once

#include <kernelpad/export/internal/dialect.h>
#include <kernelpad/expr/value.h>

#include <limits>
#include <utility>

// The expression language has Python's numbers, and neither C++ nor NumPy does. So each printed
// piece carries its kind and the range of its values, and gets a cast or a helper only where the
// plain spelling could give another result.

namespace kernelpad::host {

enum class Kind { Bool, Integer, Real, Complex };

/// The precedence of an expression's outermost operator, lowest first.
enum class Level { Conditional, Or, And, Comparison, Sum, Product, Unary, Atom };

/// The values that an expression can take.
struct Range {
    long double low = -std::numeric_limits<long double>::infinity();
    long double high = std::numeric_limits<long double>::infinity();

    long double magnitude() const { return std::max(-low, high); }
    bool holds(long double value) const { return low <= value && value <= high; }
    /// The bits of the smallest signed type for it: 32, 64, 128, or 256 for none.
    int width() const;
    Range joined(const Range& other) const;
};

/// A printed expression, with what is known of its value.
struct Code {
    std::string text;
    Kind kind = Kind::Integer;
    Range range;
    Level level = Level::Atom;
    int width = 64;       ///< of a C++ integer's type
    bool natural = false; ///< not negative, whatever sizes the parameters are changed to
    bool whole = false;   ///< a Real that Kernelpad holds as an integer, such as floor(x)
    bool varying = false; ///< a NumPy array, with a value for each element
    bool literal = false;

    bool isInteger() const { return kind <= Kind::Integer; }
    /// An integer that may need more than 64 bits, which NumPy's arrays can't hold.
    bool isHuge() const { return isInteger() && range.width() > 64; }
    /// Whether Kernelpad holds it as an integer.
    bool isWhole() const { return whole || isInteger(); }
    /// The text, in brackets if it is looser than `wanted`.
    std::string at(Level wanted) const { return level < wanted ? '(' + text + ')' : text; }
};

/// Thrown where NumPy can't do for a whole array what Python does for one element.
struct NeedsScalars {};

/// An integer expression whose values lie in this range.
Code integerCode(std::string text, Range range);
/// An element of this type, widened.
Code elementCode(std::string text, DType dtype);

/// `x` inside a cast or a call of one argument. What is known of its value stays.
Code wrapped(std::string_view function, Code x);

/// Spells literals, conversions, operators and functions.
class Operators {
public:
    explicit Operators(const Dialect& dialect) : dialect_(dialect) {}

    Code literal(const expr::Value& value) const;
    Code apply(const std::string& name, Code x) const;
    /// `guarded`: NumPy evaluates it also for elements that Kernelpad would skip.
    Code apply(const std::string& name, Code x, Code y, bool guarded = false) const;
    Code choose(const Code& condition, Code yes, Code no) const;
    /// Of two conditions.
    Code logical(bool isAnd, const Code& x, const Code& y) const;
    /// `x or y` as a number.
    Code either(Code x, Code y) const;

    Code toCondition(Code x) const;
    /// Anything but a Bool is left as it is.
    Code toNumber(Code x) const;
    /// Drops a fraction.
    Code toInteger(Code x) const;
    /// The same, in at most 64 bits.
    Code toIndex(Code x) const;
    Code toReal(Code x) const;
    Code toComplex(Code x) const;
    /// For an array or argument of this type, which then does the rounding.
    Code toStorable(Code x, DType dtype) const;

    /// "Int", "double" and so on.
    static std::string cppType(const Code& code);

private:
    using Operation = expr::Operation;

    Code integerOperation(const Operation& function, Code x, const Code& y, bool guarded) const;
    Code typedInteger(const Operation& function, Code x, const Code& y, Code result) const;
    Code floatOperation(const Operation& function, Code x, Code y) const;
    Code compare(const std::string& name, Code x, Code y) const;
    Code integerFunction(const Operation& function, Code x) const;
    Code floatFunction(const Operation& function, Code x) const;
    /// Makes the two one kind, as far as the language wouldn't.
    void unify(Code& x, Code& y) const;

    const Dialect& dialect_;
};

} // namespace kernelpad::host
