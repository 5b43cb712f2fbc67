# A driver that does nothing, for counting what a launch costs on the host.
null_driver = shared_module('null_driver', 'null_driver.cpp', dependencies: opencl_headers_dep)
configure_file(input: 'null.icd.in', output: 'null.icd', configuration: {'library': null_driver.full_path()})
null_env = {'OCL_ICD_VENDORS': meson.current_build_dir(), 'OCL_ICD_FILENAMES': null_driver.full_path(), 'OCLPP_DEVICE': 'null', 'OCLPP_CACHE': '0'}

# Loader layers, which need the headers' folder for the list of functions.
opencl_folder = '/usr/include'
foreach dep : system_opencl_deps
  if dep.found() and dep.type_name() == 'pkgconfig'
    opencl_folder = dep.get_variable('includedir', default_value: opencl_folder)
  endif
endforeach
has_layers = import('fs').exists(opencl_folder / 'CL/cl_layer.h')
if has_layers and meson.can_run_host_binaries()
  probe = cpp.run(files('loader_has_layers.cpp'), dependencies: system_opencl_deps + dependency('dl'), name: 'loader has layers')
  has_layers = probe.returncode() == 0
endif
if not has_layers
  warning('The OpenCL headers or loader have no layers, so the tests that need them are left out.')
else
  layer_dep = declare_dependency(
    sources: files('layer.cpp'),
    include_directories: '..',
    dependencies: [opencl_headers_dep, dependency('threads')],
  )
  entries = {}
  foreach name, majors : {'all': '123', 'newer': '23'}
    entries += {
      name: custom_target(
        output: name + '_entries.inc',
        command: [find_program('opencl_entries.py'), opencl_folder, 'ENTRY({})', majors],
        capture: true,
      ),
    }
  endforeach
  fault_layer = shared_library('fault_layer', 'fault_layer.cpp', entries['all'], dependencies: layer_dep, override_options: 'optimization=0')
  shared_module('opencl_1_2_layer', 'opencl_1_2_layer.cpp', entries['newer'], dependencies: layer_dep, override_options: 'optimization=0')
  nvidia_faults_layer = shared_module('nvidia_faults_layer', 'nvidia_faults_layer.cpp', dependencies: layer_dep, override_options: 'optimization=0')
endif
