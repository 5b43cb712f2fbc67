# The functions that run oclpp-offload for a target. They need CMake 3.20, or 3.15 with Ninja.
cmake_policy(PUSH)
cmake_policy(VERSION 3.15...3.25)

# oclpp_embed(TARGET FILE.cl... [OPTIONS OPTION...])
# For each FILE.cl, the target can include FILE.cl.hpp, which has it as the text oclpp::embedded::FILE_cl.
function(oclpp_embed target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" OPTIONS)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}.oclpp")
  file(MAKE_DIRECTORY "${folder}")
  foreach(file IN LISTS arg_UNPARSED_ARGUMENTS)
    get_filename_component(file "${file}" ABSOLUTE)
    get_filename_component(name "${file}" NAME)
    add_custom_command(
      OUTPUT "${folder}/${name}.hpp"
      COMMAND oclpp::offload embed "${file}" -o "${folder}/${name}.hpp" --depfile "${folder}/${name}.d" ${arg_OPTIONS}
      DEPENDS "${file}" oclpp::offload
      DEPFILE "${folder}/${name}.d"
      VERBATIM)
    string(MAKE_C_IDENTIFIER "${target}_embed_${name}" step)
    add_custom_target(${step} DEPENDS "${folder}/${name}.hpp")
    add_dependencies(${target} ${step})
  endforeach()
  target_include_directories(${target} PRIVATE "${folder}")
endfunction()

# oclpp_offload(TARGET FILE.cl... [NAME NAME] [STRICT] [OPTIONS OPTION...])
# Runs the three passes over the sources that the target has so far, and adds the bundle to it. NAME is the
# bundle's, by default the target's. The OPTIONS are the device pass's.
function(oclpp_offload target)
  cmake_parse_arguments(PARSE_ARGV 1 arg STRICT NAME OPTIONS)
  if(NOT arg_NAME)
    string(MAKE_C_IDENTIFIER "${target}" arg_NAME)
  endif()
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}.oclpp")
  set(stem "${folder}/${arg_NAME}")
  file(MAKE_DIRECTORY "${folder}")
  set(files "")
  foreach(file IN LISTS arg_UNPARSED_ARGUMENTS)
    get_filename_component(file "${file}" ABSOLUTE)
    list(APPEND files "${file}")
  endforeach()
  set(strict "")
  if(arg_STRICT)
    set(strict --strict)
  endif()

  # The same sources are compiled once more as the target's are, but without the bundle.
  set(metadata ${target}_oclpp_metadata)
  get_target_property(sources ${target} SOURCES)
  add_library(${metadata} STATIC EXCLUDE_FROM_ALL ${sources})
  set_target_properties(${metadata} PROPERTIES INTERPROCEDURAL_OPTIMIZATION OFF)
  foreach(property CXX_STANDARD CXX_EXTENSIONS)
    get_target_property(value ${target} ${property})
    if(NOT value MATCHES NOTFOUND)
      set_target_properties(${metadata} PROPERTIES ${property} "${value}")
    endif()
  endforeach()
  target_compile_features(${metadata} PRIVATE cxx_std_20)
  target_include_directories(${metadata} PRIVATE "$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>")
  target_compile_definitions(${metadata} PRIVATE "$<FILTER:$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>,EXCLUDE,^OCLPP_OFFLOAD_BUNDLE=>")
  target_compile_options(${metadata} PRIVATE "$<TARGET_PROPERTY:${target},COMPILE_OPTIONS>" "$<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O0;-fno-lto>")
  get_target_property(steps ${target} MANUALLY_ADDED_DEPENDENCIES)
  if(steps)
    add_dependencies(${metadata} ${steps})
  endif()

  add_custom_command(
    OUTPUT "${stem}.manifest"
    COMMAND oclpp::offload metadata "$<TARGET_FILE:${metadata}>" -o "${stem}.manifest"
    DEPENDS ${metadata} oclpp::offload
    VERBATIM)
  add_custom_command(
    OUTPUT "${stem}.bundle"
    COMMAND oclpp::offload device "${stem}.manifest" ${files} -o "${stem}.bundle" --depfile "${stem}.d" ${arg_OPTIONS}
    DEPENDS "${stem}.manifest" ${files} oclpp::offload
    DEPFILE "${stem}.d"
    VERBATIM)
  add_custom_command(
    OUTPUT "${stem}.offload.cpp" "${stem}.offload.hpp"
    COMMAND oclpp::offload host "${stem}.bundle" -o "${folder}" ${strict}
    DEPENDS "${stem}.bundle" oclpp::offload
    VERBATIM)
  target_sources(${target} PRIVATE "${stem}.offload.cpp" "${stem}.offload.hpp")
  target_include_directories(${target} PRIVATE "${folder}")
  target_compile_definitions(${target} PRIVATE OCLPP_OFFLOAD_BUNDLE=${arg_NAME})
endfunction()

cmake_policy(POP)
