#pragma once

#include <kernelpad/notebook/notebook.h>

#include <functional>

// A variant shares with the notebook each part that it doesn't replace. The notebook's own program
// and steps count as one more variant, whose name is empty.

namespace kernelpad {

/// True for a variant with no parts. It only gives a name to the notebook's own program and steps.
bool replacesNothing(const VariantDef& variant);

/// Never empty. The first name is "", for the notebook's own variant. That is left out if another
/// variant replaces nothing or is called "main", or if only the variants have a program or steps.
std::vector<std::string> variantNames(const Notebook& notebook);

/// Whether the notebook or any variant has this parameter.
bool hasParamAnywhere(const Notebook& notebook, const std::string& name);

/// The name, or "main" for the notebook's own.
std::string variantTitle(const std::string& name);

/// The notebook with the variant's parts in place of its own, and no variants. An empty name is the
/// first of `variantNames`. Throws a Usage error that lists the variants if there is no such one.
Notebook withVariant(Notebook notebook, const std::string& name);

/// Has `change` edit the notebook as `withVariant` shows it, and puts each part back where it came
/// from. A new parameter is shared, and a new name is followed through all variants.
void editVariant(Notebook& notebook, const std::string& name,
                 const std::function<void(Notebook&)>& change);

/// Adds a variant with its own copy of this one's program and steps, and returns it.
VariantDef& copyVariant(Notebook& notebook, const std::string& name);

/// Throws an Input error if `to` is taken or is no name.
void renameVariant(Notebook& notebook, const std::string& from, const std::string& to);

/// A notebook with no program or steps of its own takes over those of its last variant.
void removeVariant(Notebook& notebook, const std::string& name);

} // namespace kernelpad
