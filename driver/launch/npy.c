#include "launch/npy.h"

static const struct {
    const char *code;
    Scalar type;
} dtypes[] = {
    {"b1", SCALAR_UCHAR},    {"i1", SCALAR_CHAR}, {"u1", SCALAR_UCHAR}, {"i2", SCALAR_SHORT},
    {"u2", SCALAR_USHORT},   {"i4", SCALAR_INT},  {"u4", SCALAR_UINT},  {"i8", SCALAR_LONG},
    {"u8", SCALAR_ULONG},    {"f2", SCALAR_HALF}, {"f4", SCALAR_FLOAT}, {"f8", SCALAR_DOUBLE},
    {"V2", SCALAR_BFLOAT16}, // NumPy has no such type, and saves it as two opaque bytes
};

// What follows `'key':` in the header, which is a Python dictionary. Empty if the key is missing.
static Str after_key(Str header, const char *key) {
    Str before, value;
    str_cut(str_from(header, str_find(header, str_of(key))), ':', &before, &value);
    return str_trim_left(value);
}

static bool read_dtype(Str value, NpyArray *array) {
    if (value.len < 5 || (value.ptr[0] != '\'' && value.ptr[0] != '"') ||
        value.ptr[4] != value.ptr[0] || !str_has(STR("<>|="), str_slice(value, 1, 2)))
        return false;
    array->big_endian = value.ptr[1] == '>';
    for (size_t i = 0; i < COUNT_OF(dtypes); i++) {
        array->type = dtypes[i].type;
        if (str_is(str_slice(value, 2, 4), dtypes[i].code))
            return true;
    }
    return false;
}

// `long_axes` counts those longer than one.
static bool read_shape(Str value, size_t *count, int *long_axes) {
    Str axes, axis, rest;
    if (!str_skip(&value, STR("(")) || !str_cut(value, ')', &axes, &rest))
        return false;
    for (*count = 1; str_trim(axes).len;) {
        int64_t length = 0;
        str_cut(axes, ',', &axis, &axes);
        if (!str_to_int(str_trim(axis), &length) || length < 0 ||
            __builtin_mul_overflow(*count, length, count))
            return false;
        *long_axes += length > 1;
    }
    return true;
}

const char *npy_parse(Str bytes, NpyArray *array) {
    if (!str_skip(&bytes, STR("\x93NUMPY")) || bytes.len < 6)
        return "it is not a .npy file";
    if (bytes.ptr[0] < 1 || bytes.ptr[0] > 3)
        return "its format version is not 1, 2 or 3";
    ElementType length_type = {bytes.ptr[0] == 1 ? SCALAR_USHORT : SCALAR_UINT, 1, 1};
    size_t length = element_load(length_type, bytes.ptr + 2, 0);
    bytes = str_from(bytes, 2 + element_type_size(length_type));
    if (length > bytes.len)
        return "its header is cut short";
    Str header = str_slice(bytes, 0, length), data = str_from(bytes, length);
    int long_axes = 0;
    if (!read_dtype(after_key(header, "descr"), array))
        return "its dtype is not a plain integer or floating type";
    if (!read_shape(after_key(header, "shape"), &array->count, &long_axes))
        return "its shape is malformed";
    if (long_axes > 1 && !str_starts(after_key(header, "fortran_order"), STR("False")))
        return "it is in Fortran order; save numpy.ascontiguousarray(x)";
    if (array->count > data.len / scalar_facts[array->type].size)
        return "its data is cut short";
    array->data = data.ptr;
    return NULL;
}

uint64_t npy_bits(const NpyArray *array, size_t index) {
    uint64_t bits = element_load((ElementType){array->type, 1, 1}, array->data, index);
    if (array->big_endian)
        bits = __builtin_bswap64(bits) >> (64 - 8 * scalar_facts[array->type].size);
    return bits;
}
