# kernelpad_compile_by_folder(TARGET): with CMAKE_UNITY_BUILD, the sources of each folder are
# compiled as one, so that their headers are read and optimised once. File-local names must
# therefore differ within a folder. A source with properties of its own stays apart.
function(kernelpad_compile_by_folder target)
    set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "\\.cpp$")
    foreach(source ${sources})
        cmake_path(GET source PARENT_PATH folder)
        cmake_path(GET folder FILENAME folder)
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
    endforeach()
endfunction()

# kernelpad_optimise_lightly(TARGET): for code that only passes work on and has no loop over an
# array's elements. It runs no slower for it, and compiles in two thirds of the time.
function(kernelpad_optimise_lightly target)
    target_compile_options(${target} PRIVATE
        $<$<AND:$<CONFIG:Release>,$<CXX_COMPILER_ID:GNU,Clang>>:-O1>)
endfunction()

# kernelpad_optimise_fully(TARGET): for code that runs at each simulated access. Unoptimised, checks
# run into their time limits; and GCC inlines little of position-independent code unless it is told.
function(kernelpad_optimise_fully target)
    target_compile_options(${target} PRIVATE
        $<$<CXX_COMPILER_ID:GNU,Clang>:-O2 -fno-semantic-interposition>)
endfunction()

# kernelpad_add_layer(NAME): the current folder as the static library Kernelpad::NAME.
#
# Its headers are reached as <kernelpad/NAME/...> through an include folder that holds this layer
# alone, so including a layer that a target doesn't link is a compile error.
function(kernelpad_add_layer name)
    set(target kernelpad_${name})
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
    add_library(${target} STATIC ${sources})
    kernelpad_compile_by_folder(${target})
    add_library(Kernelpad::${name} ALIAS ${target})
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})

    set(root ${CMAKE_CURRENT_BINARY_DIR}/include)
    file(MAKE_DIRECTORY ${root}/kernelpad)
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${root}/kernelpad/${name} SYMBOLIC)
    target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${root}>)
    target_compile_features(${target} PUBLIC cxx_std_20)
    target_link_libraries(${target} PRIVATE fmt::fmt $<BUILD_INTERFACE:kernelpad_warnings>)
endfunction()

# kernelpad_use_moc(TARGET): AUTOMOC, which by itself overlooks a source that a glob has just found.
function(kernelpad_use_moc target)
    set_target_properties(${target} PROPERTIES AUTOMOC ON)
    file(REMOVE ${CMAKE_CURRENT_BINARY_DIR}/${target}_autogen/timestamp)
endfunction()

# kernelpad_add_folders(A B ...): add_subdirectory for each, lowest layer first.
macro(kernelpad_add_folders)
    foreach(folder ${ARGN})
        add_subdirectory(${folder})
    endforeach()
endmacro()
