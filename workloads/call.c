#include "workloads/call.h"

#include <ffi.h>

bool pm_call(void *function, const PmArg *args, size_t count, GError **error) {
    static ffi_type *const type_of[] = {
        [PM_ARG_BUFFER] = &ffi_type_pointer, [PM_ARG_U32] = &ffi_type_uint32,
        [PM_ARG_U64] = &ffi_type_uint64,     [PM_ARG_F32] = &ffi_type_float,
        [PM_ARG_F64] = &ffi_type_double,     [PM_ARG_LOCAL] = &ffi_type_uint64};
    ffi_type *types[PM_MAX_ARGS];
    void *values[PM_MAX_ARGS];
    for (size_t i = 0; i < count; i++) {
        types[i] = type_of[args[i].kind];
        values[i] = (void *)pm_arg_value(&args[i]);
    }
    ffi_cif call;
    if (ffi_prep_cif(&call, FFI_DEFAULT_ABI, (unsigned)count, &ffi_type_void, types) != FFI_OK)
        return pm_fail(error, PM_ERROR_FAILED, "libffi refused a kernel's arguments");
    ffi_call(&call, FFI_FN(function), NULL, values);
    return true;
}
