# kernelpad_add_layer(NAME): the current folder as the static library Kernelpad::NAME.
#
# Its headers are reached as <kernelpad/NAME/...> through an include folder that holds this layer
# alone, so including a layer that a target doesn't link is a compile error.
function(kernelpad_add_layer name)
    set(target kernelpad_${name})
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
    add_library(${target} STATIC ${sources})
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
