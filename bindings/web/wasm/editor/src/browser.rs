//! What the page's scripts offer. Each is described where it is written.

use std::path::PathBuf;

use rig_io::memory::File;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "./files.js")]
extern "C" {
    pub type Given;
    #[wasm_bindgen(constructor)]
    fn new(path: &str, bytes: &[u8]) -> Given;
    #[wasm_bindgen(method, getter)]
    fn path(this: &Given) -> String;
    #[wasm_bindgen(method, getter)]
    fn bytes(this: &Given) -> Vec<u8>;

    pub type Picker;
    #[wasm_bindgen(constructor)]
    pub fn new() -> Picker;
    #[wasm_bindgen(method, getter)]
    pub fn files(this: &Picker) -> Option<Vec<Given>>;

    #[wasm_bindgen(js_name = takeDropped)]
    pub fn take_dropped() -> Option<Vec<Given>>;
    pub fn download(name: &str, bytes: &[u8]);
    #[wasm_bindgen(js_name = takeFont)]
    pub fn take_font(is_wanted: bool) -> Option<Vec<u8>>;
}

#[wasm_bindgen(raw_module = "./keeping.js")]
extern "C" {
    pub type Work;
    #[wasm_bindgen(method, getter)]
    pub fn project(this: &Work) -> Vec<u8>;
    #[wasm_bindgen(method, getter)]
    pub fn origin(this: &Work) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    pub fn files(this: &Work) -> Vec<Given>;
    #[wasm_bindgen(method, getter)]
    pub fn age(this: &Work) -> f64;

    pub fn keep(project: &[u8], origin: Option<&str>, files: Option<Vec<Given>>);
    pub fn forget();
    pub fn discard(work: &Work);

    #[wasm_bindgen(catch, js_name = ownPaths)]
    pub fn own_paths() -> Result<Vec<String>, js_sys::Error>;
    #[wasm_bindgen(js_name = readOwn)]
    pub fn read_own(path: &str) -> Option<String>;
    #[wasm_bindgen(catch, js_name = writeOwn)]
    pub fn write_own(path: &str, text: Option<&str>) -> Result<(), js_sys::Error>;
}

#[wasm_bindgen(raw_module = "./socket.js")]
extern "C" {
    pub type Link;
    #[wasm_bindgen(constructor)]
    pub fn new(address: &str, hello: &[u8]) -> Link;
    #[wasm_bindgen(method)]
    pub fn send(this: &Link, message: &[u8]);
    #[wasm_bindgen(method)]
    pub fn receive(this: &Link) -> JsValue;
    #[wasm_bindgen(method)]
    pub fn close(this: &Link);
}

#[wasm_bindgen(raw_module = "./sound.js")]
extern "C" {
    pub type Device;
    #[wasm_bindgen(method)]
    pub fn stop(this: &Device);
    #[wasm_bindgen(method, getter, js_name = hasEnded)]
    pub fn has_ended(this: &Device) -> bool;
    #[wasm_bindgen(method, getter)]
    pub fn rate(this: &Device) -> u32;
    #[wasm_bindgen(method, catch)]
    pub fn take(this: &Device) -> Result<Option<Vec<f32>>, js_sys::Error>;

    #[wasm_bindgen(catch)]
    pub fn play(samples: &[f32], rate: u32) -> Result<Device, js_sys::Error>;
    #[wasm_bindgen(catch)]
    pub fn listen() -> Result<Device, js_sys::Error>;
}

#[wasm_bindgen(raw_module = "./news.js")]
extern "C" {
    #[wasm_bindgen(js_name = takeTrouble)]
    pub fn take_trouble() -> Option<String>;
    pub fn announce(title: &str, is_unsaved: bool);
    pub fn trace(frame: &str);
    pub fn crashed(cause: &str);
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance, js_name = now)]
    pub fn milliseconds() -> f64;
}

impl Given {
    pub fn of((path, bytes): File) -> Given {
        Given::new(&path.to_string_lossy(), &bytes)
    }

    pub fn into_file(self) -> File {
        (PathBuf::from(self.path()), self.bytes().into())
    }
}

/// In the browser's words.
pub fn failure(error: js_sys::Error) -> anyhow::Error {
    anyhow::Error::msg(String::from(error.message()))
}
