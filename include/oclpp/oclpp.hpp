#pragma once

// All of oclpp but the opt-in <oclpp/core.hpp>, <oclpp/tuner.hpp>, <oclpp/offload.hpp> and the graphics
// modules.

#include <oclpp/base/error_handler.hpp>
#include <oclpp/base/vector_math.hpp>
#include <oclpp/driver/loader.hpp>
#include <oclpp/flow/chain.hpp>
#include <oclpp/flow/lend.hpp>
#include <oclpp/flow/pipeline.hpp>
#include <oclpp/flow/stream.hpp>
#include <oclpp/memory/buffer.hpp>
#include <oclpp/memory/image.hpp>
#include <oclpp/memory/pinned.hpp>
#include <oclpp/memory/pool.hpp>
#include <oclpp/memory/sampler.hpp>
#include <oclpp/memory/staging.hpp>
#include <oclpp/memory/svm_allocator.hpp>
#include <oclpp/memory/svm_buffer.hpp>
#include <oclpp/program/arg_set.hpp>
#include <oclpp/program/cache.hpp>
#include <oclpp/program/layout.hpp>
#include <oclpp/program/pro_que.hpp>
#include <oclpp/runtime/marker.hpp>
#include <oclpp/runtime/trace.hpp>
#include <oclpp/runtime/user_event.hpp>
#include <oclpp/runtime/when_all.hpp>
