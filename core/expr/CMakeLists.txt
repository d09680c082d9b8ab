find_package(pegtl 3 REQUIRED)

kernelpad_add_layer(expr)
target_link_libraries(kernelpad_expr PUBLIC Kernelpad::model PRIVATE taocpp::pegtl)
