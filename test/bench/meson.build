if not has_clhpp or not cpp.has_header('boost/compute/core.hpp', required: features['benchmarks'])
  subdir_done()
endif

# Built on demand, since Boost.Compute takes long to compile.
device_bench = executable('device_bench', 'device_bench.cpp', 'peers.cpp', dependencies: measure_dep, build_by_default: false)
launch_loop = executable('launch_loop', 'launch_loop.cpp', dependencies: oclpp_dep, override_options: ['optimization=2'], build_by_default: false)
first_result = executable('first_result', '../../samples/quick_start.cpp', dependencies: oclpp_dep, build_by_default: false)
alias_target('benchmarks', device_bench, launch_loop, first_result, null_driver)
