project('uses-oclpp', 'cpp', default_options: ['cpp_std=c++20'])

executable('app', 'main.cpp', dependencies: dependency('oclpp'))
