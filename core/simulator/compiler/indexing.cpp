// Has Clang say what each name in a program means, for the editor.

#include <kernelpad/simulator/compiler/stages.h>

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Index/IndexDataConsumer.h>
#include <clang/Index/IndexingAction.h>
#include <clang/Lex/Lexer.h>
#include <clang/Lex/MacroInfo.h>

namespace kernelpad::simulator {
namespace {

using SymbolKind = SourceSymbol::Kind;

/// Generated sources can have millions, and the editor does without the rest.
constexpr std::size_t mostUses = 200'000;
constexpr std::size_t longestDeclaration = 400;

/// Clang spells out the address space that goes without saying.
std::string withoutPrivate(std::string text)
{
    for (const llvm::StringRef word : {"__private ", " __private", "__private"})
        for (std::size_t at = 0; (at = text.find(word, at)) != std::string::npos;)
            text.erase(at, word.size());
    return text;
}

std::string shortenedCode(llvm::StringRef code)
{
    return code.size() > longestDeclaration ? code.take_front(longestDeclaration).str() + " ..."
                                            : code.str();
}

SymbolKind kindOfDeclaration(const clang::NamedDecl& declaration)
{
    if (llvm::isa<clang::FunctionDecl>(declaration))
        return declaration.hasAttr<clang::OpenCLKernelAttr>() ? SymbolKind::Kernel
                                                              : SymbolKind::Function;
    if (llvm::isa<clang::FieldDecl>(declaration))
        return SymbolKind::Field;
    if (declaration.getParentFunctionOrMethod())
        return SymbolKind::Local;
    return llvm::isa<clang::TypeDecl>(declaration) ? SymbolKind::Type : SymbolKind::Constant;
}

/// A prototype leads on to the body.
const clang::NamedDecl& definitionOf(const clang::NamedDecl& declaration)
{
    const clang::NamedDecl* definition = nullptr;
    if (const auto* function = llvm::dyn_cast<clang::FunctionDecl>(&declaration))
        definition = function->getDefinition();
    else if (const auto* tag = llvm::dyn_cast<clang::TagDecl>(&declaration))
        definition = tag->getDefinition();
    return definition ? *definition : declaration;
}

class Indexer : public clang::index::IndexDataConsumer {
public:
    explicit Indexer(const AssembledSource& source) : source_(source) {}

    SourceIndex index;

    void initialize(clang::ASTContext& context) override { context_ = &context; }

    bool handleDeclOccurrence(const clang::Decl* declaration, clang::index::SymbolRoleSet,
                              llvm::ArrayRef<clang::index::SymbolRelation>,
                              clang::SourceLocation location, ASTNodeInfo) override
    {
        const auto* named = llvm::dyn_cast<clang::NamedDecl>(declaration);
        if (named && named->getIdentifier())
            if (const auto [symbol, isNew] = use(named->getCanonicalDecl(), location); isNew)
                declarations_.emplace_back(symbol, named);
        return true;
    }

    bool handleMacroOccurrence(const clang::IdentifierInfo* name, const clang::MacroInfo* macro,
                               clang::index::SymbolRoleSet, clang::SourceLocation location) override
    {
        if (!macro || macro->isBuiltinMacro())
            return true;
        if (const auto [symbol, isNew] = use(macro, location); isNew) {
            const clang::SourceRange range(macro->getDefinitionLoc(), macro->getDefinitionEndLoc());
            index.symbols[symbol] = {.kind = SymbolKind::Macro,
                                     .name = name->getName().str(),
                                     .declaration = "#define " + codeOf(range),
                                     .place = placeOf(range.getBegin()),
                                     .lastLine = placeOf(range.getEnd()).line};
        }
        return true;
    }

    /// Only now are all the definitions known.
    void finish() override
    {
        for (const auto& [symbol, declaration] : declarations_)
            index.symbols[symbol] = describe(definitionOf(*declaration));
    }

private:
    const clang::SourceManager& sources() const { return context_->getSourceManager(); }

    /// A name that a macro makes up stands where the macro is used.
    SourcePlace placeOf(clang::SourceLocation location) const
    {
        const clang::FullSourceLoc place(sources().getFileLoc(location), sources());
        if (place.isInvalid() || place.getFileID() != sources().getMainFileID())
            return {};
        return source_.locate(static_cast<int>(place.getLineNumber()),
                              static_cast<int>(place.getColumnNumber()));
    }

    std::string codeOf(clang::SourceRange range) const
    {
        return shortenedCode(clang::Lexer::getSourceText(
            clang::CharSourceRange::getTokenRange(range), sources(), context_->getLangOpts()));
    }

    /// Notes a use in the user's own text. Returns the symbol, and whether it is still to be
    /// filled.
    std::pair<std::size_t, bool> use(const void* identity, clang::SourceLocation location)
    {
        SourcePlace place = placeOf(location);
        if (place.file.empty() || index.uses.size() >= mostUses)
            return {0, false};
        const auto [entry, isNew] = numbers_.try_emplace(identity, index.symbols.size());
        if (isNew)
            index.symbols.emplace_back();
        index.uses.push_back({std::move(place), entry->second});
        return {entry->second, isNew};
    }

    std::string spelling(clang::QualType type, const llvm::Twine& name = {}) const
    {
        clang::PrintingPolicy policy = context_->getPrintingPolicy();
        policy.AnonymousTagLocations = false;
        std::string text;
        llvm::raw_string_ostream stream(text);
        type.print(stream, policy, name);
        return withoutPrivate(text);
    }

    /// Without the user's own typedefs. OpenCL's, such as float4, are what a reader knows.
    clang::QualType plainOf(clang::QualType type) const
    {
        clang::QualType plain = type;
        if (const auto* alias = type->getAs<clang::TypedefType>()) {
            if (placeOf(alias->getDecl()->getLocation()).file.empty() || type->isRecordType())
                return type;
            plain = plainOf(alias->desugar());
        } else if (type->isPointerType()) {
            plain = context_->getPointerType(plainOf(type->getPointeeType()));
        } else if (const auto* array = context_->getAsConstantArrayType(type)) {
            return context_->getConstantArrayType(plainOf(array->getElementType()),
                                                  array->getSize(), nullptr,
                                                  clang::ArraySizeModifier::Normal, 0);
        }
        return context_->getQualifiedType(plain.getUnqualifiedType(), type.getQualifiers());
    }

    std::string signatureOf(const clang::FunctionDecl& function) const
    {
        std::vector<std::string> parameters;
        for (const clang::ParmVarDecl* parameter : function.parameters())
            parameters.push_back(spelling(parameter->getType(), parameter->getName()));
        return spelling(function.getReturnType(), function.getName()) + '(' +
               llvm::join(parameters, ", ") + ')';
    }

    SourceSymbol describe(const clang::NamedDecl& declaration) const
    {
        SourceSymbol symbol{.kind = kindOfDeclaration(declaration),
                            .name = declaration.getName().str(),
                            .place = placeOf(declaration.getLocation()),
                            .lastLine = placeOf(declaration.getEndLoc()).line};
        if (const auto* function = llvm::dyn_cast<clang::FunctionDecl>(&declaration)) {
            symbol.declaration =
                (symbol.kind == SymbolKind::Kernel ? "__kernel " : "") + signatureOf(*function);
        } else if (const auto* constant = llvm::dyn_cast<clang::EnumConstantDecl>(&declaration)) {
            symbol.declaration = symbol.name + " = " + llvm::toString(constant->getInitVal(), 10);
        } else if (const auto* value = llvm::dyn_cast<clang::ValueDecl>(&declaration)) {
            symbol.declaration = spelling(value->getType(), symbol.name);
            if (const std::string plain = spelling(plainOf(value->getType()));
                plain != spelling(value->getType()))
                symbol.plainType = plain;
        } else if (!symbol.place.file.empty()) {
            symbol.declaration = codeOf(declaration.getSourceRange());
        }
        if (const clang::RawComment* comment =
                symbol.place.file.empty() ? nullptr
                                          : context_->getRawCommentForAnyRedecl(&declaration))
            symbol.comment =
                shortenedCode(comment->getFormattedText(sources(), context_->getDiagnostics()));
        return symbol;
    }

    const AssembledSource& source_;
    clang::ASTContext* context_ = nullptr;
    llvm::DenseMap<const void*, std::size_t> numbers_;
    std::vector<std::pair<std::size_t, const clang::NamedDecl*>> declarations_;
};

} // namespace

SourceIndex indexSource(const AssembledSource& source, const BuildSettings& settings)
{
    const auto indexer = std::make_shared<Indexer>(source);
    clang::index::IndexingOptions options;
    options.SystemSymbolFilter = clang::index::IndexingOptions::SystemSymbolFilterKind::All;
    options.IndexFunctionLocals = true;
    std::vector<std::string> arguments = argumentsFor(settings);
    arguments.insert(arguments.end(), {"-fparse-all-comments", "-w"});
    // Clang reads on past an error, so a program that doesn't build still has most of its names.
    std::string log;
    runClang(*clang::index::createIndexingAction(indexer, options), source.text,
             std::move(arguments), settings, log);
    return std::move(indexer->index);
}

} // namespace kernelpad::simulator
