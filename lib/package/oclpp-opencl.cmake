# Sets _oclpp_headers to the folders of OpenCL's headers, if there are any. Sets _oclpp_loader to what offers the
# loader, if there is one, in such a way that only a program that calls it comes to depend on it.
# The parent project's own OpenCL::Headers and OpenCL::OpenCL come first.
if(NOT TARGET OpenCL::OpenCL)
  find_package(OpenCL QUIET)
endif()

set(_oclpp_headers "")
if(NOT TARGET OpenCL::OpenCL AND NOT TARGET OpenCL::Headers)
  find_path(OpenCL_INCLUDE_DIR CL/cl.h)
endif()
foreach(_oclpp_target OpenCL::OpenCL OpenCL::Headers)
  if(TARGET ${_oclpp_target})
    # An imported target may be unknown in the parent's folder, so its values are taken here.
    get_target_property(_oclpp_imported ${_oclpp_target} IMPORTED)
    get_target_property(_oclpp_headers ${_oclpp_target} INTERFACE_INCLUDE_DIRECTORIES)
    if(NOT _oclpp_imported OR NOT _oclpp_headers)
      set(_oclpp_headers "$<TARGET_PROPERTY:${_oclpp_target},INTERFACE_INCLUDE_DIRECTORIES>")
    endif()
  endif()
endforeach()
if(NOT _oclpp_headers AND OpenCL_INCLUDE_DIR)
  set(_oclpp_headers "${OpenCL_INCLUDE_DIR}")
endif()
set(_oclpp_no_headers "The OpenCL headers are missing (Debian and Ubuntu: opencl-c-headers).")

set(_oclpp_loader "")
if(TARGET OpenCL::OpenCL)
  set(_oclpp_loader OpenCL::OpenCL)
  get_target_property(_oclpp_loader_file OpenCL::OpenCL IMPORTED_LOCATION)
  # It is one item, since CMake moves flags away from the libraries between them.
  if(_oclpp_loader_file AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
    set(_oclpp_loader "-Wl,--push-state,--as-needed \"${_oclpp_loader_file}\" -Wl,--pop-state")
  elseif(_oclpp_loader_file)
    set(_oclpp_loader "${_oclpp_loader_file}")
  endif()
endif()
