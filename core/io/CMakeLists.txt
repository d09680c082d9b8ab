find_package(FastFloat REQUIRED)
find_package(TIFF REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(libzip REQUIRED IMPORTED_TARGET GLOBAL libzip)
# Static if it can be: a driver that needs a newer one, as PoCL 7 does, won't load beside ours.
find_library(KERNELPAD_TURBOJPEG NAMES libturbojpeg.a turbojpeg REQUIRED)

kernelpad_add_layer(io)
target_link_libraries(kernelpad_io
    PUBLIC Kernelpad::model
    PRIVATE Qt6::Core Qt6::Gui FastFloat::fast_float PkgConfig::libzip TIFF::TIFF
            ${KERNELPAD_TURBOJPEG})

# The room "reader" is a program of its own.
get_target_property(sources kernelpad_io SOURCES)
list(FILTER sources EXCLUDE REGEX "/io/reader/[^/]*$")
set_target_properties(kernelpad_io PROPERTIES SOURCES "${sources}")
add_subdirectory(reader)
add_dependencies(kernelpad_io kernelpad-reader)
