# Finds OpenCL. Building needs only its headers; the loader is for programs that call it themselves.
# Either may come from another subproject.
opencl_loader = dependency('OpenCL', required: false, allow_fallback: true)
if not opencl_loader.found() and host_machine.system() == 'darwin'
  opencl_loader = dependency('appleframeworks', modules: 'OpenCL', required: false)
elif not opencl_loader.found()
  opencl_loader = cpp.find_library('OpenCL', required: false)
endif
opencl_headers = dependency('OpenCL-Headers', required: false, allow_fallback: true)

# The compiler's checks can't use what another subproject builds.
system_opencl_deps = []
built_by_parent = []
foreach name, dep : {'loader': opencl_loader, 'headers': opencl_headers}
  if dep.found() and dep.type_name() == 'internal'
    built_by_parent += name
  else
    system_opencl_deps += dep
  endif
endforeach
has_opencl = built_by_parent.length() > 0
foreach header : ['CL/cl.h', 'OpenCL/opencl.h']
  has_opencl = has_opencl or cpp.check_header(header, dependencies: system_opencl_deps)
endforeach
if not has_opencl
  error('The OpenCL headers are missing (Debian and Ubuntu: opencl-c-headers).')
endif

opencl_dep = declare_dependency(dependencies: [opencl_headers, opencl_loader])
opencl_headers_dep = declare_dependency(
  dependencies: [opencl_headers, opencl_loader.found() ? opencl_loader.partial_dependency(compile_args: true, includes: true) : []],
)

# What the library itself is built with. The parent's loader may be the only one, so that is linked.
driver_dep = opencl_headers_dep
driver_args = []
if 'loader' in built_by_parent
  driver_dep = declare_dependency(
    dependencies: opencl_dep,
    link_args: cpp.get_supported_link_arguments('-Wl,--export-dynamic-symbol=cl*'),
  )
  driver_args = ['-DOCLPP_LOADER_OF_PARENT']
endif

# Only <oclpp/core.hpp> needs CLHPP. Debian 12 describes it for CMake alone, so the header may have to do.
clhpp_dep = dependency('OpenCL-CLHPP', method: 'pkg-config', required: false)
has_clhpp = clhpp_dep.found() or cpp.has_header('CL/opencl.hpp', dependencies: system_opencl_deps)
