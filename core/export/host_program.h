#pragma once

#include <kernelpad/protocol/report.h>

// The OpenCL calls behind a notebook, as a program. The Host tab shows it, and an export saves it.

namespace kernelpad::host {

enum class Language { Python, Cpp };

/// The part of a host program that a section belongs to.
enum class Stage {
    Parameters,
    Platform,
    Device,
    Context,
    Queue,
    Inputs,
    Buffers,
    Upload,
    Build,
    Loop,
    Arguments,
    Launch,
    LoopEnd,
    ReadBack,
    Checks,
};

/// One line of code.
struct Line {
    std::string text;
    Place cell; ///< the cell that it comes from, or the whole notebook
};

/// A group of lines under one comment.
struct Section {
    Stage stage = Stage::Parameters;
    std::string title;    ///< safe in a comment, like `sentence`
    std::string sentence; ///< what the calls do, for a learner
    Place cell;
    int depth = 0; ///< the number of loops around it
    std::vector<Line> lines;
};

/// A file that the program reads: text, or else an array.
struct DataFile {
    std::string name;
    std::string text;
    std::optional<Array> array;
};

/// Which kind of program to write, and for which kernels and device.
struct Form {
    Language language = Language::Python;
    bool jupyter = false; ///< in Python cells, with `source` among them
    std::string source;   ///< the kernels, with their includes in place
    std::string device;   ///< a selector, for when the command line has none
};

/// A whole host program, before it is laid out as a file or as Jupyter cells.
struct Program {
    Language language = Language::Python;
    std::string title;
    std::string notes;
    std::vector<Section> sections;
    std::vector<DataFile> files;
};

/// `report` is of an inspection or a run of this notebook, which found no fault before the steps.
/// It evaluates nothing and reads no file. Throws a ProblemError at a cell that the language can't
/// express.
Program writeProgram(const Notebook& notebook, const RunReport& report, const Form& form);

/// The lines of main.py or main.cpp. Each section starts with a comment, which is broken at
/// `commentWidth`, and whose first line's index is put in `starts`.
struct Listing {
    std::vector<Line> lines;
    std::vector<std::size_t> starts;

    std::string text() const;
};

Listing listingOf(const Program& program, std::size_t commentWidth = 96);

/// What the section's calls took in this run, if it measured them. All launches' arguments are
/// timed together.
std::optional<double> secondsOf(const Section& section, const RunReport& run);

} // namespace kernelpad::host
