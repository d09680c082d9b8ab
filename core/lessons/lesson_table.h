#pragma once

#include <kernelpad/lessons/lesson.h>
#include <kernelpad/notebook/file/toml_reader.h>

namespace kernelpad {

/// Reads the keys of a file's [lesson] table. `notebook` is what stands above it. Errors are of
/// kind Input, and name the line.
Lesson readLessonTable(const toml_reader::Entry& table, Notebook notebook);

} // namespace kernelpad
