add_executable(print-advice print_advice.cpp)
target_include_directories(print-advice PRIVATE ..)
target_link_libraries(print-advice PRIVATE Kernelpad::model kernelpad_warnings)
