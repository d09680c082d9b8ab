kernelpad_add_layer(engine)
target_link_libraries(kernelpad_engine PUBLIC Kernelpad::protocol Kernelpad::ops)

qt_add_resources(kernelpad_engine python PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources
                 FILES ${PROJECT_SOURCE_DIR}/resources/python/serve.py)
