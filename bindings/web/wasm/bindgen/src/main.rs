//! `bindgen FOLDER MODULE.wasm…` writes each module's JavaScript, types and finished WebAssembly.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args_os().skip(1);
    let folder = arguments.next().ok_or("usage: bindgen FOLDER MODULE.wasm…")?;
    for module in arguments {
        let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
        bindgen.input_path(module).web(true)?.typescript(true).omit_default_module_path(true);
        bindgen.demangle(false).remove_name_section(true).generate(&folder)?;
    }
    Ok(())
}
