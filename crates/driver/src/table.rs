//! The table through which the loader calls us, and a C function for each of the API's.

use crate::entry::call;
use clport_api::{FUNCTIONS, cl};
use std::sync::LazyLock;

/// The order of `cl_icd_dispatch`.
const SLOTS: &str = "\
    clGetPlatformIDs clGetPlatformInfo clGetDeviceIDs clGetDeviceInfo clCreateContext \
    clCreateContextFromType clRetainContext clReleaseContext clGetContextInfo \
    clCreateCommandQueue clRetainCommandQueue clReleaseCommandQueue clGetCommandQueueInfo \
    clSetCommandQueueProperty clCreateBuffer clCreateImage2D clCreateImage3D clRetainMemObject \
    clReleaseMemObject clGetSupportedImageFormats clGetMemObjectInfo clGetImageInfo \
    clCreateSampler clRetainSampler clReleaseSampler clGetSamplerInfo clCreateProgramWithSource \
    clCreateProgramWithBinary clRetainProgram clReleaseProgram clBuildProgram clUnloadCompiler \
    clGetProgramInfo clGetProgramBuildInfo clCreateKernel clCreateKernelsInProgram \
    clRetainKernel clReleaseKernel clSetKernelArg clGetKernelInfo clGetKernelWorkGroupInfo \
    clWaitForEvents clGetEventInfo clRetainEvent clReleaseEvent clGetEventProfilingInfo clFlush \
    clFinish clEnqueueReadBuffer clEnqueueWriteBuffer clEnqueueCopyBuffer clEnqueueReadImage \
    clEnqueueWriteImage clEnqueueCopyImage clEnqueueCopyImageToBuffer clEnqueueCopyBufferToImage \
    clEnqueueMapBuffer clEnqueueMapImage clEnqueueUnmapMemObject clEnqueueNDRangeKernel \
    clEnqueueTask clEnqueueNativeKernel clEnqueueMarker clEnqueueWaitForEvents clEnqueueBarrier \
    clGetExtensionFunctionAddress clCreateFromGLBuffer clCreateFromGLTexture2D \
    clCreateFromGLTexture3D clCreateFromGLRenderbuffer clGetGLObjectInfo clGetGLTextureInfo \
    clEnqueueAcquireGLObjects clEnqueueReleaseGLObjects clGetGLContextInfoKHR \
    clGetDeviceIDsFromD3D10KHR clCreateFromD3D10BufferKHR clCreateFromD3D10Texture2DKHR \
    clCreateFromD3D10Texture3DKHR clEnqueueAcquireD3D10ObjectsKHR \
    clEnqueueReleaseD3D10ObjectsKHR clSetEventCallback clCreateSubBuffer \
    clSetMemObjectDestructorCallback clCreateUserEvent clSetUserEventStatus \
    clEnqueueReadBufferRect clEnqueueWriteBufferRect clEnqueueCopyBufferRect \
    clCreateSubDevicesEXT clRetainDeviceEXT clReleaseDeviceEXT clCreateEventFromGLsyncKHR \
    clCreateSubDevices clRetainDevice clReleaseDevice clCreateImage \
    clCreateProgramWithBuiltInKernels clCompileProgram clLinkProgram clUnloadPlatformCompiler \
    clGetKernelArgInfo clEnqueueFillBuffer clEnqueueFillImage clEnqueueMigrateMemObjects \
    clEnqueueMarkerWithWaitList clEnqueueBarrierWithWaitList \
    clGetExtensionFunctionAddressForPlatform clCreateFromGLTexture clGetDeviceIDsFromD3D11KHR \
    clCreateFromD3D11BufferKHR clCreateFromD3D11Texture2DKHR clCreateFromD3D11Texture3DKHR \
    clCreateFromDX9MediaSurfaceKHR clEnqueueAcquireD3D11ObjectsKHR \
    clEnqueueReleaseD3D11ObjectsKHR clGetDeviceIDsFromDX9MediaAdapterKHR \
    clEnqueueAcquireDX9MediaSurfacesKHR clEnqueueReleaseDX9MediaSurfacesKHR \
    clCreateFromEGLImageKHR clEnqueueAcquireEGLObjectsKHR clEnqueueReleaseEGLObjectsKHR \
    clCreateEventFromEGLSyncKHR clCreateCommandQueueWithProperties clCreatePipe clGetPipeInfo \
    clSVMAlloc clSVMFree clEnqueueSVMFree clEnqueueSVMMemcpy clEnqueueSVMMemFill clEnqueueSVMMap \
    clEnqueueSVMUnmap clCreateSamplerWithProperties clSetKernelArgSVMPointer clSetKernelExecInfo \
    clGetKernelSubGroupInfoKHR clCloneKernel clCreateProgramWithIL clEnqueueSVMMigrateMem \
    clGetDeviceAndHostTimer clGetHostTimer clGetKernelSubGroupInfo \
    clSetDefaultDeviceCommandQueue clSetProgramReleaseCallback \
    clSetProgramSpecializationConstant clCreateBufferWithProperties clCreateImageWithProperties \
    clSetContextDestructorCallback";

static TABLE: LazyLock<Vec<usize>> = LazyLock::new(|| {
    SLOTS.split(' ').map(|name| entry(name).unwrap_or(unadvertised as *const () as usize)).collect()
});

pub fn address() -> usize {
    TABLE.as_ptr() as usize
}

/// The loader asks for `clGetPlatformInfo` in this way too.
pub fn extension(name: &str) -> usize {
    entry(name).filter(|_| name.ends_with("KHR") || name == "clGetPlatformInfo").unwrap_or(0)
}

/// For the functions of extensions that the platform does not list.
extern "C" fn unadvertised() -> i32 {
    cl::INVALID_OPERATION
}

macro_rules! entries {
    ([$($high:literal)*] $lows:tt) => { [$(entries!($high $lows)),*] };
    ($high:literal [$($low:literal)*]) => { [$(entry_of::<{ 16 * $high + $low }>()),*] };
}

fn entry(name: &str) -> Option<usize> {
    let all = entries!([0 1 2 3 4 5 6 7 8] [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15]);
    all.as_flattened().get(FUNCTIONS.iter().position(|function| function.name == name)?).copied()
}

/// Every parameter of OpenCL is an integer or a pointer, which 64-bit systems pass as one word.
fn entry_of<const INDEX: usize>() -> usize {
    macro_rules! by_count {
        ($($count:literal ($($word:ident)*))*) => {
            match const { if INDEX < FUNCTIONS.len() { FUNCTIONS[INDEX].words } else { 0 } } {
                $($count => {
                    extern "C" fn entry<const INDEX: usize>($($word: u64),*) -> u64 {
                        call(&FUNCTIONS[INDEX % FUNCTIONS.len()], &[$($word),*])
                    }
                    entry::<INDEX> as *const () as usize
                })*
                _ => unadvertised as *const () as usize,
            }
        };
    }
    by_count! {
        0 () 1 (a) 2 (a b) 3 (a b c) 4 (a b c d) 5 (a b c d e) 6 (a b c d e f) 7 (a b c d e f g)
        8 (a b c d e f g h) 9 (a b c d e f g h i) 10 (a b c d e f g h i j)
        11 (a b c d e f g h i j k) 12 (a b c d e f g h i j k l) 13 (a b c d e f g h i j k l m)
        14 (a b c d e f g h i j k l m n)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Against the system's header, whose types give each function's parameters.
    #[test]
    fn each_function_has_its_slot_and_as_many_words_as_the_loader_passes() {
        let header = std::fs::read_to_string("/usr/include/CL/cl_icd.h").unwrap();
        let (types, slots) = header.split_once("struct _cl_icd_dispatch").unwrap();
        let words = slots.split(|c: char| !c.is_alphanumeric() && c != '_');
        let slots: Vec<_> = words.filter(|it| it.starts_with("cl") && !it.contains('_')).collect();
        assert_eq!(SLOTS.split(' ').collect::<Vec<_>>(), slots);
        for function in FUNCTIONS.iter().filter(|it| it.name != "clIcdGetPlatformIDsKHR") {
            let (_, rest) = types.split_once(&format!("cl_api_{})", function.name)).unwrap();
            let (list, mut depth) = (rest.split(';').next().unwrap(), 0);
            let is_between = |&c: &char| {
                depth += i32::from(c == '(') - i32::from(c == ')');
                c == ',' && depth == 1
            };
            let commas = list.chars().filter(is_between).count();
            let count = if list.trim_start().starts_with("(void)") { 0 } else { commas + 1 };
            assert_eq!(function.words, count, "{}", function.name);
            assert!(entry(function.name).is_some() && count <= 14, "{}", function.name);
        }
    }
}
