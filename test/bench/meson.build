# Built on demand, since Boost.Compute takes long to compile.
benchmarks = []
foreach name, dep : module_deps
  if (name == 'd3d11') == on_windows
    benchmarks += executable(name + '_bench', name + '_bench.cpp', dependencies: [measure_dep, dep], build_by_default: false)
  endif
endforeach

if not on_windows and has_clhpp and cpp.has_header('boost/compute/core.hpp', required: features['benchmarks'])
  benchmarks += [
    executable('device_bench', 'device_bench.cpp', 'peers.cpp', dependencies: measure_dep, build_by_default: false),
    executable('launch_loop', 'launch_loop.cpp', dependencies: oclpp_dep, override_options: ['optimization=2'], build_by_default: false),
    executable('first_result', '../../samples/quick_start.cpp', dependencies: oclpp_dep, build_by_default: false),
    null_driver,
  ]
endif
if benchmarks.length() > 0
  alias_target('benchmarks', benchmarks)
endif
