//! Measures how far planted feet slide when clips are played on other characters.
//!
//! `cargo run --release -p rig-io --example foot_sliding -- FILE…` plays every clip of each file on every other file.

#[path = "../tests/it/soles.rs"]
mod soles;

use std::path::Path;

use rig_io::{Character, Error, retarget};

fn main() -> Result<(), Error> {
    let open = |name: String| Character::open(Path::new(&name), None);
    let characters = std::env::args().skip(1).map(open).collect::<Result<Vec<_>, _>>()?;
    let name = |character: &Character| character.scene().file.file_stem().unwrap_or_default().display().to_string();
    println!("Sliding in mm for each second that a foot is planted, on legs 0.85 m long.");
    println!("{:32} {:32} {:>8} {:>8} {:>8} {:>10}", "clips of", "on", "seconds", "source", "copied", "retargeted");
    let mut all = [0.0; 4];
    for from in characters.iter().filter(|from| !from.scene().clips.is_empty()) {
        for onto in characters.iter().filter(|onto| !std::ptr::eq(*onto, from)) {
            let mut sums = [0.0; 4];
            for clip in &from.scene().clips {
                let given = soles::poses(from, clip);
                let source = soles::Soles::of(from, &given);
                let copied = soles::Soles::of(onto, &soles::copied(&given, from, onto));
                let result = soles::Soles::of(onto, &soles::poses(onto, &retarget(clip, from, onto)));
                let slides = [&source, &copied, &result].map(|soles| soles.slide_where_planted(&source));
                let row = [source.planted_seconds(), slides[0], slides[1], slides[2]];
                sums = std::array::from_fn(|column| sums[column] + row[column]);
            }
            print_row(&name(from), &name(onto), sums);
            all = std::array::from_fn(|column| all[column] + sums[column]);
        }
    }
    print_row("all", "all", all);
    Ok(())
}

fn print_row(from: &str, onto: &str, [seconds, slides @ ..]: [f32; 4]) {
    let [source, copied, result] = slides.map(|metres| 1000.0 * metres / seconds);
    println!("{from:32} {onto:32} {seconds:8.1} {source:8.1} {copied:8.1} {result:10.1}");
}
