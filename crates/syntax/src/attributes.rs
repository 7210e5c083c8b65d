//! What becomes of each attribute. One that changes a program's meaning is honoured or refused.

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Treatment {
    Honoured,
    /// It promises, warns or tunes, so no result depends on it.
    Harmless,
    Refused,
    Unknown,
}

const HONOURED: &str = "aligned ext_vector_type intel_reqd_sub_group_size mode overloadable packed \
    qcom_reqd_sub_group_size reqd_sub_group_size reqd_work_group_size vector_size";

/// `endian` is among them because the host and the device are both little-endian.
const HARMLESS: &str = "align_value alloc_align alloc_size always_inline annotate artificial \
    assume_aligned cold const convergent deprecated endian error fallthrough flatten format \
    gnu_inline hot internal_linkage leaf malloc max_work_group_size may_alias maybe_unused minsize \
    no_sanitize nodebug noduplicate noescape noinline nomerge nonnull noreturn nosvm nothrow \
    opencl_unroll_hint optimize optnone pure returns_nonnull section target unavailable \
    uninitialized unused used vec_type_hint visibility warn_unused_result warning weak \
    work_group_size_hint";

/// How the attributes that tune one vendor's compiler start.
const TUNING: [&str; 6] = ["amdgpu_", "intel_", "num_", "qcom_", "xcl_", "launch_bounds"];

const REFUSED: &str = "address_space alias blocks builtin_alias cleanup clang_builtin_alias \
    constructor cpu_dispatch cpu_specific destructor enable_if gcc_struct ifunc matrix_type \
    ms_struct neon_polyvector_type neon_vector_type opencl_constant opencl_generic opencl_global \
    opencl_global_device opencl_global_host opencl_local opencl_private pass_dynamic_object_size \
    pass_object_size randomize_layout scalar_storage_order target_clones transparent_union weakref";

/// `name` may have the underscores of `__packed__`.
pub(crate) fn treatment(name: &str) -> Treatment {
    let name = name.trim_matches('_');
    let is_in = |list: &str| list.split(' ').any(|known| known == name);
    if is_in(HONOURED) {
        Treatment::Honoured
    } else if is_in(REFUSED) {
        Treatment::Refused
    } else if is_in(HARMLESS) || TUNING.iter().any(|start| name.starts_with(start)) {
        Treatment::Harmless
    } else {
        Treatment::Unknown
    }
}

pub(crate) fn accepted_names() -> impl Iterator<Item = &'static str> {
    HONOURED.split(' ').chain(HARMLESS.split(' '))
}
