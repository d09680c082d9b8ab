find_package(ZLIB REQUIRED)
pkg_check_modules(hdf5 REQUIRED IMPORTED_TARGET hdf5)
pkg_check_modules(matio REQUIRED IMPORTED_TARGET matio)
# Debian's matio.pc names folders that don't exist, which CMake would refuse.
set_target_properties(PkgConfig::matio PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "")

file(GLOB sources CONFIGURE_DEPENDS *.cpp *.h)
add_executable(kernelpad-reader ${sources})
kernelpad_compile_by_folder(kernelpad-reader)
kernelpad_optimise_lightly(kernelpad-reader)
target_link_libraries(kernelpad-reader PRIVATE
    Kernelpad::model PkgConfig::hdf5 PkgConfig::matio ZLIB::ZLIB Threads::Threads fmt::fmt
    kernelpad_warnings)
