# Compiled with the tests so that it keeps up with the API. tests/fuzz/run links and runs it.
add_library(fuzz-readers OBJECT readers.cpp)
target_link_libraries(fuzz-readers PRIVATE Kernelpad::io kernelpad_warnings)
add_library(fuzz-notebook OBJECT notebook.cpp)
target_link_libraries(fuzz-notebook PRIVATE Kernelpad::notebook kernelpad_warnings)
