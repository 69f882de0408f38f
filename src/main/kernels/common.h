// Portability macros that let one source compile as OpenCL C 1.2 and as CUDA C.
//
// KernelSource.java defines GROUP_DIM, and BF16 if feature maps are stored in 16 bits. Every work-group is
// one-dimensional, with GROUP_DIM * GROUP_DIM threads. Threads share memory only across BARRIER(), so nothing depends
// on the warp size.

#define THREADS (GROUP_DIM * GROUP_DIM)

#ifdef __OPENCL_VERSION__
#define KERNEL __kernel __attribute__((reqd_work_group_size(THREADS, 1, 1))) void
#define FUNCTION static inline __attribute__((always_inline))
#define GLOBAL __global
#define SHARED __local
#define SHARED_POINTER __local
#define BARRIER() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define THREAD ((int) get_local_id(0))
#define GROUP ((int) get_group_id(0))
// The accuracy of OpenCL's native functions is implementation-defined, so these use the standard functions.
#define fast_exp exp
#define fast_log log
#define fast_sqrt sqrt
#define fast_reciprocal(x) (1.0f / (x))
#define fast_cospi cospi
#define fast_sinpi sinpi
#else
#define KERNEL extern "C" __global__ void __launch_bounds__(THREADS)
#define FUNCTION static __device__ __forceinline__
#define GLOBAL
#define SHARED __shared__
#define SHARED_POINTER
#define BARRIER() __syncthreads()
#define THREAD ((int) threadIdx.x)
#define GROUP ((int) blockIdx.x)
#define as_float __uint_as_float
#define as_uint __float_as_uint
#define mul_hi __umulhi
// The special-function unit's approximations, each within about 2^-21 on the ranges used here.
#define APPROXIMATION(name, instruction) \
    FUNCTION float name(float x) { asm(instruction ".approx.ftz.f32 %0, %0;" : "+f"(x)); return x; }
APPROXIMATION(fast_exp2, "ex2")
APPROXIMATION(fast_log2, "lg2")
APPROXIMATION(fast_sqrt, "sqrt")
APPROXIMATION(fast_reciprocal, "rcp")
#define fast_exp(x) fast_exp2(1.44269504089f * (x))
#define fast_log(x) (0.69314718056f * fast_log2(x))
#define fast_cospi(x) __cosf(3.14159265359f * (x))
#define fast_sinpi(x) __sinf(3.14159265359f * (x))
typedef unsigned int uint;
typedef unsigned short ushort;
typedef unsigned char uchar;
#endif

#define ELEMENT (GROUP * THREADS + THREAD)

// The storage type of feature maps. Arithmetic is always in float.
#ifdef BF16
typedef ushort Value;
FUNCTION float to_float(Value value) { return as_float((uint) value << 16); }
// Rounds to nearest, ties to even. NaN is a special case, because adding to its bits could overflow to zero.
FUNCTION Value to_value(float x) { return x != x ? 0x7FC0 : (as_uint(x) + 0x7FFF + (as_uint(x) >> 16 & 1)) >> 16; }
#else
typedef float Value;
FUNCTION float to_float(Value value) { return value; }
FUNCTION Value to_value(float x) { return x; }
#endif

// OpenCL cannot pass a pointer into a buffer, so a tensor is passed as its buffer and an offset.
#define MAP(name) GLOBAL Value *name, int name##_offset
#define FLOATS(name) GLOBAL float *name, int name##_offset
#define AT(name, index) name[name##_offset + (index)]

// The coordinates of one value in a batch of feature maps.
typedef struct {
    int image, y, x, channel;
} Coordinate;

// Division of a non-negative int by a value that the host knows, as one multiplication. See Divisor.java.
#define DIVISOR(name) int name, uint name##_multiplier, int name##_shift
#define DIVISOR_ARGUMENTS(name) name, name##_multiplier, name##_shift
#define DIVIDE(dividend, name) ((int) (mul_hi(2 * (uint) (dividend), name##_multiplier) >> name##_shift))

// All values that change between steps are in one buffer, so that a captured step can be replayed. See
// GpuStepParameters.java.
#define STEP_PARAMETERS GLOBAL const uint *parameters
#define NOISE_KEY parameters[0], parameters[1]
#define PIXEL_KEY parameters[2], parameters[3]
#define SIGMA as_float(parameters[4])
#define LEARNING_RATE as_float(parameters[5])
#define MOMENTUM as_float(parameters[6])
#define AVERAGING_WEIGHT as_float(parameters[7])
#define ADAM_STEP_SIZE as_float(parameters[8])
#define ADAM_EPSILON as_float(parameters[9])
#define FIRST_FLAG_INDEX ((int) parameters[10])
#define AUGMENTATION_STREAM parameters[11]
#define IMAGE_INDEX(batch_index) parameters[12 + 2 * (batch_index)]
#define LABEL(batch_index) ((int) parameters[13 + 2 * (batch_index)])

// Returns the sum of `value` over the threads that are a multiple of `lanes` apart, added in a fixed order. `lanes` is
// a power of two. Every thread of the work-group must call this function.
FUNCTION float reduce_sum(float value, int lanes, SHARED_POINTER float *sums) {
    sums[THREAD] = value;
    BARRIER();
    for (int stride = THREADS / 2; stride >= lanes; stride /= 2) {
        if (THREAD < stride) {
            sums[THREAD] += sums[THREAD + stride];
        }
        BARRIER();
    }
    float sum = sums[THREAD & (lanes - 1)];
    BARRIER();
    return sum;
}
