# A driver that does nothing, for counting what a launch costs on the host.
null_driver = shared_module('null_driver', 'null_driver.cpp', dependencies: opencl_dep.partial_dependency(compile_args: true))
null_vendor = configure_file(input: 'null.icd.in', output: 'null.icd', configuration: {'library': null_driver.full_path()})
null_env = {'OCL_ICD_VENDORS': meson.current_build_dir(), 'OCL_ICD_FILENAMES': null_driver.full_path(), 'OCLPP_DEVICE': 'null', 'OCLPP_CACHE': '0'}
