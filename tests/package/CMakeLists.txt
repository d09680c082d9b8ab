# add_guide_test(NAME PAGE...): compiles and runs the library examples in these Markdown pages.
# The one with a main() becomes NAME-hello.cpp; each other becomes a function of NAME.cpp.
function(add_guide_test name)
    set(rest "")
    foreach(page ${ARGN})
        set(file ${PROJECT_SOURCE_DIR}/${page})
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
        file(READ ${file} text)
        string(APPEND rest "${text}")
    endforeach()
    set(EXAMPLES "")
    while(rest MATCHES "```cpp\n([^`]*)```(.*)")
        set(EXAMPLE "${CMAKE_MATCH_1}")
        set(rest "${CMAKE_MATCH_2}")
        if(EXAMPLE MATCHES "int main\\(")
            file(CONFIGURE OUTPUT ${name}-hello.cpp CONTENT "@EXAMPLE@" @ONLY)
        else()
            string(APPEND EXAMPLES
                   "+[](const Context& context, const Queue& queue) {\n${EXAMPLE}},\n")
        endif()
    endwhile()
    configure_file(guide.cpp.in ${name}.cpp @ONLY)
    add_example_test(${name})
endfunction()

function(add_example_test name)
    add_executable(test-${name} ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
    target_link_libraries(test-${name} PRIVATE Kernelpad::ops kernelpad_warnings)
    target_compile_options(test-${name} PRIVATE -O0)
    add_test(NAME package.${name} COMMAND test-${name})
    set_tests_properties(package.${name} PROPERTIES
        TIMEOUT 900 ENVIRONMENT POCL_CACHE_DIR=${PROJECT_BINARY_DIR}/pocl-cache)
endfunction()

# The examples are read from the manual itself, so that they can't drift.
add_guide_test(guide docs/library.md docs/operations.md docs/reductions.md docs/primitives.md)
add_guide_test(released tests/data/released/library-examples.md)
add_example_test(released-hello)

foreach(route install fetch)
    add_test(NAME package.${route} COMMAND ${CMAKE_COMMAND}
        -DROUTE=${route} -DCHECKOUT=${PROJECT_SOURCE_DIR} -DBUILD=${PROJECT_BINARY_DIR}
        -DHELLO=${CMAKE_CURRENT_BINARY_DIR}/guide-hello.cpp -DGENERATOR=${CMAKE_GENERATOR}
        -DCOMPILER=${CMAKE_CXX_COMPILER} "-DFLAGS=${CMAKE_CXX_FLAGS}" -DCCACHE=${KERNELPAD_CCACHE}
        -P ${CMAKE_CURRENT_SOURCE_DIR}/build_hello.cmake)
endforeach()

set_tests_properties(package.install package.fetch PROPERTIES
    TIMEOUT 900 ENVIRONMENT POCL_CACHE_DIR=${PROJECT_BINARY_DIR}/pocl-cache)

add_test(NAME package.application
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run-installed ${CMAKE_COMMAND} ${PROJECT_BINARY_DIR}
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties(package.application PROPERTIES
    TIMEOUT 1800 ENVIRONMENT POCL_CACHE_DIR=${PROJECT_BINARY_DIR}/pocl-cache)
