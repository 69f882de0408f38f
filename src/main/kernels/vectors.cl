// Loads and stores of `width` adjacent values, where `width` is a compile-time constant: 1, or 4 for one access of 8
// or 16 bytes. A kernel is written once, as a function of `width`. The host selects 4 when every channel count, pitch
// and offset is a multiple of 4.

#define MAX_WIDTH 4
#define UNROLLED(index, count) _Pragma("unroll") for (int index = 0; index < (count); index++)
#define FOR_WIDTH(k) UNROLLED(k, width)

#ifdef BF16
FUNCTION uint pack_bf16_pair(float low, float high) {
#if __CUDA_ARCH__ >= 800
    uint packed;
    asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(packed) : "f"(high), "f"(low));
    return packed;
#else
    return (uint) to_value(high) << 16 | to_value(low);
#endif
}
#endif

FUNCTION void load_values(const int width, GLOBAL const Value *source, float *values) {
    if (width == 1) {
        values[0] = to_float(*source);
        return;
    }
#ifdef BF16
    uint2 packed = *(GLOBAL const uint2 *) source;
    values[0] = as_float(packed.x << 16);
    values[1] = as_float(packed.x & 0xFFFF0000u);
    values[2] = as_float(packed.y << 16);
    values[3] = as_float(packed.y & 0xFFFF0000u);
#else
    float4 packed = *(GLOBAL const float4 *) source;
    values[0] = packed.x;
    values[1] = packed.y;
    values[2] = packed.z;
    values[3] = packed.w;
#endif
}

FUNCTION void store_values(const int width, GLOBAL Value *target, const float *values) {
    if (width == 1) {
        *target = to_value(values[0]);
        return;
    }
#ifdef BF16
    uint2 packed;
    packed.x = pack_bf16_pair(values[0], values[1]);
    packed.y = pack_bf16_pair(values[2], values[3]);
    *(GLOBAL uint2 *) target = packed;
#else
    float4 packed;
    packed.x = values[0];
    packed.y = values[1];
    packed.z = values[2];
    packed.w = values[3];
    *(GLOBAL float4 *) target = packed;
#endif
}

FUNCTION void add_values(const int width, GLOBAL const Value *source, float *values) {
    float addends[MAX_WIDTH];
    load_values(width, source, addends);
    FOR_WIDTH(k) { values[k] += addends[k]; }
}

FUNCTION void load_indices(const int width, GLOBAL const ushort *source, int *indices) {
    if (width == 1) {
        indices[0] = *source;
        return;
    }
    uint2 packed = *(GLOBAL const uint2 *) source;
    indices[0] = packed.x & 0xFFFF;
    indices[1] = packed.x >> 16;
    indices[2] = packed.y & 0xFFFF;
    indices[3] = packed.y >> 16;
}

FUNCTION void store_indices(const int width, GLOBAL ushort *target, const int *indices) {
    if (width == 1) {
        *target = (ushort) indices[0];
        return;
    }
    uint2 packed;
    packed.x = (uint) indices[1] << 16 | indices[0];
    packed.y = (uint) indices[3] << 16 | indices[2];
    *(GLOBAL uint2 *) target = packed;
}
