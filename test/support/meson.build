# A driver that does nothing, for counting what a launch costs on the host.
null_driver = shared_module('null_driver', 'null_driver.cpp', dependencies: opencl_dep.partial_dependency(compile_args: true))
null_vendor = configure_file(input: 'null.icd.in', output: 'null.icd', configuration: {'library': null_driver.full_path()})
null_env = {'OCL_ICD_VENDORS': meson.current_build_dir() / 'null.icd', 'OCLPP_DEVICE': '', 'OCLPP_CACHE': '0'}

# A loader layer through which tests watch and spoil the calls to a real driver.
layer = shared_module('layer', 'layer.cpp', dependencies: opencl_dep.partial_dependency(compile_args: true))
