//! Stands in for every function, to report the calls that fail.

use super::{next, state};
use crate::Record;
use opencl_sys::cl_icd::cl_icd_dispatch;
use opencl_sys::{CL_SUCCESS, cl_int};
use std::ffi::c_void;
use std::mem::offset_of;

/// OpenCL's two ways to fail: a function returns its status, or stores it through its last argument.
pub(super) trait Returned<Last>: Sized {
    fn with_status(last: Last, call: impl FnOnce(Last) -> Self) -> (Self, cl_int);
}

impl<Last> Returned<Last> for cl_int {
    fn with_status(last: Last, call: impl FnOnce(Last) -> Self) -> (Self, cl_int) {
        let status = call(last);
        (status, status)
    }
}

impl Returned<*mut cl_int> for *mut c_void {
    fn with_status(last: *mut cl_int, call: impl FnOnce(*mut cl_int) -> Self) -> (Self, cl_int) {
        let mut status = CL_SUCCESS;
        let object = call(&mut status);
        // SAFETY: the program gave null, or a place for the status.
        if let Some(place) = unsafe { last.as_mut() } {
            *place = status;
        }
        (object, status)
    }
}

pub(super) fn report(function: &str, status: cl_int) {
    if status != CL_SUCCESS {
        state::report_once(&Record::Failed { function: function.into(), status });
    }
}

/// The type of an entry in the table.
trait Entry {
    /// A function of the same type, which calls the next table's entry at `OFFSET`.
    fn watched<const OFFSET: usize>(self) -> Self;
}

/// Implements [`Entry`] for functions of each number of parameters.
macro_rules! entries {
    () => { entries!(@one); };
    ($first:ident $($rest:ident)*) => { entries!(@one $first $($rest)*); entries!($($rest)*); };
    (@one $($A:ident)*) => {
        impl<$($A,)* Last, R: Returned<Last>> Entry for unsafe extern "C" fn($($A,)* Last) -> R {
            fn watched<const OFFSET: usize>(self) -> Self {
                #[allow(non_snake_case, reason = "each argument is named after its type")]
                unsafe extern "C" fn call<const OFFSET: usize, $($A,)* Last, R: Returned<Last>>(
                    $($A: $A,)* last: Last
                ) -> R {
                    // SAFETY: `install` puts us only where the next table has a function of our
                    // type, and the arguments are the program's own.
                    let (result, status) = R::with_status(last, |last| unsafe {
                        let entry = std::ptr::from_ref(next()).byte_add(OFFSET);
                        (*entry.cast::<unsafe extern "C" fn($($A,)* Last) -> R>())($($A,)* last)
                    });
                    let function = FUNCTIONS.iter().find(|(offset, _)| *offset == OFFSET);
                    report(function.map_or("", |(_, name)| name), status);
                    result
                }
                call::<OFFSET, $($A,)* Last, R>
            }
        }
    };
}
entries!(A B C D E F G H I J K L M);

macro_rules! functions {
    ($($name:ident)*) => {
        /// The place of each in the table, in bytes, and its name.
        pub(super) const FUNCTIONS: &[(usize, &str)] =
            &[$((offset_of!(cl_icd_dispatch, $name), stringify!($name))),*];

        pub(super) fn install(mut table: cl_icd_dispatch) -> cl_icd_dispatch {
            $(table.$name = table.$name.map(Entry::watched::<{ offset_of!(cl_icd_dispatch, $name) }>);)*
            table
        }
    };
}

functions! {
    clGetPlatformIDs clGetPlatformInfo clGetDeviceIDs clGetDeviceInfo clCreateSubDevices
    clRetainDevice clReleaseDevice
    clCreateContext clCreateContextFromType clRetainContext clReleaseContext clGetContextInfo
    clCreateCommandQueue clCreateCommandQueueWithProperties clRetainCommandQueue
    clReleaseCommandQueue clGetCommandQueueInfo clFlush clFinish
    clCreateBuffer clCreateBufferWithProperties clCreateSubBuffer clCreateImage clCreateImage2D
    clCreateImage3D clCreateImageWithProperties clCreatePipe clRetainMemObject clReleaseMemObject
    clGetSupportedImageFormats clGetMemObjectInfo clGetImageInfo clSetMemObjectDestructorCallback
    clCreateFromGLBuffer clCreateFromGLTexture clEnqueueAcquireGLObjects clEnqueueReleaseGLObjects
    clCreateSampler clCreateSamplerWithProperties clRetainSampler clReleaseSampler clGetSamplerInfo
    clCreateProgramWithSource clCreateProgramWithBinary clCreateProgramWithIL
    clCreateProgramWithBuiltInKernels clRetainProgram clReleaseProgram clBuildProgram
    clCompileProgram clLinkProgram clGetProgramInfo clGetProgramBuildInfo
    clCreateKernel clCreateKernelsInProgram clCloneKernel clRetainKernel clReleaseKernel
    clSetKernelArg clSetKernelArgSVMPointer clSetKernelExecInfo clGetKernelInfo clGetKernelArgInfo
    clGetKernelWorkGroupInfo clGetKernelSubGroupInfo
    clWaitForEvents clGetEventInfo clRetainEvent clReleaseEvent clGetEventProfilingInfo
    clSetEventCallback clCreateUserEvent clSetUserEventStatus
    clEnqueueReadBuffer clEnqueueWriteBuffer clEnqueueCopyBuffer clEnqueueFillBuffer
    clEnqueueReadBufferRect clEnqueueWriteBufferRect clEnqueueCopyBufferRect
    clEnqueueReadImage clEnqueueWriteImage clEnqueueCopyImage clEnqueueFillImage
    clEnqueueCopyImageToBuffer clEnqueueCopyBufferToImage clEnqueueMigrateMemObjects
    clEnqueueMapBuffer clEnqueueMapImage clEnqueueUnmapMemObject
    clEnqueueNDRangeKernel clEnqueueTask clEnqueueNativeKernel
    clEnqueueMarker clEnqueueWaitForEvents clEnqueueBarrier clEnqueueMarkerWithWaitList
    clEnqueueBarrierWithWaitList
    clEnqueueSVMFree clEnqueueSVMMemcpy clEnqueueSVMMemFill clEnqueueSVMMap clEnqueueSVMUnmap
}
