kernelpad_add_tests(Kernelpad::io)

find_package(OpenCL REQUIRED)
add_executable(captured-program program.c)
target_link_libraries(captured-program PRIVATE OpenCL::OpenCL Threads::Threads)
add_dependencies(test-capture kernelpad-cli captured-program)
