#pragma once

#include <kernelpad/notebook/values/workspace.h>

namespace kernelpad {

/// Thrown where an expression reads an array's elements, but the steps that make them haven't run.
struct NeedsRun {};

/// The names in a step or a check: the workspace's, loop counters, and arrays as they are now.
class StepScope : public expr::Scope {
public:
    using Contents = std::function<Array(const ArrayDef&)>;

    /// Without `current`, reading an array other than as `a.before` throws NeedsRun.
    explicit StepScope(const Workspace& workspace, Contents current = {})
        : workspace_(&workspace), current_(std::move(current))
    {
    }

    const Workspace& workspace() const { return *workspace_; }
    void define(const std::string& name, std::size_t value);

    expr::Value evaluate(const std::string& text) const;
    /// A whole number from 0 up; `what` starts the error's message.
    std::size_t size(const std::string& text, std::string_view what) const;

    /// Throws if the text doesn't parse or names what isn't there. It reads no array.
    void checkNames(const std::string& text, bool perElement) const;

    std::optional<expr::Value> number(const std::string& name) const override;
    std::optional<Shape> shape(const std::string& name) const override;
    Array array(const std::string& name, bool before) const override;
    std::vector<std::string> names() const override;

private:
    const Workspace* workspace_;
    Contents current_;
    std::map<std::string, std::int64_t> numbers_;
};

/// Runs `action`, and adds its error to `problems`. False if it failed or has to wait for a run.
bool attempt(std::vector<Problem>& problems, const Place& place,
             const std::function<void()>& action);

} // namespace kernelpad
