# The library for other programs: no Qt.
kernelpad_add_folders(model measure compute ops)

if(KERNELPAD_BUILD_APPS)
    kernelpad_add_folders(expr io notebook benchmark trace simulator protocol runner engine export
                          intercept capture lessons)
endif()
