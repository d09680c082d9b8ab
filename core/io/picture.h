#pragma once

#include <kernelpad/model/arrays/array.h>

// What the formats of pictures share.

namespace kernelpad::io {

/// (height, width), or (height, width, channels) where there are several.
Shape pictureShape(std::size_t height, std::size_t width, std::size_t channels);

/// A picture as it is meant to be seen. `orientation` is the code of TIFF and EXIF, from 1 for
/// upright to 8; any other changes nothing.
Array upright(const Array& picture, int orientation);

} // namespace kernelpad::io
