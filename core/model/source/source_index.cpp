#include <kernelpad/model/source/source_index.h>

#include <algorithm>
#include <tuple>

namespace kernelpad {
namespace {

bool isOutlined(const SourceSymbol& symbol)
{
    return symbol.kind < SourceSymbol::Kind::Field && !symbol.place.file.empty();
}

} // namespace

const SourceSymbol* SourceIndex::symbolAt(const SourcePlace& place, std::string_view word) const
{
    for (const SymbolUse& use : uses)
        if (use.place == place && symbols[use.symbol].name == word)
            return &symbols[use.symbol];
    const auto named = std::ranges::find_if(symbols, [&](const SourceSymbol& symbol) {
        return symbol.name == word && isOutlined(symbol);
    });
    return named == symbols.end() ? nullptr : &*named;
}

std::vector<const SourceSymbol*> SourceIndex::outline() const
{
    std::vector<const SourceSymbol*> all;
    for (const SourceSymbol& symbol : symbols)
        if (isOutlined(symbol))
            all.push_back(&symbol);
    std::ranges::stable_sort(all, {}, [](const SourceSymbol* symbol) {
        return std::tie(symbol->place.file, symbol->place.line);
    });
    return all;
}

const SourceSymbol* SourceIndex::functionAt(const std::string& file, int line) const
{
    const auto found = std::ranges::find_if(symbols, [&](const SourceSymbol& symbol) {
        return symbol.kind <= SourceSymbol::Kind::Function && symbol.place.file == file &&
               symbol.place.line <= line && line <= symbol.lastLine;
    });
    return found == symbols.end() ? nullptr : &*found;
}

} // namespace kernelpad
