// Includes are pasted in and conditions are left to the compiler, which alone knows the device's
// macros. Pasting every include would never end for headers that include each other, so a guarded
// header is left out wherever it is certain to have been seen already.

#include <kernelpad/model/basics/built_in_files.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/model/source/source.h>
#include <kernelpad/model/source/source_options.h>
#include <kernelpad/model/source/source_outline.h>

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <set>
#include <utility>

namespace kernelpad {
namespace {

namespace fs = std::filesystem;

/// Bounds the work for headers that are tiny but include each other exponentially often.
constexpr std::size_t maxInclusions = 100'000;

struct File {
    int source = 0;
    SourceOutline outline;
    bool seen = false; ///< pasted in a branch that is still open
    int open = 0;      ///< how often it is being pasted right now
    std::map<std::string, File*> includes;

    bool guarded() const { return outline.pragmaOnce || !outline.guard.empty(); }
};

struct Macro {
    const File* definer = nullptr; ///< null if an option or several files define it
    std::string header;            ///< empty unless it is certain to name this one header
    bool fromOptions = false;
};

class Assembler {
public:
    explicit Assembler(const ProgramSource& source) : source_(source), options_(readOptions(source))
    {
    }

    AssembledSource run()
    {
        result_.options = options_.forDriver;
        result_.ownParts = source_.parts.size();
        append(options_.preamble, {});
        for (const Define& define : options_.defines)
            macros_[define.name] = {.header = define.value, .fromOptions = true};

        for (SourcePart part : source_.parts) {
            if (const std::string* overlay =
                    part.file.empty() ? nullptr : source_.overlayOf(part.file))
                part.bytes = *overlay;
            addFile(std::move(part));
        }
        for (std::size_t i = 0; i < source_.parts.size(); ++i)
            paste(files_[i]);
        return std::move(result_);
    }

private:
    const SourcePart& partOf(const File& file) const
    {
        return result_.sources[static_cast<std::size_t>(file.source)];
    }

    File& addFile(SourcePart part)
    {
        checkSize(part.bytes.size());
        if (part.bytes.find('\0') != std::string::npos)
            throw inputError("'{}' holds zero bytes, so it is either not text or saved as UTF-16. "
                             "Save it as UTF-8.",
                             part.name);
        files_.push_back({static_cast<int>(result_.sources.size()), outlineOf(part.bytes)});
        if (!part.file.empty())
            byIdentity_.emplace(identityOf(part.file), &files_.back());
        names_.insert(part.name);
        result_.sources.push_back(std::move(part));
        return files_.back();
    }

    static void checkSize(std::size_t bytes)
    {
        if (bytes > maxSourceBytes)
            throw inputError("With its includes the program is larger than the limit of {}. Pass "
                             "large tables as arrays, and give headers include guards.",
                             formatBytes(maxSourceBytes));
    }

    /// Adds whole lines and returns how many.
    int append(std::string_view lines, AssembledSource::Span span)
    {
        if (lines.empty())
            return 0;
        checkSize(result_.text.size() + lines.size());
        span.firstLine = static_cast<int>(result_.lineStarts.size()) + 1;
        result_.spans.push_back(span);
        for (std::size_t start = 0; start < lines.size(); start = lines.find('\n', start) + 1)
            result_.lineStarts.push_back(result_.text.size() + start);
        result_.text += lines;
        return static_cast<int>(result_.lineStarts.size()) + 1 - span.firstLine;
    }

    void paste(File& file)
    {
        if (file.guarded() && std::exchange(file.seen, true))
            return;
        // A header that only includes others has no line of its own to show that it was read.
        if (!file.outline.directives.empty() && file.outline.directives.front().begin == 0 &&
            file.outline.directives.front().kind == Directive::Kind::Include && depth_ > 0)
            append("\n", {.source = file.source, .sourceLine = 1});
        branches_.back().push_back(&file);
        ++file.open;
        ++depth_;
        if (file.outline.pragmaOnce)
            append(fmt::format("#ifndef KERNELPAD_ONCE_{0}\n#define KERNELPAD_ONCE_{0}\n",
                               file.source),
                   {});

        // A guard is no real condition: after it, its contents have been seen either way.
        const auto guard = macros_.find(file.outline.guard);
        const bool ownGuard = !file.outline.guard.empty() &&
                              (guard == macros_.end() || guard->second.definer == &file);
        const std::vector<Directive>& directives = file.outline.directives;
        const std::string_view text = file.outline.text;
        std::size_t copied = 0;
        int line = 1;
        for (std::size_t i = ownGuard ? 1 : 0; i + (ownGuard ? 1 : 0) < directives.size(); ++i) {
            const Directive& directive = directives[i];
            if (directive.kind != Directive::Kind::Include) {
                follow(directive, file);
                continue;
            }
            line += append(text.substr(copied, directive.begin - copied),
                           {.source = file.source, .sourceLine = line});
            line += static_cast<int>(
                std::count(text.data() + directive.begin, text.data() + directive.end, '\n'));
            copied = directive.end;
            include(directive, file);
        }
        append(text.substr(copied), {.source = file.source, .sourceLine = line});

        if (text.ends_with("\\\n"))
            append("\n", {});
        if (file.outline.pragmaOnce)
            append("#endif\n", {});
        --depth_;
        --file.open;
    }

    void follow(const Directive& directive, const File& file)
    {
        using Kind = Directive::Kind;
        if ((directive.kind == Kind::Else || directive.kind == Kind::EndIf) &&
            branches_.size() > 1) {
            for (File* pasted : branches_.back())
                pasted->seen = false;
            branches_.pop_back();
        }
        if (directive.kind == Kind::If || directive.kind == Kind::Else)
            branches_.emplace_back();
        if (directive.kind == Kind::Define)
            define(directive, file);
        if (directive.kind == Kind::Undefine)
            undefine(directive.subject);
    }

    void define(const Directive& directive, const File& file)
    {
        Macro& macro =
            macros_.try_emplace(directive.subject, Macro{&file, directive.header}).first->second;
        if (macro.definer != &file)
            macro.definer = nullptr;
        if (macro.header != directive.header && !macro.fromOptions)
            macro.header.clear();
    }

    void undefine(const std::string& name)
    {
        if (!macros_.contains(name))
            return;
        for (File& file : files_)
            if (file.outline.guard == name)
                file.outline.guard.clear();
        if (branches_.size() == 1)
            macros_.erase(name);
        else
            macros_[name].fromOptions = false;
    }

    void include(const Directive& directive, File& includer)
    {
        const auto failIfReached = [&](const std::string& message) {
            append("#error " + message + "\n", {.source = includer.source,
                                                .sourceLine = directive.line,
                                                .column = directive.column});
        };
        const auto macro = macros_.find(directive.subject);
        const std::string header =
            macro == macros_.end() ? directive.subject : macro->second.header;
        if (header.size() < 3 || header.find_first_of("\"<") != 0 ||
            header.find('\n') != std::string::npos)
            return failIfReached("#include needs a file name in quotes, or a macro that is defined "
                                 "once as such a name");

        const auto [known, isNew] = includer.includes.try_emplace(header);
        if (isNew)
            known->second = findHeader(header, includer);
        File* const file = known->second;
        const std::string name = header.substr(1, header.size() - 2);
        if (!file)
            return failIfReached("'" + name + "' file not found");
        if (!mayPaste(*file)) {
            append(includer.outline.text.substr(directive.begin, directive.end - directive.begin),
                   {.source = includer.source, .sourceLine = directive.line});
            return;
        }
        // The second time round, a guard of an unusual form may still stop the circle.
        if (file->open >= 2)
            return failIfReached("'" + name + "' includes itself: give it an include guard");
        if (depth_ > maxIncludeDepth || ++inclusions_ > maxInclusions)
            throw inputError("At {}:{} the includes pass the limit of {} levels or {} in all. Give "
                             "each header an include guard or #pragma once.",
                             partOf(includer).name, directive.line, maxIncludeDepth,
                             formatCount(maxInclusions));
        paste(*file);
    }

    bool mayPaste(const File& file) const
    {
        const bool isPart = static_cast<std::size_t>(file.source) < result_.ownParts;
        return !source_.onlyHeaders || isPart || partOf(file).file.empty() ||
               std::ranges::count(*source_.onlyHeaders, partOf(file).file) > 0;
    }

    File* findHeader(const std::string& header, const File& includer)
    {
        const fs::path name = header.substr(1, header.size() - 2);
        const fs::path beside = partOf(includer).folder;
        std::vector<fs::path> folders = options_.includePaths;
        if (!beside.empty() || name.is_absolute())
            folders.insert(header.starts_with('"') ? folders.begin() : folders.end(), beside);

        for (const fs::path& folder : folders) {
            const fs::path identity = identityOf(folder / name);
            if (const auto known = byIdentity_.find(identity); known != byIdentity_.end())
                return known->second;
            const std::string* overlay = source_.overlayOf(identity);
            std::error_code error;
            if (!overlay && !fs::is_regular_file(identity, error))
                continue;

            const fs::path path = fs::absolute(folder / name);
            std::string shown = (fs::path(partOf(includer).name).parent_path() / name)
                                    .lexically_normal()
                                    .generic_string();
            if (folder != beside || names_.contains(shown))
                shown = identity.generic_string();
            return &addFile(
                {shown, overlay ? *overlay : readSourceFile(path), path.parent_path(), identity});
        }
        return findBuiltInHeader(name.generic_string());
    }

    File* findBuiltInHeader(const std::string& name)
    {
        constexpr std::string_view prefix = "kernelpad/";
        const BuiltInFile* found =
            name.starts_with(prefix) ? findBuiltInFile(name.substr(prefix.size())) : nullptr;
        if (!found)
            return nullptr;
        File*& file = builtIn_[name];
        if (!file)
            file = &addFile({name, std::string(found->text)});
        return file;
    }

    const ProgramSource& source_;
    SourceOptions options_;
    AssembledSource result_;
    std::deque<File> files_;
    std::map<fs::path, File*> byIdentity_;
    std::map<std::string, File*> builtIn_;
    std::set<std::string> names_;
    std::map<std::string, Macro> macros_;
    /// The files pasted in each open #if branch, outermost first.
    std::vector<std::vector<File*>> branches_{1};
    std::size_t depth_ = 0;
    std::size_t inclusions_ = 0;
};

} // namespace

AssembledSource assemble(const ProgramSource& source)
{
    return Assembler(source).run();
}

} // namespace kernelpad
