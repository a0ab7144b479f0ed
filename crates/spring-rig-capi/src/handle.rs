//! What every opaque object has in common. Each function is safe under the crate's contract.

use crate::pointers::{check, give, shared, unique};
use crate::status::{Outcome, SrStatus, guard};

/// An object that C knows only by a pointer.
pub(crate) trait Handle {
    /// Its argument's name, for messages.
    const NAME: &str;
}

/// Hands a new object to C, until it is given to [`free`].
pub(crate) unsafe fn make<H: Handle>(out: *mut *mut H, how: impl FnOnce() -> Outcome<H>) -> SrStatus {
    // SAFETY: the caller's contract is the same.
    guard(|| how().and_then(|made| unsafe { give(out, H::NAME, || Box::into_raw(Box::new(made))) }))
}

pub(crate) unsafe fn free<H: Handle>(handle: *mut H) {
    if !handle.is_null() {
        // SAFETY: `make` boxed it, and it is freed once by the contract.
        drop(unsafe { Box::from_raw(handle) });
    }
}

pub(crate) unsafe fn copy<H: Handle + Clone>(handle: *mut H, source: *const H) -> SrStatus {
    // SAFETY: the two may be one, so the source is read before the other is borrowed.
    guard(|| unsafe { shared(source, "source").cloned().and_then(|it| unique(handle, H::NAME).map(|to| *to = it)) })
}

pub(crate) unsafe fn read<H: Handle>(handle: *const H, how: impl FnOnce(&H) -> Outcome) -> SrStatus {
    // SAFETY: the caller's contract is the same.
    guard(|| how(unsafe { shared(handle, H::NAME) }?))
}

pub(crate) unsafe fn change<H: Handle>(handle: *mut H, how: impl FnOnce(&mut H) -> Outcome) -> SrStatus {
    // SAFETY: the caller's contract is the same.
    guard(|| how(unsafe { unique(handle, H::NAME) }?))
}

/// A change that cannot be refused.
pub(crate) unsafe fn set<H: Handle>(handle: *mut H, how: impl FnOnce(&mut H)) -> SrStatus {
    // SAFETY: the caller's contract is the same.
    guard(|| unsafe { unique(handle, H::NAME) }.map(how))
}

/// Answers a question in `out`. That is borrowed only afterwards, since it may also be an input.
pub(crate) unsafe fn ask<H: Handle, T>(
    handle: *const H,
    (out, name): (*mut T, &str),
    question: impl FnOnce(&H) -> Outcome<T>,
) -> SrStatus {
    // SAFETY: the caller's contract is the same.
    unsafe { read(handle, |it| question(it).and_then(|answer| give(out, name, || answer))) }
}

/// A change with a result. Nothing is changed if there is nowhere to put that.
pub(crate) unsafe fn take<H: Handle, T>(
    handle: *mut H,
    (out, name): (*mut T, &str),
    how: impl FnOnce(&mut H) -> Outcome<T>,
) -> SrStatus {
    // SAFETY: the caller's contract is the same.
    unsafe { change(handle, |it| check(out, name).and_then(|()| how(it)).and_then(|taken| give(out, name, || taken))) }
}
