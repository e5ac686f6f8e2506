// size_t, ptrdiff_t and NULL are built in. So is __INTADDR__, which makes the offset a constant.
#define offsetof(type, member) ((size_t)__INTADDR__(&((type *)0)->member))
typedef struct __align__(16) { char gpulit_bytes[32]; } max_align_t;

#define gpulit_stddef_h
