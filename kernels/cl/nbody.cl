// A step of n bodies under gravity. A position's w is the mass. It takes two kernels, since no body may move
// while another still looks at it.

// A work-item for each body, rounded up to whole groups. A group reads each position from global memory once,
// into `tile`, which has room for one from each work-item.
kernel void nbody_accelerate(global float4* velocities, global const float4* positions, ulong n,
                             float softening_squared, float gravity_dt, local float4* tile) {
    const ulong body = get_global_id(0);
    const float3 here = positions[min(body, n - 1)].xyz;
    float3 pull = 0;
    for (ulong first = 0; first < n; first += get_local_size(0)) {
        tile[get_local_id(0)] = positions[min(first + get_local_id(0), n - 1)];
        barrier(CLK_LOCAL_MEM_FENCE);
        const uint count = min(n - first, (ulong)get_local_size(0));
        for (uint i = 0; i < count; ++i) {
            const float3 d = tile[i].xyz - here;
            const float squared = d.x * d.x + d.y * d.y + d.z * d.z;
            const float inverse = squared == 0 ? 0 : rsqrt(squared + softening_squared);
            pull += d * inverse * (tile[i].w * inverse * inverse);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (body < n) {
        velocities[body].xyz += gravity_dt * pull;
    }
}

kernel void nbody_move(global float4* positions, global const float4* velocities, float dt) {
    positions[get_global_id(0)].xyz += dt * velocities[get_global_id(0)].xyz;
}
