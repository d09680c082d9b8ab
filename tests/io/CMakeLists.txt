find_package(TIFF REQUIRED)
kernelpad_add_tests(Kernelpad::io Qt6::Gui TIFF::TIFF)
