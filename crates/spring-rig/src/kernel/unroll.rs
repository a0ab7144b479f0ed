//! Loops over the body, written out.
//!
//! With its number known, all that is looked up about a joint folds away. A lone puppet gains by that. A batch loses
//! more by fetching the longer code, so it keeps the loop.

/// Runs a block for each number, where the kernel's number is called `R`. A debug build always keeps the loop, since it
/// would give every copy a stack of its own.
macro_rules! unrolled {
    ($i:ident in joints $body:block) => { unrolled!($i in [1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18] $body) };
    ($i:ident in tips $body:block) => { unrolled!($i in [19 20 21 22 23] $body) };
    // Each branch from its end, and all branches before the joint that they hang from.
    ($i:ident in inward $body:block) => { unrolled!($i in [4 3 8 7 6 5 12 11 10 9 2 1 15 14 13 18 17 16 0] $body) };
    // The branches abreast, so that no joint waits for the one just before.
    ($i:ident in outward $body:block) => { unrolled!($i in [0 1 13 16 2 14 17 5 9 3 6 10 15 7 11 18 8 12 4] $body) };
    ($i:ident in [$($number:literal)*] $body:block) => {{
        #[allow(unused_assignments, reason = "the last copy sets what a next one would read")]
        if const { R::LANES == 1 && !cfg!(debug_assertions) } {
            $({
                let $i: usize = $number;
                $body
            })*
        } else {
            for &$i in const { &[$($number),*] } {
                let $i: usize = $i;
                $body
            }
        }
    }};
}
pub(super) use unrolled;
