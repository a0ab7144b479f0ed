//! The solver as a WebAssembly module with no imports. Only `src/module.ts` and its neighbours call it.
//!
//! Rigs, puppets and stages are named by handles. What does not fit in an argument goes through three buffers, which the host
//! reads and writes between calls. A call that can fail returns [`REFUSED`], and leaves its message in the text buffer.
//!
//! A panic would leave the module unusable, so the host checks handles, indices and lengths before it calls.
//!
//! The only `unsafe` is `no_mangle`, which is sound because nothing else is linked under these names.

mod draft;
mod puppet;
mod rig;
mod shape;
mod slots;
mod stage;
mod step;
mod surroundings;

use std::cell::RefCell;
use std::fmt::Display;

use spring_rig::{Puppet, Rig, Shape, Stage, Transform};

use draft::Draft;
use slots::Slots;

const REFUSED: i32 = -1;

#[derive(Default)]
struct State {
    text: Vec<u8>,
    transforms: Vec<Transform>,
    numbers: Vec<f32>,
    draft: Draft,
    shapes: Vec<Shape>,
    rigs: Slots<Rig>,
    puppets: Slots<Box<Puppet>>,
    stages: Slots<Stage>,
    crowd: Vec<(usize, Box<Puppet>)>,
}

thread_local! {
    static STATE: RefCell<State> = RefCell::default();
}

fn with<T>(action: impl FnOnce(&mut State) -> T) -> T {
    STATE.with_borrow_mut(action)
}

impl State {
    fn refuse(&mut self, error: impl Display) -> i32 {
        self.text = error.to_string().into();
        REFUSED
    }

    fn status(&mut self, outcome: Result<(), impl Display>) -> i32 {
        outcome.map_or_else(|error| self.refuse(error), |()| 0)
    }

    /// Returns where the host can read them until the next call.
    fn answer(&mut self, numbers: impl IntoIterator<Item = f32>) -> *const f32 {
        self.numbers.clear();
        self.numbers.extend(numbers);
        self.numbers.as_ptr()
    }
}

/// Gives the text buffer this length, keeping what fits, and returns its address.
#[unsafe(no_mangle)]
extern "C" fn text(length: usize) -> *mut u8 {
    with(|state| {
        state.text.resize(length, 0);
        state.text.as_mut_ptr()
    })
}

#[unsafe(no_mangle)]
extern "C" fn text_length() -> usize {
    with(|state| state.text.len())
}

/// Makes room for at least this many transforms, and returns their address.
#[unsafe(no_mangle)]
extern "C" fn transforms(count: usize) -> *mut Transform {
    with(|state| {
        if state.transforms.len() < count {
            state.transforms.resize(count, Transform::IDENTITY);
        }
        state.transforms.as_mut_ptr()
    })
}
