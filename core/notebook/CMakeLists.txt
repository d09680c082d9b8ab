find_package(tomlplusplus REQUIRED)

kernelpad_add_layer(notebook)
kernelpad_optimise_lightly(kernelpad_notebook)
target_link_libraries(kernelpad_notebook
    PUBLIC Kernelpad::model Kernelpad::expr Kernelpad::io
    PRIVATE tomlplusplus::tomlplusplus)
