add_executable(stencil main.c)
target_link_libraries(stencil points)
