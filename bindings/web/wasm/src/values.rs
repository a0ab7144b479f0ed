//! JavaScript's values, checked on the way in.
//!
//! An exception that passes through WebAssembly skips destructors, and so would leave an object borrowed for good.
//! Hence nothing imported here throws, and a fault is a [`JsError`].

use std::fmt::Display;

use spring_rig::{Ball, Capsule, Joint, Place, Transform};
use wasm_bindgen::prelude::*;

pub type Outcome<T = ()> = Result<T, JsError>;

pub const FLOATS_PER_BONE: usize = size_of::<Transform>() / size_of::<f32>();

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = r#"import type * as types from "../types.js";"#;

#[wasm_bindgen]
extern "C" {
    /// Anything at all.
    #[derive(Clone)]
    pub type Value;
    /// A value whose fields can be read.
    pub type Fields;
    #[wasm_bindgen(js_name = Number)]
    fn to_number(value: &Value) -> f64;
    #[wasm_bindgen(js_name = String)]
    fn to_text(value: &Value) -> String;
    #[wasm_bindgen(js_namespace = Object, js_name = entries)]
    pub fn entries(object: &Fields) -> Value;
    #[wasm_bindgen(js_namespace = Object, js_name = fromEntries)]
    fn from_entries(entries: Value) -> Value;
    #[wasm_bindgen(js_namespace = Array, js_name = from)]
    fn array_from(numbers: &[f32]) -> Value;
}

#[wasm_bindgen(raw_module = "../values.js")]
extern "C" {
    #[wasm_bindgen(js_name = lengthOf)]
    fn length_of(list: &Value) -> i32;
    #[wasm_bindgen(js_name = floatsIn)]
    fn floats_in(list: &Value) -> i32;
    #[wasm_bindgen(js_name = ballIndex)]
    fn ball_index(name: &Value) -> i32;
    #[wasm_bindgen(js_name = itemAt)]
    pub fn item_at(list: &Value, index: usize) -> Value;
    #[wasm_bindgen(js_name = numberAt)]
    fn number_at(list: &Value, index: usize) -> f32;
    #[wasm_bindgen(js_name = copy)]
    pub fn copy_in(source: &Value, target: &mut [f32]);
    #[wasm_bindgen(js_name = copy)]
    pub fn copy_out(source: &[f32], target: &Value);
}

/// Declares values that have these types in the generated declarations.
#[macro_export]
macro_rules! typed {
    ($($name:ident = $typescript:literal),* $(,)?) => {
        #[wasm_bindgen]
        extern "C" { $(#[wasm_bindgen(extends = Value, typescript_type = $typescript)] #[derive(Clone)] pub type $name;)* }
    };
}

typed! {
    BallName = "types.Ball", JointName = "types.Joint", Vec3 = "types.Vec3", Triple = "types.Triple",
    Quat = "types.Quat", Quadruple = "types.Quadruple", Floats = "types.Pose", GivenPlace = "types.Place",
    WholePlace = "Required<types.Place>", Capsules = "Partial<Record<types.Joint, types.Capsule>>",
    Height = "number | null",
}

macro_rules! fields {
    ($($name:ident)*) => {
        #[wasm_bindgen]
        extern "C" { $(#[wasm_bindgen(method, getter)] pub fn $name(this: &Fields) -> Value;)* }
    };
}

fields! { name parent translation rotation scale fixed skinWeights bindPose frames up leftHanded gusts seed }
fields! { form centre radius ends halfSize point normal velocity spin mass friction kind actor ball joint shape offset }

pub fn refuse<T>(cause: impl Display) -> Outcome<T> {
    Err(JsError::new(&cause.to_string()))
}

impl Value {
    /// `None` for `undefined` and `null`.
    pub fn given(self) -> Option<Value> {
        (!self.is_null_or_undefined()).then_some(self)
    }

    pub fn as_fields(&self, what: impl Display) -> Outcome<&Fields> {
        if self.is_object() { Ok(self.unchecked_ref()) } else { refuse(format_args!("{what} must be an object")) }
    }

    pub fn as_number(&self) -> f64 {
        to_number(self)
    }

    pub fn as_text(&self) -> String {
        to_text(self)
    }

    /// An infinite or fractional number is none, though WebAssembly would wrap or round it.
    pub fn as_index(&self) -> Option<u32> {
        self.as_f64().and_then(index)
    }

    pub fn as_list(&self, what: &str, most: usize) -> Outcome<impl ExactSizeIterator<Item = Value> + use<'_>> {
        match usize::try_from(length_of(self)) {
            Ok(length) if length <= most => Ok((0..length).map(|index| item_at(self, index))),
            Ok(length) => refuse(format_args!("there are {length} {what}; the most is {most}")),
            Err(_) => refuse(format_args!("the {what} must be an array")),
        }
    }

    pub fn read_numbers(&self, what: impl Display, numbers: &mut [f32]) -> Outcome {
        if usize::try_from(length_of(self)) != Ok(numbers.len()) {
            return refuse(format_args!("{what} must be an array of {} numbers", numbers.len()));
        }
        numbers.iter_mut().enumerate().for_each(|(index, number)| *number = number_at(self, index));
        Ok(())
    }

    pub fn as_numbers<const N: usize>(&self, what: impl Display) -> Outcome<[f32; N]> {
        let mut numbers = [0.0; N];
        self.read_numbers(what, &mut numbers).map(|()| numbers)
    }

    pub fn numbers_or<const N: usize>(self, what: impl Display, default: [f32; N]) -> Outcome<[f32; N]> {
        self.given().map_or(Ok(default), |given| given.as_numbers(what))
    }

    pub fn number_or(self, default: f32) -> f32 {
        self.given().map_or(default, |given| given.as_number() as f32)
    }

    pub fn one_of<T: Copy>(&self, kind: &str, choices: &[(&str, T)]) -> Outcome<T> {
        let (name, names) = (self.as_text(), Vec::from_iter(choices.iter().map(|choice| choice.0)));
        match names.iter().position(|&each| each == name) {
            Some(index) => Ok(choices[index].1),
            None => refuse(format_args!("{name:?} is not a {kind}; choose from {}", names.join(", "))),
        }
    }

    pub fn as_ball(&self) -> Outcome<Ball> {
        let known = Ball::ALL.get(ball_index(self) as usize).copied();
        known.map_or_else(|| self.one_of("ball", &Ball::ALL.map(|ball| (ball.name(), ball))), Ok)
    }

    pub fn as_joint(&self) -> Outcome<Joint> {
        let known = Joint::ALL.get(ball_index(self) as usize).copied();
        known.map_or_else(|| self.one_of("joint", &Joint::ALL.map(|joint| (joint.name(), joint))), Ok)
    }

    /// Only `null` is no floor: a height that was forgotten is refused.
    pub fn as_floor(&self) -> Option<f32> {
        (!self.is_null()).then(|| self.as_number() as f32)
    }

    /// What is not given is as in `from`.
    pub fn as_place(&self, from: Place) -> Outcome<Place> {
        if !self.is_object() || length_of(self) >= 0 {
            return refuse("a place must be { translation, rotation, scale }");
        }
        let place: &Fields = self.unchecked_ref();
        Ok(Place {
            translation: place.translation().numbers_or("the translation", from.translation)?,
            rotation: place.rotation().numbers_or("the rotation", from.rotation)?,
            scale: place.scale().number_or(from.scale),
        })
    }

    pub fn check_pose(&self, what: impl Display, bones: usize) -> Outcome {
        let needed = bones * FLOATS_PER_BONE;
        match usize::try_from(floats_in(self)) {
            Ok(length) if length == needed => Ok(()),
            Ok(length) => {
                refuse(format_args!("{what} has {length} numbers, but the skeleton's {bones} bones need {needed}"))
            }
            Err(_) => refuse(format_args!("{what} must be a Float32Array, such as rig.restPose() makes")),
        }
    }

    pub fn as_pose(&self, what: impl Display, bones: usize) -> Outcome<Vec<Transform>> {
        self.check_pose(what, bones)?;
        let mut pose = vec![Transform::IDENTITY; bones];
        copy_in(self, floats_mut(&mut pose));
        Ok(pose)
    }
}

pub fn index(number: f64) -> Option<u32> {
    (f64::from(number as u32) == number).then_some(number as u32)
}

pub fn floats(pose: &[Transform]) -> &[f32] {
    // SAFETY: a transform is ten floats with the layout of C.
    unsafe { std::slice::from_raw_parts(pose.as_ptr().cast(), pose.len() * FLOATS_PER_BONE) }
}

pub fn floats_mut(pose: &mut [Transform]) -> &mut [f32] {
    // SAFETY: as above, and any ten floats are a transform.
    unsafe { std::slice::from_raw_parts_mut(pose.as_mut_ptr().cast(), pose.len() * FLOATS_PER_BONE) }
}

/// Fills the caller's `Float32Array` if there is one, and otherwise a new one.
pub fn fill(target: Option<Floats>, numbers: &[f32]) -> Outcome<Floats> {
    let Some(target) = target else { return Ok(JsValue::from(numbers.to_vec()).unchecked_into()) };
    if usize::try_from(floats_in(&target)) != Ok(numbers.len()) {
        return refuse(format_args!("the target must be a Float32Array of {} numbers", numbers.len()));
    }
    copy_out(numbers, &target);
    Ok(target)
}

/// A plain array, where wasm-bindgen would give a typed one.
pub fn array<T: JsCast>(numbers: impl AsRef<[f32]>) -> T {
    array_from(numbers.as_ref()).unchecked_into()
}

pub fn list<T: JsCast>(items: impl IntoIterator<Item = JsValue>) -> T {
    JsValue::from(Vec::from_iter(items)).unchecked_into()
}

pub fn object<'a, T: JsCast>(fields: impl IntoIterator<Item = (&'a str, JsValue)>) -> T {
    from_entries(list(fields.into_iter().map(|(name, value)| list([name.into(), value])))).unchecked_into()
}

pub fn capsules(capsules: &[Option<Capsule>]) -> Capsules {
    let fields = |it: Capsule| object([("ends", list(it.ends.map(array))), ("radius", it.radius.into())]);
    object(Joint::ALL.iter().zip(capsules).filter_map(|(joint, &capsule)| Some((joint.name(), fields(capsule?)))))
}

pub fn place(Place { translation, rotation, scale }: Place) -> WholePlace {
    object([("translation", array(translation)), ("rotation", array(rotation)), ("scale", scale.into())])
}
