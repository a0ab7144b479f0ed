//! What the FBX reader, which is C, needs of a C library. This target has none.
#![allow(unsafe_code, reason = "these are called from C, which keeps the contracts of the standard functions")]

use std::alloc::{self, Layout};
use std::ffi::{CStr, c_char, c_int};
use std::{ptr, slice};

macro_rules! maths {
    ($($name:ident($($argument:ident),*) = $value:expr;)*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $name($($argument: f64),*) -> f64 {
            $value
        }
    )*};
}

maths! {
    ufbx_sqrt(x) = x.sqrt();
    ufbx_sin(x) = x.sin();
    ufbx_cos(x) = x.cos();
    ufbx_tan(x) = x.tan();
    ufbx_asin(x) = x.asin();
    ufbx_acos(x) = x.acos();
    ufbx_atan(x) = x.atan();
    ufbx_atan2(y, x) = y.atan2(x);
    ufbx_pow(x, y) = x.powf(y);
    ufbx_fmin(a, b) = a.min(b);
    ufbx_fmax(a, b) = a.max(b);
    ufbx_fabs(x) = x.abs();
    ufbx_copysign(x, y) = x.copysign(y);
    ufbx_nextafter(x, y) = if x < y { x.next_up() } else if x > y { x.next_down() } else { y };
    ufbx_rint(x) = x.round_ties_even();
    ufbx_floor(x) = x.floor();
    ufbx_ceil(x) = x.ceil();
}

#[unsafe(no_mangle)]
extern "C" fn ufbx_isnan(x: f64) -> c_int {
    x.is_nan().into()
}

/// As `malloc` aligns.
fn layout(size: usize) -> Option<Layout> {
    Layout::from_size_align(size.max(1), 16).ok()
}

macro_rules! foreign {
    ($($name:ident($($argument:ident: $kind:ty),*) -> $result:ty = $value:expr;)*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name($($argument: $kind),*) -> $result {
            // SAFETY: the caller gives pointers that are valid for the counts, strings that end, and a block's own size.
            unsafe { $value }
        }
    )*};
}

/// # Safety
/// `start` is valid for `count` bytes, if that is not 0.
unsafe fn bytes<'a>(start: *const u8, count: usize) -> &'a [u8] {
    // SAFETY: as above.
    if count == 0 { &[] } else { unsafe { slice::from_raw_parts(start, count) } }
}

foreign! {
    ufbx_strlen(text: *const c_char) -> usize = CStr::from_ptr(text).count_bytes();
    ufbx_memcpy(to: *mut u8, from: *const u8, count: usize) -> *mut u8 = { ptr::copy(from, to, count); to };
    ufbx_memmove(to: *mut u8, from: *const u8, count: usize) -> *mut u8 = { ptr::copy(from, to, count); to };
    ufbx_memset(to: *mut u8, byte: c_int, count: usize) -> *mut u8 = { to.write_bytes(byte as u8, count); to };
    ufbx_memchr(from: *const u8, byte: c_int, count: usize) -> *const u8 =
        (0..count).map(|at| from.add(at)).find(|at| **at == byte as u8).unwrap_or(ptr::null());
    ufbx_memcmp(a: *const u8, b: *const u8, count: usize) -> c_int = bytes(a, count).cmp(bytes(b, count)) as c_int;
    ufbx_strcmp(a: *const u8, b: *const u8) -> c_int = ufbx_strncmp(a, b, usize::MAX);
    ufbx_strncmp(a: *const u8, b: *const u8, count: usize) -> c_int =
        (0..count).map(|at| (*a.add(at), *b.add(at))).find(|(a, b)| a != b || *a == 0).map_or(0, |(a, b)| a.cmp(&b) as c_int);
    ufbx_malloc(size: usize) -> *mut u8 = layout(size).map_or(ptr::null_mut(), |it| alloc::alloc(it));
    ufbx_realloc(block: *mut u8, old: usize, new: usize) -> *mut u8 = match layout(old).zip(layout(new)) {
        _ if block.is_null() => ufbx_malloc(new),
        Some((old, new)) => alloc::realloc(block, old, new.size()),
        None => ptr::null_mut(),
    };
    ufbx_free(block: *mut u8, size: usize) -> () =
        layout(size).filter(|_| !block.is_null()).into_iter().for_each(|it| alloc::dealloc(block, it));
}
