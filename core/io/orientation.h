#pragma once

#include <kernelpad/model/arrays/array.h>

namespace kernelpad::io {

/// A picture as it is meant to be seen. `orientation` is the code of TIFF and EXIF, from 1 for
/// upright to 8; any other changes nothing.
Array upright(const Array& picture, int orientation);

} // namespace kernelpad::io
