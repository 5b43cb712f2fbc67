# The steps of docs/tutorial.md.
tutorial_steps = ['1_kernel', '2_mistake', '3_chain', '4_algorithm', '5_checked', '6_tuning', '7_timeline']
foreach name : is_disabler(kernels_dep) ? [] : tutorial_steps
  samples += {'tutorial/' + name: executable(name, name + '.cpp', dependencies: kernels_dep, override_options: ['cpp_std=c++20'])}
endforeach
