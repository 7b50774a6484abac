cmake_minimum_required(VERSION 3.20)
project(embed_kernel C)

find_program(VULCL vulcl REQUIRED)

# Compiles NAME.cl into a header that defines `NAME_spv`, and again whenever a file that it includes changes.
function(target_kernel target source)
  cmake_path(GET source STEM name)
  set(header ${CMAKE_CURRENT_BINARY_DIR}/${name}.h)
  add_custom_command(
    OUTPUT ${header}
    COMMAND ${VULCL} ${CMAKE_CURRENT_SOURCE_DIR}/${source} ${ARGN} --output-format=header -MD -o ${header}
    DEPENDS ${source}
    DEPFILE ${header}.d
    VERBATIM)
  target_sources(${target} PRIVATE ${header})
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endfunction()

add_executable(host host.c)
target_kernel(host scale.cl --target=vulkan1.1)
