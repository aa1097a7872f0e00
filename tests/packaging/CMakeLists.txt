# An outsider's project, for building.sh.
cmake_minimum_required(VERSION 3.13)
project(outsider C)

find_package(hmsx 0.1 REQUIRED)

add_executable(client client.c)
target_link_libraries(client PRIVATE hmsx::hmsx m)

file(GLOB plugin_sources mine/*.c)
add_library(hmsx-mine MODULE ${plugin_sources})
set_target_properties(hmsx-mine PROPERTIES PREFIX "" C_VISIBILITY_PRESET hidden)
target_link_libraries(hmsx-mine PRIVATE hmsx::plugin m)
