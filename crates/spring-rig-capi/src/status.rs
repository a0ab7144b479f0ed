//! How a failure, or a panic, reaches C.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use spring_rig::{DriveError, ShapeError, StageError, StepError};

/// How a call ended. Later versions may add values: anything but `SR_OK` is a failure.
/// cbindgen:rename-all=ScreamingSnakeCase
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum SrStatus {
    /// It worked.
    SrOk = 0,
    /// A pointer is null or misaligned.
    SrBadPointer = 1,
    /// A count, or a struct's size, is wrong or past its limit.
    SrBadCount = 2,
    /// A value is not one of its enum's.
    SrBadEnum = 3,
    /// A number is not finite or is out of range, or a quaternion is zero.
    SrBadNumber = 4,
    /// A step would write a puppet or a pose twice, or write a pose that it also reads.
    SrOverlap = 5,
    /// The bones' parents do not form a forest, or a bone's name is not UTF-8.
    SrBadSkeleton = 6,
    /// No humanoid was found, or the given bones do not make one.
    SrNotHumanoid = 7,
    /// A fault in the library. Reset or free the puppets that the call was given.
    SrInternalError = 8,
    /// A stage has no such actor or shape, or cannot make such a link.
    SrBadActor = 9,
    /// A file, an action or a script cannot be read, or a world cannot do what it is asked.
    SrRefused = 10,
}

pub(crate) struct Failure {
    pub(crate) status: SrStatus,
    pub(crate) message: String,
}

pub(crate) type Outcome<T = ()> = Result<T, Failure>;

impl SrStatus {
    #[cold]
    pub(crate) fn because(self, message: impl Display) -> Failure {
        Failure { status: self, message: message.to_string() }
    }
}

/// An error that has one status, whatever it says.
pub(crate) trait Plain: Display {
    const STATUS: SrStatus = SrStatus::SrBadNumber;
}

impl Plain for DriveError {}
impl Plain for ShapeError {}
/// Lengths are checked before a step, so what is left is about numbers.
impl Plain for StepError {}
impl Plain for world::Error {
    const STATUS: SrStatus = SrStatus::SrRefused;
}

impl<E: Plain> From<E> for Failure {
    fn from(error: E) -> Failure {
        E::STATUS.because(error)
    }
}

impl From<StageError> for Failure {
    fn from(error: StageError) -> Failure {
        use StageError::{AlreadyLinked, NoActor, NoShape, SelfLink};
        match error {
            NoActor { .. } | NoShape { .. } | AlreadyLinked { .. } | SelfLink { .. } => SrStatus::SrBadActor,
            _ => SrStatus::SrBadNumber,
        }
        .because(error)
    }
}

thread_local! {
    static MESSAGE: RefCell<CString> = RefCell::default();
}

/// Why the calling thread's latest failed call failed, in UTF-8. Never null; valid until that thread's next failure.
#[unsafe(no_mangle)]
pub extern "C" fn sr_error_message() -> *const c_char {
    MESSAGE.try_with(|message| message.borrow().as_ptr()).unwrap_or(c"the thread is ending".as_ptr())
}

/// Runs the body of an exported function.
pub(crate) fn guard(body: impl FnOnce() -> Outcome) -> SrStatus {
    let failure = match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => return SrStatus::SrOk,
        Ok(Err(failure)) => failure,
        Err(panic) => {
            let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            SrStatus::SrInternalError.because(format_args!("a fault in spring-rig: {}", text.unwrap_or("no reason")))
        }
    };
    // C++ runs its static destructors after the thread's storage has gone. They get the status alone.
    let _ = MESSAGE.try_with(|message| message.replace(c_text(&failure.message)));
    failure.status
}

/// A name from a file or from JSON may hold a zero byte, which would end the text.
pub(crate) fn c_text(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// No known input makes the library panic, so this cannot be tested from outside.
    #[test]
    fn a_panic_becomes_a_status_and_a_message() {
        assert_eq!(guard(|| panic!("out of {}", "luck".repeat(2))), SrStatus::SrInternalError);
        MESSAGE.with_borrow(|message| assert_eq!(message.as_c_str(), c"a fault in spring-rig: out of luckluck"));
    }
}
