tool_sources = files(
  'command_line.cpp',
  'device_pass.cpp',
  'host_pass.cpp',
  'kernel_file.cpp',
  'main.cpp',
  'manifest.cpp',
  'metadata_pass.cpp',
  'outputs.cpp',
  'spirv_tools.cpp',
)
tool_settings = {
  'include_directories': [public_include, include_directories('../..')],
  'cpp_args': lib_common_args,
  'override_options': ['cpp_std=c++20'],
}

# The tool is made of the library's insides, and has to run on the build machine.
if not meson.is_cross_build()
  offload_tool = executable(
    'oclpp-offload',
    tool_sources,
    objects: oclpp_lib.extract_all_objects(recursive: false),
    dependencies: lib_deps,
    kwargs: tool_settings,
    install: true,
  )
  meson.override_find_program('oclpp-offload', offload_tool)
  subdir_done()
endif

# A forced fallback would lead back to this very subproject.
if meson.is_subproject() and get_option('wrap_mode') == 'forcefallback'
  offload_tool = disabler()
else
  offload_tool = find_program('oclpp-offload', native: true, required: false)
endif
if offload_tool.found()
  subdir_done()
endif

if add_languages('cpp', native: true, required: false)
  native_opencl = dependency('OpenCL', native: true, required: false)
  if native_opencl.found()
    offload_tool = executable(
      'oclpp-offload',
      tool_sources,
      lib_sources,
      dependencies: [native_opencl, dependency('threads', native: true), dependency('dl', native: true, required: false)],
      kwargs: tool_settings,
      native: true,
    )
    meson.override_find_program('oclpp-offload', offload_tool)
    subdir_done()
  endif
endif
warning(
  'There is no oclpp-offload for the build machine. Put an installed one in PATH, or give that machine a C++',
  'compiler and OpenCL (Debian and Ubuntu: g++ opencl-c-headers ocl-icd-opencl-dev).',
)
