#pragma once

#include <kernelpad/notebook/notebook.h>

#include <toml++/toml.h>

// Reading the values of a TOML file. Errors are of kind Input and start with "line N: ", to which
// the caller adds the file's name. Whoever includes this links toml++.

namespace kernelpad::toml_reader {

/// Also refuses a text that is past a notebook's limits of size and nesting.
toml::table parseToml(std::string_view text);

[[noreturn]] void fail(const toml::source_region& where, const std::string& message);

/// A key with its value. Each reader throws if the value is of another kind.
struct Entry {
    const toml::key* key;
    const toml::node* node;

    std::string name() const { return std::string(key->str()); }
    [[noreturn]] void mustBe(std::string_view what) const;

    std::string text() const;
    bool flag() const;
    std::int64_t count() const;
    std::string expression() const;
    Setting setting(std::size_t depth = 0) const;

    /// The elements of a list; a lone value counts as a list of one.
    std::vector<Entry> elements() const;
    std::vector<std::string> list(std::string (Entry::*read)() const) const;

    /// The entries of a table, in the order of the file.
    std::vector<Entry> entries() const;
    std::vector<Setting> settings() const;
    /// Whether it is a table with this key.
    bool has(std::string_view innerKey) const;
};

/// Hands out the entries of a table whose keys are fixed, and refuses any other key.
class Fields {
public:
    Fields(const Entry& table, std::string_view what, const std::vector<std::string>& keys);

    const Entry* find(std::string_view key) const;

    template <typename Target, typename Read, typename... Extra>
    void read(std::string_view key, Target& target, Read how, Extra... extra) const
    {
        if (const Entry* entry = find(key))
            target = (entry->*how)(extra...);
    }

private:
    std::vector<Entry> entries_;
};

} // namespace kernelpad::toml_reader
