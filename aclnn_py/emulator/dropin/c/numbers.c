/* Element sizes, and conversions to and from float16. */
#include "core.h"

#include <math.h>

size_t aclDataTypeSize(aclDataType dataType) {
    switch (dataType) {
        case ACL_COMPLEX128:
            return 16;
        case ACL_INT64:
        case ACL_UINT64:
        case ACL_DOUBLE:
        case ACL_COMPLEX64:
            return 8;
        case ACL_FLOAT:
        case ACL_INT32:
        case ACL_UINT32:
        case ACL_COMPLEX32:
            return 4;
        case ACL_FLOAT16:
        case ACL_BF16:
        case ACL_INT16:
        case ACL_UINT16:
            return 2;
        case ACL_INT8:
        case ACL_UINT8:
        case ACL_BOOL:
        case ACL_INT4:
        case ACL_UINT1:
            return 1;
        default:
            return dataType >= ACL_HIFLOAT8 && dataType <= ACL_FLOAT4_E1M2;
    }
}

float aclFloat16ToFloat(aclFloat16 value) {
    int exponent = value >> 10 & 0x1F, fraction = value & 0x3FF;
    float size = ldexpf((float)(fraction + 0x400), exponent - 25);
    if (exponent == 0) size = ldexpf((float)fraction, -24);
    if (exponent == 0x1F) size = fraction ? NAN : INFINITY;
    return value & 0x8000 ? -size : size;
}

aclFloat16 aclFloatToFloat16(float value) {
    int sign = signbit(value) ? 0x8000 : 0;
    float size = fabsf(value);
    if (isnan(value)) return (aclFloat16)(sign | 0x7E00);
    if (size >= 65520.0f) return (aclFloat16)(sign | 0x7C00);
    int exponent = size < 0x1p-14f ? -14 : ilogbf(size);
    /* The steps include the leading 1, which carries into the exponent's field. */
    int steps = (int)nearbyintf(ldexpf(size, 10 - exponent));
    return (aclFloat16)(sign | (((exponent + 14) << 10) + steps));
}
