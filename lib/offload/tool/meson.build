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
  # Its time goes on files and on the driver's compiler.
  'override_options': library_options + 'optimization=0',
  'build_by_default': not meson.is_subproject(),
}

# The tool is made of the library's insides, and has to run on the build machine.
offload_tool = disabler()
if not meson.is_cross_build()
  offload_tool = executable(
    'oclpp-offload',
    tool_sources,
    objects: oclpp_lib.extract_all_objects(recursive: false),
    dependencies: lib_deps,
    kwargs: tool_settings,
    install: for_developers,
  )
  meson.override_find_program('oclpp-offload', offload_tool)
  # A forced fallback would lead back to this very subproject.
elif not (meson.is_subproject() and get_option('wrap_mode') == 'forcefallback')
  offload_tool = find_program('oclpp-offload', native: true, required: false)
endif

if not offload_tool.found() and add_languages('cpp', native: true, required: false)
  native_headers = dependency('OpenCL-Headers', native: true, required: false)
  if native_headers.found() or meson.get_compiler('cpp', native: true).has_header('CL/cl.h')
    offload_tool = executable(
      'oclpp-offload',
      tool_sources,
      lib_sources,
      dependencies: [native_headers, dependency('threads', native: true), dependency('dl', native: true, required: false)],
      kwargs: tool_settings,
      native: true,
    )
    meson.override_find_program('oclpp-offload', offload_tool)
  endif
endif
if not offload_tool.found()
  warning(
    'There is no oclpp-offload for the build machine. Put an installed one in PATH, or give that machine a C++',
    'compiler and the OpenCL headers (Debian and Ubuntu: g++ opencl-c-headers).',
  )
  subdir_done()
endif

# For a parent project: subproject('oclpp').get_variable('embed').process('blur.cl') makes blur.cl.hpp.
embed = generator(
  offload_tool,
  output: '@PLAINNAME@.hpp',
  depfile: '@PLAINNAME@.d',
  arguments: ['embed', '@INPUT@', '-o', '@OUTPUT@', '--depfile', '@DEPFILE@', '@EXTRA_ARGS@'],
)
