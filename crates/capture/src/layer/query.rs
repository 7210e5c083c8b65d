//! Asking the driver, and reading what the program passed.

use opencl_sys::{CL_SUCCESS, cl_int, cl_uint};
use std::ffi::{CStr, c_char, c_void};
use std::ptr::null_mut;

pub(super) type Handle = *mut c_void;
type Getter = unsafe extern "C" fn(Handle, cl_uint, usize, *mut c_void, *mut usize) -> cl_int;

pub(super) fn check(status: cl_int) -> Result<(), cl_int> {
    if status == CL_SUCCESS { Ok(()) } else { Err(status) }
}

/// # Safety
/// `object` is live and of the getter's kind, and `T` is the type that `name` has.
pub(super) unsafe fn value<T: Default>(getter: Option<Getter>, object: Handle, name: cl_uint) -> T {
    let mut value = T::default();
    if let Some(get) = getter {
        unsafe { get(object, name, size_of::<T>(), (&raw mut value).cast(), null_mut()) };
    }
    value
}

/// An answer of any length. `get` takes its size, its place, and the place for the size needed.
pub(super) fn list<T: Default + Clone>(
    get: impl Fn(usize, *mut c_void, *mut usize) -> cl_int,
) -> Vec<T> {
    let mut size = 0;
    get(0, null_mut(), &mut size);
    let mut items = vec![T::default(); size / size_of::<T>()];
    get(size_of_val(items.as_slice()), items.as_mut_ptr().cast(), null_mut());
    items
}

pub(super) fn text(get: impl Fn(usize, *mut c_void, *mut usize) -> cl_int) -> String {
    String::from_utf8_lossy(&list(get)).trim_end_matches('\0').into()
}

/// # Safety
/// `items` is null, or points at `len` of them.
pub(super) unsafe fn slice<'a, T>(items: *const T, len: usize) -> &'a [T] {
    if items.is_null() { &[] } else { unsafe { std::slice::from_raw_parts(items, len) } }
}

/// # Safety
/// `text` is null, or ends in a NUL.
pub(super) unsafe fn c_string<'a>(text: *const c_char) -> &'a [u8] {
    if text.is_null() { &[] } else { unsafe { CStr::from_ptr(text) }.to_bytes() }
}
