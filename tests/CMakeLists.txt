find_package(Qt6 REQUIRED COMPONENTS Test)
find_package(rapidcheck REQUIRED)
# Qt would define this checkout's paths for every test, and no other checkout could share its ccache.
set_target_properties(Qt6::Test PROPERTIES INTERFACE_COMPILE_DEFINITIONS QT_TESTLIB_LIB)

add_library(kernelpad_test_support STATIC support/main.cpp)
target_include_directories(kernelpad_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(kernelpad_test_support
    PUBLIC Kernelpad::model Qt6::Test rapidcheck fmt::fmt kernelpad_warnings)

# kernelpad_add_tests(LIBRARY...): the current folder's sources as the program test-FOLDER, and
# each NAME_test.cpp in it as the CTest test FOLDER.NAME.
function(kernelpad_add_tests)
    cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME folder)
    set(target test-${folder})
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
    add_executable(${target} ${sources})
    kernelpad_use_moc(${target})
    target_link_libraries(${target} PRIVATE kernelpad_test_support ${ARGN})
    # Test code gains nothing from the optimiser, and takes three times as long to build with it.
    target_compile_options(${target} PRIVATE -O0)
    kernelpad_compile_by_folder(${target})

    list(FILTER sources INCLUDE REGEX "_test\\.cpp$")
    foreach(source ${sources})
        cmake_path(GET source STEM stem)
        string(REGEX REPLACE "_test$" "" name ${stem})
        add_test(NAME ${folder}.${name} COMMAND ${target} ${name}
                 WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
        set_tests_properties(${folder}.${name} PROPERTIES TIMEOUT 600)
    endforeach()
endfunction()

file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
list(TRANSFORM folders REPLACE "/.*" "")
kernelpad_add_folders(${folders})
