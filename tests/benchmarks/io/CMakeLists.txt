add_executable(bench-io main.cpp)
target_link_libraries(bench-io PRIVATE Kernelpad::io Qt6::Core fmt::fmt kernelpad_warnings)
target_compile_definitions(bench-io PRIVATE NUMPY_PEER="${CMAKE_CURRENT_SOURCE_DIR}/peer.py")
