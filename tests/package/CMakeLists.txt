# The library's examples are read from the pages of docs/ themselves, so that they can't drift.
# The one with a main() is the hello program; each other becomes a function of guide.cpp.

set(rest "")
foreach(page library operations reductions)
    set(file ${PROJECT_SOURCE_DIR}/docs/${page}.md)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    file(READ ${file} text)
    string(APPEND rest "${text}")
endforeach()
set(EXAMPLES "")
while(rest MATCHES "```cpp\n([^`]*)```(.*)")
    set(EXAMPLE "${CMAKE_MATCH_1}")
    set(rest "${CMAKE_MATCH_2}")
    if(EXAMPLE MATCHES "int main\\(")
        file(CONFIGURE OUTPUT hello.cpp CONTENT "@EXAMPLE@" @ONLY)
    else()
        string(APPEND EXAMPLES "+[](const Context& context, const Queue& queue) {\n${EXAMPLE}},\n")
    endif()
endwhile()
configure_file(guide.cpp.in guide.cpp @ONLY)

add_executable(test-guide ${CMAKE_CURRENT_BINARY_DIR}/guide.cpp)
target_link_libraries(test-guide PRIVATE Kernelpad::ops kernelpad_warnings)
target_compile_options(test-guide PRIVATE -O0)
add_test(NAME package.guide COMMAND test-guide)

foreach(route install fetch)
    add_test(NAME package.${route} COMMAND ${CMAKE_COMMAND}
        -DROUTE=${route} -DCHECKOUT=${PROJECT_SOURCE_DIR} -DBUILD=${PROJECT_BINARY_DIR}
        -DHELLO=${CMAKE_CURRENT_BINARY_DIR}/hello.cpp -DGENERATOR=${CMAKE_GENERATOR}
        -DCOMPILER=${CMAKE_CXX_COMPILER} "-DFLAGS=${CMAKE_CXX_FLAGS}" -DCCACHE=${KERNELPAD_CCACHE}
        -P ${CMAKE_CURRENT_SOURCE_DIR}/build_hello.cmake)
endforeach()

set_tests_properties(package.guide package.install package.fetch PROPERTIES
    TIMEOUT 900 ENVIRONMENT POCL_CACHE_DIR=${PROJECT_BINARY_DIR}/pocl-cache)

add_test(NAME package.application
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run-installed ${CMAKE_COMMAND}
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties(package.application PROPERTIES
    TIMEOUT 1800 ENVIRONMENT POCL_CACHE_DIR=${PROJECT_BINARY_DIR}/pocl-cache)
