kernel void overloads(global float *f, global long *wide, constant int *table, uint n, float4 v,
                      read_only image2d_t in, write_only image2d_t out)
{
    int i = 0;
    f[0] = max(i, n); //~ type: `max(int, uint)` is ambiguous
    f[0] = abs(f[1]); //~ type: `abs` is for integers
    f[0] = clamp(f[1], 0.0, 1.0); //~ warning type: ambiguous on a device that has `double`
    f[0] = sqrt(i); //~ warning type: computed in `float`
    f[0] = fmax(f[1], (double)i); //~ type: `(float, float)` or `(double, double)`
    f[0] = pow(f[1], 3) + min(get_global_id(0), 4UL) + mad(v, 2, f[1]).x;
    f[0] = __builtin_sqrtf(__FLT_MAX__);
    i = mul24(get_group_id(0), get_local_size(0)); //~ type: ambiguous
    f[0] = dot(v, v.xy); //~ type: no `dot` takes `(float4, float2)`
    f[0] = sin(1.0f, 2.0f); //~ type: takes 1 argument, but is given 2
    v = convert_float4(v.xy); //~ type: no `convert_float4` takes
    i = as_int(v); //~ type: needs 4 bytes, but `float4` has 16
    atomic_inc(&i); //~ address-space: cannot work on `__private` memory
    vstore2((int2)0, 0, table); //~ address-space: `__constant`
    atomic_add(f, 1.0f); //~ type: loop on `atomic_cmpxchg`
    atom_add(wide, 1L);
    i = amd_bfe(i); //~ unsupported: vendor
    v = read_imagef(out, (int2)0); //~ type: needs a `read_only` image
    i = get_image_depth(in); //~ type: does not apply to
    barrier(CLK_GLOBAL_MEM); //~ undeclared: CLK_GLOBAL_MEM_FENCE
}

kernel void atomic_objects(global atomic_int *count, global atomic_float *sum, global int *out)
{
    *count += 1; //~ type: cannot assign to an atomic
    atomic_store_explicit(count, 1); //~ type: takes 3 arguments, but is given 2
    out[0] = atom_load(count); //~ undeclared: `atomic_load`
}

kernel void formats(global char *text, float4 v)
{
    printf("%d %d\n", 1); //~ type: `%d` has no argument
    printf("%d\n", 1, 2); //~ warning type: does not print this argument
    printf("%d\n", v.x); //~ warning type: `%d` cannot print `float`
    printf("%f\n", v); //~ type: `%v4hlf`
    printf("%q\n", 1); //~ type: is not a conversion
    printf("%s\n", text); //~ unsupported: not a literal
}
