// Python's expression grammar, with its precedence. A rule that has told the builder something
// never backtracks: from there on it matches or throws.

#include <kernelpad/expr/internal/messages.h>
#include <kernelpad/expr/internal/tree_builder.h>

#include <tao/pegtl.hpp>

namespace kernelpad::expr {
namespace {

using namespace tao::pegtl;

template <auto Method>
struct Notify {
    template <typename Input>
    static void apply(const Input& input, TreeBuilder& builder)
    {
        (builder.*Method)(input.string_view());
    }
};

/// The rule, whose text is then given to the builder's method.
template <typename Rule, auto Method>
struct On : if_apply<Rule, Notify<Method>> {
};

enum class Missing { Value, Operator, Bracket, SquareBracket, Else, Name, Range };

template <Missing What>
struct Refuse {
    template <typename Input>
    static void apply(const Input& input, TreeBuilder& builder)
    {
        constexpr std::array expected{"a number, a name or a bracket",
                                      "an operator, such as + or *",
                                      "an operator or a closing )",
                                      "an operator or a closing ]",
                                      "'else' and the value for that case",
                                      "a name",
                                      "'in range(...)'"};
        throw unexpectedText(builder.text(),
                             static_cast<std::size_t>(input.begin() - builder.text().data()),
                             expected[static_cast<std::size_t>(What)]);
    }
};

template <typename Rule, Missing What = Missing::Value>
struct Need : sor<Rule, if_apply<success, Refuse<What>>> {
};

struct Enter {
    template <typename Input>
    static void apply(const Input& input, TreeBuilder& builder)
    {
        builder.enter(input.begin());
    }
};

struct Leave {
    static void apply0(TreeBuilder& builder) { builder.leave(); }
};

/// Every recursion goes through this, which bounds the stack.
template <typename Rule>
struct Nested : seq<if_apply<success, Enter>, Need<Rule>, apply0<Leave>> {
};

struct Blank : star<space> {};

template <typename Rule>
struct Token : seq<Rule, Blank> {
};

template <typename Rule>
struct Open : Token<On<Rule, &TreeBuilder::open>> {
};

template <char Symbol>
struct Single : seq<one<Symbol>, not_at<one<Symbol>>> {
};

struct And : keyword<'a', 'n', 'd'> {};
struct Or : keyword<'o', 'r'> {};
struct Not : keyword<'n', 'o', 't'> {};
struct If : keyword<'i', 'f'> {};
struct Else : keyword<'e', 'l', 's', 'e'> {};
struct For : keyword<'f', 'o', 'r'> {};
struct In : keyword<'i', 'n'> {};
struct Range : keyword<'r', 'a', 'n', 'g', 'e'> {};
struct Name : seq<not_at<sor<And, Or, Not, If, Else, For, In>>, identifier> {};

/// Takes in whatever sticks to the digits, so that 1.0f is explained as a whole.
struct Literal
    : sor<seq<one<'0'>, one<'x', 'X'>, star<identifier_other>>,
          seq<opt<one<'.'>>, digit,
              star<sor<seq<one<'e', 'E'>, one<'+', '-'>>, identifier_other, one<'.'>>>>> {};

struct Whole;
struct Disjunction;
struct Factor;

struct Comma : Token<one<','>> {};
struct Close : Need<Token<one<')'>>, Missing::Bracket> {};
struct MoreArguments : star<Comma, not_at<one<')', ']'>>, Whole> {};
struct Arguments : seq<Whole, MoreArguments, opt<Comma>> {};

struct ForClause
    : On<seq<Token<For>, Need<Open<Name>, Missing::Name>, Need<Token<In>, Missing::Range>,
             Need<seq<Token<Range>, Token<one<'('>>>, Missing::Range>, Arguments, Close>,
         &TreeBuilder::forClause> {};
struct IfClause : On<seq<Token<If>, Nested<Disjunction>>, &TreeBuilder::ifClause> {};
struct Clauses : seq<ForClause, star<sor<ForClause, IfClause>>> {};

struct Call
    : On<seq<at<Name, Blank, one<'('>>, Open<Name>, Token<one<'('>>,
             opt<not_at<one<')'>>, Whole, sor<Clauses, seq<MoreArguments, opt<Comma>>>>, Close>,
         &TreeBuilder::call> {};

struct Atom : sor<Token<On<Literal, &TreeBuilder::number>>, Call,
                  Token<On<Name, &TreeBuilder::name>>, seq<Token<one<'('>>, Whole, Close>> {};

struct Attribute
    : seq<Token<one<'.'>>, Need<Token<On<Name, &TreeBuilder::attribute>>, Missing::Name>> {};
struct Index : On<seq<Open<one<'['>>, Arguments, Need<Token<one<']'>>, Missing::SquareBracket>>,
                  &TreeBuilder::index> {};
struct Primary : seq<Atom, star<sor<Attribute, Index>>> {};

template <typename Symbol, typename Operand, auto Method = &TreeBuilder::infix>
struct Tail : On<seq<Open<Symbol>, Need<Operand>>, Method> {
};

template <typename Symbol, typename Operand>
struct LeftToRight : seq<Operand, star<Tail<Symbol, Operand>>> {
};

struct Power : seq<Primary, opt<Tail<two<'*'>, Nested<Factor>>>> {};
struct Factor : sor<Tail<one<'-', '+', '~'>, Nested<Factor>, &TreeBuilder::prefix>, Power> {};
struct Product : LeftToRight<sor<two<'/'>, one<'*', '/', '%'>>, Factor> {};
struct Sum : LeftToRight<one<'+', '-'>, Product> {};
struct Shift : LeftToRight<sor<two<'<'>, two<'>'>>, Sum> {};
struct BitAnd : LeftToRight<Single<'&'>, Shift> {};
struct BitXor : LeftToRight<one<'^'>, BitAnd> {};
struct BitOr : LeftToRight<Single<'|'>, BitXor> {};

struct Relation : sor<seq<one<'<', '>', '=', '!'>, one<'='>>, one<'<', '>'>> {};
struct Comparison
    : seq<BitOr, opt<Tail<Relation, BitOr>, star<Tail<Relation, BitOr, &TreeBuilder::chain>>>> {};

struct Negation : sor<Tail<Not, Nested<Negation>, &TreeBuilder::prefix>, Comparison> {};
struct Conjunction : LeftToRight<And, Negation> {};
struct Disjunction : LeftToRight<Or, Conjunction> {};

struct Alternative : On<seq<Token<If>, Need<Disjunction>, Need<Token<Else>, Missing::Else>, Whole>,
                        &TreeBuilder::conditional> {};
struct Whole : Nested<seq<Disjunction, opt<Alternative>>> {};

struct Text : seq<Blank, Whole, Need<eof, Missing::Operator>> {};

} // namespace

Node parseTree(std::string_view text)
{
    TreeBuilder builder(text);
    memory_input<tracking_mode::lazy, eol::lf, const char*> input(text.data(), text.size(), "");
    parse<Text>(input, builder);
    return std::move(builder).finish();
}

} // namespace kernelpad::expr
